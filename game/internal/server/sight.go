package server

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	// lingerTicks keeps a player in view who was a moment ago, which saves
	// both tests and sending the whole entity anew.
	lingerTicks = sim.Second / 3
	// Gunfire carries to earshot; rockets and pickups are heard within nearby.
	earshot = 1500
	nearby  = 600
	// maxUrgent bounds the work of a tick in which many spawn at once.
	maxUrgent = 4
)

// sighting is what is remembered about one viewer and one other slot.
type sighting struct {
	// until is the tick up to which the other counts as in view.
	until int64
	// walls holds the brush that last blocked each line, and most likely still does.
	walls [len(sightLines)]int32
}

// reviewEvery is the ticks between two reviews of what one client may see. It
// grows with the crowd, so that the work for each client in a tick does not.
func (w *world) reviewEvery() int64 { return int64(min(max(len(w.members)/12, 6), 30)) }

// reviewSight decides anew what some of the clients are sent.
func (w *world) reviewSight() {
	every, tick := w.reviewEvery(), w.stage.Tick()
	for _, m := range w.stage.urgent {
		w.lookAround(m, every)
	}
	for i, m := range w.stage.urgent {
		prompt := i < maxUrgent
		for viewer := range w.viewers {
			// The new place must not be given away by the old one's being in view.
			viewer.sightingOf(m).until = 0
			if viewer != m && (prompt || !w.settings.Filtering) {
				w.reviewPlayer(viewer, m, every)
			} else {
				viewer.feed.Hide(m.cast.figure)
			}
		}
		if prompt && m.person != nil {
			w.review(m, every)
		}
	}
	for slot := tick % every; slot < int64(len(w.members)); slot += every {
		if m := w.members[slot]; m != nil && m.seated {
			w.lookAround(m, every)
			if m.person != nil {
				w.review(m, every)
			}
		}
	}
}

func (p *person) sightingOf(other *member) *sighting {
	for len(p.sightings) <= other.Slot {
		p.sightings = append(p.sightings, sighting{})
	}
	return &p.sightings[other.Slot]
}

func (w *world) review(viewer *member, every int64) {
	for _, other := range w.members {
		if other != nil && other != viewer && other.seated {
			w.reviewPlayer(viewer, other, every)
		}
	}
	for i := range w.stage.things {
		if t := &w.stage.things[i]; !viewer.feed.Shows(t.id) && (!w.settings.Filtering || w.notices(viewer, t)) {
			viewer.feed.Show(t.id, t.weight)
		}
	}
}

func (w *world) reviewPlayer(viewer, other *member, every int64) {
	feed, c, tick := viewer.feed, &other.cast, w.stage.Tick()
	seat := &w.match.Seats[other.Slot]
	mate := seat.Team != entities.Spectator && w.match.Mates(viewer.Slot, other.Slot)
	if mate {
		feed.Show(c.vitals, tableWeight)
	} else {
		feed.Hide(c.vitals)
	}

	s, pos := viewer.sightingOf(other), sim.Position(&seat.Player)
	switch {
	case seat.Team == entities.Spectator:
		s.until = 0
	case mate || !w.settings.Filtering:
		s.until = tick + 1
	case s.until <= tick+every && w.couldSee(&viewer.cast.outlook, &c.outlook, pos, s):
		s.until = tick + every + lingerTicks
	}
	toOther := pos.Sub(viewer.cast.outlook.origin)
	if s.until > tick {
		feed.Show(c.figure, figureWeight(toOther, w.match.Seats[viewer.Slot].Yaw))
	} else {
		feed.Hide(c.figure)
	}
	if s.until <= tick && c.shotAt > max(s.until, tick-every-sim.Second/2) && toOther.Len() < earshot {
		feed.Show(c.noise, noiseWeight)
	} else {
		feed.Hide(c.noise)
	}
}

// figureWeight favours who is near and in front.
func figureWeight(toOther geom.Vec, yaw uint16) uint8 {
	const near = 500
	weight := uint8(4)
	if toOther.Dot(geom.Facing(yaw, 0)) > 0 {
		weight *= 2
	}
	if toOther.Dot(toOther) < near*near {
		weight *= 2
	}
	return weight
}

// notices reports whether a viewer could soon see or hear a thing.
func (w *world) notices(viewer *member, t *thing) bool {
	o := &viewer.cast.outlook
	points := []geom.Vec{t.from, t.to, t.from.Lerp(t.to, 0.5), t.from.Lerp(t.to, 0.25), t.from.Lerp(t.to, 0.75)}
	if t.from == t.to {
		points = points[:1]
	}
	var wall int32
	for _, point := range points {
		if point.Dist(o.origin) < nearby || !w.venue.Blocked(o.origin.Up(sim.EyeHeight), point, &wall) ||
			!w.venue.Blocked(o.origin.Add(o.ahead).Up(sim.EyeHeight), point, &wall) {
			return true
		}
	}
	return false
}
