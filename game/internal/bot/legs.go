package bot

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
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

// An anchor tells how long a bot has been in one place.
type anchor struct {
	pos    geom.Vec
	stayed time.Duration
	// times counts how often the limit has been reached.
	times int
}

// holds counts a tick, and reports each time that the bot has stayed for limit.
func (a *anchor) holds(pos geom.Vec, radius float64, limit, period time.Duration) bool {
	if pos.Dist(a.pos) > radius {
		*a = anchor{pos: pos}
	}
	if a.stayed += period; a.stayed < limit {
		return false
	}
	a.stayed = 0
	a.times++
	return true
}

// legs is the state of a bot's movement.
type legs struct {
	// node is where the bot is or last stood; adrift is set when it is off the map.
	node             nodeID
	adrift, swimming bool
	route            route
	leg              leg
	// legAt is when the leg is worked out again, even on the same node.
	legAt time.Duration
	// After catching on a wall a bot cuts no corners until carefulUntil.
	carefulUntil time.Duration
	leaper       leaper
	// rising is the last tick's upward speed.
	rising float64

	stuck, loitering anchor
	// The bot blunders along detour until detourUntil, to get free.
	detour      geom.Vec
	detourUntil time.Duration
	// sidestep is to the left (1), the right (-1) or neither, until sidestepUntil.
	sidestep      float64
	sidestepUntil time.Duration
	// clockwise is the way to circle a foe. With no room for that, a bot keeps to
	// its route until hemmedUntil.
	clockwise   bool
	hemmedUntil time.Duration
}

// orient finds the bot on the map.
func (b *Bot) orient() {
	b.swimming = !b.self.OnGround && b.m.arena.InLiquid(b.pos)
	if !b.self.OnGround && !b.swimming && b.vel.Z > max(b.rising, 0)+sim.JumpSpeed+10 && b.leaper.leap == nil {
		b.ridePad()
	}
	b.rising = b.vel.Z
	id := b.m.locate(b.pos)
	b.adrift = id == nowhere
	if b.adrift && (b.self.OnGround || b.swimming) && b.every(time.Second/8) {
		id = b.m.nearest(b.pos, 3, 4*b.m.cell)
	}
	if id != nowhere && id != b.node && b.self.OnGround {
		id = b.m.confirm(id, b.pos)
	}
	if id != nowhere && id != b.node {
		b.node, b.legAt = id, b.now
		if n := &b.m.nodes[id]; n.depth < costSecond/2 {
			b.visited[n.beacon] = b.now
		}
	}
}

// unsteered is the leap of a bot that a pad has caught unawares.
var unsteered = leap{kind: coast}

func (b *Bot) ridePad() {
	box := arena.PlayerBox.At(b.pos)
	for i := range b.m.arena.Pads {
		if b.m.arena.Pads[i].Box.Grow(1).Overlaps(box) {
			b.leaper = startLeap(&unsteered, b.self)
		}
	}
}

// travel is this tick's move.
func (b *Bot) travel() move {
	b.checkStuck()
	if b.now < b.detourUntil {
		return move{push: b.detour, jump: b.swimming && !b.adrift || b.detourUntil-b.now > time.Second/3}
	}
	if b.leaper.leap != nil {
		if m, going := b.leaper.step(b.m.arena, b.self, b.period); going {
			return m
		}
		b.leaper.leap, b.legAt = nil, b.now
	}
	if b.node == nowhere || b.route.node == nowhere {
		return b.wander()
	}
	if b.self.OnGround && b.m.nodes[b.node].pos.Z-b.pos.Z > jumpHeight+stairRun {
		// The nearest known ground is out of reach; there may be a way up further on.
		b.adrift = true
		return b.wander()
	}
	if b.adrift {
		// Make for the last known ground, which gets a bot out of lava. Where the
		// bank is too high, jumping only draws out the end.
		hopeful := b.loitering.times == 0
		return move{push: b.m.nodes[b.node].pos.Sub(b.pos).Flat().Unit(), jump: hopeful && (b.swimming || b.sunk())}
	}
	if b.now >= b.legAt {
		b.leg, b.legAt = b.route.ahead(b.m, b.node, b.pos), b.now+time.Second/5
	}
	if b.leg.leap != nil && (b.self.OnGround || b.swimming) {
		b.leaper = startLeap(b.leg.leap, b.self)
		m, _ := b.leaper.step(b.m.arena, b.self, b.period)
		return m
	}
	if b.now < b.carefulUntil {
		b.leg.waypoint, b.leg.last = b.leg.next, b.leg.last && b.leg.next == b.leg.waypoint
	}
	way := b.leg.waypoint.Sub(b.pos)
	dir := way.Flat().Unit()
	if b.self.OnGround && b.vel.Dot(dir) < sim.RunSpeed/3 {
		if along, blocked := b.skirt(dir); blocked {
			return move{push: along, jump: b.sunk(), exact: true}
		}
	}
	switch {
	case b.diving():
		return move{push: geom.Facing(b.yaw(), 0)}
	case b.swimming:
		// At the surface a jump leaves the water.
		return move{push: dir, jump: way.Z > 4 && (b.m.arena.InLiquid(b.pos.Up(sim.EyeHeight)) || !b.m.arena.InLiquid(b.leg.waypoint))}
	case !b.self.OnGround && b.leg.narrow:
		return move{push: glide(b.pos, b.vel, b.leg.waypoint), exact: true}
	case b.leg.narrow && !b.leg.leaving && b.overshooting():
		return move{push: dir.Along(b.vel.Unit(), -1.5).Unit(), exact: true}
	case b.leg.narrow:
		return move{push: pursue(dir.Scale(sim.RunSpeed), b.vel), exact: true}
	case b.engaged() || b.now < b.alertUntil:
		return b.dodge(dir)
	}
	return move{push: pursue(dir.Scale(sim.RunSpeed), b.vel)}
}

// overshooting reports whether there is no floor where the bot could stop.
func (b *Bot) overshooting() bool {
	const brakingTime = 0.07
	stop := b.pos.Along(b.vel, brakingTime).Up(sim.StepHeight)
	return b.m.arena.Sweep(stop, stop.Up(-4*sim.StepHeight)).Fraction == 1
}

// sunk reports whether the bot stands more than a stair below its node.
func (b *Bot) sunk() bool { return b.m.nodes[b.node].pos.Z-b.pos.Z > sim.StepHeight }

// skirt is the way along a wall that the bot has caught on, towards the next node.
func (b *Bot) skirt(dir geom.Vec) (along geom.Vec, blocked bool) {
	const feel = 4
	raised := b.m.arena.Sweep(b.pos, b.pos.Up(sim.StepHeight)).End
	wall := b.m.arena.Sweep(raised, raised.Along(dir, feel))
	if wall.Fraction == 1 {
		return dir, false
	}
	b.carefulUntil = b.now + time.Second/2
	along = left(wall.Normal.Flat().Unit())
	shift := b.leg.next.Sub(b.pos).Dot(along)
	if math.Abs(shift) < 1 {
		shift = b.m.nodes[b.node].pos.Sub(b.pos).Dot(along)
	}
	return along.Scale(math.Copysign(1, shift)).Along(wall.Normal.Flat(), -0.3).Unit(), true
}

// dodge weaves along the route, or circles the foe when the bot means to fight it out.
func (b *Bot) dodge(route geom.Vec) (m move) {
	const reversal, slack = 0.7, 150
	if b.now >= b.sidestepUntil {
		b.sidestepUntil, b.sidestep = b.after(time.Second*2/5), 0
		if b.happens(b.dodging) {
			b.clockwise = b.clockwise != b.happens(reversal)
			b.sidestep = b.side()
			m.jump = b.happens(b.hopping) && b.m.nodes[b.node].room > 3
		}
	}
	push := route.Along(left(route), 0.7*b.sidestep)
	to := b.foe.pos.Sub(b.pos).Flat()
	if excess := (to.Len() - bestRange[b.cmd.Weapon%entities.Weapons]) / slack; b.duelling && b.foe.visible && excess < 1 {
		push = left(to.Unit()).Scale(b.side()).Along(to.Unit(), max(excess, -1))
	}
	if push = push.Unit(); b.now < b.hemmedUntil {
		push = route
	} else if !b.m.safeAlong(b.node, push, 2) {
		push, b.clockwise, b.hemmedUntil = route, !b.clockwise, b.now+time.Second/4
		b.sidestep = -b.sidestep
	}
	m.push = pursue(push.Scale(sim.RunSpeed), b.vel)
	return m
}

func (b *Bot) side() float64 {
	if b.clockwise {
		return 1
	}
	return -1
}

// wander is for a bot with nowhere to go.
func (b *Bot) wander() move {
	if b.detour == (geom.Vec{}) || b.every(time.Second/4) && !b.canBlunder(b.detour) {
		b.detour = b.anyDirection()
	}
	return move{push: b.detour, jump: b.swimming}
}

// canBlunder reports whether there is room and a floor some way in a direction.
func (b *Bot) canBlunder(dir geom.Vec) bool {
	const reach = 128
	if b.node != nowhere && !b.adrift {
		return b.m.safeAlong(b.node, dir, 3)
	}
	from := b.pos.Up(sim.StepHeight)
	ahead := b.m.arena.Sweep(from, from.Along(dir, reach))
	return ahead.Fraction == 1 && b.m.arena.Sweep(ahead.End, ahead.End.Up(-reach)).Fraction < 1
}

func (b *Bot) checkStuck() {
	if b.loitering.holds(b.pos, loiterRadius, loiterTime, b.period) {
		b.giveUp()
	}
	if !b.stuck.holds(b.pos, stuckRadius, stuckTime, b.period) || b.leaper.leap != nil && b.stuck.times == 1 {
		return
	}
	b.leaper.leap, b.detourUntil = nil, b.after(time.Second/4)
	for range 6 {
		if b.detour = b.anyDirection(); b.canBlunder(b.detour) {
			break
		}
	}
	b.giveUp()
}

// diving reports whether the view is needed for swimming downwards.
func (b *Bot) diving() bool { return b.swimming && b.leg.waypoint.Z < b.pos.Z-16 }

// gaze is where a bot looks when it has nobody to aim at.
func (b *Bot) gaze() geom.Vec {
	to := b.leg.gaze.Sub(b.pos)
	switch {
	case b.diving():
		return b.leg.waypoint.Sub(b.pos)
	case b.now < b.detourUntil || b.route.node == nowhere:
		return b.detour
	case b.leaper.flying && b.leaper.leap != nil, to.Flat().Len() < fineCell:
		to = b.vel.Flat()
	}
	if math.Abs(to.Z) < jumpHeight {
		return to.Flat()
	}
	return to.Up(-to.Z / 2)
}
