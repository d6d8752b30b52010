package replica

import (
	"math"
	"math/bits"

	"github.com/lanfall-game/lanfall/net/wire"
)

// Always is the weight of what must lead every snapshot, such as the player's
// own state.
const Always = math.MaxUint8

const (
	// removalWeight is high because a removal is small and a stale entity shows.
	removalWeight = 64
	never         = math.MinInt64 / 2
)

// A Feed writes one client's snapshots. Its cost follows the entities that are
// shown and have changed, not the size of the World.
type Feed struct {
	world *World
	// pending holds what the client is not known to have right.
	shown, pending bitset
	views          []view
	written        int64
	sent           [History]sentSnapshot
	out            wire.Writer
}

// view is what a Feed knows of one place in the World.
type view struct {
	// baseline is the newest tick at which the client has the entity. Acks of
	// snapshots before since are about an earlier state of affairs.
	baseline, since int64
	id              ID // zero when hidden
	priority        uint16
	weight          uint8
}

type sentSnapshot struct {
	tick    int64
	indexes []uint16
}

// NewFeed returns a Feed that shows nothing yet.
func (w *World) NewFeed() *Feed { return &Feed{world: w, written: w.tick - 1} }

// Show lets the client have an entity until it is hidden or removed. When
// snapshots are full, entities are sent about as often as their weights say.
func (f *Feed) Show(id ID, weight uint8) {
	if f.world.find(id) == nil {
		return
	}
	i := id.index()
	for len(f.views) <= i {
		f.views = append(f.views, view{})
	}
	weight = max(weight, 1)
	if f.views[i].id != id {
		f.restart(i, id, weight)
		f.shown.set(i)
	}
	f.views[i].weight = weight
}

// Hide takes an entity away from the client.
func (f *Feed) Hide(id ID) {
	if f.Shows(id) {
		f.restart(id.index(), 0, removalWeight)
		f.shown.unset(id.index())
	}
}

// Shows reports whether the entity is being shown.
func (f *Feed) Shows(id ID) bool {
	return id != 0 && id.index() < len(f.views) && f.views[id.index()].id == id
}

func (f *Feed) restart(index int, id ID, weight uint8) {
	// A head start gets what has just come into view sent at once.
	f.views[index] = view{baseline: never, since: f.written + 1, id: id, weight: weight, priority: 4 * uint16(weight)}
	f.pending.set(index)
}

// Snapshot returns this tick's snapshot in at most limit bytes, which must be
// at least 3. Call it at most once a tick; the bytes are valid until the next.
func (f *Feed) Snapshot(limit int) []byte {
	w := f.world
	f.collectChanges()
	width := bits.Len(uint(max(len(f.views), 1) - 1))
	f.out.Reset()
	f.out.Bits(uint64(w.tick), tickBits)
	f.out.Bits(uint64(width), widthBits)

	sent := &f.sent[ring(w.tick)]
	sent.tick, sent.indexes = w.tick, sent.indexes[:0]
	room := limit*8 - 1
	// Looking on after a misfit fills the gaps, but only for so long.
	const maxMisfits = 4
	misfits := 0
	for _, index := range f.byPriority() {
		v := &f.views[index]
		e := entry{bits: removalBits}
		if v.id != 0 {
			age := w.tick - v.baseline
			if age >= History {
				age = 0
			}
			e = w.entry(&w.entities[index], int(age))
		}
		if f.out.Len()+1+width+int(e.bits) > room {
			if misfits++; misfits == maxMisfits {
				break
			}
			continue
		}
		f.out.Bits(uint64(index)<<1|1, 1+width)
		if v.id != 0 {
			w.copyEntry(&f.out, e)
		} else {
			f.out.Bits(0, removalBits)
		}
		v.priority = 0
		sent.indexes = append(sent.indexes, index)
	}
	f.out.Bool(false)
	f.written = w.tick
	return f.out.Bytes()
}

// collectChanges marks what is shown and has changed since the last snapshot.
func (f *Feed) collectChanges() {
	w := f.world
	if w.tick-f.written > History {
		for i, shown := range f.shown {
			f.pending[i] |= shown
		}
		return
	}
	for tick := f.written + 1; tick <= w.tick; tick++ {
		changed := w.changed[ring(tick)]
		for i := range min(len(changed), len(f.shown)) {
			f.pending[i] |= changed[i] & f.shown[i]
		}
	}
}

// byPriority raises the priority of all that is pending, and lists it with the
// most urgent first.
func (f *Feed) byPriority() []uint16 {
	turns := &f.world.turns
	turns.reset()
	for word, pending := range f.pending {
		for ; pending != 0; pending &= pending - 1 {
			index := word*64 + bits.TrailingZeros64(pending)
			v := &f.views[index]
			if v.id != 0 && f.world.entities[index].id != v.id {
				f.Hide(v.id)
			}
			if v.weight == Always {
				v.priority = math.MaxUint16
			} else {
				v.priority = min(v.priority+uint16(v.weight), math.MaxUint16/2)
			}
			turns.add(uint16(index), v.priority)
		}
	}
	return turns.sorted()
}

// Confirm takes the client's word for which snapshots it has read.
func (f *Feed) Confirm(ack Ack) {
	newest := nearest(ack.tick, f.written)
	for back := range int64(earlierBits) {
		sent := &f.sent[ring(newest-back)]
		if ack.seen&(1<<back) == 0 || sent.tick != newest-back {
			continue
		}
		for _, index := range sent.indexes {
			v := &f.views[index]
			if sent.tick < v.since {
				continue
			}
			v.baseline = max(v.baseline, sent.tick)
			if v.id == 0 || f.world.entities[index].changedAt <= sent.tick {
				f.pending.unset(int(index))
			}
		}
		sent.indexes = sent.indexes[:0]
	}
}
