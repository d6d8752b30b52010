package main

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
)

// Distances are in pixels, and speeds in pixels a second.
const (
	width, height, goalWidth = 900, 520, 180
	carRadius, puckRadius    = 24, 15
	carMass, puckMass        = 4, 1
	thrust, dashSpeed        = 1250, 420
	maxSpeed                 = 1100
	// The share of its speed that a body loses in a second.
	carDrag, puckDrag = 3.2, 0.45
	dashEvery         = 1200 * time.Millisecond
)

type (
	Vec  struct{ X, Y float64 }
	Body struct {
		Pos, Vel Vec
		// FaceOffs changes when the body is put back, so that it is not drawn sliding there.
		FaceOffs uint8
	}
	Input struct {
		Steer Vec
		Dash  bool
	}
	Car struct {
		Body
		Input
		// Team 0 defends the left goal. Recharge counts the ticks until the next dash.
		Team, Recharge int
	}
)

func (v Vec) plus(w Vec, times float64) Vec { return Vec{v.X + w.X*times, v.Y + w.Y*times} }
func (v Vec) times(factor float64) Vec      { return Vec{v.X * factor, v.Y * factor} }
func (v Vec) length() float64               { return math.Hypot(v.X, v.Y) }

// atMost shortens a vector that is longer than limit.
func (v Vec) atMost(limit float64) Vec { return v.times(limit / max(v.length(), limit)) }

// steer only notes the input. The car moves in simulate, with everything that it can hit.
func steer(_ match.Tick, car Car, in Input) Car {
	car.Input = in
	return car
}

// simulate runs on the server, and on each client up to the player's own present.
func simulate(t match.Tick, w *replica.World) {
	for id, car := range cars.All(w) {
		direction := car.Steer.atMost(1)
		car.Vel = car.Vel.plus(direction, thrust*t.Seconds())
		car.Recharge = max(car.Recharge-1, 0)
		if car.Dash && car.Recharge == 0 && direction != (Vec{}) {
			car.Vel = car.Vel.plus(direction, dashSpeed/direction.length())
			car.Recharge = t.Ticks(dashEvery)
		}
		car.slide(t, carDrag, carRadius, false)
		for otherID, other := range cars.All(w) {
			if otherID != id && collide(&car.Body, &other.Body, 2*carRadius, carMass) {
				cars.Set(w, otherID, other)
			}
		}
		cars.Set(w, id, car)
	}
	for id, puck := range pucks.All(w) {
		puck.slide(t, puckDrag, puckRadius, true)
		for carID, car := range cars.All(w) {
			if collide(&car.Body, &puck, carRadius+puckRadius, puckMass) {
				cars.Set(w, carID, car)
			}
		}
		pucks.Set(w, id, puck)
	}
}

// slide moves a body for one tick, and bounces it off the boards.
func (b *Body) slide(t match.Tick, drag, radius float64, entersGoals bool) {
	const bounce = 0.85
	b.Vel = b.Vel.times(1 - drag*t.Seconds()).atMost(maxSpeed)
	b.Pos = b.Pos.plus(b.Vel, t.Seconds())
	keepWithin := func(pos, vel *float64, low, high float64) {
		if *pos < low {
			*pos, *vel = low, math.Abs(*vel)*bounce
		} else if *pos > high {
			*pos, *vel = high, -math.Abs(*vel)*bounce
		}
	}
	keepWithin(&b.Pos.Y, &b.Vel.Y, radius, height-radius)
	switch inGoal := b.Pos.X < 0 || b.Pos.X > width; {
	case entersGoals && inGoal:
		b.Vel = b.Vel.times(0.5)
	case !entersGoals || math.Abs(b.Pos.Y-height/2) > goalWidth/2:
		keepWithin(&b.Pos.X, &b.Vel.X, radius, width-radius)
	}
}

// collide pushes a car and another body apart if they are closer than reach.
func collide(car, other *Body, reach, otherMass float64) (touched bool) {
	const bounce = 0.8
	between := other.Pos.plus(car.Pos, -1)
	distance := between.length()
	if distance >= reach || distance == 0 {
		return false
	}
	normal, carShare := between.times(1/distance), otherMass/(carMass+otherMass)
	closing := max((car.Vel.X-other.Vel.X)*normal.X+(car.Vel.Y-other.Vel.Y)*normal.Y, 0) * (1 + bounce)
	car.Pos, car.Vel = car.Pos.plus(normal, -(reach-distance)*carShare), car.Vel.plus(normal, -closing*carShare)
	other.Pos, other.Vel = other.Pos.plus(normal, (reach-distance)*(1-carShare)), other.Vel.plus(normal, closing*(1-carShare))
	return true
}
