package input

import "math"

// Feel is how strongly the mouse and the right stick turn the view.
type Feel struct {
	Mouse, Stick float64
	Invert       bool
}

const (
	// mouseStep is 0.022° a count at sensitivity 1, as in Quake. A player's
	// number carries over where the counts are raw, which is on Windows.
	mouseStep = 0.022 * math.Pi / 180
	// stickRate is in radians a second at full tilt and sensitivity 1.
	stickRate = 1.4
)

// Turn is how far the view turns left and up in a frame of some seconds, in radians.
func (f Feel) Turn(s *State, seconds float64) (yaw, pitch float64) {
	// Squaring the tilt leaves most of the stick's travel for fine aim.
	stick := math.Hypot(s.Look.X, s.Look.Y) * stickRate * f.Stick * seconds
	yaw = -s.MovedX*mouseStep*f.Mouse - s.Look.X*stick
	pitch = -s.MovedY*mouseStep*f.Mouse - s.Look.Y*stick*0.65
	if f.Invert {
		pitch = -pitch
	}
	return yaw, pitch
}

// Walk is how hard the player pushes forward and to the right, each from -1 to 1.
func (b *Bindings) Walk(s *State) (forward, right float64) {
	axis := func(stick float64, plus, minus Action) float64 {
		if s.Holds(b[plus]...) {
			stick++
		}
		if s.Holds(b[minus]...) {
			stick--
		}
		return min(max(stick, -1), 1)
	}
	return axis(-s.Move.Y, Forward, Back), axis(s.Move.X, StrafeRight, StrafeLeft)
}
