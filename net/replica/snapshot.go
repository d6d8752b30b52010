package replica

import (
	"math"
	"math/bits"
)

// This file chooses and writes the entries of a Feed's snapshots; format.go has their layout.

type sentSnapshot struct {
	tick      int64
	indexes   []uint16
	confirmed bool
}

// Snapshot returns this tick's snapshot in at most limit bytes, which must be
// at least 4. Call it at most once a tick; the bytes are valid until the next.
func (f *Feed) Snapshot(limit int) []byte { return f.SnapshotWith(&f.world.encoder, limit) }

// SnapshotWith is [Feed.Snapshot] for a server that writes on several goroutines.
func (f *Feed) SnapshotWith(enc *Encoder, limit int) []byte {
	const roomForWholeTick, endBits, backlogBits = 16, 1 + gapOrder, 11
	w := f.world
	enc.prepare(w)
	f.Collect()
	f.out.Reset()
	if f.confirmed > 0 || limit < roomForWholeTick {
		f.out.Bits(uint64(w.tick)<<1, 1+tickBits)
	} else {
		f.out.Bool(true)
		f.out.Int(w.tick)
	}
	room := limit*8 - f.out.Len() - endBits - backlogBits
	reserved := f.choose(enc, room)
	f.plan(enc, room, reserved)
	f.write(enc)
	writeGolomb(&f.out, 0, gapOrder)
	f.out.Uint(uint64(f.backlog(enc.chosen)))
	f.written = w.tick
	f.count++
	return f.out.Bytes()
}

// due yields the pending entities whose turn it is. Each block has its turn in
// another snapshot, which keeps the snapshots about equally large.
func (f *Feed) due(yield func(int) bool) {
	for block, due := range f.pending {
		step := bits.TrailingZeros(f.count + uint(block))
		if step < intervalSteps && block < len(f.slower[step]) {
			due &^= f.slower[step][block] &^ f.unsent[block]
		}
		for due &^= f.frozen[block]; due != 0; due &= due - 1 {
			if !yield(block*blockSize + bits.TrailingZeros64(due)) {
				return
			}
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
			f.show(id, kind.weight, kind.interval)
		case d.id != 0:
			// The removal is too long ago for the World to remember.
			f.remove(index, &removal{tick: never})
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

// isRemoval reports whether the slot's entry takes an entity out of the view.
func (d *delivery) isRemoval() bool { return d.id == 0 || d.flags&removing != 0 }

// age is how old the client's baseline is, or 0 if it has none that is remembered.
func (f *Feed) age(d *delivery) int {
	age := int32(f.world.tick) - d.baseline
	if d.flags&hasBaseline == 0 || age < 0 || int64(age) >= f.world.history {
		return 0
	}
	return int(age)
}

// entry encodes what follows the start of a slot's entry; see Encoder.entry.
func (f *Feed) entry(enc *Encoder, index int, d *delivery) int32 {
	switch {
	case d.flags&removing != 0:
		return enc.removalEntry(f.world.tick-f.removals[index].tick, f.removals[index])
	case d.id == 0:
		return enc.removalEntry(int64(int32(f.world.tick)-d.since), nil)
	}
	return enc.entry(index, f.age(d), d.flags&masked != 0)
}

// The most bits that a gap and the start of an entry can take, and about how many they do in a first snapshot.
const (
	maxEntryHeader   = 31 + 9
	firstEntryHeader = 10
)

// Full reports whether the last snapshot had to leave something for later.
func (f *Feed) Full() bool { return f.full }

// choose marks in enc.chosen the most urgent entries that should fit into room
// bits. It returns the most bits that those of weight Always can take.
func (f *Feed) choose(enc *Encoder, room int) (reserved int) {
	clear(enc.chosen)
	f.full = false
	// Looking on after an entry that does not fit fills the gaps, but only for so long.
	const maxMisfits = 4
	misfits := 0
	for _, index := range f.byPriority(&enc.order) {
		d := f.delivery(int(index))
		body := f.entry(enc, int(index), d)
		size := int(enc.words[body])
		if size+f.entryHeader > room {
			f.full = true
			misfits++
			if misfits == maxMisfits {
				break
			}
			continue
		}
		room -= size + f.entryHeader
		enc.chosen.set(int(index))
		enc.bodies[index] = body
		if d.weight == Always {
			reserved += size + maxEntryHeader
		}
	}
	return reserved
}

// A plannedEntry is an entry that will be in the snapshot.
type plannedEntry struct {
	gap              uint16
	start, startBits uint16
	// body is where the rest lies in the Encoder's words.
	body int32
}

// The starts of entries, whose lowest bit comes first.
const (
	startLastAge  = 0b1
	startOtherAge = 0b10
	startAge      = 0b100
	startWhole    = 0b1000
	startRemoval  = 0b10000
	runStartBits  = 5 // all zero
)

// startOf returns how a slot's entry starts.
func (f *Feed) startOf(d *delivery, age int, ages recentAges) (start, width int) {
	switch {
	case d.isRemoval():
		return startRemoval, 5
	case age == 0:
		return startWhole, 4
	case age == ages.last:
		return startLastAge, 1
	case age == ages.other:
		return startOtherAge, 2
	default:
		return age<<3 | startAge, 3 + f.world.ageBits()
	}
}

// plan lists the chosen entries in enc.plan, in the order of their indexes. The
// choice rested on an estimate, so the last of them may have to wait after all.
// It leaves in enc.chosen the entities that will be written.
func (f *Feed) plan(enc *Encoder, room, reserved int) {
	w := f.world
	sent := &f.sent[w.ring(w.tick)]
	*sent = sentSnapshot{tick: w.tick, indexes: sent.indexes[:0]}
	enc.plan = enc.plan[:0]
	lastIndex, ages := -1, newRecentAges()
	// run counts the consecutive entries of the last age up to here.
	var headerBits, run int
	for index := range enc.chosen.all {
		d, gap := f.delivery(index), index-lastIndex
		body, age := enc.bodies[index], f.age(d)
		size := int(enc.words[body])
		start, startBits := f.startOf(d, age, ages)
		header, nextRun := golombSize(uint64(gap), gapOrder)+startBits, 0
		if start == startLastAge && gap == 1 && run > 0 {
			header, nextRun = runSize(run+1)-runSize(run), run+1
		} else if start == startLastAge {
			nextRun = 1
		}
		keptFree := reserved
		if d.weight == Always {
			keptFree, reserved = 0, reserved-size-maxEntryHeader
		}
		if room-header-size < keptFree {
			f.full = true
			enc.chosen.unset(index)
			continue
		}

		enc.plan = append(enc.plan, plannedEntry{uint16(gap), uint16(start), uint16(startBits), body})
		room -= header + size
		headerBits += header
		if d.isRemoval() {
			enc.chosen.unset(index)
		} else if age != 0 {
			ages.use(age)
		}
		lastIndex, run = index, nextRun
		d.priority = 0
		f.unsent.unset(index)
		sent.indexes = append(sent.indexes, uint16(index))
	}
	if n := len(enc.plan); n > 0 {
		f.entryHeader = headerBits/n + 1
	}
}

// runSize is the bits beside the first gap and the bodies of n consecutive entries of the last age.
func runSize(n int) int {
	if n >= minRun {
		return runStartBits + golombSize(uint64(n-minRun), 0)
	}
	return n + (n-1)*golombSize(1, gapOrder)
}

// write writes the entries of enc.plan.
func (f *Feed) write(enc *Encoder) {
	out, plan := &f.out, enc.plan
	for len(plan) > 0 {
		first, run := &plan[0], 1
		for first.start == startLastAge && run < len(plan) && plan[run].start == startLastAge && plan[run].gap == 1 {
			run++
		}
		writeGolomb(out, uint64(first.gap), gapOrder)
		if run >= minRun {
			out.Bits(0, runStartBits)
			out.Uint(uint64(run - minRun))
		} else {
			out.Bits(uint64(first.start), int(first.startBits))
			run = 1
		}
		for i := range run {
			copyEntry(out, enc.words[plan[i].body:])
		}
		plan = plan[run:]
	}
}

// backlog returns how many ticks back every entity had been shown that the
// client will have once it has read a snapshot of the written ones.
func (f *Feed) backlog(written bitset) (ticks int64) {
	w := f.world
	for index := range f.unconfirmed.all {
		if written.has(index) || f.frozen.has(index) {
			continue
		}
		// What was there before the Feed began, or waits for its slot, may be of any age.
		waited := int64(int32(w.tick)-f.delivery(index).since) + 1
		if w.tick-waited < f.began || f.delivery(index).flags&removing != 0 {
			return maxBacklog
		}
		if w.public.has(index) {
			waited = max(waited, w.tick-w.entities[index].born+1)
		}
		ticks = max(ticks, waited)
	}
	return min(ticks, maxBacklog)
}
