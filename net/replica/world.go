package replica

import (
	"math"

	"github.com/lanfall-game/lanfall/net/wire"
)

// A World holds the server's entities and their recent past. In each tick call
// Advance, then Add, Set and Remove, and then let every Feed write.
type World struct {
	schema   Schema
	tick     int64
	entities []entity
	free     []int
	changed  [History]bitset

	// Many clients need the same entity against the same baseline, so each
	// such entry is encoded once a tick, into words.
	words   []uint64
	scratch wire.Writer
	turns   turns
}

type entity struct {
	id              ID // zero while the place is free
	generation      uint16
	kind            Kind
	born, changedAt int64
	// states holds History states of width values each.
	width  int
	states []int32
	// Bit n of encoded says that entries[n] is this tick's entry for age n.
	encoded uint32
	entries [History]entry
}

// entry locates encoded bits in World.words, wordBits to the word.
type entry struct{ start, bits int32 }

const wordBits = 56

func (e *entity) state(tick int64) []int32 { return e.states[ring(tick)*e.width:][:e.width] }

// NewWorld returns an empty World at the given tick. It panics on a schema
// that breaks the stated limits.
func NewWorld(schema Schema, tick int64) *World {
	schema.mustBeValid()
	return &World{schema: schema, tick: tick}
}

// Tick returns the current tick.
func (w *World) Tick() int64 { return w.tick }

// Advance begins the next tick. Every entity keeps its state until it is Set.
func (w *World) Advance() {
	w.tick++
	clear(w.changed[ring(w.tick)])
	w.words = w.words[:0]
	for i := range w.entities {
		e := &w.entities[i]
		e.encoded = 0
		if e.id != 0 && w.tick-e.changedAt <= History {
			copy(e.state(w.tick), e.state(w.tick-1))
		}
	}
}

// Add creates an entity with one value for each field of its kind. It returns
// the zero ID when the World already holds MaxEntities.
func (w *World) Add(kind Kind, state []int32) ID {
	index := len(w.entities)
	if n := len(w.free); n > 0 {
		index, w.free = w.free[n-1], w.free[:n-1]
	} else if index == MaxEntities {
		return 0
	} else {
		w.entities = append(w.entities, entity{})
	}
	e := &w.entities[index]
	e.generation = e.generation%math.MaxUint16 + 1
	e.id, e.kind, e.born = makeID(index, e.generation), kind, w.tick
	e.width = len(w.schema[kind])
	if size := History * e.width; cap(e.states) < size {
		e.states = make([]int32, size)
	}
	w.touch(index)
	w.Set(e.id, state)
	return e.id
}

// Set gives an entity its state for this tick. A removed entity is ignored.
func (w *World) Set(id ID, state []int32) {
	e := w.find(id)
	if e == nil {
		return
	}
	fields, now := w.schema[e.kind], e.state(w.tick)
	changed := false
	for i := range fields {
		v := fields[i].wrap(state[i])
		// What has a velocity is news even where it stood, or clients would
		// carry it forward.
		changed = changed || v != now[i] || fields[i].Per != 0 && state[fields[i].Rate] != 0
		now[i] = v
	}
	if changed {
		w.touch(id.index())
	}
}

// Remove deletes an entity, here and from every client that has it.
func (w *World) Remove(id ID) {
	if e := w.find(id); e != nil {
		e.id = 0
		w.free = append(w.free, id.index())
		w.touch(id.index())
	}
}

func (w *World) touch(index int) {
	e := &w.entities[index]
	e.changedAt, e.encoded = w.tick, 0
	w.changed[ring(w.tick)].set(index)
}

func (w *World) find(id ID) *entity {
	if id == 0 || id.index() >= len(w.entities) || w.entities[id.index()].id != id {
		return nil
	}
	return &w.entities[id.index()]
}

// At returns an entity's state at one of the last History ticks, or nil if it
// did not exist then or does not now. The caller must not change or keep it.
func (w *World) At(id ID, tick int64) []int32 {
	e := w.find(id)
	if e == nil || tick > w.tick || tick < e.born || w.tick-tick >= History {
		return nil
	}
	return e.state(tick)
}

// Sample rewinds an entity: it fills out with the state at a moment between two
// ticks, as [Entity.Sample] shows it to a client. It reports whether the entity
// existed then.
func (w *World) Sample(id ID, moment float64, out []float64) bool {
	tick := int64(math.Floor(moment))
	before := w.At(id, tick)
	if before == nil {
		return false
	}
	after := w.At(id, min(tick+1, w.tick))
	blend(w.schema[w.entities[id.index()].kind], before, after, moment-float64(tick), out)
	return true
}

// entry returns an entity's encoding against its state of age ticks ago, or
// whole for age 0.
func (w *World) entry(e *entity, age int) entry {
	if e.encoded&(1<<age) != 0 {
		return e.entries[age]
	}
	out, fields := &w.scratch, w.schema[e.kind]
	out.Reset()
	switch {
	case age == 0:
		out.Bits(0b100, 3)
		out.Bits(uint64(e.generation), generationBits)
		out.Bits(uint64(e.kind), kindBits)
		writeWhole(out, fields, e.state(w.tick))
	case age <= 1<<shortAgeBits:
		out.Bits(uint64(age-1)<<1|0b1, 1+shortAgeBits)
	default:
		out.Bits(uint64(age)<<2|0b10, 2+longAgeBits)
	}
	if age > 0 {
		writeDelta(out, fields, e.state(w.tick-int64(age)), e.state(w.tick), int32(age))
	}

	made := entry{int32(len(w.words)), int32(out.Len())}
	var in wire.Reader
	in.Reset(out.Bytes())
	for left := int(made.bits); left > 0; left -= wordBits {
		w.words = append(w.words, in.Bits(min(left, wordBits)))
	}
	e.encoded |= 1 << age
	e.entries[age] = made
	return made
}

func (w *World) copyEntry(out *wire.Writer, e entry) {
	for i, left := e.start, int(e.bits); left > 0; i, left = i+1, left-wordBits {
		out.Bits(w.words[i], min(left, wordBits))
	}
}
