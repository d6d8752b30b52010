package sim

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

const (
	// wallMargin keeps a burst or a bounce out of the wall that caused it.
	wallMargin = 2
	// pushPerDamage is the speed that one point of splash damage gives.
	pushPerDamage = 5.5
	// restSpeed is the speed below which a grenade stays on the floor.
	restSpeed = 70
)

// Explosion is the end of one of a player's own flights, as Step predicts it.
type Explosion struct {
	// Flight is the zero Flight if nothing burst.
	Flight entities.Flight
	Pos    geom.Vec
}

// NewFlight is the flight that a shot starts when its owner has an age. It
// moves in the tick that fires it.
func NewFlight(shot Shot, age int32) entities.Flight {
	spec := &Specs[shot.Weapon]
	return entities.Flight{
		Weapon: shot.Weapon, From: Fix(shot.Eye, entities.PosScale), Fired: age, Since: age - 1,
		Vel: Fix(geom.Facing(shot.Yaw, shot.Pitch).Scale(spec.Speed).Up(spec.Lift), entities.VelScale),
	}
}

// FlightAt is the position and velocity of a flight when its owner has an age,
// which may lie between two ticks.
func (e *Env) FlightAt(f entities.Flight, age float64) (pos, vel geom.Vec) {
	seconds := e.Rate.Seconds(max(age-float64(f.Since), 0))
	pos, vel = Unfix(f.From, entities.PosScale), Unfix(f.Vel, entities.VelScale)
	fall := 0.0
	if resting := f.Vel == (entities.Fixed{}); Specs[f.Weapon].Bounce > 0 && !resting {
		fall = geom.Mul(Gravity, seconds)
	}
	return pos.Along(vel.Up(geom.Mul(fall, -0.5)), seconds), vel.Up(-fall)
}

// advance moves a flight through the tick that ends at an age. It returns the
// stretch flown, and whether the flight bursts at the end of it. The owner's
// prediction and the server's projectile both use it, and so take the same path.
func (e *Env) advance(f *entities.Flight, age int32) (from, to geom.Vec, bursts bool) {
	spec := &Specs[f.Weapon]
	from, _ = e.FlightAt(*f, float64(age)-1)
	to, vel := e.FlightAt(*f, float64(age))
	expired := int64(age-f.Fired)+1 >= e.Rate.Ticks(spec.Fuse)
	if from == to {
		return from, to, expired
	}
	wall := e.space.Ray(from, to)
	if wall.Fraction == 1 {
		return from, to, expired
	}
	to = wall.End.Along(vel.Unit(), -wallMargin)
	if spec.Bounce == 0 || wall.StartSolid {
		return from, to, true
	}
	vel = vel.Along(wall.Normal, geom.Mul(-2, vel.Dot(wall.Normal))).Scale(spec.Bounce)
	if wall.Normal.Z >= Walkable && vel.Len() < restSpeed {
		vel = geom.Vec{}
	} else {
		// A flight with no velocity is at rest, which must not happen on a wall.
		vel = vel.Add(wall.Normal)
	}
	f.From = Fix(to, entities.PosScale)
	f.Vel = Fix(vel, entities.VelScale)
	f.Since = age
	return from, to, expired
}

// moveFlights moves the player's own rockets and grenades. Their push on the
// player happens here, which makes rocket jumps predictable; all else that they
// do is up to the World's projectiles.
func (e *Env) moveFlights(p *entities.Player, ev *StepEvents) {
	for i := range p.Rockets {
		f := &p.Rockets[i]
		if !f.Active() {
			continue
		}
		_, pos, bursts := e.advance(f, p.Age)
		if !bursts {
			continue
		}
		if p.Status == entities.Alive {
			if damage, push := e.splash(f.Weapon, pos, Position(p)); damage > 0 {
				Push(p, push)
			}
		}
		e.space.Blast(pos, Specs[f.Weapon].Splash)
		ev.Bursts[i], *f = Explosion{*f, pos}, entities.Flight{}
	}
}

// splash is what a weapon's burst does to a player whose origin is at pos.
func (e *Env) splash(weapon entities.Weapon, burst, pos geom.Vec) (damage int, push geom.Vec) {
	spec := &Specs[weapon]
	nearest := arena.PlayerBox.At(pos).Nearest(burst)
	distance := nearest.Dist(burst)
	if distance >= spec.Splash {
		return 0, geom.Vec{}
	}
	if e.space.Ray(burst, nearest).Fraction < 1 && e.space.Ray(burst, pos.Up(EyeHeight)).Fraction < 1 {
		return 0, geom.Vec{}
	}
	damage = int(geom.Mul(float64(spec.Damage), 1-distance/spec.Splash))
	return damage, pos.Up(EyeHeight).Sub(burst).Unit().Scale(geom.Mul(float64(damage), pushPerDamage))
}
