package replica

import (
	"fmt"
	"iter"
	"reflect"
	"sync"
	"unsafe"

	"github.com/lanfall-game/lanfall/net/wire"
)

// A Type is a struct that [Define] has described. Its methods that take a World
// are for the server, and those that take a View or an Entity for a client. A
// Type does not change, so any number of goroutines may share it.
type Type[T any] struct {
	registry *Registry
	kind     Kind
	layout   *Layout
	fields   []field
}

// Registry returns the Registry in which the type was defined.
func (t *Type[T]) Registry() *Registry { return t.registry }

// Kind returns the type's number in its Registry.
func (t *Type[T]) Kind() Kind { return t.kind }

// Lasting reports whether the layout is [Layout.Lasting].
func (t *Type[T]) Lasting() bool { return t.layout.lasting }

// Is reports whether an entity is of this type.
func (t *Type[T]) Is(e *Entity) bool { return e != nil && e.kind == t.kind }

// Size returns the most bytes that an entity of this type takes when it is sent whole.
func (t *Type[T]) Size() int {
	bits := generationBits + kindBits
	for _, f := range t.fields {
		bits += f.width + min(f.group, 1)
	}
	return (bits + 7) / 8
}

// pack returns v's integers, in buffer.
func (t *Type[T]) pack(v *T, buffer []int32) []int32 {
	state := buffer[:len(t.fields)]
	pack(t.layout.members, unsafe.Pointer(v), state)
	return state
}

// packWrapped is pack for a state that no World stores, and so brings into range.
func (t *Type[T]) packWrapped(v *T, buffer []int32) []int32 {
	state := t.pack(v, buffer)
	for i := range state {
		state[i] = t.fields[i].wrap(state[i])
	}
	return state
}

func (t *Type[T]) unpack(s sample) (v T) {
	unpack(t.layout.members, unsafe.Pointer(&v), &s)
	return v
}

func (t *Type[T]) mustBelongTo(r *Registry, kinds int) {
	if r != t.registry || int(t.kind) >= kinds {
		panic(fmt.Sprintf("replica: %v is unknown here: Define all types in one Registry, before the match starts", reflect.TypeFor[T]()))
	}
}

// Quantize returns v as a client would receive it: rounded, clamped, and with the
// fields that the layout leaves out set to zero.
func (t *Type[T]) Quantize(v T) T {
	buffers := stateBuffers.Get().(*[3][maxLayoutFields]int32)
	defer stateBuffers.Put(buffers)
	return t.unpack(sample{before: t.packWrapped(&v, buffers[0][:])})
}

// Add creates an entity. It returns the zero ID when the World already holds MaxEntities.
func (t *Type[T]) Add(w *World, v T) ID {
	t.mustBelongTo(w.registry, len(w.kinds))
	return w.add(t.kind, t.pack(&v, w.scratch[:]))
}

// Set gives an entity its state for this tick. A removed entity is ignored.
func (t *Type[T]) Set(w *World, id ID, v T) {
	index, found := w.find(id)
	if !found {
		return
	}
	if w.entities[index].kind != t.kind {
		panic(fmt.Sprintf("replica: entity %d is not a %v: set it through the Type that added it", id, reflect.TypeFor[T]()))
	}
	w.set(index, t.pack(&v, w.scratch[:]))
}

// Get returns an entity's present state, and false if it is gone or of another type.
func (t *Type[T]) Get(w *World, id ID) (v T, ok bool) { return t.At(w, id, float64(w.tick)) }

// At returns an entity as a client drew it at a moment of the last half second,
// and false if it did not exist then. It is what lag compensation judges shots against.
func (t *Type[T]) At(w *World, id ID, moment float64) (v T, ok bool) {
	index, found := w.find(id)
	if !found || w.entities[index].kind != t.kind {
		return v, false
	}
	s, existed := w.sample(index, moment)
	if !existed {
		return v, false
	}
	return t.unpack(s), true
}

// All yields the World's entities of this type. The loop may add, set and remove entities.
func (t *Type[T]) All(w *World) iter.Seq2[ID, T] {
	t.mustBelongTo(w.registry, len(w.kinds))
	return func(yield func(ID, T) bool) {
		for index := range w.ofKind[t.kind].all {
			id := w.ids[index]
			if v, ok := t.Get(w, id); ok && !yield(id, v) {
				return
			}
		}
	}
}

// Drawn yields the entities of this type as they are to be drawn: at the View's
// moment, or as predicted if the View has a Prediction that covers them.
func (t *Type[T]) Drawn(v *View) iter.Seq2[*Entity, T] {
	t.mustBelongTo(v.mirror.registry, len(v.listed))
	return func(yield func(*Entity, T) bool) {
		for _, e := range v.listed[t.kind] {
			if (v.prediction == nil || !e.predicted) && !yield(e, t.unpack(e.sample(v.moment, v.MaxExtrapolation))) {
				return
			}
		}
		if v.prediction == nil {
			return
		}
		for _, p := range v.prediction.drawn {
			if p.entity.kind == t.kind && !yield(p.entity, t.unpack(p.at(v.phase))) {
				return
			}
		}
	}
}

// Newest yields the entities of this type that are in the newest snapshot,
// whatever the View's moment. Read them with [Type.Latest].
func (t *Type[T]) Newest(v *View) iter.Seq[*Entity] {
	t.mustBelongTo(v.mirror.registry, len(v.listed))
	return v.newest(t.kind)
}

// Latest returns the last state that the server sent of an entity of this type,
// also after the entity has been removed. That is then the state that it was removed in.
func (t *Type[T]) Latest(e *Entity) T {
	if !t.Is(e) {
		panic(fmt.Sprintf("replica: the entity is not a %v: check with Type.Is first", reflect.TypeFor[T]()))
	}
	if e.final != nil {
		return t.unpack(sample{before: e.final})
	}
	return t.unpack(sample{before: e.latest})
}

// stateBuffers holds the working memory of Quantize and WireRun.
var stateBuffers = sync.Pool{New: func() any { return new([3][maxLayoutFields]int32) }}

// WireRun carries at most limit values that follow each other in time, such as
// a player's commands. Each after the first costs only what differs from the
// one before, and a Smooth number is expected to go on changing as it did.
func (t *Type[T]) WireRun(c *wire.Codec, run *[]T, limit int) {
	buffers := stateBuffers.Get().(*[3][maxLayoutFields]int32)
	defer stateBuffers.Put(buffers)
	width, first := len(t.fields), true
	previous, expected, state := buffers[0][:width], buffers[1][:width], buffers[2][:width]
	wire.Slice(c, run, limit, func(c *wire.Codec, v *T) {
		if !c.Reading() {
			t.packWrapped(v, state)
		}
		switch r, w := c.Stream(); {
		case first && c.Reading():
			readWhole(r, t.fields, state)
		case first:
			writeWhole(w, t.fields, state)
		case c.Reading():
			readDelta(r, t.fields, expected, state, 1)
		default:
			writeDelta(w, t.fields, expected, state, 1)
		}
		if c.Reading() {
			*v = t.unpack(sample{before: state})
		}
		for i := range state {
			expected[i] = state[i]
			if f := &t.fields[i]; f.smooth && !first {
				expected[i] = f.wrap(2*state[i] - previous[i])
			}
		}
		copy(previous, state)
		first = false
	})
}
