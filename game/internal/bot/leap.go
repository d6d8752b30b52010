package bot

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	jumpHeight = sim.JumpSpeed * sim.JumpSpeed / (2 * sim.Gravity)
	// runUp is the distance in which a player gets up to speed.
	runUp = 48
	// maxRunUp and maxLeap are the times after which a leap has gone wrong.
	maxRunUp = 3 * time.Second / 2
	maxLeap  = 8 * time.Second
)

// A leap is a way of leaving the ground: run at speed from from towards via,
// and in the air steer for aim.
type leap struct {
	kind           leapKind
	from, via, aim geom.Vec
	speed          float64
	// mover is the lift that a leap of that kind takes.
	mover int
}

type leapKind uint8

const (
	// coast walks into a teleporter or onto a pad, and does not steer.
	coast leapKind = iota
	// ride steers once a pad has lifted the player to the height of aim.
	ride
	// steer is a ride that steers all the way up, for a far ledge.
	steer
	drop
	// climb jumps at once, and vault on reaching via.
	climb
	vault
	// lift goes to from to set a lift off, waits on it at via, and steps off to aim.
	lift
	// ladder walks at a ladder towards via, climbs it, and steps off to aim.
	ladder
)

// A leaper carries out a leap. The flood fill rehearses each leap with the same
// code that a bot then takes it with.
type leaper struct {
	*leap
	elapsed time.Duration
	// linedUp is set once a vault's run-up can begin.
	linedUp bool
	// launched is set once something has thrown the player upwards.
	flying, launched, coasting bool
	warps                      uint8
	rising                     float64
}

func startLeap(l *leap, p *entities.Player) leaper {
	return leaper{leap: l, coasting: l.kind == coast, warps: p.Warps}
}

// A move is what the legs are asked for. The length of push is at most 1.
type move struct {
	push geom.Vec
	jump bool
	// exact asks for a stick's precision instead of the nearest keys.
	exact bool
}

// step is the next tick's move, or false when the leap is over.
func (l *leaper) step(a *arena.Arena, p *entities.Player, period time.Duration) (move, bool) {
	pos, vel := sim.Position(p), sim.Velocity(p)
	swimming := !p.OnGround && a.InLiquid(pos)
	l.elapsed += period
	if l.kind == lift {
		return l.rideLift(a, pos, vel)
	}
	if l.kind == ladder {
		return l.climbLadder(pos, p.OnGround)
	}
	// After a teleporter or an unforeseen pad the aim means nothing.
	l.coasting = l.coasting || p.Warps != l.warps || l.flying && l.kind > steer && vel.Z > l.rising+sim.JumpSpeed
	l.launched = l.launched || !p.OnGround && vel.Z > max(l.rising, 0)
	l.rising = vel.Z
	if !p.OnGround && !swimming {
		l.flying = true
		if l.kind <= steer && !l.launched && p.Warps == l.warps {
			return move{push: glide(pos, vel, l.via), exact: true}, l.elapsed < maxLeap
		}
		if l.coasting || l.kind == ride && vel.Z > 0 && pos.Z < l.aim.Z-jumpHeight {
			return move{}, l.elapsed < maxLeap
		}
		return move{push: glide(pos, vel, l.aim), exact: true}, l.elapsed < maxLeap
	}
	if l.flying || l.elapsed > maxRunUp || p.Warps != l.warps {
		return move{}, false
	}
	if back := l.from.Sub(pos).Flat(); l.kind == climb && !swimming && back.Dot(l.via.Sub(l.from).Unit()) < -stairRun/2 {
		// Pressed against the wall, a jump is too slow to get over its top.
		return move{push: pursue(approach(back), vel), exact: true}, true
	}
	if l.kind != vault {
		return move{push: pursue(l.via.Sub(pos).Flat().Unit().Scale(l.speed), vel), jump: l.kind == climb, exact: true}, true
	}
	return l.runUp(pos, vel, period), true
}

// runUp goes back to the start of a vault unless the player is on its line and
// fast enough already, then runs and jumps at the edge.
func (l *leaper) runUp(pos, vel geom.Vec, period time.Duration) move {
	forward, back := l.aim.Sub(l.from).Flat().Unit(), l.from.Sub(pos).Flat()
	side, toEdge := left(forward), l.via.Sub(pos).Dot(forward)
	straight := math.Abs(back.Dot(side)) < 20 && math.Abs(vel.Dot(side)) < 100
	l.linedUp = l.linedUp || straight && (vel.Dot(forward) > sim.RunSpeed*0.8 || back.Dot(forward) > -8 && vel.Dot(forward) > -100)
	if !l.linedUp {
		return move{push: pursue(approach(back), vel), exact: true}
	}
	return move{push: pursue(l.aim.Sub(pos).Flat().Unit().Scale(l.speed), vel), jump: toEdge < vel.Dot(forward)*period.Seconds(), exact: true}
}

// approach is the velocity that covers a way and stops at its end.
func approach(way geom.Vec) geom.Vec {
	const urgency = 8
	return way.Unit().Scale(min(way.Len()*urgency, sim.RunSpeed))
}

// pursue is the push that brings a runner to a velocity soonest: it leans
// against any drift.
func pursue(want, vel geom.Vec) geom.Vec {
	dir := want.Unit()
	drift := vel.Flat().Along(dir, -vel.Dot(dir))
	push := want.Sub(drift)
	return push.Scale(1 / max(push.Len(), sim.RunSpeed))
}

// glide is the push that brings a player in the air down on aim.
func glide(pos, vel, aim geom.Vec) geom.Vec {
	const soonest, closeEnough = 0.1, 12
	lacking := aim.Sub(pos).Flat().Scale(1 / max(fallTime(pos.Z-aim.Z, vel.Z), soonest)).Sub(vel.Flat())
	if lacking.Len() < closeEnough {
		return geom.Vec{}
	}
	return lacking.Unit()
}

// fallTime is the seconds until a body that is rising has come down by height.
func fallTime(height, rising float64) float64 {
	return (rising + math.Sqrt(max(rising*rising+2*sim.Gravity*height, 0))) / sim.Gravity
}

// rehearse takes a leap in the simulation, and tells where it ends and whether
// the player can stop there unhurt.
func (s *mapper) rehearse(l *leap) (end geom.Vec, took time.Duration, ok bool) {
	const sweepsPerStep, brakingTicks = 4, 6
	// Movement is alike at every rate, so one map serves them all.
	// Its tick stays 0, so the movers stay as planned.
	s.rehearsed = append(s.rehearsed[:0], s.planned.States...)
	env := sim.Env{Arena: s.arena, Rate: sim.DefaultRate, Movers: s.rehearsed}
	p := entities.Player{Status: entities.Alive, Pos: sim.Fix(l.from, entities.PosScale), OnGround: l.speed > 0}
	yaw, _ := geom.Aim(l.via.Sub(l.from))
	safely := func(m move) bool {
		cmd := entities.Command{Yaw: yaw - p.Turn, Jump: m.jump}
		cmd.Forward, cmd.Side = stick(m.push, yaw)
		env.Step(0, &p, cmd)
		s.probe.work += sweepsPerStep + len(s.probe.zones)/32
		pos := sim.Position(&p)
		return pos.Z > s.arena.Bounds.Min.Z && !within(s.probe.zones, deadlyZone, pos)
	}
	run := startLeap(l, &p)
	for m, going := run.step(s.arena, &p, env.Rate.Period()); going; m, going = run.step(s.arena, &p, env.Rate.Period()) {
		if !safely(m) {
			return end, 0, false
		}
	}
	end = sim.Position(&p)
	for range brakingTicks {
		if !safely(move{push: pursue(geom.Vec{}, sim.Velocity(&p))}) {
			return end, 0, false
		}
	}
	return end, run.elapsed, run.elapsed < maxLeap && (p.OnGround || s.arena.InLiquid(end))
}
