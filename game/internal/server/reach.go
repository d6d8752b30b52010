package server

import (
	"math"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// reach is the space where a player could be soon. Its offsets are swept with the
// player's box, so none of them reaches through a wall.
type reach struct {
	// around holds the offsets to the eight points of the compass, and ahead
	// the one along the present velocity.
	around [8]geom.Vec
	ahead  geom.Vec
	// rise is how much higher a jump could get.
	rise float64
	// beyond holds where nearby pads and teleporters could take the eye.
	beyond []geom.Vec
	// wall is what last hid something from the player.
	wall arena.Wall
}

// findReach works out a member's reach. A client's prediction is a round trip
// ahead of what it is sent, and must be served until the next review.
func (s *sight) findReach(m *member) {
	const maxLead, slack, jumpHeight, halfWidth = 0.75, 0.08, 46, 15
	link := m.Stats()
	lead := min(s.rate.Seconds(float64(s.every))+slack+(link.RTT+2*link.Jitter+m.InputDelay()).Seconds(), maxLead)

	p, a, o := &s.world.Seats[m.ID].Player, s.world.Arena, &m.sight.reach
	pos, vel := sim.Position(p), sim.Velocity(p)
	radius := lead * max(sim.RunSpeed, vel.Flat().Len())
	o.rise = a.Sweep(pos, pos.Up(max(jumpHeight, vel.Z*lead))).End.Z - pos.Z
	// Sweeping from higher up gets over stairs.
	raised := pos.Up(min(o.rise, sim.StepHeight))
	for i := range o.around {
		dir := geom.Facing(uint16(i*geom.Turn/8), 0)
		o.around[i] = a.Sweep(raised, raised.Along(dir, radius)).End.Sub(raised).Along(dir, halfWidth)
	}
	fall := min(vel.Z*lead-sim.Gravity*lead*lead/2, 0)
	far := climb(a, raised, vel.Flat().Scale(lead))
	o.ahead = a.Sweep(far, far.Up(fall)).End.Sub(pos)

	o.beyond = o.beyond[:0]
	within := arena.PlayerBox.At(pos).Grow(radius)
	for _, t := range a.Teleporters {
		if t.Box.Overlaps(within) {
			out := a.Sweep(t.To, t.To.Along(geom.Facing(t.Yaw, 0), radius)).End
			o.beyond = append(o.beyond, t.To.Up(sim.EyeHeight), out.Up(sim.EyeHeight))
		}
	}
	for _, pad := range a.Pads {
		if pad.Box.Overlaps(within) {
			from := pad.Box.Centre().Up(sim.EyeHeight)
			o.beyond = append(o.beyond, a.Ray(from, from.Along(pad.Velocity, lead)).End)
		}
	}
}

// climb is where a level move ends that goes up the stairs in its way.
func climb(a *arena.Arena, from, move geom.Vec) geom.Vec {
	const mostSteps = 4
	for range mostSteps {
		level := a.Sweep(from, from.Add(move))
		if level.Fraction == 1 {
			return level.End
		}
		from, move = a.Sweep(level.End, level.End.Up(sim.StepHeight)).End, move.Scale(1-level.Fraction)
	}
	return from
}

// A spot is a place in a reach: one of eight bearings, counted
// anticlockwise from the line of sight, or one of these.
type spot uint8

const (
	centre spot = 8 + iota
	ahead
	above
	feet
)

// sightLines are the lines tried between two players' spots, the direct one
// first. Bearings are from the first player in both, so 2 and 2 look round the
// same side of a corner.
var sightLines = [...]struct{ from, to spot }{
	{centre, centre}, {ahead, ahead}, {2, 2}, {6, 6}, {above, above}, {0, 4}, {2, 6}, {6, 2},
	{ahead, centre}, {centre, ahead}, {ahead, feet}, {feet, ahead},
}

// couldSee reports whether two members could see each other from somewhere in
// their reaches.
func (s *sight) couldSee(a, b *member, p *pair) bool {
	// The hints are kept for lines in one direction.
	if a.ID < b.ID {
		a, b = b, a
	}
	from, to, walls := &a.sight, &b.sight, s.arena.walls
	bearing := octant(to.pos.Sub(from.pos))
	line := func(i int) arena.Line {
		return arena.Line{From: from.eye(sightLines[i].from, bearing), To: to.eye(sightLines[i].to, bearing)}
	}
	direct := line(0)
	if p.walls[0] = walls.Blocker(direct, p.walls[0], from.reach.wall); p.walls[0] == 0 {
		return true
	}
	// Two doorways in a row leave a slit that fixed lines would miss.
	const halvings = 5
	for i := 1; i < len(sightLines); i++ {
		outer := line(i)
		if p.walls[i] = walls.Blocker(outer, p.walls[0], p.walls[i]); p.walls[i] == 0 || walls.Gap(direct, outer, p.walls[0], p.walls[i], halvings) {
			return true
		}
	}
	if from.seesFromBeyond(to, walls) || to.seesFromBeyond(from, walls) {
		return true
	}
	// Only a small match can afford the fine search.
	const fewPairs = 24 * 24
	return s.lobby.people*s.lobby.count <= fewPairs && (from.glimpses(to, walls, p.walls[0]) || to.glimpses(from, walls, p.walls[0]))
}

// glimpses is the fine search, for slits: it fans out over a whole reach, to
// the other's head and body at points along the other's way.
func (v *viewpoint) glimpses(other *viewpoint, walls *arena.Walls, wall arena.Wall) bool {
	const stops, halvings = 3, 6
	o, eye := &v.reach, v.pos.Up(sim.EyeHeight)
	moves := [len(o.around) + 2]geom.Vec{o.ahead, {Z: o.rise}}
	copy(moves[2:], o.around[:])
	for _, height := range [...]float64{sim.EyeHeight, 0} {
		for stop := range stops + 1 {
			direct := arena.Line{From: eye, To: other.pos.Along(other.reach.ahead, float64(stop)/stops).Up(height)}
			if wall = walls.Blocker(direct, wall, 0); wall == 0 {
				return true
			}
			for _, move := range moves {
				outer := arena.Line{From: eye.Add(move), To: direct.To}
				if next := walls.Blocker(outer, wall, 0); next == 0 || walls.Gap(direct, outer, wall, next, halvings) {
					return true
				}
			}
		}
	}
	return false
}

func (v *viewpoint) seesFromBeyond(other *viewpoint, walls *arena.Walls) bool {
	o := &v.reach
	for _, eye := range o.beyond {
		if o.wall = walls.Blocker(arena.Line{From: eye, To: other.eye(centre, 0)}, o.wall, 0); o.wall == 0 {
			return true
		}
	}
	return false
}

// octant is the point of the compass nearest to v, anticlockwise from +X.
func octant(v geom.Vec) int { return int(math.Round(math.Atan2(v.Y, v.X) * 4 / math.Pi)) }

// eye is the place of a spot.
func (v *viewpoint) eye(at spot, bearing int) geom.Vec {
	const head, foot = 30, -20
	switch o := &v.reach; at {
	case centre:
		return v.pos.Up(head)
	case ahead:
		return v.pos.Add(o.ahead).Up(head)
	case above:
		return v.pos.Up(head + o.rise)
	case feet:
		return v.pos.Up(foot)
	default:
		return v.pos.Add(o.around[(bearing+int(at))&7]).Up(head)
	}
}
