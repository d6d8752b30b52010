// Package replica copies a server's entities to its clients in small snapshots.
//
// The server keeps its entities in one [World], which remembers the last 32
// ticks for all clients and for judging shots in the past. Each client has a
// [Feed], which knows what that client may see and what it has acknowledged,
// and writes snapshots of a bounded size. The client reads them into a [Mirror].
//
// An entity is a few integers, described by a [Schema]. It is sent only when it
// has changed, as the difference from the last state that the client
// acknowledged, carried forward by its velocity. When not everything fits,
// entities take turns by accumulated priority. Snapshots may be lost, repeated
// or reordered.
//
// Nothing here reads a clock, does I/O or is safe for concurrent use.
package replica

import (
	"fmt"

	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// History is how many ticks a World and a Mirror remember.
	History = 32
	// MaxEntities is the most that a World holds at once.
	MaxEntities = 1 << 15
	// MaxFields is the most that one entity has.
	MaxFields = 32

	maxKinds = 1 << kindBits
)

// Kind is an entity's type: an index into the Schema.
type Kind uint8

// A Schema lists the fields of each Kind, for at most 16 kinds. Both sides must
// use the same.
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

// mustBeValid panics on a schema that the programmer got wrong.
func (s Schema) mustBeValid() {
	if len(s) > maxKinds {
		panic(fmt.Sprintf("replica: the schema has %d kinds; the limit is %d", len(s), maxKinds))
	}
	for kind, fields := range s {
		if len(fields) > MaxFields {
			panic(fmt.Sprintf("replica: kind %d has %d fields; the limit is %d", kind, len(fields), MaxFields))
		}
		for i, f := range fields {
			if f.Bits < 1 || f.Bits > 32 || f.Typical < 0 || f.Typical > f.Bits || f.Rate < 0 || f.Rate >= len(fields) {
				panic(fmt.Sprintf("replica: field %d of kind %d needs 1 to 32 Bits, no more Typical, and a Rate that names a field", i, kind))
			}
		}
	}
}

// wrap reduces v to the field's range.
func (f *Field) wrap(v int32) int32 {
	if f.Signed {
		return f.shortest(v)
	}
	return int32(uint32(v) << (32 - f.Bits) >> (32 - f.Bits))
}

// shortest is the difference nearest to zero that equals d in the field's width.
func (f *Field) shortest(d int32) int32 { return d << (32 - f.Bits) >> (32 - f.Bits) }

// drift is how much the field is expected to grow in the ticks after state.
func (f *Field) drift(state []int32, ticks int32) int32 {
	switch {
	case f.Per != 0:
		return state[f.Rate] * ticks / int32(f.Per)
	case f.Counts:
		return ticks
	}
	return 0
}

func writeWhole(w *wire.Writer, fields []Field, state []int32) {
	for i := range fields {
		w.Bits(uint64(state[i]), fields[i].Bits)
	}
}

func readWhole(r *wire.Reader, fields []Field, state []int32) {
	for i := range fields {
		state[i] = fields[i].wrap(int32(r.Bits(fields[i].Bits)))
	}
}

// writeDelta spends one bit on a field that went as expected. Any other
// follows as its error: zigzagged, less one, in a Golomb code of order Typical.
func writeDelta(w *wire.Writer, fields []Field, base, state []int32, age int32) {
	for i := range fields {
		f := &fields[i]
		miss := f.shortest(state[i] - base[i] - f.drift(base, age))
		w.Bool(miss != 0)
		if miss != 0 {
			code := uint64(uint32(miss<<1^miss>>31) - 1)
			w.Uint(code >> f.Typical)
			w.Bits(code, f.Typical)
		}
	}
}

func readDelta(r *wire.Reader, fields []Field, base, state []int32, age int32) {
	for i := range fields {
		f := &fields[i]
		v := base[i] + f.drift(base, age)
		if r.Bool() {
			high := r.Uint()
			code := uint32(high<<f.Typical|r.Bits(f.Typical)) + 1
			v += int32(code>>1) ^ -int32(code&1)
		}
		state[i] = f.wrap(v)
	}
}
