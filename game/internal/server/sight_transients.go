package server

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// nearby is the distance within which projectiles and pickups are heard.
const nearby = 600

// showWithMaker shows a new transient at once to the player who caused it, and to all who see that player.
func (s *sight) showWithMaker(t *transient, slot int) {
	if slot == sim.Nobody || s.lobby.members[slot] == nil {
		return
	}
	maker := s.lobby.members[slot]
	for viewer := range s.lobby.seated {
		if feed := viewer.Feed(); feed != nil && (viewer == maker || viewer.sight.treatmentOf(slot).interval == 1) {
			feed.Show(t.id, t.weight)
		}
	}
}

func (s *sight) reviewTransients(viewer *member) {
	feed := viewer.entities.feed
	if feed == nil {
		return
	}
	all, eyes := s.seesAll(viewer), s.viewpointOf(viewer)
	for _, t := range s.publisher.transients.list {
		if !feed.Shows(t.id) && (all || s.notices(eyes, t)) {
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
	const manyPeople, passing = 96, 300
	v := &viewer.sight
	// Among hundreds of players, a projectile matters only to those whom it will come close to.
	if s.lobby.people > manyPeople && t.isProjectile {
		return !secret && distanceToSegment(v.pos, t.pos, t.end) < passing
	}
	for _, point := range points {
		if !secret && point.Dist(v.pos) < nearby {
			return true
		}
		t.wall = s.arena.walls.Blocker(arena.Line{From: v.reach.eye(ahead, 0), To: point}, v.wall, t.wall)
		if t.wall == 0 {
			return true
		}
		v.wall = t.wall
	}
	return false
}

func distanceToSegment(point, from, to geom.Vec) float64 {
	along := to.Sub(from)
	share := point.Sub(from).Dot(along) / max(along.Dot(along), 1)
	return point.Dist(from.Along(along, min(max(share, 0), 1)))
}
