package sim

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
)

const (
	// RocketSpeed is in units a second.
	RocketSpeed = rocketStep * Second
	// SplashRadius is how far from a player's box a burst still hurts.
	SplashRadius = 130

	rocketStep = 16
	// rocketRange ends a flight before its owner can have fired MaxRockets more.
	rocketRange = 3600
	// burstMargin keeps a burst out of the wall that caused it.
	burstMargin = 2
	// pushPerDamage is the speed that one point of damage gives.
	pushPerDamage = 5.5
)

// launch starts a rocket and returns its index. The arena does not move, so one
// ray now tells where the flight ends.
func launch(a *arena.Arena, p *entities.Player, shot Shot) int {
	index := 0
	for index < entities.MaxRockets-1 && p.Rockets[index].Range != 0 {
		index++
	}
	wall := a.Ray(shot.Eye, shot.Eye.Along(geom.Facing(shot.Yaw, shot.Pitch), rocketRange))
	p.Rockets[index] = entities.Flight{
		From: Fix(shot.Eye, entities.PosScale), Yaw: shot.Yaw, Pitch: shot.Pitch, Fired: p.Age,
		Range: max(int32(geom.Mul(wall.Fraction, rocketRange))-burstMargin, 1),
	}
	return index
}

// Flown is how far a rocket has come after some ticks. It moves in the tick
// that fires it, so 0 ticks is already one step.
func Flown(ticks float64) float64 { return geom.Mul(ticks+1, rocketStep) }

// FlightPoint is the point at a distance along a flight, or its end.
func FlightPoint(f entities.Flight, distance float64) geom.Vec {
	distance = min(max(distance, 0), float64(f.Range))
	return Unfix(f.From, entities.PosScale).Along(geom.Facing(f.Yaw, f.Pitch), distance)
}

// FlightEnd is where a rocket bursts.
func FlightEnd(f entities.Flight) geom.Vec { return FlightPoint(f, float64(f.Range)) }

// Airborne reports whether a flight is still under way when its owner has age.
func Airborne(f entities.Flight, age int32) bool {
	return f.Range != 0 && Flown(float64(age-f.Fired)) < float64(f.Range)
}

// flyRockets bursts the player's rockets that have reached their end. Their
// push on the player happens here, which makes rocket jumps predictable.
func flyRockets(a *arena.Arena, p *entities.Player, ev *Events) {
	for i, f := range p.Rockets {
		if f.Range == 0 || Airborne(f, p.Age) {
			continue
		}
		p.Rockets[i], ev.Bursts[i] = entities.Flight{}, f
		if p.Status == entities.Alive {
			if damage, push := splash(a, FlightEnd(f), Position(p)); damage > 0 {
				Push(p, push)
			}
		}
	}
}

// splash is what a burst does to a player whose origin is at pos.
func splash(a *arena.Arena, burst, pos geom.Vec) (damage int, push geom.Vec) {
	nearest := arena.PlayerBox.At(pos).Nearest(burst)
	distance := nearest.Dist(burst)
	if distance >= SplashRadius {
		return 0, geom.Vec{}
	}
	if a.Ray(burst, nearest).Fraction < 1 && a.Ray(burst, pos.Up(EyeHeight)).Fraction < 1 {
		return 0, geom.Vec{}
	}
	damage = int(geom.Mul(float64(Specs[entities.Rocket].Damage), 1-distance/SplashRadius))
	return damage, pos.Up(EyeHeight).Sub(burst).Unit().Scale(geom.Mul(float64(damage), pushPerDamage))
}
