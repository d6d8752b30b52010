package replica

import (
	"fmt"
	"iter"
	"math"
	"regexp"
	"strings"
)

// This file lets a recorder copy entities out of a World and into a Mirror as
// integers, without snapshots, whose format may change from release to release.

// A TypeInfo describes the integers of one type in a Registry.
type TypeInfo struct {
	// Name is that of the Go type, without its package. A second type of the same name gets "#2".
	Name   string
	Fields []FieldInfo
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
				Velocity: n.velocity, Slope: n.perSecond / float64(rate), Counts: n.counts,
			})
		}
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
// The entity's ID is Generation<<16 | Index.
type Slot struct {
	Index int
	// Generation is zero if the slot is empty.
	Generation uint16
	Kind       Kind
	// State has the integers that [Registry.Describe] lists.
	State []int32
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
	m.tick, m.updated = tick, m.updated[:0]
	for slot := range slots {
		id, e := makeID(slot.Index, slot.Generation), m.at(slot.Index)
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
