package replica

import (
	"fmt"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"
)

// This file lets a recorder copy entities out of a World and into a Mirror as
// integers, without snapshots, whose format may change from release to release.

// A TypeInfo describes the integers of one type in a Registry.
type TypeInfo struct {
	// Name is that of the Go type, without its package. A second type of the same name gets "#2".
	Name   string
	Fields []FieldInfo
	// Private is set if only the entity's owner is sent it.
	Private bool
}

// A FieldInfo describes one integer of a type.
type FieldInfo struct {
	// Name is the way to the Go field, such as "Pos.X" or "Ammo[2]". The further
	// integers of a string or a list get "#2", "#3" and so on.
	Name   string
	Bits   int
	Signed bool
	// Step is what one unit of the integer is worth.
	Step float64
	// In each tick the integer usually grows by Slope times field number
	// Velocity, and by one if it Counts.
	Velocity int
	Slope    float64
	Counts   bool
	// Private is set if only the entity's owner is sent the field.
	Private bool
}

// packagePath matches the package before the name of a generic type's argument.
var packagePath = regexp.MustCompile(`[^\[\],*]*\.`)

// Describe lists the Registry's types by Kind, for a game of rate ticks a second.
func (r *Registry) Describe(rate int) []TypeInfo {
	types, typeNames := make([]TypeInfo, len(r.layouts)), distinctNames{}
	for kind, l := range r.layouts {
		t, names := &types[kind], distinctNames{}
		t.Name = typeNames.add(packagePath.ReplaceAllString(l.value.Type().Name(), ""))
		for _, n := range l.fields {
			t.Fields = append(t.Fields, FieldInfo{
				Name: names.add(strings.ReplaceAll(strings.TrimPrefix(n.name, "."), "..", ".")), Bits: n.width, Signed: n.signed, Step: n.step,
				Velocity: n.velocity, Slope: n.perSecond / float64(rate), Counts: n.counts, Private: n.private,
			})
		}
		t.Private = l.owner >= 0 && !slices.ContainsFunc(t.Fields, func(f FieldInfo) bool { return f.Private })
	}
	return types
}

// distinctNames counts the uses of each name.
type distinctNames map[string]int

func (d distinctNames) add(name string) string {
	d[name]++
	if d[name] > 1 {
		return fmt.Sprintf("%s#%d", name, d[name])
	}
	return name
}

// A Slot is one of the MaxEntities places for an entity, with what it holds.
type Slot struct {
	Index int
	// Generation is zero if the slot is empty.
	Generation uint16
	Kind       Kind
	// State has the integers that [Registry.Describe] lists.
	State []int32
}

// ID returns the ID of the entity in the slot.
func (s Slot) ID() ID { return makeID(s.Index, s.Generation) }

// Slot returns an entity's present state, and false if it is gone. The caller must not change or keep the State.
func (w *World) Slot(id ID) (Slot, bool) {
	index, found := w.find(id)
	if !found {
		return Slot{}, false
	}
	e := &w.entities[index]
	return Slot{id.index(), id.generation(), e.kind, w.state(e, w.tick)}, true
}

// Slots yields the present entities, for [World.Put]. The caller must not change or keep a State.
func (w *World) Slots() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for _, id := range w.ids {
			if slot, exists := w.Slot(id); exists && !yield(slot) {
				return
			}
		}
	}
}

// Slots yields the entities of the newest snapshot, for [World.Put].
func (m *Mirror) Slots() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for e := range m.all {
			if !yield(Slot{e.id.index(), e.id.generation(), e.kind, e.latest}) {
				return
			}
		}
	}
}

// ChangedAfter yields the slots that have been filled, set or emptied after a
// tick, in the order of their indexes. The caller must not change or keep a State.
func (w *World) ChangedAfter(tick int64) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for index, changedAt := range w.changedAt {
			if changedAt <= tick {
				continue
			}
			slot := Slot{Index: index, Generation: w.ids[index].generation()}
			if e := &w.entities[index]; slot.Generation != 0 {
				slot.Kind, slot.State = e.kind, w.state(e, w.tick)
			}
			if !yield(slot) {
				return
			}
		}
	}
}

// Apply takes the place of [Mirror.Read]: it makes tick the newest, with slots
// changed and all else as in the tick before. tick must be later than the
// Mirror's. A value that its field cannot hold is clamped, or else wraps around.
func (m *Mirror) Apply(tick int64, slots iter.Seq[Slot]) {
	m.pages.begin(tick)
	m.tick, m.complete = tick, tick
	for slot := range slots {
		id, e := slot.ID(), m.at(slot.Index)
		if e != nil && (e.id != id || e.kind != slot.Kind) {
			m.remove(slot.Index, tick)
			e = nil
		}
		switch {
		case slot.Generation == 0, e != nil && e.newest.tick == tick:
			continue
		case e == nil:
			e = m.create(id, slot.Kind, tick)
		case e.newest.tick < tick-1:
			// The entity has rested, and must not be drawn moving during that time.
			e.newest = m.pages.add(tick, tick-1, e.newest, e.latest)
		}
		for i := range e.latest {
			e.latest[i] = m.kinds[e.kind].fields[i].fit(slot.State[i])
		}
		m.record(e, tick)
	}
}

// fit brings any value within the field's width.
func (f *field) fit(v int32) int32 {
	if f.bounded && f.signed {
		most := int32(math.MaxInt32 >> (32 - f.width))
		return min(max(v, -most-1), most)
	}
	if f.bounded {
		return min(max(v, 0), int32(math.MaxInt32>>(31-f.width)))
	}
	return f.wrap(v)
}
