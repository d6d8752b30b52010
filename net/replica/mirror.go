package replica

import (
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
	blocks []*[blockSize]Entity
	places int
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

// Read applies a snapshot. Any error but ErrStale means that the sender is not
// this Mirror's Feed; part of the snapshot may then have been applied.
func (m *Mirror) Read(snapshot []byte) error {
	var r wire.Reader
	r.Reset(snapshot)
	tick := nearest(uint16(r.Bits(tickBits)), m.tick)
	width := int(r.Bits(widthBits))
	if r.Err() == nil && tick <= m.tick {
		return ErrStale
	}
	for r.Bool() {
		if err := m.readEntry(&r, int(r.Bits(width)), tick); err != nil {
			return err
		}
	}
	if err := r.Err(); err != nil {
		return fmt.Errorf("replica: bad snapshot: %w", err)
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
	if e == nil || !e.present || age == 0 || !e.has(tick-age) {
		return fmt.Errorf("replica: bad snapshot: entity %d has no state at tick %d", index, tick-age)
	}
	readDelta(r, e.fields, e.state(tick-age), e.record(tick), int32(age))
	return nil
}

func (m *Mirror) readNew(r *wire.Reader, index int, tick int64) error {
	generation, kind := uint8(r.Bits(generationBits)), Kind(r.Bits(kindBits))
	if int(kind) >= len(m.schema) {
		return fmt.Errorf("replica: bad snapshot: there is no kind %d", kind)
	}
	m.places = max(m.places, index+1)
	for len(m.blocks)*blockSize < m.places {
		m.blocks = append(m.blocks, new([blockSize]Entity))
	}
	e := m.at(index)
	if !e.present || e.generation != generation || e.kind != kind {
		e.begin(kind, m.schema[kind], generation, tick)
	}
	readWhole(r, e.fields, e.record(tick))
	return nil
}
