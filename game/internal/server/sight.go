package server

import (
	"iter"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

const (
	// lingerTicks keeps a player in view who was a moment ago, which saves
	// both tests and sending the whole entity anew.
	lingerTicks = sim.Second / 3
	// Gunfire carries to earshot; rockets and pickups are heard within nearby.
	earshot = 1500
	nearby  = 600
	// extraTests bounds the work of a tick in which many spawn at once.
	extraTests = 256
)

// sighting is what is remembered about two members. Sight is taken to be
// mutual, which halves the work.
type sighting struct {
	// until is the tick up to which they count as in view of each other.
	until int64
	// walls holds what last blocked each line.
	walls [len(sightLines)]arena.Wall
}

func between(a, b *member) *sighting {
	if a.Slot < b.Slot {
		a, b = b, a
	}
	return &a.cast.sightings[b.Slot]
}

// reviewEvery is the ticks between two reviews of what one client may see. It
// grows with the crowd, so that the work for each client in a tick does not.
func (w *world) reviewEvery() int64 { return int64(min(max(len(w.members)/8, 6), 40)) }

// reviewSight decides anew what some of the clients are sent.
func (w *world) reviewSight() {
	every, tick := w.reviewEvery(), w.stage.Tick()
	w.reviewMoved(every)
	for slot := tick % every; slot < int64(len(w.members)); slot += every {
		if m := w.members[slot]; m != nil && m.seated {
			w.lookAround(m, every)
			w.reviewPlayers(m, every)
			w.reviewThings(m)
		}
	}
}

// reviewMoved deals out of turn with those who have spawned or teleported. In
// a crowd they queue for their tests, and are hidden while they wait.
func (w *world) reviewMoved(every int64) {
	s := &w.stage
	for _, m := range s.moved {
		w.lookAround(m, every)
		w.reviewThings(m)
		// The new place must not be given away by the old one's being in view.
		for other := range w.pairedWith(m) {
			between(m, other).until = 0
		}
	}
	turns := max(extraTests/max(len(w.members), 1), 1)
	s.untested = slices.DeleteFunc(append(s.untested, s.moved...), func(m *member) bool {
		return !m.seated || w.members[m.Slot] != m
	})
	// Whoever would wait a whole round is reached by the usual reviews first.
	s.untested = s.untested[:min(len(s.untested), turns*int(every))]
	served := s.untested[:min(len(s.untested), turns)]
	for _, m := range served {
		for other := range w.pairedWith(m) {
			w.test(m, other, every)
		}
		w.updateBothWays(m, every)
	}
	for _, m := range s.moved {
		if !slices.Contains(served, m) {
			w.updateBothWays(m, every)
		}
	}
	s.untested = slices.Delete(s.untested, 0, len(served))
}

func (w *world) updateBothWays(m *member, every int64) {
	for other := range w.pairedWith(m) {
		w.update(m, other, every)
		w.update(other, m, every)
	}
}

// pairedWith yields the others, but no bot for a bot: bots are sent nothing.
func (w *world) pairedWith(m *member) iter.Seq[*member] {
	return func(yield func(*member) bool) {
		for other := range w.seated {
			if other != m && (!m.Bot || !other.Bot) && !yield(other) {
				return
			}
		}
	}
}

func (w *world) reviewPlayers(viewer *member, every int64) {
	if viewer.Bot {
		return
	}
	for other := range w.pairedWith(viewer) {
		// Of two people only one does the test, and each about as often.
		mine := other.Bot || (viewer.Slot < other.Slot) == ((viewer.Slot+other.Slot)%2 == 0)
		if mine && w.test(viewer, other, every) {
			w.update(other, viewer, every)
		}
		w.update(viewer, other, every)
	}
}

// test looks for a line of sight between two members, unless one was found a
// moment ago. It reports whether they have just come into view.
func (w *world) test(a, b *member, every int64) (arrived bool) {
	s, tick := between(a, b), w.stage.Tick()
	if !w.settings.Filtering || s.until > tick+every || w.match.Mates(a.Slot, b.Slot) || !w.couldSee(a, b, s) {
		return false
	}
	arrived, s.until = s.until <= tick, tick+every+max(lingerTicks, every)
	return arrived
}

// update shows or hides one member for a viewer, by the latest test.
func (w *world) update(viewer, other *member, every int64) {
	if viewer.Bot {
		return
	}
	feed, c, tick := viewer.feed, &other.cast, w.stage.Tick()
	playing := w.match.Seats[other.Slot].Team != entities.Spectator
	mate := playing && w.match.Mates(viewer.Slot, other.Slot)
	until := between(viewer, other).until
	shown := playing && (mate || until > tick || !w.settings.Filtering)
	toOther := c.pos.Sub(viewer.cast.pos)
	heard := playing && !shown && c.shotAt > max(until, tick-every-sim.Second/2) && toOther.Dot(toOther) < earshot*earshot

	set := func(id replica.ID, on bool, weight uint8) {
		if on {
			feed.Show(id, weight)
		} else {
			feed.Hide(id)
		}
	}
	set(c.figure, shown, figureWeight(toOther, w.match.Seats[viewer.Slot].Yaw))
	set(c.vitals, mate, tableWeight)
	set(c.noise, heard, noiseWeight)
}

func (w *world) reviewThings(viewer *member) {
	if viewer.Bot {
		return
	}
	for i := range w.stage.things {
		if t := &w.stage.things[i]; !viewer.feed.Shows(t.id) && (!w.settings.Filtering || w.notices(viewer, t)) {
			viewer.feed.Show(t.id, t.weight)
		}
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

// notices reports whether a viewer could soon see or hear a thing: a pickup's
// place, or what a rocket has yet to fly of its path.
func (w *world) notices(viewer *member, t *thing) bool {
	from := t.from
	if t.from != t.to {
		from = from.Lerp(t.to, min(float64(w.stage.Tick()-t.since+1)*sim.RocketSpeed/sim.Second/t.from.Dist(t.to), 1))
	}
	points := []geom.Vec{t.to, from, from.Lerp(t.to, 0.5)}
	if from == t.to {
		points = points[:1]
	}
	c := &viewer.cast
	for _, point := range points {
		if point.Dist(c.pos) < nearby {
			return true
		}
		if t.wall = w.venue.walls.Blocker(arena.Line{From: c.eye(ahead, 0), To: point}, c.outlook.wall, t.wall); t.wall == 0 {
			return true
		}
		c.outlook.wall = t.wall
	}
	return false
}
