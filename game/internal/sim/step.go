// Package sim holds the rules of the game, with no network, clock or window.
//
// [Step] is the part that a player's own commands decide: movement, weapons and
// the player's rockets. The server, prediction and bots share it. [World] adds
// what only the server decides: damage, pickups, flags, scores and the phases
// of a match. Both give the same result on every processor; see package geom.
package sim

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
)

const (
	// Second is one second in ticks.
	Second = entities.TickRate
	// Period is one tick in real time.
	Period = time.Second / Second
	// EyeHeight is the eye's height above a player's origin.
	EyeHeight = 24

	dt = 1.0 / Second
	// teleportSpeed carries a player clear of the destination.
	teleportSpeed = 300
)

// Events are the things that happened in one Step.
type Events struct {
	Jumped, Landed, Launched, Teleported, Switched, Fired bool
	// Shot is set when Fired.
	Shot Shot
	// Bursts holds, at each rocket's index, its flight if it reached its end.
	Bursts [entities.MaxRockets]entities.Flight
}

// Step runs one command. Weapons go before movement, so that a shot leaves
// from where the player stood on screen.
func Step(a *arena.Arena, p *entities.Player, cmd entities.Command) Events {
	var ev Events
	p.Age++
	cmd.Yaw += p.Turn
	cmd.Pitch = min(max(cmd.Pitch, -entities.MaxPitch), entities.MaxPitch)

	if p.Status == entities.Alive {
		useWeapon(a, p, cmd, &ev)
	}
	flyRockets(a, p, &ev)

	b := body{arena: a, pos: Position(p), vel: Velocity(p), grounded: p.OnGround}
	switch p.Status {
	case entities.Still:
		return ev
	case entities.Watching:
		b.fly(cmd)
	case entities.Dead:
		b.walk(entities.Command{})
	case entities.Alive:
		ev.Jumped, ev.Landed = b.walk(cmd)
		ev.Launched = b.touchPads()
		if t := b.touchTeleporters(); t != nil {
			ev.Teleported = true
			p.Turn += t.Yaw - cmd.Yaw
			p.Warps++
		}
	}
	b.store(p)
	return ev
}

// Position is a player's origin in map units.
func Position(p *entities.Player) geom.Vec { return Unfix(p.Pos, entities.PosScale) }

// Velocity is a player's velocity in units a second.
func Velocity(p *entities.Player) geom.Vec { return Unfix(p.Vel, entities.VelScale) }

// Eye is where a player looks and shoots from.
func Eye(p *entities.Player) geom.Vec { return Position(p).Up(EyeHeight) }

// Fix rounds v to scale steps a unit.
func Fix(v geom.Vec, scale float64) entities.Fixed {
	v = v.Scale(scale)
	return entities.Fixed{round(v.X), round(v.Y), round(v.Z)}
}

// Unfix is the inverse of Fix.
func Unfix(f entities.Fixed, scale float64) geom.Vec {
	return geom.V(float64(f[0])/scale, float64(f[1])/scale, float64(f[2])/scale)
}

func round(x float64) int32 { return int32(math.Floor(x + 0.5)) }

// Push adds to a player's velocity, and lifts it off the ground if it is
// thrown upwards.
func Push(p *entities.Player, by geom.Vec) {
	const liftOff = 60
	if p.OnGround && by.Z < liftOff {
		by.Z = 0
	}
	p.OnGround = p.OnGround && by.Z == 0
	p.Vel = Fix(limitSpeed(Velocity(p).Add(by)), entities.VelScale)
}
