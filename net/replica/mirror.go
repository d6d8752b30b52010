package replica

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/lanfall-game/lanfall/net/wire"
)

// ErrStale reports a snapshot that is no newer than one already read. Links
// repeat and reorder packets, so it is no fault.
var ErrStale = errors.New("replica: the snapshot is out of date")

const blockSize = 64

// A Mirror is a client's copy of the entities that its Feed shows.
type Mirror struct {
	schema Schema
	tick   int64
	ack    Ack
	// Entities lie in blocks, close enough to scan quickly, and never move.
	blocks  []*[blockSize]Entity
	places  int
	spare   []int32
	pages   pages
	updated []*Entity
	fault   error
}

// NewMirror returns an empty Mirror for the snapshots from tick on, the World's
// tick when the Feed was made. It panics on a schema that breaks the stated limits.
func NewMirror(schema Schema, tick int64) *Mirror {
	schema.mustBeValid()
	return &Mirror{schema: schema, tick: tick - 1}
}

// Tick returns the tick of the newest snapshot read.
func (m *Mirror) Tick() int64 { return m.tick }

// Ack returns what to tell the Feed.
func (m *Mirror) Ack() Ack { return m.ack }

// All yields the entities, always in the same order.
func (m *Mirror) All() iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		for index := range m.places {
			if e := m.at(index); e.present && !yield(e) {
				return
			}
		}
	}
}

func (m *Mirror) at(index int) *Entity { return &m.blocks[index/blockSize][index%blockSize] }

// Updated returns the entities that the newest snapshot brought or changed. The
// slice is valid until the next Read.
func (m *Mirror) Updated() []*Entity { return m.updated }

// Read applies a snapshot. Any error but ErrStale means that the sender is not
// this Mirror's Feed, and every later Read returns it too.
func (m *Mirror) Read(snapshot []byte) error {
	if m.fault != nil {
		return m.fault
	}
	var r wire.Reader
	r.Reset(snapshot)
	tick := nearest(uint16(r.Bits(tickBits)), m.tick)
	width := int(r.Bits(widthBits))
	if r.Err() == nil && tick <= m.tick {
		return ErrStale
	}
	err := r.Err()
	if m.updated = m.updated[:0]; err == nil {
		m.pages.begin(tick)
	}
	for err == nil && r.Bool() {
		err = m.readEntry(&r, int(r.Bits(width)), tick)
	}
	if err = cmp.Or(r.Err(), err); err != nil {
		m.fault = fmt.Errorf("replica: bad snapshot: %w", err)
		return m.fault
	}
	m.ack = Ack{tick: uint16(tick), seen: (m.ack.seen<<(tick-m.tick) | 1) % (1 << earlierBits)}
	m.tick = tick
	return nil
}

func (m *Mirror) readEntry(r *wire.Reader, index int, tick int64) error {
	var e *Entity
	if index < m.places {
		e = m.at(index)
	}
	var age int64
	switch {
	case r.Bool():
		age = int64(r.Bits(shortAgeBits)) + 1
	case r.Bool():
		age = int64(r.Bits(longAgeBits))
	case r.Bool():
		return m.readNew(r, index, tick)
	default:
		if e != nil {
			e.present = false
		}
		return nil
	}
	if e == nil || !e.present {
		return fmt.Errorf("there is no entity %d", index)
	}
	base, _, from, _ := e.around(float64(tick - age))
	if from != tick-age {
		return fmt.Errorf("entity %d has no state at tick %d", index, tick-age)
	}
	var state [MaxFields]int32
	readDelta(r, m.schema[e.kind], base, state[:], int32(age))
	copy(e.latest, state[:])
	m.record(e, tick)
	return nil
}

func (m *Mirror) readNew(r *wire.Reader, index int, tick int64) error {
	generation, kind := uint8(r.Bits(generationBits)), Kind(r.Bits(kindBits))
	if int(kind) >= len(m.schema) {
		return fmt.Errorf("there is no kind %d", kind)
	}
	m.places = max(m.places, index+1)
	for len(m.blocks)*blockSize < m.places {
		m.blocks = append(m.blocks, new([blockSize]Entity))
	}
	e, fields := m.at(index), m.schema[kind]
	if !e.present || e.generation != generation || e.kind != kind {
		*e = Entity{mirror: m, latest: m.room(e.latest, len(fields)), since: tick, newest: place{tick: never}, present: true, generation: generation, kind: kind}
	}
	readWhole(r, fields, e.latest)
	m.record(e, tick)
	return nil
}

// record files an entity's latest state under a tick.
func (m *Mirror) record(e *Entity, tick int64) {
	e.newest, m.updated = m.pages.add(tick, e.newest, e.latest), append(m.updated, e)
}

// room returns space for n values: old if it is large enough, or else next to
// that of other entities.
func (m *Mirror) room(old []int32, n int) []int32 {
	if cap(old) >= n {
		return old[:n]
	}
	if len(m.spare) < n {
		m.spare = make([]int32, blockSize*MaxFields)
	}
	old, m.spare = m.spare[:n:n], m.spare[n:]
	return old
}
