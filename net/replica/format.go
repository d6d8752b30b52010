package replica

import "github.com/lanfall-game/lanfall/net/wire"

// A snapshot, in bits:
//
//	tick:16  width:4  { 1  index:width  entry }  0
//
//	entry:  1 age:2 delta         the baseline is 1 to 4 ticks old
//	        0 1 age:5 delta       the baseline is 1 to 31 ticks old
//	        0 0 1 generation:8 kind:4 fields
//	        0 0 0                 the entity is gone
const (
	tickBits       = 16
	widthBits      = 4
	shortAgeBits   = 2
	longAgeBits    = 5
	generationBits = 8
	kindBits       = 4
	removalBits    = 3
	earlierBits    = 4
)

// An ID names an entity. It is not given to another until the same place has
// been reused 65,535 times. The zero ID names none.
type ID uint32

func makeID(index int, generation uint16) ID { return ID(generation)<<16 | ID(index) }
func (id ID) index() int                     { return int(id & 0xffff) }

// An Ack tells a Feed which snapshots its Mirror has read. Send the newest with
// every packet to the server; the zero Ack confirms nothing.
type Ack struct {
	tick uint16
	// Bit i of seen stands for tick-i.
	seen uint8
}

// Wire carries the Ack in 20 bits.
func (a *Ack) Wire(c *wire.Codec) {
	wire.Bits(c, &a.tick, tickBits)
	wire.Bits(c, &a.seen, earlierBits)
}

// nearest is the tick closest to around that ends in the 16 bits of low.
func nearest(low uint16, around int64) int64 { return around + int64(int16(low-uint16(around))) }

// ring is where a tick's state lies in a history.
func ring(tick int64) int { return int(tick & (History - 1)) }

// bitset holds entity indexes.
type bitset []uint64

func (b *bitset) grow(words int) {
	for len(*b) < words {
		*b = append(*b, 0)
	}
}

func (b *bitset) set(i int) {
	b.grow(i/64 + 1)
	(*b)[i/64] |= 1 << (i % 64)
}

func (b bitset) unset(i int) { b[i/64] &^= 1 << (i % 64) }
