package replica

import (
	"math"
	"math/bits"
	"slices"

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
	// keys are those of the owners that the client counts as.
	keys [2]uint64

	// pending holds what the client is not known to have right, and unconfirmed
	// what it is not known to have at all. Nothing is sent of what is frozen.
	shown, pending, unconfirmed, frozen bitset
	// slower[k] holds the entities whose interval is more than 1<<k snapshots, and
	// unsent those that go with the next snapshot all the same, because they are new or have jumped.
	slower [intervalSteps]bitset
	unsent bitset
	// blocks holds what is known of each slot. A block that was never shown is nil.
	blocks [][]delivery
	// removals holds, by slot, the removed entities of which the client has yet to hear.
	removals map[int]*removal

	// count is the number of snapshots written. The first could be written at
	// began, the last was at written, and the World's changes are known up to collected.
	count                     uint
	began, written, collected int64
	// confirmed counts the snapshots that the client has read, the newest of which is of tick acked.
	confirmed int
	acked     int64
	sent      []sentSnapshot // by ring(tick)
	// newlyAcked lists the confirmed snapshots whose entries have yet to be looked at.
	newlyAcked []int64
	out        wire.Writer
	// full and bitsBetween describe the last snapshot. The latter is the mean bits between two entries' bodies.
	full        bool
	bitsBetween int
	// chainStart is the tick of the first snapshot in the last one's chain; see reference.go.
	chainStart int64
	// confirmedInARow counts the snapshots up to the one of confirmedSerial, back to the last that was lost.
	confirmedInARow int
	confirmedSerial uint
	// prefetched only keeps the compiler from dropping the loop in prefetch.
	prefetched deliveryFlags
}

// A delivery is what a Feed knows of one slot in the World. Its ticks are cut
// to 32 bits, because a large match holds millions of deliveries.
type delivery struct {
	// baseline is the newest tick at which the client has the entity, if it has.
	// Acks of snapshots before since are about what was in this slot earlier.
	baseline, since int32
	id              ID // zero when hidden
	priority        uint16
	weight          uint8
	flags           deliveryFlags
}

type deliveryFlags uint8

const (
	hasBaseline deliveryFlags = 1 << iota
	// masked is set while the client is sent the entity without its private fields.
	masked
	// removing is set while the slot is in Feed.removals. A new entity in it waits for that.
	removing
)

// NewFeed returns a Feed that shows only the entities that are neither filtered nor owned.
func (w *World) NewFeed() *Feed {
	return &Feed{
		world: w, began: w.tick, written: w.tick - 1, collected: w.tick - 1, bitsBetween: firstBitsBetween,
		sent: make([]sentSnapshot, w.history), pending: slices.Clone(w.public), removals: map[int]*removal{},
	}
}

func (f *Feed) delivery(index int) *delivery {
	block := uint(index) / blockSize
	for uint(len(f.blocks)) <= block {
		f.blocks = append(f.blocks, nil)
	}
	if f.blocks[block] == nil {
		f.blocks[block] = make([]delivery, blockSize)
	}
	return &f.blocks[block][uint(index)%blockSize]
}

// prefetch loads the deliveries of some slots into the processor's cache, because a large
// match has too many to stay there. This loop does not branch on what it reads, so its
// cache misses overlap. The loops that use the deliveries would wait for each miss in turn.
func (f *Feed) prefetch(indexes []uint16) {
	var flags deliveryFlags
	for _, index := range indexes {
		if block := int(index / blockSize); block < len(f.blocks) && f.blocks[block] != nil {
			flags |= f.blocks[block][index%blockSize].flags
		}
	}
	f.prefetched = flags
}

// SetKeys says which owners the client counts as; see [Layout.Owner]. Zero is none.
func (f *Feed) SetKeys(player, team uint64) {
	if keys := [2]uint64{player, team}; keys != f.keys {
		f.keys = keys
		for index := range f.world.owned.all {
			f.followOwner(index)
		}
	}
}

func (f *Feed) owns(kind *kindInfo, state []int32) bool {
	owner := kind.ownerOf(state)
	return owner != 0 && (owner == f.keys[0] || owner == f.keys[1])
}

// followOwner brings what is shown of an entity in line with who owns it now.
func (f *Feed) followOwner(index int) {
	w := f.world
	e, id := &w.entities[index], w.ids[index]
	kind := &w.kinds[e.kind]
	switch owns := f.owns(kind, w.state(e, w.tick)); {
	case kind.ownerOnly() && owns:
		f.show(id, kind.weight, kind.interval)
	case !f.Shows(id):
	case kind.ownerOnly():
		f.hide(index)
	case owns == (f.delivery(index).flags&masked != 0):
		// The client's baseline has the wrong fields, so it is sent the entity anew.
		f.restart(index, id, f.delivery(index).weight)
	}
}

// Show lets the client have an entity until it is hidden or removed. When
// snapshots are full, entities are sent about as often as their weights say; a
// weight of 0 is that of the layout. An entity with an [Layout.Owner] goes to its
// owner whatever is shown, hidden or frozen.
func (f *Feed) Show(id ID, weight uint8) { f.ShowEvery(id, weight, 1) }

// ShowEvery is Show for an entity that matters less, such as one that is far away
// or still hidden. It is sent at once, and then only in every interval-th snapshot;
// the client extrapolates in between. The interval is rounded up to a power of two,
// and is at most 16.
func (f *Feed) ShowEvery(id ID, weight uint8, interval int) {
	kind := f.filterable(id)
	if kind == nil {
		return
	}
	if weight == 0 {
		weight = kind.weight
	}
	f.show(id, weight, interval)
}

// filterable returns the kind of an entity that exists and that a game may show and hide, or else nil.
func (f *Feed) filterable(id ID) *kindInfo {
	index, found := f.world.find(id)
	if !found {
		return nil
	}
	if kind := &f.world.kinds[f.world.entities[index].kind]; !kind.ownerOnly() {
		return kind
	}
	return nil
}

func (f *Feed) show(id ID, weight uint8, interval int) {
	index := id.index()
	d := f.delivery(index)
	if d.id != id {
		f.restart(index, id, weight)
	}
	d.weight = weight
	f.frozen.unset(index)
	f.setInterval(index, interval)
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

// Hide takes a filtered entity away from the client.
func (f *Feed) Hide(id ID) {
	if f.Shows(id) && f.filterable(id) != nil {
		f.hide(id.index())
	}
}

func (f *Feed) hide(index int) { f.restart(index, 0, removalWeight) }

// Freeze lets the client keep an entity as it has it, and sends nothing more of
// it until it is shown or hidden. That bridges a moment out of view without giving anything away.
func (f *Feed) Freeze(id ID) {
	if f.Shows(id) && f.filterable(id) != nil {
		f.frozen.set(id.index())
	}
}

// Shows reports whether the entity is being shown.
func (f *Feed) Shows(id ID) bool { return f.shown.has(id.index()) && f.delivery(id.index()).id == id }

// restart forgets what the client has in a slot, which is now for an ID or else empty.
func (f *Feed) restart(index int, id ID, weight uint8) {
	w, d := f.world, f.delivery(index)
	*d = delivery{since: int32(f.written + 1), id: id, weight: weight, priority: headStart(weight), flags: d.flags & removing}
	f.pending.set(index)
	f.unsent.set(index)
	f.frozen.unset(index)
	f.setInterval(index, 1)
	if id == 0 {
		f.shown.unset(index)
		f.unconfirmed.unset(index)
		return
	}
	f.shown.set(index)
	f.unconfirmed.set(index)
	e := &w.entities[index]
	if kind := &w.kinds[e.kind]; kind.privateFields && !f.owns(kind, w.state(e, w.tick)) {
		d.flags |= masked
	}
}

// headStart is the priority that has an entity sent at once, when it has come into view.
func headStart(weight uint8) uint16 { return 4 * uint16(weight) }

// Collect takes in the World's changes up to the end of this tick, and reports
// whether there is anything to send. Snapshot does that too, so only a server
// that leaves snapshots out needs to call it.
func (f *Feed) Collect() (pending bool) {
	w := f.world
	f.settleAcks()
	words := len(w.ids) / blockSize
	for _, set := range [...]*bitset{&f.shown, &f.pending, &f.unsent, &f.frozen} {
		set.grow(words)
	}
	if w.tick-f.collected > w.history {
		// The changes are forgotten, so anything may have changed.
		f.collectChanged(slices.Repeat(bitset{math.MaxUint64}, words))
	}
	for tick := max(f.collected, w.tick-w.history) + 1; tick <= w.tick; tick++ {
		for _, gone := range w.removals[w.ring(tick)] {
			f.collectRemoval(gone)
		}
		f.collectChanged(w.changed[w.ring(tick)])
		f.collectJumped(w.jumped[w.ring(tick)])
	}
	f.collected = w.tick
	return slices.ContainsFunc(f.pending, func(word uint64) bool { return word != 0 })
}

func (f *Feed) collectChanged(changed bitset) {
	w := f.world
	for i, word := range changed {
		f.pending[i] |= word & (f.shown[i] | w.public[i])
		for owned := word & w.owned[i]; owned != 0; owned &= owned - 1 {
			f.followOwner(i*blockSize + bits.TrailingZeros64(owned))
		}
	}
}

// collectJumped does not let a jump wait for its turn, since the client would draw the entity far from where it is.
func (f *Feed) collectJumped(jumped bitset) {
	for index := range jumped.all {
		if f.shown.has(index) {
			d := f.delivery(index)
			d.priority = max(d.priority, 4*headStart(d.weight))
			f.unsent.set(index)
		}
	}
}

// collectRemoval prepares to tell the client of a removal, with the last state if it lacks that and may have it.
func (f *Feed) collectRemoval(gone *removal) {
	if !f.Shows(gone.id) {
		return
	}
	index, kind := gone.id.index(), &f.world.kinds[gone.kind]
	d, owns := f.delivery(index), f.owns(kind, gone.state)
	switch {
	case f.frozen.has(index), kind.ownerOnly() && !owns, d.flags&removing != 0:
		f.hide(index)
		return
	case d.flags&hasBaseline != 0 && d.baseline-int32(gone.changedAt) >= 0:
		gone = &removal{tick: gone.tick}
	case kind.privateFields && !owns:
		gone = &removal{id: gone.id, kind: gone.kind, state: kind.mask(gone.state, nil), tick: gone.tick}
	}
	f.remove(index, gone)
}

func (f *Feed) remove(index int, gone *removal) {
	f.hide(index)
	f.delivery(index).flags |= removing
	f.removals[index] = gone
}

// Confirm takes the client's word for which snapshots it has read.
func (f *Feed) Confirm(ack Ack) {
	newest := nearest(ack.tick, f.written)
	for back := int64(earlierBits - 1); back >= 0; back-- {
		sent := &f.sent[f.world.ring(newest-back)]
		if ack.seen&(1<<back) == 0 || sent.serial == 0 || sent.tick != newest-back || sent.confirmed {
			continue
		}
		if sent.serial != f.confirmedSerial+1 {
			f.confirmedInARow = 0
		}
		f.confirmedInARow++
		f.confirmedSerial = max(f.confirmedSerial, sent.serial)
		sent.confirmed = true
		f.confirmed++
		f.acked = max(f.acked, sent.tick)
		f.newlyAcked = append(f.newlyAcked, sent.tick)
	}
}

// settleAcks does the costly part of Confirm. It waits for the next snapshot,
// which needs the same deliveries and may be written on another core.
func (f *Feed) settleAcks() {
	for _, tick := range f.newlyAcked {
		indexes := f.sent[f.world.ring(tick)].indexes
		f.prefetch(indexes)
		for _, index := range indexes {
			f.confirmEntry(int(index), tick)
		}
	}
	f.newlyAcked = f.newlyAcked[:0]
}

func (f *Feed) confirmEntry(index int, sentAt int64) {
	w, d, tick := f.world, f.delivery(index), int32(sentAt)
	if tick-d.since < 0 {
		return
	}
	if d.flags&removing != 0 {
		d.flags &^= removing
		delete(f.removals, index)
		if d.id != 0 {
			// The acks that are still to come are about the removal too.
			d.since = int32(f.written + 1)
			return
		}
	}
	if d.id != 0 && (d.flags&hasBaseline == 0 || tick-d.baseline > 0) {
		d.baseline = tick
		d.flags |= hasBaseline
		f.unconfirmed.unset(index)
	}
	// A slot stays pending if it has changed since, unless what is there now is hidden.
	if d.id != 0 && w.changedAt[index] <= sentAt || d.id == 0 && !w.public.has(index) {
		f.pending.unset(index)
	}
	// Later acks are judged against this tick, which keeps since within 32 bits of them.
	d.since = tick
}

// Confirmed returns how many snapshots the client has acknowledged, and the tick of the newest.
func (f *Feed) Confirmed() (snapshots int, newest int64) { return f.confirmed, f.acked }
