package replica

import (
	"iter"
	"math"
	"slices"
)

// A World holds the server's entities and their recent past. In each tick call
// Advance, then add, set and remove entities, and then let every Feed write.
type World struct {
	format
	registry *Registry
	tick     int64

	// ids and changedAt lie apart from entities because every Feed reads them.
	// An ID is zero while its slot is free.
	ids       []ID
	changedAt []int64
	entities  []entity
	slots     slotAllocator
	// indexes is set only in the World of a Prediction. That holds a few of the
	// server's entities side by side, so their IDs do not give their slots.
	// predicted counts the slots that it has filled.
	indexes   map[ID]int
	predicted int

	ofKind []bitset
	// owned holds the entities whose kind has an owner.
	public, owned bitset
	// These are by ring(tick). An entity has jumped if a Cut number has changed.
	changed, jumped []bitset
	removals        [][]*removal

	// version counts the changes, so that an Encoder knows when its cache is out of date.
	version uint64
	encoder Encoder
	scratch [maxLayoutFields]int32
}

type entity struct {
	kind Kind
	born int64
	// The entity last stayed unchanged from restFrom to restUntil.
	restFrom, restUntil int64
	jumpedAt            int64
	// states holds one state of width values for each tick of the history.
	width  int
	states []int32
}

// A removal is what the Feeds need of an entity that has been removed.
type removal struct {
	id   ID
	kind Kind
	// state is the last one, which the entity had from changedAt until tick.
	state           []int32
	changedAt, tick int64
}

func (w *World) state(e *entity, tick int64) []int32 {
	return e.states[w.ring(tick)*e.width:][:e.width]
}

func newWorld(r *Registry, f format, tick int64) *World {
	return &World{
		format: f, registry: r, tick: tick, version: 1,
		slots: slotAllocator{free: make([][]int, len(f.kinds))}, ofKind: make([]bitset, len(f.kinds)),
		changed: make([]bitset, f.history), jumped: make([]bitset, f.history), removals: make([][]*removal, f.history),
	}
}

// Tick returns the current tick.
func (w *World) Tick() int64 { return w.tick }

// Advance begins the next tick. Every entity keeps its state until it is Set.
func (w *World) Advance() {
	w.tick++
	w.version++
	clear(w.changed[w.ring(w.tick)])
	clear(w.jumped[w.ring(w.tick)])
	w.removals[w.ring(w.tick)] = nil
	for i, id := range w.ids {
		if id == 0 || w.tick-w.changedAt[i] > w.history {
			continue
		}
		e := &w.entities[i]
		copy(w.state(e, w.tick), w.state(e, w.tick-1))
	}
}

// add returns the zero ID when the World is full.
func (w *World) add(kind Kind, state []int32) ID {
	if w.indexes != nil {
		return w.addPredicted(kind, state)
	}
	id := w.slots.take(kind, w.tick-w.history)
	if id != 0 {
		w.create(id.index(), id, kind, state)
	}
	return id
}

func (w *World) create(index int, id ID, kind Kind, state []int32) {
	for len(w.ids) <= index || len(w.ids)%blockSize != 0 {
		w.ids = append(w.ids, 0)
		w.changedAt = append(w.changedAt, 0)
		w.entities = append(w.entities, entity{})
	}
	w.public.grow(len(w.ids) / blockSize)
	w.owned.grow(len(w.ids) / blockSize)
	info, e := &w.kinds[kind], &w.entities[index]
	*e = entity{kind: kind, born: w.tick, restUntil: never, jumpedAt: never, width: len(info.fields), states: e.states}
	if size := int(w.history) * e.width; cap(e.states) < size {
		e.states = make([]int32, size)
	}
	w.ids[index], w.changedAt[index] = id, w.tick
	w.ofKind[kind].set(index)
	if info.public {
		w.public.set(index)
	}
	if info.owner >= 0 {
		w.owned.set(index)
	}
	w.touch(index)
	w.set(index, state)
}

func (w *World) set(index int, state []int32) {
	e := &w.entities[index]
	fields, now := w.kinds[e.kind].fields, w.state(e, w.tick)
	changed := false
	for i, v := range state[:len(now)] {
		if v == now[i] {
			continue
		}
		if v = fields[i].wrap(v); v == now[i] {
			continue
		}
		changed, now[i] = true, v
		if fields[i].cut && e.born != w.tick {
			e.jumpedAt = w.tick
			w.jumped[w.ring(w.tick)].set(index)
		}
	}
	// A moving entity is sent even if unchanged, because clients extrapolate it.
	for _, velocity := range w.kinds[e.kind].moving {
		changed = changed || now[velocity] != 0
	}
	if changed {
		w.touch(index)
	}
}

// Remove deletes an entity, here and from every client that has it.
func (w *World) Remove(id ID) {
	index, found := w.find(id)
	if !found {
		return
	}
	e := &w.entities[index]
	if w.indexes != nil {
		delete(w.indexes, id)
	} else {
		removals := &w.removals[w.ring(w.tick)]
		*removals = append(*removals, &removal{id, e.kind, slices.Clone(w.state(e, w.tick)), w.changedAt[index], w.tick})
		w.slots.release(index, w.tick)
	}
	w.ids[index] = 0
	w.ofKind[e.kind].unset(index)
	w.public.unset(index)
	w.owned.unset(index)
	w.touch(index)
}

// Clear removes every entity whose layout is not [Layout.Lasting], as for a new
// level. The Feeds made before it must not be used again.
func (w *World) Clear() {
	for index, id := range w.ids {
		if id != 0 && !w.kinds[w.entities[index].kind].lasting {
			w.Remove(id)
		}
	}
	clear(w.removals)
	w.slots.reorder(w.ids)
}

// touch records that an entity has changed in this tick.
func (w *World) touch(index int) {
	if last := w.changedAt[index]; last < w.tick-1 {
		w.entities[index].restFrom, w.entities[index].restUntil = last, w.tick-1
	}
	w.changedAt[index] = w.tick
	w.changed[w.ring(w.tick)].set(index)
	w.version++
}

// find returns the slot of an entity that exists.
func (w *World) find(id ID) (index int, found bool) {
	if w.indexes != nil {
		index, found = w.indexes[id]
		return index, found
	}
	index = id.index()
	return index, id != 0 && index < len(w.ids) && w.ids[index] == id
}

// Has reports whether an entity exists.
func (w *World) Has(id ID) bool {
	_, found := w.find(id)
	return found
}

// sample returns the state of the entity in a slot at a moment, and false if
// that is before it was added or outside the history.
func (w *World) sample(index int, moment float64) (sample, bool) {
	e, tick := &w.entities[index], int64(math.Floor(moment))
	if tick > w.tick || tick < e.born || w.tick-tick >= w.history {
		return sample{}, false
	}
	return between(w.kinds[e.kind].fields, w.state(e, tick), w.state(e, min(tick+1, w.tick)), moment-float64(tick)), true
}

// Positions yields the entities whose layout has a [Layout.Position], with that position.
func (w *World) Positions() iter.Seq2[ID, [2]float64] {
	return func(yield func(ID, [2]float64) bool) {
		for kind := range w.kinds {
			if w.kinds[kind].position == nil {
				continue
			}
			for index := range w.ofKind[kind].all {
				at, _ := w.Position(w.ids[index])
				if !yield(w.ids[index], at) {
					return
				}
			}
		}
	}
}

// Position returns where an entity is, and false if it is gone or its layout
// has no [Layout.Position].
func (w *World) Position(id ID) (at [2]float64, ok bool) {
	index, found := w.find(id)
	if !found {
		return at, false
	}
	e := &w.entities[index]
	kind, state := &w.kinds[e.kind], w.state(e, w.tick)
	for axis, number := range kind.position {
		at[axis] = float64(state[number]) * kind.positionStep[axis]
	}
	return at, kind.position != nil
}
