package replica

import (
	"math"
	"math/bits"

	"github.com/lanfall-game/lanfall/net/wire"
)

// Always is the weight of what must be in every snapshot while it changes, such
// as the player's own state.
const Always = math.MaxUint8

const (
	// removalWeight is high because a removal is small and a stale entity shows.
	removalWeight = 64
	never         = math.MinInt64 / 2
)

// At most 1<<intervalSteps snapshots lie between two updates of an entity; see [Feed.ShowEvery].
const intervalSteps = 4

// A Feed writes one client's snapshots. Its cost follows the entities that are
// shown and have changed, not the size of the World.
type Feed struct {
	world *World
	// pending holds what the client is not known to have right.
	shown, pending bitset
	// slower[k] holds the entities whose interval is more than 1<<k snapshots, and
	// unsent those that go with the next snapshot all the same, because they are new.
	slower [intervalSteps]bitset
	unsent bitset
	// count is the number of snapshots written.
	count uint
	// blocks holds what is known of each place. A block that was never shown is nil.
	blocks  []*[blockSize]delivery
	written int64
	// confirmed counts the snapshots that the client has read, the newest of which is of tick acked.
	confirmed int
	acked     int64
	sent      []sentSnapshot // by ring(tick)
	out       wire.Writer
}

// A delivery is what a Feed knows of one place in the World. Its ticks are cut
// to 32 bits, because a large match holds millions of deliveries.
type delivery struct {
	// baseline is the newest tick at which the client has the entity, if it has.
	// Acks of snapshots before since are about what was in this place earlier.
	baseline, since int32
	id              ID // zero when hidden
	priority        uint16
	weight          uint8
	hasBaseline     bool
}

type sentSnapshot struct {
	tick      int64
	indexes   []uint16
	confirmed bool
}

// NewFeed returns a Feed that shows only the entities that are not filtered.
// With a [Schema] that is none.
func (w *World) NewFeed() *Feed {
	return &Feed{world: w, written: w.tick - 1, sent: make([]sentSnapshot, w.history), pending: append(bitset(nil), w.public...)}
}

func (f *Feed) delivery(index int) *delivery {
	for len(f.blocks) <= index/blockSize {
		f.blocks = append(f.blocks, nil)
	}
	block := &f.blocks[index/blockSize]
	if *block == nil {
		*block = new([blockSize]delivery)
	}
	return &(*block)[index%blockSize]
}

// Show lets the client have an entity until it is hidden or removed. When
// snapshots are full, entities are sent about as often as their weights say.
func (f *Feed) Show(id ID, weight uint8) { f.ShowEvery(id, weight, 1) }

// ShowEvery is Show for an entity that matters less, such as one that is far away
// or still hidden. It is sent at once, and then only in every interval-th snapshot;
// the client extrapolates in between. The interval is rounded up to a power of two,
// and is at most 16.
func (f *Feed) ShowEvery(id ID, weight uint8, interval int) {
	if f.world.find(id) == nil {
		return
	}
	weight = max(weight, 1)
	d := f.delivery(id.index())
	if d.id != id {
		f.restart(id.index(), id, weight)
		f.shown.set(id.index())
	}
	d.weight = weight
	f.setInterval(id.index(), interval)
}

func (f *Feed) setInterval(index, interval int) {
	for step := range f.slower {
		if interval > 1<<step {
			f.slower[step].set(index)
		} else {
			f.slower[step].unset(index)
		}
	}
}

// due yields the pending entities whose turn it is. Each block has its turn in
// another snapshot, which keeps the snapshots about equally large.
func (f *Feed) due(yield func(int) bool) {
	for block, due := range f.pending {
		step := bits.TrailingZeros(f.count + uint(block))
		if step < intervalSteps && block < len(f.slower[step]) {
			due &^= f.slower[step][block] &^ f.unsent[block]
		}
		for ; due != 0; due &= due - 1 {
			if !yield(block*blockSize + bits.TrailingZeros64(due)) {
				return
			}
		}
	}
}

// Hide takes a filtered entity away from the client.
func (f *Feed) Hide(id ID) {
	if f.Shows(id) {
		f.restart(id.index(), 0, removalWeight)
		f.shown.unset(id.index())
	}
}

// Shows reports whether the entity is being shown.
func (f *Feed) Shows(id ID) bool { return f.shown.has(id.index()) && f.delivery(id.index()).id == id }

func (f *Feed) restart(index int, id ID, weight uint8) {
	// A head start gets what has just come into view sent at once.
	*f.delivery(index) = delivery{since: int32(f.written + 1), id: id, weight: weight, priority: 4 * uint16(weight)}
	f.pending.set(index)
	f.unsent.set(index)
	f.setInterval(index, 1)
}

// Snapshot returns this tick's snapshot in at most limit bytes, which must be
// at least 3. Call it at most once a tick; the bytes are valid until the next.
func (f *Feed) Snapshot(limit int) []byte { return f.SnapshotWith(&f.world.encoder, limit) }

// SnapshotWith is [Feed.Snapshot] for a server that writes on several goroutines.
func (f *Feed) SnapshotWith(enc *Encoder, limit int) []byte {
	const roomForWholeTick, endBits = 16, 1 + gapOrder
	w := f.world
	enc.prepare(w)
	f.collectChanges()
	f.out.Reset()
	if f.confirmed > 0 || limit < roomForWholeTick {
		f.out.Bits(uint64(w.tick)<<1, 1+tickBits)
	} else {
		f.out.Bool(true)
		f.out.Int(w.tick)
	}
	room := limit*8 - endBits
	f.writeChosen(enc, room, f.choose(enc, room-f.out.Len()))
	writeGolomb(&f.out, 0, gapOrder)
	f.written = w.tick
	f.count++
	return f.out.Bytes()
}

// collectChanges marks what the client should have and has changed since the last snapshot.
func (f *Feed) collectChanges() {
	w := f.world
	words := len(w.ids) / blockSize
	f.shown.grow(words)
	f.pending.grow(words)
	f.unsent.grow(words)
	if w.tick-f.written > w.history {
		for i := range f.shown {
			f.pending[i] |= f.shown[i]
		}
		for i, public := range w.public {
			f.pending[i] |= public
		}
		return
	}
	for tick := f.written + 1; tick <= w.tick; tick++ {
		for i, changed := range w.changed[w.ring(tick)] {
			wanted := f.shown[i]
			if i < len(w.public) {
				wanted |= w.public[i]
			}
			f.pending[i] |= changed & wanted
		}
	}
}

// byPriority raises the priority of all that is due, and lists it with the
// most urgent first.
func (f *Feed) byPriority(order *priorityOrder) []uint16 {
	w := f.world
	order.reset()
	for index := range f.due {
		d := f.delivery(index)
		switch id := w.ids[index]; {
		case d.id == id:
		case w.public.has(index):
			kind := &w.kinds[w.entities[index].kind]
			f.ShowEvery(id, kind.weight, kind.interval)
		default:
			f.Hide(d.id)
		}
		if d.weight == Always {
			d.priority = math.MaxUint16
		} else {
			d.priority = min(d.priority+uint16(d.weight), math.MaxUint16/2)
		}
		order.add(uint16(index), d.priority)
	}
	return order.sorted()
}

// age is how old the client's baseline is, or 0 if it has none that is remembered.
func (f *Feed) age(d *delivery) int {
	age := int32(f.world.tick) - d.baseline
	if !d.hasBaseline || age < 0 || int64(age) >= f.world.history {
		return 0
	}
	return int(age)
}

// The most bits that a gap and the start of an entry can take, and about how many they do.
const (
	maxEntryHeader   = 31 + 9
	usualEntryHeader = 10
	removalBits      = 13
)

// choose marks in enc.chosen the most urgent entries that should fit into room
// bits. It returns the most bits that those of weight Always can take.
func (f *Feed) choose(enc *Encoder, room int) (reserved int) {
	clear(enc.chosen)
	// Looking on after an entry that does not fit fills the gaps, but only for so long.
	const maxMisfits = 4
	misfits := 0
	for _, index := range f.byPriority(&enc.order) {
		d, size := f.delivery(int(index)), removalBits
		if d.id != 0 {
			size = int(enc.entry(int(index), f.age(d))[0])
		}
		if size+usualEntryHeader > room {
			misfits++
			if misfits == maxMisfits {
				break
			}
			continue
		}
		room -= size + usualEntryHeader
		enc.chosen.set(int(index))
		if d.weight == Always {
			reserved += size + maxEntryHeader
		}
	}
	return reserved
}

// writeChosen writes the chosen entries in the order of their indexes. The
// choice rested on an estimate, so the last of them may have to wait after all.
func (f *Feed) writeChosen(enc *Encoder, room, reserved int) {
	w, out := f.world, &f.out
	sent := &f.sent[w.ring(w.tick)]
	*sent = sentSnapshot{tick: w.tick, indexes: sent.indexes[:0]}
	lastIndex, ages := -1, newRecentAges()
	for index := range enc.chosen.all {
		d, gap := f.delivery(index), uint64(index-lastIndex)
		age, size := f.age(d), removalBits
		var entry []uint64
		if d.id != 0 {
			entry = enc.entry(index, age)
			size = int(entry[0])
		}
		start, startBits := uint64(0b1), 1
		switch {
		case d.id == 0:
			start, startBits = 0b0000, 4
		case age == 0:
			start, startBits = 0b1000, 4
		case age == ages.last:
		case age == ages.other:
			start, startBits = 0b10, 2
		default:
			start, startBits = uint64(age)<<3|0b100, 3+w.ageBits()
		}
		limit := room - reserved
		if d.weight == Always {
			limit, reserved = room, reserved-size-maxEntryHeader
		}
		if out.Len()+golombSize(gap, gapOrder)+startBits+size > limit {
			continue
		}

		writeGolomb(out, gap, gapOrder)
		out.Bits(start, startBits)
		if d.id == 0 {
			out.Uint(uint64(f.hiddenFor(index, d)))
		} else {
			copyEntry(out, entry)
		}
		if age != 0 {
			ages.use(age)
		}
		lastIndex, d.priority = index, 0
		f.unsent.unset(index)
		sent.indexes = append(sent.indexes, uint16(index))
	}
}

// hiddenFor is how many ticks ago an entity was removed from the World, or else hidden.
func (f *Feed) hiddenFor(index int, d *delivery) int64 {
	w := f.world
	ago := int64(int32(w.tick) - d.since)
	if w.ids[index] == 0 {
		ago = min(ago, w.tick-w.changedAt[index])
	}
	return min(max(ago, 0), w.history-1)
}

// Confirm takes the client's word for which snapshots it has read.
func (f *Feed) Confirm(ack Ack) {
	newest := nearest(ack.tick, f.written)
	for back := range int64(earlierBits) {
		sent := &f.sent[f.world.ring(newest-back)]
		if ack.seen&(1<<back) == 0 || sent.tick != newest-back || sent.confirmed {
			continue
		}
		sent.confirmed, f.confirmed, f.acked = true, f.confirmed+1, max(f.acked, sent.tick)
		tick := int32(sent.tick)
		for _, index := range sent.indexes {
			d := f.delivery(int(index))
			if tick-d.since < 0 {
				continue
			}
			if !d.hasBaseline || tick-d.baseline > 0 {
				d.baseline, d.hasBaseline = tick, d.id != 0
			}
			// A place stays pending if it has changed since, unless what is there now is hidden.
			if f.world.changedAt[index] <= sent.tick || d.id == 0 && !f.world.public.has(int(index)) {
				f.pending.unset(int(index))
			}
			// Later acks are judged against this tick, which keeps since within 32 bits of them.
			d.since = tick
		}
	}
}

// Confirmed returns how many snapshots the client has acknowledged, and the tick of the newest.
func (f *Feed) Confirmed() (snapshots int, newest int64) { return f.confirmed, f.acked }
