package replica

import (
	"math"
	"math/bits"
)

// This file chooses which entries go into a Feed's snapshot.

// An entry is what the snapshot being written could say of one slot.
type entry struct {
	// body is where all but the entry's gap and start lies in the Encoder's words.
	body int32
	// age is that of the baseline in ticks, or else ageOfWhole or ageOfRemoval.
	age int8
	// chainAge is how many ticks ago the chain last held the slot, if it is in Encoder.inChain.
	chainAge uint8
}

const (
	ageOfWhole   = 0
	ageOfRemoval = -1
)

// firstBitsBetween is about how many bits lie between two entries of a first snapshot.
const firstBitsBetween = 10

// appendDue appends the pending entities whose turn it is. Each block has its turn in
// another snapshot, which keeps the snapshots about equally large.
func (f *Feed) appendDue(indexes []uint16) []uint16 {
	for block, due := range f.pending {
		step := bits.TrailingZeros(f.count + uint(block))
		if step < intervalSteps && block < len(f.slower[step]) {
			due &^= f.slower[step][block] &^ f.unsent[block]
		}
		for due &^= f.frozen[block]; due != 0; due &= due - 1 {
			indexes = append(indexes, uint16(block*blockSize+bits.TrailingZeros64(due)))
		}
	}
	return indexes
}

// byPriority raises the priority of all that is due, and lists it with the
// most urgent first.
func (f *Feed) byPriority(enc *Encoder) []uint16 {
	w, order := f.world, &enc.order
	order.reset()
	enc.due = f.appendDue(enc.due[:0])
	f.prefetch(enc.due)
	for _, slot := range enc.due {
		index := int(slot)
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
		if sentAt, assumed := f.assumedAt(enc, index, d); assumed && (d.isRemoval() || w.changedAt[index] <= sentAt) {
			continue
		}
		if d.weight == Always {
			d.priority = math.MaxUint16
		} else {
			d.priority = min(d.priority+uint16(d.weight), math.MaxUint16/2)
		}
		order.add(slot, d.priority)
	}
	return order.sorted()
}

// isRemoval reports whether the slot's entry takes an entity out of the view.
func (d *delivery) isRemoval() bool { return d.id == 0 || d.flags&removing != 0 }

// baselineAge is how old the client's baseline is, or ageOfWhole if it has none that is remembered.
func (f *Feed) baselineAge(enc *Encoder, index int, d *delivery) int {
	if sentAt, assumed := f.assumedAt(enc, index, d); assumed {
		return int(f.world.tick - sentAt)
	}
	age := int32(f.world.tick) - d.baseline
	if d.flags&hasBaseline == 0 || age < 0 || int64(age) >= f.world.history {
		return ageOfWhole
	}
	return int(age)
}

// prepareEntry fills in a slot's place in enc.entries.
func (f *Feed) prepareEntry(enc *Encoder, index int) {
	d, e := f.delivery(index), &enc.entries[index]
	switch {
	case d.flags&removing != 0:
		e.age = ageOfRemoval
		e.body = enc.removalBody(f.world.tick-f.removals[index].tick, f.removals[index])
	case d.id == 0:
		e.age = ageOfRemoval
		e.body = enc.removalBody(int64(int32(f.world.tick)-d.since), nil)
	default:
		age := f.baselineAge(enc, index, d)
		e.age = int8(age)
		e.body = enc.body(index, age, d.flags&masked != 0)
	}
}

// Full reports whether the last snapshot had to leave something for later.
func (f *Feed) Full() bool { return f.full }

// choose lists in enc.chosen the most urgent entries that should fit into room bits.
func (f *Feed) choose(enc *Encoder, room int) {
	enc.chosen = enc.chosen[:0]
	clear(enc.isChosen)
	f.full = false
	// Looking on after an entry that does not fit fills the gaps, but only for so long.
	const maxMisfits = 4
	misfits := 0
	for _, index := range f.byPriority(enc) {
		f.prepareEntry(enc, int(index))
		size := enc.bodySize(index) + f.bitsBetween
		if size <= room {
			room -= size
			enc.chosen = append(enc.chosen, index)
			enc.isChosen.set(int(index))
			continue
		}
		f.full = true
		misfits++
		if misfits == maxMisfits {
			break
		}
	}
}

// unchoose takes back the least urgent entries, until they come to a number of bits.
func (enc *Encoder) unchoose(bits int) {
	for bits > 0 && len(enc.chosen) > 0 {
		last := enc.chosen[len(enc.chosen)-1]
		enc.chosen = enc.chosen[:len(enc.chosen)-1]
		enc.isChosen.unset(int(last))
		bits -= enc.bodySize(last) + 1
	}
}
