package replica

import (
	"errors"
	"fmt"
	"iter"

	"github.com/lanfall-game/lanfall/net/wire"
)

// Save returns the present entities for [World.Restore]: those that every
// client is sent whole, and the rest. Values take whole bytes, so that two saves
// in a row differ little.
func (w *World) Save() (public, hidden []byte) {
	var publicOut, hiddenOut wire.Writer
	for index, id := range w.ids {
		if id == 0 {
			continue
		}
		e, out := &w.entities[index], &hiddenOut
		if w.public.has(index) && !w.owned.has(index) {
			out = &publicOut
		}
		out.Bits(uint64(id), 32)
		out.Bits(uint64(e.kind), 8)
		for i, v := range w.state(e, w.tick) {
			out.Bits(uint64(v), w.kinds[e.kind].fields[i].savedWidth())
		}
	}
	return publicOut.Bytes(), hiddenOut.Bytes()
}

func (f *field) savedWidth() int { return (f.width + 7) / 8 * 8 }

// Restore is [World.Put] for one result of [World.Save].
func (w *World) Restore(saved []byte) error {
	var r wire.Reader
	r.Reset(saved)
	var state [maxLayoutFields]int32
	err := w.Put(func(yield func(Slot) bool) {
		for r.Left() > 0 && r.Err() == nil {
			id, kind := ID(r.Bits(32)), Kind(r.Bits(8))
			slot := Slot{Index: id.index(), Generation: id.generation(), Kind: kind}
			if int(kind) < len(w.kinds) {
				slot.State = state[:len(w.kinds[kind].fields)]
			}
			for i := range slot.State {
				f := &w.kinds[kind].fields[i]
				slot.State[i] = f.wrap(int32(r.Bits(f.savedWidth())))
			}
			if !yield(slot) {
				return
			}
		}
	})
	if r.Err() != nil {
		return fmt.Errorf("replica: bad saved state: %w", r.Err())
	}
	return err
}

// Put adds entities with the IDs that they had in another World. It fails if one
// is of no known kind, or if its slot is taken.
func (w *World) Put(slots iter.Seq[Slot]) error {
	defer func() { w.slots.reorder(w.ids) }()
	for slot := range slots {
		switch {
		case int(slot.Kind) >= len(w.kinds) || len(slot.State) != len(w.kinds[slot.Kind].fields):
			return errors.New("replica: bad saved state: an entity is of no known kind")
		case slot.Index < 0 || slot.Index >= MaxEntities || slot.Generation == 0 || slot.Index < len(w.ids) && w.ids[slot.Index] != 0:
			return errors.New("replica: bad saved state: an entity has no free slot")
		}
		for i, v := range slot.State {
			w.scratch[i] = w.kinds[slot.Kind].fields[i].fit(v)
		}
		w.slots.claim(slot.ID(), slot.Kind)
		w.create(slot.Index, slot.ID(), slot.Kind, w.scratch[:])
	}
	return nil
}

// IDsUsed returns how far the World has come in giving out IDs, for [World.SkipIDs].
func (w *World) IDsUsed() int64 { return max(w.slots.mostUses, w.slots.skipTo) }

// SkipIDs keeps a World that continues another from giving out that one's IDs
// again. It also skips those that the other may have given out since it was
// saved: a slot is reused about twice a second at most, so that covers minutes.
func (w *World) SkipIDs(used int64) {
	const margin = 512
	w.slots.skipTo = min(max(used, w.slots.mostUses, 0), maxTick) + margin
}
