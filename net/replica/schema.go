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
// An entity is sent only when it has changed, as the difference from an earlier
// state that the client has, carried forward by its velocity. When not
// everything fits, entities take turns by accumulated priority. Snapshots may
// be lost, repeated or reordered.
//
// A [Prediction] runs some of a Mirror's entities ahead of the server, and the
// View then draws those in place of the interpolated ones.
//
// Nothing here reads a clock or does I/O. Nothing is safe for concurrent use,
// except as [Encoder] says.
package replica

import (
	"math"
	"math/bits"
)

// MaxEntities is the most that a World holds at once.
const MaxEntities = 1 << 15

const (
	// minHistory is how many ticks a World and a Mirror remember, and maxHistory
	// how many they do at more than 64 ticks a second.
	minHistory = 32
	maxHistory = 2 * minHistory
	maxKinds   = 1 << kindBits
)

// Kind is an entity's type: its place in the order of the calls to [Define].
type Kind uint8

// A field is one integer of an entity, in the form that the encoder uses.
type field struct {
	width, typical       int
	signed, counts       bool
	smooth, cut, bounded bool // a bounded field never wraps around
	// group, if not 0, is how many fields from this one on share one bit that says
	// "as expected". groupMoves is set if one of them is expected to change.
	group      int
	groupMoves bool
	// The field grows each tick by slope times field number velocity. gain is
	// the slope in 65,536ths, so that all processors predict the same.
	velocity int
	slope    float64
	gain     int64
	// snapBeyond is the largest correction that is smoothed, in steps; 0 is any.
	snapBeyond float64
	// private marks a field that only the entity's owner is sent.
	private bool
	// A field with a listLimit is the length of a list. That many elements follow
	// it, each of elementWidth fields.
	listLimit, elementWidth int
}

// A kindInfo describes the entities of one Kind.
type kindInfo struct {
	fields []field
	// moving lists the fields that are another field's velocity.
	moving []int
	smooth bool
	// A public entity is shown by every Feed without being asked.
	public   bool
	weight   uint8
	interval int
	// owner is the number of the first of the two fields that hold the owner's key, or -1.
	owner int
	// privateFields is set if only some fields are for the owner alone.
	privateFields bool
	// lasting entities stay when the World is cleared.
	lasting bool
	// position holds the numbers of the two fields that place the entity, in
	// steps of positionStep. It is nil if the entity has no place.
	position     []int
	positionStep [2]float64
}

// A format is what a World and its Mirrors must agree on.
type format struct {
	kinds   []kindInfo
	history int64
	// chainTicks is the most ticks from the first snapshot of a chain to its last.
	chainTicks int64
}

func (f *format) ageBits() int { return bits.Len64(uint64(f.history - 1)) }

// ring is where a tick's state lies in a history.
func (f *format) ring(tick int64) int { return int(tick & (f.history - 1)) }

func (k *kindInfo) add(f field) {
	if f.slope != 0 {
		f.gain = int64(math.Round(f.slope * (1 << 16)))
		k.moving = append(k.moving, f.velocity)
	}
	k.fields = append(k.fields, f)
	k.smooth = k.smooth || f.smooth
	k.privateFields = k.privateFields || f.private
}

// ownerOnly reports whether the whole entity is for its owner alone.
func (k *kindInfo) ownerOnly() bool { return k.owner >= 0 && !k.privateFields }

// ownerOf returns the key of the owner in a state, or 0 if the kind has none.
func (k *kindInfo) ownerOf(state []int32) uint64 {
	if k.owner < 0 {
		return 0
	}
	return joinKey(state[k.owner:])
}

// mask returns a state as everybody but the owner gets it, in buffer.
func (k *kindInfo) mask(state, buffer []int32) []int32 {
	masked := append(buffer[:0], state...)
	for i := range k.fields {
		if k.fields[i].private {
			masked[i] = 0
		}
	}
	return masked
}

// wrap reduces v to the field's range.
func (f *field) wrap(v int32) int32 {
	if f.signed {
		return f.shortest(v)
	}
	return int32(uint32(v) << f.unusedBits() >> f.unusedBits())
}

// shortest is the difference nearest to zero that equals d in the field's width.
func (f *field) shortest(d int32) int32 { return d << f.unusedBits() >> f.unusedBits() }

// unusedBits counts the bits of an int32 that the field does not use. The mask lets the compiler leave out a range check at each shift.
func (f *field) unusedBits() uint { return uint(32-f.width) & 31 }

// distance is how far the field goes from a to b. An angle goes the short way round.
func (f *field) distance(a, b int32) float64 {
	if f.bounded {
		return float64(b) - float64(a)
	}
	return float64(f.shortest(b - a))
}
