package replica

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanfall-game/lanfall/net/wire"
)

// ErrStale reports a snapshot that is no newer than one already read, or that builds on
// one that has not come. Links lose, repeat and reorder packets, so it is no fault.
var ErrStale = errors.New("replica: the snapshot is out of date")

// maxTick bounds the tick that a snapshot may claim, so that a float64 holds it exactly.
const maxTick = 1 << 50

// A Mirror is a client's copy of the entities that its Feed shows.
type Mirror struct {
	format
	registry *Registry
	tick     int64
	complete int64
	ack      Ack
	// blocks holds the present entities by index. A block with none may be nil.
	blocks  []*[blockSize]*Entity
	pages   pages
	read    []readSnapshot // by ring(tick)
	view    *View
	fault   error
	scratch []int32
}

// A readSnapshot lists the slots of a snapshot's entries, for later ones that refer to it.
type readSnapshot struct {
	exists  bool
	tick    int64
	indexes []uint16
}

// Tick returns the tick of the newest snapshot read.
func (m *Mirror) Tick() int64 { return m.tick }

// Ack returns what to tell the Feed.
func (m *Mirror) Ack() Ack { return m.ack }

// Complete returns the latest tick such that every entity that was shown by then has arrived.
func (m *Mirror) Complete() int64 { return m.complete }

// all yields the entities of the newest snapshot, in the order of their slots.
func (m *Mirror) all(yield func(*Entity) bool) {
	for _, block := range m.blocks {
		if block == nil {
			continue
		}
		for _, e := range block {
			if e != nil && !yield(e) {
				return
			}
		}
	}
}

// at returns the present entity at an index, or nil.
func (m *Mirror) at(index int) *Entity {
	if block := index / blockSize; block < len(m.blocks) && m.blocks[block] != nil {
		return m.blocks[block][index%blockSize]
	}
	return nil
}

func (m *Mirror) put(index int, e *Entity) {
	for len(m.blocks) <= index/blockSize {
		m.blocks = append(m.blocks, nil)
	}
	block := &m.blocks[index/blockSize]
	if *block == nil {
		*block = new([blockSize]*Entity)
	}
	(*block)[index%blockSize] = e
}

// Read applies a snapshot. Any error but ErrStale means that the sender is not
// this Mirror's Feed, and every later Read returns it too.
func (m *Mirror) Read(snapshot []byte) error {
	if m.fault != nil {
		return m.fault
	}
	var r wire.Reader
	r.Reset(snapshot)
	var tick int64
	if r.Bool() {
		tick = min(r.Int(), maxTick)
	} else {
		tick = nearest(uint16(r.Bits(tickBits)), m.tick)
	}
	age := readReferenceAge(&r)
	if r.Err() == nil && (tick <= m.tick || age != 0 && !m.hasRead(tick, age)) {
		return ErrStale
	}
	err := m.readEntries(&r, tick, age)
	backlog := r.Uint()
	if err = cmp.Or(err, r.Err()); err != nil {
		m.fault = fmt.Errorf("replica: bad snapshot: %w", cmp.Or(r.Err(), err))
		return m.fault
	}
	m.ack = Ack{tick: uint16(tick), seen: (m.ack.seen<<(tick-m.tick) | 1) % (1 << earlierBits)}
	m.tick = tick
	if backlog < maxBacklog {
		m.complete = max(m.complete, tick-int64(backlog))
	}
	return nil
}

// hasRead reports whether the Mirror has read the snapshot of age ticks before a tick.
func (m *Mirror) hasRead(tick, age int64) bool {
	earlier := &m.read[m.ring(tick-age)]
	return age < m.history && earlier.exists && earlier.tick == tick-age
}

func (m *Mirror) readEntries(r *wire.Reader, tick, referenceAge int64) error {
	if r.Err() != nil {
		return r.Err()
	}
	m.pages.begin(tick)
	read := &m.read[m.ring(tick)]
	*read = readSnapshot{exists: true, tick: tick, indexes: read.indexes[:0]}
	if referenceAge != 0 {
		if err := m.readContinued(r, read, referenceAge); err != nil {
			return err
		}
	}
	return m.readOthers(r, read)
}

// readContinued reads the entries whose baseline is the reference.
func (m *Mirror) readContinued(r *wire.Reader, read *readSnapshot, age int64) error {
	rest := m.read[m.ring(read.tick-age)].indexes
	for continued, shortest := true, uint64(0); len(rest) > 0; continued, shortest = !continued, 1 {
		run := uint64(len(rest))
		if length := r.Uint(); length > run {
			return wire.ErrRange
		} else if length > 0 {
			run = length - 1 + shortest
		}
		if continued {
			read.indexes = append(read.indexes, rest[:run]...)
		}
		rest = rest[run:]
	}
	for _, index := range read.indexes {
		if err := cmp.Or(m.readChange(r, int(index), read.tick, age), r.Err()); err != nil {
			return err
		}
	}
	return nil
}

// readOthers reads the entries that name their slots.
func (m *Mirror) readOthers(r *wire.Reader, read *readSnapshot) (err error) {
	index, tick, ages := -1, read.tick, newRecentAges()
	for err == nil && r.Err() == nil {
		gap := readGolomb(r, gapOrder)
		if gap == 0 {
			break
		}
		if gap > MaxEntities || index+int(gap) >= MaxEntities {
			return wire.ErrRange
		}
		index += int(gap)
		if e := m.at(index); e != nil && e.newest.tick == tick {
			return fmt.Errorf("it holds entity %d twice", index)
		}
		read.indexes = append(read.indexes, uint16(index))
		switch {
		case r.Bool():
			err = m.readChange(r, index, tick, ages.use(ages.last))
		case r.Bool():
			err = m.readChange(r, index, tick, ages.use(ages.other))
		case r.Bool():
			err = m.readChange(r, index, tick, ages.use(int(r.Bits(m.ageBits()))))
		case r.Bool():
			err = m.readWhole(r, index, tick)
		default:
			err = m.readRemoval(r, index, tick)
		}
	}
	return err
}

func (m *Mirror) readChange(r *wire.Reader, index int, tick, age int64) error {
	e := m.at(index)
	if e == nil {
		return fmt.Errorf("there is no entity %d", index)
	}
	jumpedAt := tick
	if age != 1 {
		jumpedAt = m.readTiming(r, e, tick)
	}
	base, _, from, _ := e.around(float64(tick - age))
	if from != tick-age {
		return fmt.Errorf("entity %d has no state at tick %d", index, tick-age)
	}
	readDelta(r, m.kinds[e.kind].fields, base, m.scratch, int32(age))
	copy(e.latest, m.scratch)
	m.recordSince(e, jumpedAt, tick)
	return nil
}

func (m *Mirror) readWhole(r *wire.Reader, index int, tick int64) error {
	id, kind := makeID(index, uint16(r.Bits(generationBits))), Kind(r.Bits(kindBits))
	if int(kind) >= len(m.kinds) {
		return fmt.Errorf("there is no kind %d", kind)
	}
	e, fields := m.at(index), m.kinds[kind].fields
	if e == nil || e.id != id || e.kind != kind {
		m.remove(index, tick)
		e = m.create(id, kind, tick)
	}
	jumpedAt := m.readTiming(r, e, tick)
	readWhole(r, fields, e.latest)
	m.recordSince(e, jumpedAt, tick)
	return nil
}

func (m *Mirror) readRemoval(r *wire.Reader, index int, tick int64) error {
	e := m.at(index)
	m.remove(index, tick-int64(min(r.Uint(), maxHistory)))
	hidden := r.Bool()
	if e != nil {
		e.hidden = hidden
	}
	if hidden || !r.Bool() {
		return nil
	}
	id, kind := makeID(index, uint16(r.Bits(generationBits))), Kind(r.Bits(kindBits))
	if int(kind) >= len(m.kinds) {
		return fmt.Errorf("there is no kind %d", kind)
	}
	fields := m.kinds[kind].fields
	readWhole(r, fields, m.scratch)
	if e != nil && e.id == id && e.kind == kind {
		e.final = slices.Clone(m.scratch[:len(fields)])
	}
	return nil
}

// create puts a new entity, with no state yet, into a free place.
func (m *Mirror) create(id ID, kind Kind, tick int64) *Entity {
	e := &Entity{mirror: m, latest: make([]int32, len(m.kinds[kind].fields)), since: tick, newest: place{tick: never, page: never}, present: true, id: id, kind: kind}
	m.put(id.index(), e)
	if m.view != nil {
		m.view.arriving = append(m.view.arriving, e)
	}
	return e
}

// readTiming returns the tick of the entity's jump, or else the snapshot's. For a
// rest it repeats the latest state at the rest's end, if that is the state that rested.
func (m *Mirror) readTiming(r *wire.Reader, e *Entity, tick int64) (jumpedAt int64) {
	if !m.kinds[e.kind].smooth {
		// The page of an old state is about to be reused. Without a copy the View
		// would show the new state at once, before the others of the same tick.
		if e.since < tick && tick-e.newest.tick >= m.history/2 {
			e.newest = m.pages.add(tick, tick-1, e.newest, e.latest)
		}
		return tick
	}
	if !r.Bool() {
		return tick
	}
	jumped := r.Bool()
	at := tick - 1 - int64(min(r.Uint(), maxHistory))
	if jumped {
		return at
	}
	from := at - int64(min(r.Uint(), maxTick))
	if from <= e.newest.tick && e.newest.tick < at {
		e.newest = m.pages.add(tick, at, e.newest, e.latest)
	}
	return tick
}

func (m *Mirror) remove(index int, tick int64) {
	e := m.at(index)
	if e == nil {
		return
	}
	e.present, e.until = false, max(tick, e.newest.tick+1)
	m.put(index, nil)
	if m.view != nil {
		m.view.leaving = append(m.view.leaving, e)
	}
}

// record files an entity's latest state under a tick.
func (m *Mirror) record(e *Entity, tick int64) {
	e.newest = m.pages.add(tick, tick, e.newest, e.latest)
}

// recordSince is record for a state that is also drawn from an earlier jump on.
func (m *Mirror) recordSince(e *Entity, jumpedAt, tick int64) {
	if e.since <= e.newest.tick && e.newest.tick < jumpedAt && jumpedAt < tick {
		e.newest = m.pages.add(tick, jumpedAt, e.newest, e.latest)
	}
	m.record(e, tick)
}
