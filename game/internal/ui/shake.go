package ui

import (
	"math"

	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// shake rocks the view after a blast close by. It only rolls the picture about
// the crosshair, so it never spoils a shot.
type shake struct {
	// strength runs from 1 down to 0.
	strength float64
}

// apply advances the shake by a frame of some seconds, and rolls the camera.
func (s *shake) apply(sc *scene.Scene, seconds float64) {
	const (
		reach     = 420   // units
		lasts     = 0.45  // seconds
		mostRoll  = 0.022 // radians
		frequency = 9     // a second
	)
	s.strength = max(s.strength-seconds/lasts, 0)
	for _, e := range sc.Effects {
		if e.Kind == scene.Explosion {
			s.strength = max(s.strength, 1-e.Pos.Dist(sc.Camera.Pos)/reach)
		}
	}
	if !sc.Calm {
		sc.Camera.Roll += mostRoll * s.strength * s.strength * math.Sin(2*math.Pi*frequency*lasts*s.strength)
	}
}
