package replica

import (
	"fmt"
	"iter"
	"math"
)

// A World holds the server's entities and their recent past. In each tick call
// Advance, then add, set and remove entities, and then let every Feed write.
type World struct {
	format
	registry *Registry
	tick     int64

	// ids and changedAt lie apart from entities because every Feed reads them.
	// An ID is zero while its place is free.
	ids       []ID
	changedAt []int64
	entities  []entity
	// free lists the free places by kind, oldest first. Places are handed out in
	// blocks, so that entities of one kind lie close and the gaps in a snapshot are small.
	free    [][]int
	ofKind  []bitset
	public  bitset
	changed []bitset // by ring(tick)

	// version counts the changes, so that an Encoder knows when its cache is out of date.
	version uint64
	encoder Encoder
	scratch [maxLayoutFields]int32
}

type entity struct {
	generation uint16
	kind       Kind
	born       int64
	// The entity last stayed unchanged from restFrom to restUntil.
	restFrom, restUntil int64
	// states holds one state of width values for each tick of the history.
	width  int
	states []int32
}

func (w *World) state(e *entity, tick int64) []int32 {
	return e.states[w.ring(tick)*e.width:][:e.width]
}

// NewWorld returns an empty World at the given tick. It panics on a schema
// that breaks the stated limits.
func NewWorld(schema Schema, tick int64) *World { return newWorld(schema.format(), tick) }

func newWorld(f format, tick int64) *World {
	return &World{
		format: f, tick: tick, version: 1,
		free: make([][]int, len(f.kinds)), ofKind: make([]bitset, len(f.kinds)), changed: make([]bitset, f.history),
	}
}

// Tick returns the current tick.
func (w *World) Tick() int64 { return w.tick }

// Advance begins the next tick. Every entity keeps its state until it is Set.
func (w *World) Advance() {
	w.tick++
	w.version++
	clear(w.changed[w.ring(w.tick)])
	for i, id := range w.ids {
		if id == 0 || w.tick-w.changedAt[i] > w.history {
			continue
		}
		e := &w.entities[i]
		copy(w.state(e, w.tick), w.state(e, w.tick-1))
	}
}

// Add creates an entity with one value for each field of its kind. It returns
// the zero ID when the World already holds MaxEntities.
func (w *World) Add(kind Kind, state []int32) ID {
	if int(kind) >= len(w.kinds) {
		panic(fmt.Sprintf("replica: there is no kind %d: the schema has %d kinds", kind, len(w.kinds)))
	}
	index, ok := w.takePlace(kind)
	if !ok {
		return 0
	}
	id := makeID(index, w.entities[index].generation%math.MaxUint16+1)
	w.create(id, kind, state)
	return id
}

// takePlace prefers the kind's own free places, then a new block, then any free place.
func (w *World) takePlace(kind Kind) (index int, ok bool) {
	if len(w.free[kind]) == 0 && len(w.ids) < MaxEntities {
		w.addBlock(kind)
	}
	for step := range w.free {
		if free := &w.free[(int(kind)+step)%len(w.free)]; len(*free) > 0 {
			index, *free = (*free)[0], (*free)[1:]
			return index, true
		}
	}
	return 0, false
}

func (w *World) addBlock(kind Kind) {
	for range blockSize {
		w.free[kind] = append(w.free[kind], len(w.ids))
		w.ids, w.changedAt, w.entities = append(w.ids, 0), append(w.changedAt, 0), append(w.entities, entity{})
	}
}

func (w *World) create(id ID, kind Kind, state []int32) {
	index, width := id.index(), len(w.kinds[kind].fields)
	e := &w.entities[index]
	*e = entity{generation: id.generation(), kind: kind, born: w.tick, restUntil: never, width: width, states: e.states}
	if size := int(w.history) * width; cap(e.states) < size {
		e.states = make([]int32, size)
	}
	w.ids[index], w.changedAt[index] = id, w.tick
	w.ofKind[kind].set(index)
	if w.kinds[kind].weight != 0 {
		w.public.set(index)
	}
	w.touch(index)
	w.Set(id, state)
}

// Set gives an entity its state for this tick. A removed entity is ignored.
func (w *World) Set(id ID, state []int32) {
	e := w.find(id)
	if e == nil {
		return
	}
	fields, now := w.kinds[e.kind].fields, w.state(e, w.tick)
	if len(state) < len(fields) {
		panic(fmt.Sprintf("replica: kind %d has %d fields and the state has %d: give one value for each field, or use Define", e.kind, len(fields), len(state)))
	}
	changed := false
	for i := range fields {
		v := fields[i].wrap(state[i])
		changed = changed || v != now[i]
		now[i] = v
	}
	// A moving entity is sent even if unchanged, because clients extrapolate it.
	for _, velocity := range w.kinds[e.kind].moving {
		changed = changed || now[velocity] != 0
	}
	if changed {
		w.touch(id.index())
	}
}

// Remove deletes an entity, here and from every client that has it.
func (w *World) Remove(id ID) {
	e, index := w.find(id), id.index()
	if e == nil {
		return
	}
	w.ids[index] = 0
	w.free[e.kind] = append(w.free[e.kind], index)
	w.ofKind[e.kind].unset(index)
	w.public.unset(index)
	w.touch(index)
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

func (w *World) find(id ID) *entity {
	if id == 0 || id.index() >= len(w.ids) || w.ids[id.index()] != id {
		return nil
	}
	return &w.entities[id.index()]
}

// At returns an entity's state at one of the remembered ticks, or nil if it
// did not exist then or does not now. The caller must not change or keep it.
func (w *World) At(id ID, tick int64) []int32 {
	e := w.find(id)
	if e == nil || tick > w.tick || tick < e.born || w.tick-tick >= w.history {
		return nil
	}
	return w.state(e, tick)
}

// Sample rewinds an entity: it fills out with the state at a moment between two
// ticks, as [Entity.Sample] shows it to a client. It reports whether the entity
// existed then.
func (w *World) Sample(id ID, moment float64, out []float64) bool {
	s, ok := w.sample(id, moment)
	if ok {
		s.fill(out)
	}
	return ok
}

func (w *World) sample(id ID, moment float64) (sample, bool) {
	tick := int64(math.Floor(moment))
	before := w.At(id, tick)
	if before == nil {
		return sample{}, false
	}
	fields := w.kinds[w.entities[id.index()].kind].fields
	return between(fields, before, w.At(id, min(tick+1, w.tick)), moment-float64(tick)), true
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
	e := w.find(id)
	if e == nil {
		return at, false
	}
	kind, state := &w.kinds[e.kind], w.state(e, w.tick)
	for axis, number := range kind.position {
		at[axis] = float64(state[number]) * kind.positionStep[axis]
	}
	return at, kind.position != nil
}
