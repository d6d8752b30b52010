// Package sim holds the rules of the game, with no network, clock or window.
//
// [Env.Step] is the part that a player's own commands decide: movement, weapons
// and the push of the player's own rockets. The server, prediction and bots share
// it. [World] adds what only the server decides: projectiles, damage, pickups,
// scores and the phases of a match. Both give the same result on every
// processor; see package geom.
//
// A weapon is a row of [Specs], and a mode is a row of [Modes] and one file.
package sim

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

const (
	// EyeHeight is the eye's height above a player's origin.
	EyeHeight = 24

	// teleportSpeed carries a player clear of the destination.
	teleportSpeed = 300
)

// Env is all that Step needs besides the player. [Rules.Env] makes one.
type Env struct {
	Arena *arena.Arena
	Rate  Rate
	// EndlessAmmo makes shots cost nothing.
	EndlessAmmo bool
	// Others are the origins of the living enemies within BlockReach, as the tick
	// begins. If the rules have Blocking, set it before each Step.
	Others []geom.Vec
	// Movers holds the state of each of the arena's movers, which Step changes as
	// it does the player. If it is nil, they stay at rest.
	Movers []arena.MoverState

	// space is the arena in the tick that is being run.
	space arena.Space
}

// StepEvents are the things that happened in one Step.
type StepEvents struct {
	Jumped, Landed, Launched, Teleported, Switched, Fired bool
	// Crushed is the damage done by a mover that the player blocked.
	Crushed int
	// Carried is how far movers took the player.
	Carried geom.Vec
	// Shot is set when Fired.
	Shot Shot
	// Bursts holds the flights that ended, at their places in Player.Rockets.
	Bursts [entities.MaxRockets]Explosion
}

// Step runs one command, which is meant for the given tick of the server.
// Weapons go before movement, so that a shot leaves from where the player stood
// on screen. Flights go after it, as the server's projectiles do.
func (e *Env) Step(tick int64, p *entities.Player, cmd entities.Command) StepEvents {
	var ev StepEvents
	p.Age++
	e.space = e.Space(tick)
	cmd.Yaw += p.Turn
	cmd.Pitch = min(max(cmd.Pitch, -entities.MaxPitch), entities.MaxPitch)
	if p.Status == entities.Alive {
		e.useWeapon(p, cmd, &ev)
	}
	if ev.Fired {
		e.shootMovers(ev.Shot)
	}
	e.move(p, cmd, &ev)
	e.moveFlights(p, &ev)
	return ev
}

func (e *Env) move(p *entities.Player, cmd entities.Command, ev *StepEvents) {
	b := body{
		arena: e.Arena, space: e.space, dt: e.Rate.Seconds(1), gravity: e.Rate.gravity(p.Age),
		pos: Position(p), vel: Velocity(p), grounded: p.OnGround,
	}
	switch p.Status {
	case entities.Still:
		return
	case entities.Watching:
		b.space.NoMovers = true
		b.fly(cmd)
	case entities.Dead:
		// A body that fell out of the arena stops, or it would fall for a whole round.
		if b.pos.Z < e.Arena.Bounds.Min.Z-2*fallDepth {
			p.Vel = entities.Fixed{}
			return
		}
		e.rideMovers(&b, p)
		b.walk(entities.Command{})
	case entities.Alive:
		b.others = e.Others
		ev.Crushed = e.rideMovers(&b, p)
		ev.Carried = b.pos.Sub(Position(p))
		ev.Jumped, ev.Landed = b.walk(cmd)
		b.space.Touch(b.pos)
		ev.Launched = b.touchPads()
		if t := b.touchTeleporters(); t != nil {
			ev.Teleported = true
			p.Turn += t.Yaw - cmd.Yaw
			p.Warps++
		}
	}
	b.store(p)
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
