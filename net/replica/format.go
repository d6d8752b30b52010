package replica

import (
	"math/bits"

	"github.com/lanfall-game/lanfall/net/wire"
)

// A snapshot, in bits.
//
//	snapshot:  ( 0 tick:16 | 1 tick:int )  reference  { gap entry }  end  backlog:uint
//	reference: 0 1                                none
//	           ( 1 | 0 age:uint ) runs { change }   the snapshot of 1 or of age ticks ago
//	runs:      { length:uint }
//	gap:       how far the index lies past the one before, in a Golomb code of order 1
//	end:       a gap of 0
//	entry:     1 change                the baseline is as old as the last one (at first: 1 tick)
//	           0 1 change              it has the last age that differed from that (at first: 2)
//	           0 0 1 age change        it is age ticks old
//	           0 0 0 1 generation:16 kind:6 timing fields
//	           0 0 0 0 ago:uint why    the entity left the view ago ticks back
//	change:    timing delta
//	why:       1                       it is hidden
//	           0 0                     it is removed, and the client has its last state
//	           0 1 generation:16 kind:6 fields
//	timing:    0
//	           1 0 ago:uint length:uint    it stayed as it was for length ticks, until ago ticks back
//	           1 1 ago:uint                a Cut number changed ago ticks back
//
// Most entities were in the reference too, so they need no index. The runs divide the
// reference's entries, in their order, by turns into those that continue with a change and
// those that do not. A length of 0 is all the rest, and the first is written plus one,
// because it may be empty. The other entries follow in the order of their indexes.
//
// The whole tick is sent until the client has acknowledged a snapshot. The timing
// keeps a client from drawing an entity moving while it rested, or at its old
// place after a jump. It is left out for an age of 1, and for a kind with nothing
// to interpolate. Whatever was shown up to backlog ticks ago is in this snapshot
// or in one that the client is sure to have; maxBacklog stands for any longer time.
const (
	maxBacklog     = 62
	tickBits       = 16
	gapOrder       = 1
	generationBits = 16
	kindBits       = 6
	earlierBits    = 4
)

// writeReferenceAge takes 0 for no reference.
func writeReferenceAge(w *wire.Writer, age int64) {
	w.Bool(age == 1)
	if age != 1 {
		w.Uint(uint64(age))
	}
}

func readReferenceAge(r *wire.Reader) int64 {
	if r.Bool() {
		return 1
	}
	return int64(min(r.Uint(), maxHistory))
}

// recentAges are the two ages of baselines that a snapshot can name in few bits.
type recentAges struct{ last, other int }

func newRecentAges() recentAges { return recentAges{1, 2} }

// use notes an entry's age, and returns it.
func (a *recentAges) use(age int) int64 {
	if age != a.last {
		a.last, a.other = age, a.last
	}
	return int64(age)
}

// An ID names an entity, on the server and on its clients. It is not given to
// another until the same slot has been reused 65,535 times. The zero ID names none.
type ID uint32

func makeID(index int, generation uint16) ID { return ID(generation)<<16 | ID(index) }
func (id ID) index() int                     { return int(id & 0xffff) }
func (id ID) generation() uint16             { return uint16(id >> 16) }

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

// blockSize is how many entities one word of a bitset covers.
const blockSize = 64

// bitset holds entity indexes.
type bitset []uint64

func (b *bitset) grow(words int) {
	for len(*b) < words {
		*b = append(*b, 0)
	}
}

func (b *bitset) set(i int) {
	word := uint(i) / blockSize
	b.grow(int(word) + 1)
	(*b)[word] |= 1 << (uint(i) % blockSize)
}

func (b bitset) unset(i int) {
	if word := uint(i) / blockSize; word < uint(len(b)) {
		b[word] &^= 1 << (uint(i) % blockSize)
	}
}

func (b bitset) has(i int) bool {
	word := uint(i) / blockSize
	return word < uint(len(b)) && b[word]&(1<<(uint(i)%blockSize)) != 0
}

// all yields the indexes in rising order.
func (b bitset) all(yield func(int) bool) {
	for word, rest := range b {
		for ; rest != 0; rest &= rest - 1 {
			if !yield(word*blockSize + bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}
