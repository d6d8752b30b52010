package replica

import (
	"iter"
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
	// prediction, if not nil, is drawn when phase of its latest tick has passed.
	prediction *Prediction
	phase      float64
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
		m.view = &View{mirror: m, moment: math.Inf(-1), listed: make([][]*Entity, len(m.kinds)), arriving: slices.Collect(m.all)}
	}
	return m.view
}

// Moment returns the moment last given to Advance.
func (v *View) Moment() float64 { return v.moment }

// SetPrediction has the View draw a Prediction's entities, when phase of its
// latest tick has passed, from 0 to 1. With nil it interpolates all entities.
func (v *View) SetPrediction(p *Prediction, phase float64) { v.prediction, v.phase = p, phase }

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

// Tick returns the tick of the newest snapshot.
func (v *View) Tick() int64 { return v.mirror.tick }

// newest yields the entities of a kind that are in the newest snapshot.
func (v *View) newest(kind Kind) iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		for _, list := range [...][]*Entity{v.listed[kind], v.arriving} {
			for _, e := range list {
				if e.present && e.kind == kind && !yield(e) {
					return
				}
			}
		}
	}
}
