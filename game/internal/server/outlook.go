package server

import (
	"math"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// outlook is where a player could be soon. Its offsets are swept with the
// player's box, so none of them reaches through a wall.
type outlook struct {
	origin geom.Vec
	// around holds the offsets to the eight points of the compass, and ahead
	// the one along the present velocity.
	around [8]geom.Vec
	ahead  geom.Vec
	// rise is how much higher a jump could get.
	rise float64
	// reach is the length of an unhindered offset.
	reach float64
	// beyond holds where nearby pads and teleporters could take the eye.
	beyond []geom.Vec
}

// lookAround works out a member's outlook. A client's prediction is a round
// trip ahead of what it is sent, and must be served until the next review.
func (w *world) lookAround(m *member, every int64) {
	const maxLead, slackTicks, jumpHeight = 0.5, 3, 46
	lead := float64(every+slackTicks) / sim.Second
	if m.person != nil {
		lead += (m.stats.RTT + 2*m.stats.Jitter).Seconds() + float64(m.queue.Hold)/sim.Second
	}
	lead = min(lead, maxLead)

	p, a, o := &w.match.Seats[m.Slot].Player, w.venue.Arena, &m.cast.outlook
	pos, vel := sim.Position(p), sim.Velocity(p)
	o.origin, o.reach = pos, lead*max(sim.RunSpeed, vel.Flat().Len())
	o.rise = a.Sweep(pos, pos.Up(max(jumpHeight, vel.Z*lead))).End.Z - pos.Z
	// Sweeping from higher up gets over stairs.
	raised := pos.Up(min(o.rise, sim.StepHeight))
	for i := range o.around {
		o.around[i] = a.Sweep(raised, raised.Along(geom.Facing(uint16(i*geom.Turn/8), 0), o.reach)).End.Sub(raised)
	}
	fall := min(vel.Z*lead-sim.Gravity*lead*lead/2, 0)
	far := a.Sweep(raised, raised.Along(vel.Flat(), lead)).End
	o.ahead = a.Sweep(far, far.Up(fall)).End.Sub(pos)

	o.beyond = o.beyond[:0]
	within := arena.PlayerBox.At(pos).Grow(o.reach)
	for _, t := range a.Teleporters {
		if t.Box.Overlaps(within) {
			out := a.Sweep(t.To, t.To.Along(geom.Facing(t.Yaw, 0), o.reach)).End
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

// A spot is a place in an outlook: one of eight bearings, counted
// anticlockwise from the line of sight, or one of these.
type spot uint8

const (
	centre spot = 8 + iota
	ahead
	above
	feet
)

// sightLines are the lines tried from a viewer's spots to another's, the most
// telling first. Bearings are from the viewer in both, so 2 and 2 look round
// the same side of a corner.
var sightLines = [...]struct{ from, to spot }{
	{centre, centre}, {2, 2}, {6, 6}, {ahead, ahead}, {above, above},
	{1, 3}, {7, 5}, {0, 4}, {2, 6}, {6, 2},
	{centre, 2}, {centre, 6}, {ahead, centre}, {centre, feet},
}

// couldSee reports whether a viewer could, within its outlook, see a player who
// is now at pos. The other needs less room: only its width and what it can move
// before the next review, since it is drawn in the past.
func (w *world) couldSee(viewer, other *outlook, pos geom.Vec, s *sighting) bool {
	const halfWidth, head, foot = 15, 30, -20
	toOther := pos.Sub(viewer.origin)
	bearing := int(math.Round(math.Atan2(toOther.Y, toOther.X) * 4 / math.Pi))
	share := min(float64(w.reviewEvery()+1)/sim.Second*sim.RunSpeed/other.reach, 1)
	for i, line := range sightLines {
		from := viewer.origin.Add(viewer.offset(line.from, bearing)).Up(sim.EyeHeight)
		to := pos.Along(other.offset(line.to, bearing), share).Up(head)
		if line.to < centre {
			to = to.Along(geom.Facing(uint16((bearing+int(line.to))*geom.Turn/8), 0), halfWidth)
		} else if line.to == feet {
			to = pos.Up(foot)
		}
		if !w.venue.Blocked(from, to, &s.walls[i]) {
			return true
		}
	}
	for _, eye := range viewer.beyond {
		if !w.venue.Blocked(eye, pos.Up(head), nil) {
			return true
		}
	}
	return false
}

func (o *outlook) offset(at spot, bearing int) geom.Vec {
	switch {
	case at < centre:
		return o.around[(bearing+int(at))&7]
	case at == ahead:
		return o.ahead
	case at == above:
		return geom.V(0, 0, o.rise)
	}
	return geom.Vec{}
}
