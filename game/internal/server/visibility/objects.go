package visibility

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/net/replica"
)

// nearby is the distance within which projectiles and pickups are heard.
const nearby = 600

// An Object is a projectile, or the place of a pickup that has been taken. Once
// a client has been sent one, it is not hidden again.
type Object struct {
	ID replica.ID
	// Pos is where it is, and End where a projectile's present line meets a wall.
	Pos, End geom.Vec
	// Projectile is set for one that was fired at Origin.
	Projectile bool
	Origin     geom.Vec
	// wall is what last hid it from somebody.
	wall arena.Wall
	// cell is that of a pickup, once a crowd has needed it.
	cell cell
}

func (o *Object) weight() uint8 {
	const projectileWeight, pickupWeight = 40, 6
	if o.Projectile {
		return projectileWeight
	}
	return pickupWeight
}

// nearShooter reports whether sending o would tell more exactly where its shooter stands than the gunfire does.
func (o *Object) nearShooter() bool {
	return o.Projectile && o.Pos.Dist(o.Origin) < entities.NoiseGrid
}

// ShowNew shows a new object at once to the player who caused it, and to all who see that player.
func (f *Filter) ShowNew(o *Object, causedBy int) {
	cause := f.at(causedBy)
	if cause == nil {
		return
	}
	for _, viewer := range f.players {
		if viewer != nil && viewer.feed != nil && (viewer == cause || viewer.subscriptionTo(causedBy).interval == 1) {
			viewer.feed.Show(o.ID, o.weight())
		}
	}
}

func (f *Filter) reviewObjects(viewer *player) {
	if viewer.feed == nil {
		return
	}
	all, eyes := f.seesAll(viewer), f.eyesOf(viewer)
	for _, o := range f.objects {
		if !viewer.feed.Shows(o.ID) && (all || f.notices(eyes, o)) {
			viewer.feed.Show(o.ID, o.weight())
		}
	}
}

// notices reports whether a viewer could soon see or hear an object: a pickup's
// place, or what a projectile has yet to fly of its path. A projectile that is
// still near its shooter is sent only to those who can see it where it is.
func (f *Filter) notices(v *player, o *Object) bool {
	points, secret := []geom.Vec{o.Pos, o.End, o.Pos.Lerp(o.End, 0.5)}, o.nearShooter()
	if o.Pos == o.End || secret {
		points = points[:1]
	}
	const manyPeople, passing = 96, 300
	// Among hundreds of players, a projectile matters only to those whom it will come close to.
	if f.people > manyPeople && o.Projectile {
		return !secret && distanceToSegment(v.pos, o.Pos, o.End) < passing
	}
	if f.crowded && !o.Projectile {
		if odds := f.oddsOfPickup(v, o); odds != possible {
			return odds == likely || o.Pos.Dist(v.pos) < nearby
		}
	}
	for _, point := range points {
		if !secret && point.Dist(v.pos) < nearby {
			return true
		}
		o.wall = f.geometry.walls.Blocker(arena.Line{From: v.reach.eye(ahead, 0), To: point}, v.wall, o.wall)
		if o.wall == 0 {
			return true
		}
		v.wall = o.wall
	}
	return false
}

// oddsOfPickup asks the cellTable whether a player in a crowd could see a pickup's place.
func (f *Filter) oddsOfPickup(v *player, o *Object) chance {
	table := f.geometry.cells
	if o.cell == 0 {
		o.cell = table.nearestCell(o.Pos)
	}
	if o.cell == 0 || int(o.cell) > len(table.rows) {
		return possible
	}
	return f.summaries[v.Slot].cells.best(table.rows[o.cell-1])
}

func distanceToSegment(point, from, to geom.Vec) float64 {
	along := to.Sub(from)
	share := point.Sub(from).Dot(along) / max(along.Dot(along), 1)
	return point.Dist(from.Along(along, min(max(share, 0), 1)))
}
