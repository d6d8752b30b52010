// Package replica copies a server's entities to its clients in small snapshots.
//
// A game describes each of its structs once with [Define], and gets a [Type]
// that adds, changes and reads entities of that struct.
//
// The server keeps its entities in one [World], which remembers about half a
// second for all clients and for lag compensation. Each client has a [Feed],
// which knows what that client may see and what it has acknowledged, and writes
// snapshots of a bounded size. The client reads them into a [Mirror], and draws
// them through a [View], which interpolates and reports what appears and
// disappears.
//
// An entity is sent only when it has changed, as the difference from the last
// state that the client acknowledged, carried forward by its velocity. When not
// everything fits, entities take turns by accumulated priority. Snapshots may
// be lost, repeated or reordered.
//
// Underneath, an entity is a few integers, which a [Schema] describes directly.
//
// Nothing here reads a clock or does I/O. Nothing is safe for concurrent use,
// except as [Encoder] says.
package replica

import (
	"fmt"
	"math"
	"math/bits"
)

const (
	// History is how many ticks a World and a Mirror remember. Those made by a
	// [Registry] for more than 64 ticks a second remember twice as many.
	History = 32
	// MaxEntities is the most that a World holds at once.
	MaxEntities = 1 << 15
	// MaxFields is the most that one kind of a Schema has.
	MaxFields = 32

	maxHistory = 2 * History
	maxKinds   = 1 << kindBits
)

// Kind is an entity's type: an index into the Schema.
type Kind uint8

// A Schema lists the fields of each Kind, for at most 64 kinds. Both sides must
// use the same. Most games use a [Registry] instead.
type Schema [][]Field

// Field describes one integer of an entity.
type Field struct {
	// Bits is the field's width, from 1 to 32. Values wrap around within it.
	Bits   int
	Signed bool
	// Typical is about how many bits a change takes. It tunes the size only.
	Typical int

	// If Per is not 0, the field is expected to grow each tick by the value of
	// field number Rate, divided by Per.
	Rate, Per int
	// Counts marks a field that is expected to grow by one each tick.
	Counts bool

	// Smooth fields are interpolated by [Entity.Sample], the short way round.
	Smooth bool
	// Cut marks a field whose change means a jump, such as a teleport, across
	// which nothing is interpolated.
	Cut bool
}

// A field is one integer of an entity, in the form that the encoder uses.
type field struct {
	width, typical       int
	signed, counts       bool
	smooth, cut, bounded bool // a bounded field never wraps around
	// group, if not 0, is how many fields from this one on share one "changed" bit.
	group int
	// The field grows each tick by slope times field number velocity. gain is
	// the slope in 65,536ths, so that all processors predict the same.
	velocity int
	slope    float64
	gain     int64
}

// A kindInfo describes the entities of one Kind.
type kindInfo struct {
	fields []field
	// moving lists the fields that are another field's velocity.
	moving []int
	smooth bool
	// weight, if not 0, has every Feed show the entities without being asked.
	weight   uint8
	interval int
	// position holds the numbers of the two fields that place the entity, in
	// steps of positionStep. It is nil if the entity has no place.
	position     []int
	positionStep [2]float64
}

// A format is what a World and its Mirrors must agree on.
type format struct {
	kinds   []kindInfo
	history int64
}

func (f *format) ageBits() int { return bits.Len64(uint64(f.history - 1)) }

// ring is where a tick's state lies in a history.
func (f *format) ring(tick int64) int { return int(tick & (f.history - 1)) }

func (k *kindInfo) add(f field) {
	if f.slope != 0 {
		f.gain = int64(math.Round(f.slope * (1 << 16)))
		k.moving = append(k.moving, f.velocity)
	}
	k.fields, k.smooth = append(k.fields, f), k.smooth || f.smooth
}

// format panics on a schema that the programmer got wrong.
func (s Schema) format() format {
	if len(s) > maxKinds {
		panic(fmt.Sprintf("replica: the schema has %d kinds; the limit is %d", len(s), maxKinds))
	}
	made := format{kinds: make([]kindInfo, len(s)), history: History}
	for kind, fields := range s {
		if len(fields) > MaxFields {
			panic(fmt.Sprintf("replica: kind %d has %d fields; the limit is %d", kind, len(fields), MaxFields))
		}
		for i, f := range fields {
			if f.Bits < 1 || f.Bits > 32 || f.Typical < 0 || f.Typical > f.Bits || f.Rate < 0 || f.Rate >= len(fields) {
				panic(fmt.Sprintf("replica: field %d of kind %d needs 1 to 32 Bits, no more Typical, and a Rate that names a field", i, kind))
			}
			slope := 0.0
			if f.Per != 0 {
				slope = 1 / float64(f.Per)
			}
			made.kinds[kind].add(field{
				width: f.Bits, typical: f.Typical, signed: f.Signed, counts: f.Counts,
				smooth: f.Smooth, cut: f.Cut, velocity: f.Rate, slope: slope,
			})
		}
	}
	return made
}

// wrap reduces v to the field's range.
func (f *field) wrap(v int32) int32 {
	if f.signed {
		return f.shortest(v)
	}
	return int32(uint32(v) << (32 - f.width) >> (32 - f.width))
}

// shortest is the difference nearest to zero that equals d in the field's width.
func (f *field) shortest(d int32) int32 { return d << (32 - f.width) >> (32 - f.width) }

// distance is how far the field goes from a to b. An angle goes the short way round.
func (f *field) distance(a, b int32) float64 {
	if f.bounded {
		return float64(b) - float64(a)
	}
	return float64(f.shortest(b - a))
}
