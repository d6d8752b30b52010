package ui

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// zoom magnifies the view while the player holds the key with a weapon that can.
// It changes nothing in the match, so the server is not told.
type zoom struct {
	held bool
	// extra is the magnification less 1.
	extra float64
}

// apply eases the magnification on by a frame of some seconds, and sets the camera's.
func (z *zoom) apply(f *client.Frame, seconds float64) {
	const rate = 18 // a second
	if f.Me.Status != entities.Alive {
		z.extra = 0
		return
	}
	goal := 0.0
	if z.held {
		goal = max(sim.Specs[f.Me.Weapon].Zoom-1, 0)
	}
	if z.extra += (goal - z.extra) * (1 - math.Exp(-rate*seconds)); math.Abs(goal-z.extra) < 0.01 {
		z.extra = goal
	}
	f.Scene.Camera.Zoom = 1 + z.extra
}

// aimScale slows the aim so that the picture moves across the screen as fast as
// without the zoom, times the player's own sensitivity for it.
func (z *zoom) aimScale(sensitivity float64) float64 {
	return (1 + (sensitivity-1)*min(z.extra, 1)) / (1 + z.extra)
}
