package replica

// A snapshot's reference is an earlier snapshot that the client must have read
// to read this one. Usually that is the newest that it has acknowledged, so that
// a lost snapshot costs no other.
//
// That one is a round trip old, and the difference from it grows with the round
// trip. So while a connection loses nothing, snapshots form short chains:
//
//	acknowledged <- first <- second <- third      acknowledged <- first <- ...
//
// A loss then also costs the rest of its chain, and ends chaining for a while.
const (
	// chainsPerSecond bounds a chain: its last snapshot is at most a 30th of a second after its first.
	chainsPerSecond = 30
	// chainAfter is how many snapshots in a row must have been acknowledged. With it,
	// chains add about one lost snapshot in a hundred at worst, whatever the link loses.
	chainAfter = 120
)

// chooseReference returns this tick's reference, or nil for none, and sets f.chainStart.
func (f *Feed) chooseReference(hasRoom bool) *sentSnapshot {
	w := f.world
	previous := f.sentAt(f.written)
	mayChain := f.confirmedInARow >= chainAfter && w.tick-f.chainStart <= w.chainTicks
	if hasRoom && mayChain && previous != nil && !previous.confirmed {
		return previous
	}
	f.chainStart = w.tick
	if acked := f.sentAt(f.acked); hasRoom && acked != nil && acked.confirmed && len(acked.indexes) > 0 {
		return acked
	}
	return nil
}

// sentAt returns the snapshot of an earlier tick, or nil if there was none or it is forgotten.
func (f *Feed) sentAt(tick int64) *sentSnapshot {
	w := f.world
	sent := &f.sent[w.ring(tick)]
	if sent.serial == 0 || sent.tick != tick || tick >= w.tick || w.tick-tick >= w.history {
		return nil
	}
	return sent
}

// assumeChain notes in enc what the chain's earlier snapshots held. A client that reads this one has read those.
func (f *Feed) assumeChain(enc *Encoder) {
	clear(enc.inChain)
	for tick := f.chainStart; tick < f.world.tick; tick++ {
		if sent := f.sentAt(tick); sent != nil {
			for _, index := range sent.indexes {
				enc.inChain.set(int(index))
				enc.entries[index].chainAge = uint8(f.world.tick - tick)
			}
		}
	}
}

// assumedAt returns the tick at which the chain last held what is now in a slot, if it did.
func (f *Feed) assumedAt(enc *Encoder, index int, d *delivery) (tick int64, assumed bool) {
	if !enc.inChain.has(index) {
		return 0, false
	}
	tick = f.world.tick - int64(enc.entries[index].chainAge)
	return tick, int32(tick)-d.since >= 0
}
