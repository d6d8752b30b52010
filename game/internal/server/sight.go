package server

import (
	"iter"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// The weights decide what waits when a snapshot is full.
const (
	projectileWeight = 40
	pickupWeight     = 6
	noiseWeight      = 3
	vitalsWeight     = 1
)

const (
	// linger keeps a player in view who was a moment ago, which saves both tests
	// and sending the whole entity anew.
	linger = 300 * time.Millisecond
	// Gunfire carries to earshot; projectiles and pickups are heard within nearby.
	earshot = 1500
	nearby  = 600
	// extraTests bounds the work of a tick in which many spawn at once.
	extraTests = 256
)

// sight is the game's interest management: it shows each client the players and
// things that it could soon see or hear. Its ticks are those of the snapshots.
type sight struct {
	*Server
	// moved lists the members that were put somewhere else in this tick, and
	// untested those whose sight from the new place is yet to be worked out.
	moved, untested []*member
	// tick is the present one, and every the ticks between two reviews of one client.
	tick, every int64
}

// A viewpoint is where a member is and could soon be, and whom it sees from there.
type viewpoint struct {
	pos   geom.Vec
	reach reach
	// pairs is indexed by the slots below the member's own.
	pairs []pair
}

// A pair is what is remembered about two members. Sight is taken to be mutual,
// which halves the work.
type pair struct {
	// until is the tick up to which they count as in view of each other.
	until int64
	// walls holds what last blocked each line.
	walls [len(sightLines)]arena.Wall
}

func pairOf(a, b *member) *pair {
	if a.ID < b.ID {
		a, b = b, a
	}
	return &a.sight.pairs[b.ID]
}

func (s *sight) reset() { s.moved, s.untested = nil, nil }

func (s *sight) addPlayer(m *member) { m.sight = viewpoint{pairs: make([]pair, m.ID)} }

// review decides anew what some of the clients are sent.
func (s *sight) review() {
	// The time between reviews grows with the crowd, so that the work for each client in a tick does not.
	members := s.lobby.members
	s.tick, s.every = s.Net.World().Tick(), s.rate.Ticks(sim.DefaultRate.Duration(int64(min(max(len(members)/8, 6), 40))))
	s.reviewMoved()
	for slot := s.tick % s.every; slot < int64(len(members)); slot += s.every {
		if m := members[slot]; m != nil && m.inRound() {
			s.findReach(m)
			s.reviewPlayers(m)
			s.reviewTransients(m)
		}
	}
}

// inRound reports whether the member has a seat and entities.
func (m *member) inRound() bool { return m.seated && m.Entity != 0 }

// reviewMoved deals out of turn with those who have spawned or teleported. In
// a crowd they queue for their tests, and are hidden while they wait.
func (s *sight) reviewMoved() {
	for _, m := range s.moved {
		s.findReach(m)
		s.reviewTransients(m)
		// The new place must not be given away by the old one's being in view.
		for other := range s.pairedWith(m) {
			pairOf(m, other).until = 0
		}
	}
	turns := max(extraTests/max(len(s.lobby.members), 1), 1)
	s.untested = slices.DeleteFunc(append(s.untested, s.moved...), func(m *member) bool { return !m.inRound() })
	// Whoever would wait a whole round is reached by the usual reviews first.
	s.untested = s.untested[:min(len(s.untested), turns*int(s.every))]
	served := s.untested[:min(len(s.untested), turns)]
	for _, m := range served {
		for other := range s.pairedWith(m) {
			s.test(m, other)
		}
		s.updateBothWays(m)
	}
	for _, m := range s.moved {
		if !slices.Contains(served, m) {
			s.updateBothWays(m)
		}
	}
	s.moved, s.untested = s.moved[:0], slices.Delete(s.untested, 0, len(served))
}

func (s *sight) updateBothWays(m *member) {
	for other := range s.pairedWith(m) {
		s.updateShown(m, other)
		s.updateShown(other, m)
	}
}

// pairedWith yields the others, but no bot for a bot: bots are sent nothing.
func (s *sight) pairedWith(m *member) iter.Seq[*member] {
	return func(yield func(*member) bool) {
		for _, other := range s.lobby.members {
			if other != nil && other != m && other.inRound() && (!m.Bot || !other.Bot) && !yield(other) {
				return
			}
		}
	}
}

func (s *sight) reviewPlayers(viewer *member) {
	if viewer.Bot {
		return
	}
	for other := range s.pairedWith(viewer) {
		// Of two people only one does the test, and each about as often.
		mine := other.Bot || (viewer.ID < other.ID) == ((viewer.ID+other.ID)%2 == 0)
		if mine && s.test(viewer, other) {
			s.updateShown(other, viewer)
		}
		s.updateShown(viewer, other)
	}
}

// test looks for a line of sight between two members, unless one was found a
// moment ago. It reports whether they have just come into view.
func (s *sight) test(a, b *member) (arrived bool) {
	p := pairOf(a, b)
	if !s.settings.InterestManagement || p.until > s.tick+s.every || s.world.Mates(a.ID, b.ID) || !s.couldSee(a, b, p) {
		return false
	}
	arrived, p.until = p.until <= s.tick, s.tick+s.every+max(s.rate.Ticks(linger), s.every)
	return arrived
}

// updateShown shows or hides one member for a viewer, by the latest test.
func (s *sight) updateShown(viewer, other *member) {
	feed, e := viewer.entities.feed, &other.entities
	if feed == nil {
		return
	}
	playing := !other.Spectating
	mate := playing && s.world.Mates(viewer.ID, other.ID)
	until := pairOf(viewer, other).until
	shown := playing && (mate || until > s.tick || !s.settings.InterestManagement)
	toOther := other.sight.pos.Sub(viewer.sight.pos)
	heard := playing && !shown && e.shotAt > max(until, s.tick-s.every-int64(s.rate)/2) && toOther.Dot(toOther) < earshot*earshot

	set := func(id replica.ID, on bool, weight uint8) {
		if on {
			feed.Show(id, weight)
		} else {
			feed.Hide(id)
		}
	}
	set(e.figure, shown, figureWeight(toOther, s.world.Seats[viewer.ID].Yaw))
	set(e.vitals, mate, vitalsWeight)
	set(e.noise, heard, noiseWeight)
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

// showWithMaker shows a new transient at once to the player who caused it, and to all who see that player.
func (s *sight) showWithMaker(t *transient, slot int) {
	if slot == sim.Nobody || s.lobby.members[slot] == nil {
		return
	}
	maker := s.lobby.members[slot]
	for viewer := range s.lobby.seated {
		if feed := viewer.Feed(); feed != nil && (viewer == maker || feed.Shows(maker.entities.figure)) {
			feed.Show(t.id, t.weight)
		}
	}
}

func (s *sight) reviewTransients(viewer *member) {
	feed := viewer.entities.feed
	if feed == nil {
		return
	}
	for _, t := range s.publisher.transients.list {
		if !feed.Shows(t.id) && (!s.settings.InterestManagement || s.notices(viewer, t)) {
			feed.Show(t.id, t.weight)
		}
	}
}

// notices reports whether a viewer could soon see or hear a transient: a pickup's
// place, or what a projectile has yet to fly of its path. A projectile that is
// still near its shooter is sent only to those who can see it where it is.
func (s *sight) notices(viewer *member, t *transient) bool {
	points, secret := []geom.Vec{t.pos, t.end, t.pos.Lerp(t.end, 0.5)}, t.nearShooter()
	if t.pos == t.end || secret {
		points = points[:1]
	}
	v := &viewer.sight
	for _, point := range points {
		if !secret && point.Dist(v.pos) < nearby {
			return true
		}
		t.wall = s.arena.walls.Blocker(arena.Line{From: v.eye(ahead, 0), To: point}, v.reach.wall, t.wall)
		if t.wall == 0 {
			return true
		}
		v.reach.wall = t.wall
	}
	return false
}
