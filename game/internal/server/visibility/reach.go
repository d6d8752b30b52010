package visibility

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const jumpHeight = 46

// reach is the space where a player could soon be, starting from pos. Its offsets
// are swept with the player's box, so none of them reaches through a wall.
type reach struct {
	pos geom.Vec
	// around holds the offsets to the eight points of the compass, and ahead
	// the one along the velocity.
	around [8]geom.Vec
	ahead  geom.Vec
	// rise is how much higher a jump could get.
	rise float64
}

// findReaches works out a player's reach, and one more for each pad or teleporter
// within it. A client's prediction is a round trip ahead of what it is sent, and
// must be served until the next review.
func (f *Filter) findReaches(v *player) {
	const maxLead, slack = 0.75, 0.12
	lead := min(f.rate.Seconds(float64(f.every))+slack+v.Latency().Seconds(), maxLead)

	p, a := &f.world.Seats[v.Slot].Player, f.world.Arena
	pos, vel := sim.Position(p), sim.Velocity(p)
	v.reach = f.reachFrom(pos, vel, lead)
	if len(a.Movers) > 0 {
		ticks := lead * float64(f.rate)
		if carried := f.world.Space().Earlier(-ticks).Carried(pos, ticks).Sub(pos); carried != (geom.Vec{}) {
			v.reach.ahead = carried.Add(v.reach.ahead.Flat())
		}
	}

	v.beyond = v.beyond[:0]
	speed, body := max(sim.RunSpeed, vel.Flat().Len()), arena.PlayerBox.At(pos)
	// timeLeft is what remains of the lead when the player gets to a box.
	timeLeft := func(box geom.Box) float64 {
		gap := box.Min.Sub(body.Max).Max(body.Min.Sub(box.Max)).Max(geom.Vec{})
		return lead - gap.Len()/speed
	}
	for _, t := range a.Teleporters {
		if left := timeLeft(t.Box); left > 0 {
			v.beyond = append(v.beyond, f.reachFrom(t.To, geom.Facing(t.Yaw, 0).Scale(sim.RunSpeed), left))
		}
	}
	for _, pad := range a.Pads {
		if left := timeLeft(pad.Box); left > 0 {
			from := pad.Box.Centre()
			from.Z = pad.Box.Max.Z - arena.PlayerBox.Min.Z
			v.beyond = append(v.beyond, f.reachFrom(from, pad.Velocity, left))
		}
	}
}

func (f *Filter) reachFrom(pos, vel geom.Vec, seconds float64) reach {
	a, r := f.world.Arena, reach{pos: pos}
	height := vel.Z*seconds - sim.Gravity*seconds*seconds/2
	r.rise = a.Sweep(pos, pos.Up(max(jumpHeight, vel.Z*seconds))).End.Z - pos.Z
	// Sweeping from higher up gets over stairs.
	raised := pos.Up(min(r.rise, sim.StepHeight))
	if !f.crowded {
		r.around = sweepAround(a, raised, seconds*max(sim.RunSpeed, vel.Flat().Len()))
	}
	if height > sim.StepHeight {
		raised, height = pos.Up(min(height, r.rise)), 0
	}
	far := climb(a, raised, vel.Flat().Scale(seconds))
	r.ahead = a.Sweep(far, far.Up(min(height, 0))).End.Sub(pos)
	return r
}

// sweepAround returns how far a player's side gets from pos towards the eight points of the compass.
func sweepAround(a *arena.Arena, pos geom.Vec, radius float64) (offsets [8]geom.Vec) {
	const halfWidth = 15
	for i := range offsets {
		dir := geom.Facing(uint16(i*geom.Turn/8), 0)
		offsets[i] = a.Sweep(pos, pos.Along(dir, radius)).End.Sub(pos).Along(dir, halfWidth)
	}
	return offsets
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
