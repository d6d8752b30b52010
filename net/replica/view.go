package replica

import (
	"math"
	"slices"
)

// A View shows a Mirror as it was at the moment being drawn, which lies a
// little behind the newest snapshot. An entity appears and disappears when that
// moment reaches the tick at which it did on the server.
type View struct {
	// MaxExtrapolation is for how many ticks an entity is carried on by its
	// velocity when snapshots are missing.
	MaxExtrapolation float64

	mirror *Mirror
	moment float64
	// listed holds, by kind, the entities that exist at the moment. Those in
	// arriving and leaving wait for it.
	listed            [][]*Entity
	arriving, leaving []*Entity
	changes           []Change
}

// A Change is an entity that has appeared in a View or disappeared from it.
type Change struct {
	Entity  *Entity
	Removed bool
}

// View returns the Mirror's one View. Once it exists, call [View.Advance]
// regularly, because removed entities are kept until it passes them.
func (m *Mirror) View() *View {
	if m.view == nil {
		m.view = &View{mirror: m, moment: math.Inf(-1), listed: make([][]*Entity, len(m.kinds)), arriving: slices.Collect(m.All())}
	}
	return m.view
}

// Moment returns the moment last given to Advance.
func (v *View) Moment() float64 { return v.moment }

// Advance moves the View to a moment, in ticks, and returns what appeared and
// disappeared on the way. The slice is valid until the next call.
func (v *View) Advance(moment float64) []Change {
	v.moment, v.changes = moment, v.changes[:0]
	// An entity that is hidden and shown again leaves before it arrives.
	v.removeDue()
	v.arriving = slices.DeleteFunc(v.arriving, func(e *Entity) bool {
		if float64(e.since) > moment {
			return false
		}
		v.listed[e.kind] = append(v.listed[e.kind], e)
		e.listed = int32(len(v.listed[e.kind]))
		v.changes = append(v.changes, Change{Entity: e})
		return true
	})
	v.removeDue()
	return v.changes
}

func (v *View) removeDue() {
	v.leaving = slices.DeleteFunc(v.leaving, func(e *Entity) bool {
		if e.listed == 0 || float64(e.until) > v.moment {
			return false
		}
		list := v.listed[e.kind]
		last := list[len(list)-1]
		list[e.listed-1], last.listed = last, e.listed
		list[len(list)-1], e.listed = nil, 0
		v.listed[e.kind] = list[:len(list)-1]
		v.changes = append(v.changes, Change{e, true})
		return true
	})
}

// Extrapolated returns for how many ticks the View carries an entity past its newest state.
func (v *View) Extrapolated(e *Entity) float64 {
	return min(max(v.moment-float64(e.newest.tick), 0), v.MaxExtrapolation)
}
