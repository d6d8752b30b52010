package replica

// This file writes a Feed's snapshots; format.go has their layout.

// A sentSnapshot is what a Feed remembers of a snapshot, until the history has passed.
type sentSnapshot struct {
	tick int64
	// serial counts the Feed's snapshots from 1. It is 0 where none was written.
	serial uint
	// indexes lists the slots of the entries, in the order in which they were written.
	indexes   []uint16
	confirmed bool
}

const (
	// roomyLimit is the size in bytes from which a snapshot has room for the whole tick and a reference.
	roomyLimit = 16
	// framingBits is about what a snapshot takes beside its entries.
	framingBits = 24
)

// Snapshot returns this tick's snapshot in at most limit bytes, which must be
// at least 4. Call it at most once a tick; the bytes are valid until the next.
func (f *Feed) Snapshot(limit int) []byte { return f.SnapshotWith(&f.world.encoder, limit) }

// SnapshotWith is [Feed.Snapshot] for a server that writes on several goroutines.
func (f *Feed) SnapshotWith(enc *Encoder, limit int) []byte {
	w := f.world
	enc.prepare(w)
	f.Collect()
	reference := f.chooseReference(limit >= roomyLimit)
	f.assumeChain(enc)
	f.choose(enc, limit*8-framingBits)

	sent := &f.sent[w.ring(w.tick)]
	*sent = sentSnapshot{tick: w.tick, serial: f.count + 1, indexes: sent.indexes}
	for {
		f.write(enc, sent, reference, limit)
		excess := f.out.Len() - limit*8
		if excess <= 0 || len(enc.chosen) == 0 {
			break
		}
		// The choice rested on an estimate of the bits between the entries.
		f.full = true
		enc.unchoose(excess)
	}
	f.noteWritten(enc)
	return f.out.Bytes()
}

// write writes the chosen entries to f.out, and lists them in sent. The reference may be nil.
func (f *Feed) write(enc *Encoder, sent, reference *sentSnapshot, limit int) {
	w, out := f.world, &f.out
	out.Reset()
	if f.confirmed > 0 || limit < roomyLimit {
		out.Bits(uint64(w.tick)<<1, 1+tickBits)
	} else {
		out.Bool(true)
		out.Int(w.tick)
	}
	enc.unwritten = append(enc.unwritten[:0], enc.isChosen...)
	sent.indexes = sent.indexes[:0]
	if reference == nil {
		writeReferenceAge(out, 0)
	} else {
		f.writeContinued(enc, sent, reference)
	}
	f.writeOthers(enc, sent)
	out.Uint(uint64(f.backlog(enc)))
}

// writeContinued writes the entries whose baseline is the reference.
func (f *Feed) writeContinued(enc *Encoder, sent, reference *sentSnapshot) {
	out, age := &f.out, f.world.tick-reference.tick
	writeReferenceAge(out, age)
	continues := func(index uint16) bool {
		return enc.unwritten.has(int(index)) && int64(enc.entries[index].age) == age
	}
	rest := reference.indexes
	for continued, shortest := true, 0; len(rest) > 0; continued, shortest = !continued, 1 {
		run := 0
		for run < len(rest) && continues(rest[run]) == continued {
			run++
		}
		if run == len(rest) {
			out.Uint(0)
		} else {
			out.Uint(uint64(run - shortest + 1))
		}
		if continued {
			sent.indexes = append(sent.indexes, rest[:run]...)
		}
		rest = rest[run:]
	}
	for _, index := range sent.indexes {
		enc.unwritten.unset(int(index))
		enc.copyBody(out, index)
	}
}

// The starts of entries, whose lowest bit comes first.
const (
	startLastAge  = 0b1
	startOtherAge = 0b10
	startAge      = 0b100
	startWhole    = 0b1000
	startRemoval  = 0b0000
)

// writeOthers writes the entries that are left, in the order of their slots.
func (f *Feed) writeOthers(enc *Encoder, sent *sentSnapshot) {
	out, lastIndex, ages := &f.out, -1, newRecentAges()
	for index := range enc.unwritten.all {
		writeGolomb(out, uint64(index-lastIndex), gapOrder)
		age := int(enc.entries[index].age)
		switch age {
		case ageOfRemoval:
			out.Bits(startRemoval, 4)
		case ageOfWhole:
			out.Bits(startWhole, 4)
		case ages.last:
			out.Bits(startLastAge, 1)
		case ages.other:
			out.Bits(startOtherAge, 2)
		default:
			out.Bits(uint64(age)<<3|startAge, 3+f.world.ageBits())
		}
		if age > 0 {
			ages.use(age)
		}
		enc.copyBody(out, uint16(index))
		sent.indexes = append(sent.indexes, uint16(index))
		lastIndex = index
	}
	writeGolomb(out, 0, gapOrder)
}

// noteWritten records that the chosen entries are on their way.
func (f *Feed) noteWritten(enc *Encoder) {
	between := f.out.Len() - framingBits
	for _, index := range enc.chosen {
		f.delivery(int(index)).priority = 0
		f.unsent.unset(int(index))
		between -= enc.bodySize(index)
	}
	if len(enc.chosen) > 0 {
		f.bitsBetween = max(between, 0)/len(enc.chosen) + 1
	}
	f.written = f.world.tick
	f.count++
}

// backlog returns how many ticks back every entity had been shown that the
// client will have once it has read the chosen entries.
func (f *Feed) backlog(enc *Encoder) (ticks int64) {
	w := f.world
	for index := range f.unconfirmed.all {
		if f.frozen.has(index) {
			continue
		}
		d := f.delivery(index)
		// An entity that waits for its slot may be of any age.
		if d.flags&removing != 0 {
			return maxBacklog
		}
		if _, assumed := f.assumedAt(enc, index, d); assumed || enc.isChosen.has(index) {
			continue
		}
		// So may one that was there before the Feed began.
		waited := int64(int32(w.tick)-d.since) + 1
		if w.tick-waited < f.began {
			return maxBacklog
		}
		if w.public.has(index) {
			waited = max(waited, w.tick-w.entities[index].born+1)
		}
		ticks = max(ticks, waited)
	}
	return min(ticks, maxBacklog)
}
