package replica

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lanfall-game/lanfall/net/wire"
)

// Save returns the present entities for [World.Restore]: those that every
// client is sent, and those that are filtered. Values take whole bytes, so that
// two saves in a row differ little.
func (w *World) Save() (public, filtered []byte) {
	var outs [2]wire.Writer
	for index, id := range w.ids {
		if id == 0 {
			continue
		}
		e, out := &w.entities[index], &outs[1]
		if w.public.has(index) {
			out = &outs[0]
		}
		out.Bits(uint64(id), 32)
		out.Bits(uint64(e.kind), 8)
		for i, v := range w.state(e, w.tick) {
			out.Bits(uint64(v), w.kinds[e.kind].fields[i].savedWidth())
		}
	}
	return outs[0].Bytes(), outs[1].Bytes()
}

func (f *field) savedWidth() int { return (f.width + 7) / 8 * 8 }

// Restore adds the entities of one result of [World.Save], with the IDs that
// they had. It fails on damaged bytes, and if one of those IDs' places is taken.
func (w *World) Restore(saved []byte) error {
	var r wire.Reader
	for r.Reset(saved); r.Left() > 0; {
		id, kind := ID(r.Bits(32)), Kind(r.Bits(8))
		index := id.index()
		if int(kind) >= len(w.kinds) || index >= MaxEntities || id.generation() == 0 || index < len(w.ids) && w.ids[index] != 0 {
			return fmt.Errorf("replica: bad saved state: %w", cmp.Or(r.Err(), errors.New("an entity has no kind, or no free place")))
		}
		for len(w.ids) <= index {
			w.addBlock(kind)
		}
		for i, f := range w.kinds[kind].fields {
			w.scratch[i] = int32(r.Bits(f.savedWidth()))
		}
		if r.Err() != nil {
			return fmt.Errorf("replica: bad saved state: %w", r.Err())
		}
		w.create(id, kind, w.scratch[:])
	}
	for kind := range w.free {
		w.free[kind] = slices.DeleteFunc(w.free[kind], func(index int) bool { return w.ids[index] != 0 })
	}
	return nil
}
