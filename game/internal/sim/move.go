package sim

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

// The scale of movement is Quake's, so that its maps play. Units and seconds.
const (
	RunSpeed  = 320
	JumpSpeed = 270
	Gravity   = 800
	// StepHeight is the tallest stair that a player walks up.
	StepHeight = 18

	maxSpeed        = 4000
	groundAccel     = 11
	airAccel        = 1.3
	friction        = 6.5
	stopSpeed       = 100
	airSteering     = 2.4 // radians a second, roughly
	swimSpeed       = 220
	swimAccel       = 6
	swimDrag        = 3
	sinkSpeed       = 40
	flySpeed        = 650
	climbSpeed      = 200
	hardLanding     = 220
	flySpeedDamping = 7
)

// body is a player's box while one command moves it.
type body struct {
	arena *arena.Arena
	space arena.Space
	// dt is the length of the tick in seconds, and gravity the speed that a fall gains in it.
	dt, gravity float64
	pos, vel    geom.Vec
	grounded    bool
	// others are the players that block it.
	others []geom.Vec
}

// wish is the direction that a command asks for, and how hard, from 0 to 1.
// With a pitch of zero it is level.
func wish(cmd entities.Command, pitch int16) (dir geom.Vec, effort float64) {
	right := geom.V(geom.Sin(cmd.Yaw), -geom.Cos(cmd.Yaw), 0)
	dir = geom.Facing(cmd.Yaw, pitch).Scale(float64(cmd.Forward)).Along(right, float64(cmd.Side))
	return dir.Unit(), min(dir.Len()/entities.FullMove, 1)
}

// walk moves a player under gravity.
func (b *body) walk(cmd entities.Command) (jumped, landed bool) {
	if b.arena.InLiquid(b.pos) {
		b.swim(cmd)
		return false, false
	}
	if b.climb(cmd) {
		return false, false
	}
	if b.grounded && cmd.Jump {
		b.vel.Z = JumpSpeed
		b.grounded = false
		jumped = true
	}
	dir, effort := wish(cmd, 0)
	if b.grounded {
		b.slow(friction)
		b.accelerate(dir, geom.Mul(RunSpeed, effort), groundAccel)
		b.run()
		return false, false
	}
	b.accelerate(dir, geom.Mul(RunSpeed, effort), airAccel)
	if cmd.Side == 0 && cmd.Forward > 0 {
		b.steer(dir)
	}
	falling := -b.vel.Z
	b.fall()
	return jumped, b.grounded && falling > hardLanding
}

// climb moves a player who faces a ladder and touches it, and reports whether
// there was one. Forward goes up, or down for a player who looks down.
func (b *body) climb(cmd entities.Command) bool {
	const grip, looksDown = 2, -geom.Turn / 12
	up := float64(cmd.Forward) / entities.FullMove
	if cmd.Pitch < looksDown {
		up = -up
	}
	if cmd.Jump {
		up = 1
	}
	if b.grounded && up <= 0 || cmd.Forward < 0 || !b.arena.OnLadder(b.pos.Along(geom.Facing(cmd.Yaw, 0), grip)) {
		return false
	}
	dir, effort := wish(cmd, 0)
	b.vel, b.grounded = dir.Scale(geom.Mul(climbSpeed/2, effort)).Up(geom.Mul(climbSpeed, up)), false
	b.slideOrClimb()
	b.grounded = up <= 0 && b.settle(groundSkin)
	return true
}

// accelerate speeds up along dir until the speed along it is target. Speed
// across dir is left alone, which is what makes strafe jumping work.
func (b *body) accelerate(dir geom.Vec, target, rate float64) {
	if lacking := target - b.vel.Dot(dir); lacking > 0 {
		b.vel = b.vel.Along(dir, min(lacking, geom.Mul(geom.Mul(rate, b.dt), target)))
	}
}

func (b *body) slow(rate float64) {
	if speed := b.vel.Len(); speed > 0 {
		lost := geom.Mul(max(speed, stopSpeed), geom.Mul(rate, b.dt))
		b.vel = b.vel.Scale(max(speed-lost, 0) / speed)
	}
}

// steer bends a jump towards dir without changing its speed.
func (b *body) steer(dir geom.Vec) {
	flat := b.vel.Flat()
	heading := flat.Unit()
	if agree := heading.Dot(dir); agree > 0 {
		b.vel = heading.Along(dir, geom.Mul(agree, geom.Mul(airSteering, b.dt))).Unit().Scale(flat.Len()).Up(b.vel.Z)
	}
}

func (b *body) swim(cmd entities.Command) {
	dir, effort := wish(cmd, cmd.Pitch)
	want := dir.Scale(geom.Mul(swimSpeed, effort))
	switch {
	case cmd.Jump && !b.arena.InLiquid(b.pos.Up(EyeHeight)):
		// With the head above water, a jump clears the bank.
		b.vel.Z = JumpSpeed * 1.3
	case cmd.Jump:
		want.Z = swimSpeed
	case effort == 0:
		want.Z = -sinkSpeed
	}
	b.vel = b.vel.Scale(1 - geom.Mul(swimDrag, b.dt))
	b.accelerate(want.Unit(), want.Len(), swimAccel)
	b.grounded = false
	b.slideOrClimb()
}

// fly moves a spectator, who stays inside the arena.
func (b *body) fly(cmd entities.Command) {
	dir, effort := wish(cmd, cmd.Pitch)
	want := dir.Scale(geom.Mul(flySpeed, effort))
	if cmd.Jump {
		want.Z = flySpeed / 2
	}
	b.vel = b.vel.Lerp(want, geom.Mul(flySpeedDamping, b.dt))
	if want == (geom.Vec{}) {
		b.slow(1)
	}
	b.grounded = false
	b.slide()
	b.pos = b.arena.Bounds.Nearest(b.pos)
}

func (b *body) touchPads() (launched bool) {
	box := arena.PlayerBox.At(b.pos)
	for i := range b.arena.Pads {
		if pad := &b.arena.Pads[i]; pad.Box.Overlaps(box) {
			// Within a pad's box the push repeats, but it is announced once.
			const fresh = 100
			launched = b.vel.Dist(pad.Velocity) > fresh
			b.vel, b.grounded = pad.Velocity, false
			break
		}
	}
	return launched
}

func (b *body) touchTeleporters() *arena.Teleporter {
	box := arena.PlayerBox.At(b.pos)
	for i := range b.arena.Teleporters {
		if t := &b.arena.Teleporters[i]; t.Box.Overlaps(box) && b.space.On(t.Gate) {
			t = b.arena.Exit(i, b.pos)
			b.pos = t.To
			b.vel = geom.Facing(t.Yaw, 0).Scale(teleportSpeed)
			b.grounded = false
			return t
		}
	}
	return nil
}

// store rounds the body into the player. Rounding must not put the box inside
// a wall, so another corner of the rounding cell is taken where it would.
func (b *body) store(p *entities.Player) {
	p.Vel, p.OnGround = Fix(limitSpeed(b.vel), entities.VelScale), b.grounded
	nearest := Fix(b.pos, entities.PosScale)
	if nearest == p.Pos || b.free(nearest) {
		p.Pos = nearest
		return
	}
	low := b.pos.Scale(entities.PosScale)
	for corner := range int32(8) {
		at := entities.Fixed{
			int32(math.Floor(low.X)) + corner&1,
			int32(math.Floor(low.Y)) + corner>>1&1,
			int32(math.Floor(low.Z)) + corner>>2,
		}
		if b.free(at) {
			p.Pos = at
			return
		}
	}
}

func (b *body) free(at entities.Fixed) bool {
	pos := Unfix(at, entities.PosScale)
	return !b.space.Sweep(pos, pos).StartSolid
}

func limitSpeed(v geom.Vec) geom.Vec {
	if speed := v.Len(); speed > maxSpeed {
		return v.Scale(maxSpeed / speed)
	}
	return v
}
