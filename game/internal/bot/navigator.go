package bot

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	// A bot that stays within stuckRadius for stuckTime struggles free, and one
	// that stays within loiterRadius for loiterTime goes somewhere else.
	stuckRadius  = 64
	stuckTime    = time.Second
	loiterRadius = 200
	loiterTime   = 5 * time.Second / 2
)

// A stayTimer tells how long a bot has been in one place.
type stayTimer struct {
	pos    geom.Vec
	stayed time.Duration
	// times counts how often the limit has been reached.
	times int
}

// holds counts a tick, and reports each time that the bot has stayed for limit.
func (t *stayTimer) holds(pos geom.Vec, radius float64, limit, period time.Duration) bool {
	if pos.Dist(t.pos) > radius {
		*t = stayTimer{pos: pos}
	}
	if t.stayed += period; t.stayed < limit {
		return false
	}
	t.stayed = 0
	t.times++
	return true
}

// navigator moves a bot along its route, and dodges on the way.
type navigator struct {
	*agent
	senses *perception
	// closingIn is set while fighting the enemy matters more than the route.
	closingIn bool
	// node is where the bot is or last stood; offMap is set when it is off the map.
	node             nodeID
	offMap, swimming bool
	route            route
	leg              leg
	// legAt is when the leg is worked out again, even on the same node.
	legAt time.Duration
	// After catching on a wall a bot cuts no corners until carefulUntil.
	carefulUntil time.Duration
	leaper       leaper
	// rising is the last tick's upward speed.
	rising float64

	stuck, loitering stayTimer
	// The bot runs along detour until detourUntil, to get free.
	detour      geom.Vec
	detourUntil time.Duration
	// sidestep is to the left (1), the right (-1) or neither, until sidestepUntil.
	sidestep      float64
	sidestepUntil time.Duration
	// clockwise is the way to circle an enemy. With no room for that, a bot keeps to
	// its route until noRoomUntil.
	clockwise   bool
	noRoomUntil time.Duration
}

// locate finds the bot on the map.
func (n *navigator) locate() {
	n.swimming = !n.self.OnGround && n.m.arena.InLiquid(n.pos)
	if !n.self.OnGround && !n.swimming && n.vel.Z > max(n.rising, 0)+sim.JumpSpeed+10 && n.leaper.leap == nil {
		n.ridePad()
	}
	n.rising = n.vel.Z
	id := n.m.locate(n.pos)
	n.offMap = id == nowhere
	if n.offMap && (n.self.OnGround || n.swimming) && n.every(time.Second/8) {
		id = n.m.nearest(n.pos, 3, 4*n.m.cell)
	}
	if id != nowhere && id != n.node && n.self.OnGround {
		id = n.m.confirm(id, n.pos)
	}
	if id != nowhere && id != n.node {
		n.node, n.legAt = id, n.now
		if at := &n.m.nodes[id]; at.depth < costSecond/2 {
			n.visited[at.landmark] = n.now
		}
	}
}

// unsteered is the leap of a bot that a pad has caught unawares.
var unsteered = leap{kind: coast}

func (n *navigator) ridePad() {
	box := arena.PlayerBox.At(n.pos)
	for i := range n.m.arena.Pads {
		if n.m.arena.Pads[i].Box.Grow(1).Overlaps(box) {
			n.leaper = startLeap(&unsteered, n.self)
		}
	}
}

// travel is this tick's move.
func (n *navigator) travel() move {
	if n.now < n.detourUntil {
		return move{push: n.detour, jump: n.swimming && !n.offMap || n.detourUntil-n.now > time.Second/3}
	}
	if n.leaper.leap != nil {
		if m, going := n.leaper.step(n.m.arena, n.self, n.period); going {
			return m
		}
		n.leaper.leap, n.legAt = nil, n.now
	}
	if n.node == nowhere || n.route.node == nowhere {
		return n.wander()
	}
	if n.self.OnGround && n.m.nodes[n.node].pos.Z-n.pos.Z > jumpHeight+stairRun {
		// The nearest known ground is out of reach; there may be a way up further on.
		n.offMap = true
		return n.wander()
	}
	if n.offMap {
		// Make for the last known ground, which gets a bot out of lava. Where the
		// bank is too high, jumping only draws out the end.
		hopeful := n.loitering.times == 0
		return move{push: n.m.nodes[n.node].pos.Sub(n.pos).Flat().Unit(), jump: hopeful && (n.swimming || n.sunk())}
	}
	if n.now >= n.legAt {
		n.leg, n.legAt = n.route.ahead(n.m, n.node, n.pos), n.now+time.Second/5
	}
	if n.leg.leap != nil && (n.self.OnGround || n.swimming) {
		n.leaper = startLeap(n.leg.leap, n.self)
		m, _ := n.leaper.step(n.m.arena, n.self, n.period)
		return m
	}
	if n.now < n.carefulUntil {
		n.leg.waypoint, n.leg.last = n.leg.next, n.leg.last && n.leg.next == n.leg.waypoint
	}
	way := n.leg.waypoint.Sub(n.pos)
	dir := way.Flat().Unit()
	if n.self.OnGround && n.vel.Dot(dir) < sim.RunSpeed/3 {
		if along, blocked := n.skirt(dir); blocked {
			return move{push: along, jump: n.sunk(), exact: true}
		}
	}
	switch {
	case n.diving():
		return move{push: geom.Facing(n.yaw(), 0)}
	case n.swimming:
		// At the surface a jump leaves the water.
		return move{push: dir, jump: way.Z > 4 && (n.m.arena.InLiquid(n.pos.Up(sim.EyeHeight)) || !n.m.arena.InLiquid(n.leg.waypoint))}
	case !n.self.OnGround && n.leg.narrow:
		return move{push: glide(n.pos, n.vel, n.leg.waypoint), exact: true}
	case n.leg.narrow && !n.leg.leaving && n.overshooting():
		return move{push: dir.Along(n.vel.Unit(), -1.5).Unit(), exact: true}
	case n.leg.narrow:
		return move{push: pursue(dir.Scale(sim.RunSpeed), n.vel), exact: true}
	case n.senses.escaping() && n.m.safeAlong(n.node, n.senses.escape, 2):
		return move{push: pursue(n.senses.escape.Scale(sim.RunSpeed), n.vel)}
	case n.senses.engaged() || n.now < n.senses.alertUntil:
		return n.dodge(dir)
	}
	return move{push: pursue(dir.Scale(sim.RunSpeed), n.vel)}
}

// overshooting reports whether there is no floor where the bot could stop.
func (n *navigator) overshooting() bool {
	const brakingTime = 0.07
	stop := n.pos.Along(n.vel, brakingTime).Up(sim.StepHeight)
	return n.space.Sweep(stop, stop.Up(-4*sim.StepHeight)).Fraction == 1
}

// sunk reports whether the bot stands more than a stair below its node.
func (n *navigator) sunk() bool { return n.m.nodes[n.node].pos.Z-n.pos.Z > sim.StepHeight }

// skirt is the way along a wall that the bot has caught on, towards the next node.
func (n *navigator) skirt(dir geom.Vec) (along geom.Vec, blocked bool) {
	const feel = 4
	raised := n.space.Sweep(n.pos, n.pos.Up(sim.StepHeight)).End
	wall := n.space.Sweep(raised, raised.Along(dir, feel))
	if wall.Fraction == 1 {
		return dir, false
	}
	n.carefulUntil = n.now + time.Second/2
	along = left(wall.Normal.Flat().Unit())
	shift := n.leg.next.Sub(n.pos).Dot(along)
	if math.Abs(shift) < 1 {
		shift = n.m.nodes[n.node].pos.Sub(n.pos).Dot(along)
	}
	return along.Scale(math.Copysign(1, shift)).Along(wall.Normal.Flat(), -0.3).Unit(), true
}

// dodge weaves along the route, or circles the enemy when the bot means to fight it out.
func (n *navigator) dodge(route geom.Vec) (m move) {
	const reversal, slack = 0.7, 150
	if n.now >= n.sidestepUntil {
		n.sidestepUntil, n.sidestep = n.after(time.Second*2/5), 0
		if n.happens(n.dodging) {
			n.clockwise = n.clockwise != n.happens(reversal)
			n.sidestep = n.side()
			m.jump = n.happens(n.hopping) && n.m.nodes[n.node].room > 3
		}
	}
	push, speed := route.Along(left(route), 0.7*n.sidestep), float64(sim.RunSpeed)
	to := n.senses.enemy.pos.Sub(n.pos).Flat()
	if excess := (to.Len() - bestRange(n.cmd.Weapon)) / slack; n.closingIn && n.senses.enemy.visible && excess < 1 {
		push = left(to.Unit()).Scale(n.side()).Along(to.Unit(), max(excess, -1))
		if n.sidestep == 0 {
			// Between dodges it walks, which is the chance to hit it.
			speed, m.exact = speed/2, true
		}
	}
	push = push.Unit()
	if n.now < n.noRoomUntil {
		push = route
	} else if !n.m.safeAlong(n.node, push, 2) {
		push = route
		n.clockwise = !n.clockwise
		n.noRoomUntil = n.now + time.Second/4
		n.sidestep = -n.sidestep
	}
	m.push = pursue(push.Scale(speed), n.vel)
	return m
}

func (n *navigator) side() float64 {
	if n.clockwise {
		return 1
	}
	return -1
}

// wander is for a bot with nowhere to go.
func (n *navigator) wander() move {
	if n.detour == (geom.Vec{}) || n.every(time.Second/4) && !n.canWalk(n.detour) {
		n.detour = n.anyDirection()
	}
	return move{push: n.detour, jump: n.swimming}
}

// canWalk reports whether there is room and a floor some way in a direction.
func (n *navigator) canWalk(dir geom.Vec) bool {
	const reach = 128
	if n.node != nowhere && !n.offMap {
		return n.m.safeAlong(n.node, dir, 3)
	}
	from := n.pos.Up(sim.StepHeight)
	ahead := n.space.Sweep(from, from.Along(dir, reach))
	return ahead.Fraction == 1 && n.space.Sweep(ahead.End, ahead.End.Up(-reach)).Fraction < 1
}

// checkStuck starts a detour if the bot is stuck, and reports whether it should give up its goal.
func (n *navigator) checkStuck() bool {
	loitered := n.loitering.holds(n.pos, loiterRadius, loiterTime, n.period)
	if !n.stuck.holds(n.pos, stuckRadius, stuckTime, n.period) || n.leaper.leap != nil && n.stuck.times == 1 {
		return loitered
	}
	n.leaper.leap, n.detourUntil = nil, n.after(time.Second/4)
	for range 6 {
		if n.detour = n.anyDirection(); n.canWalk(n.detour) {
			break
		}
	}
	return true
}

// diving reports whether the view is needed for swimming downwards.
func (n *navigator) diving() bool { return n.swimming && n.leg.waypoint.Z < n.pos.Z-16 }

// gaze is where a bot looks when it has nobody to aim at.
func (n *navigator) gaze() geom.Vec {
	to := n.leg.gaze.Sub(n.pos)
	switch {
	case n.diving():
		return n.leg.waypoint.Sub(n.pos)
	case n.climbing():
		return n.leaper.via.Sub(n.leaper.from).Flat()
	case n.now < n.detourUntil || n.route.node == nowhere:
		return n.detour
	case n.leaper.flying && n.leaper.leap != nil, to.Flat().Len() < fineCell:
		to = n.vel.Flat()
	}
	if math.Abs(to.Z) < jumpHeight {
		return to.Flat()
	}
	return to.Up(-to.Z / 2)
}
