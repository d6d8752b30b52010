package ui

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
)

const (
	// Aim assist acts within assistRadius map units of an enemy's middle, and at most maxAssistAngle radians from it.
	assistRadius   = 64
	maxAssistAngle = 0.16
	// assistFriction is the share of the player's turning that is taken away right on the enemy.
	assistFriction = 0.45
	// assistPull is the most that the view follows by itself, in radians a
	// second. A strafing enemy at 400 units crosses it at about 0.8.
	assistPull = 0.3
)

// assistAim helps a thumb, which is far less exact than a mouse. Near an enemy
// in view it slows the turn, and draws it a little towards them. It never moves
// the view of a player who is doing nothing.
func assistAim(c *client.Controls, f *client.Frame, seconds float64) {
	if f.Me.Status != entities.Alive || f.Watching.Active || c.Turn == 0 && c.Tilt == 0 && c.Forward == 0 && c.Side == 0 {
		return
	}
	yaw, pitch, closeness := nearestEnemy(f)
	if closeness == 0 {
		return
	}
	slowed := 1 - assistFriction*closeness
	pull := min(assistPull*closeness*seconds/max(math.Hypot(yaw, pitch), 1e-9), 1)
	c.Turn = c.Turn*slowed + yaw*pull
	c.Tilt = c.Tilt*slowed + pitch*pull
}

// nearestEnemy returns the turn to the visible enemy nearest the crosshair.
// Closeness is 1 right on that enemy, and falls to 0 where the assist ends.
func nearestEnemy(f *client.Frame) (yaw, pitch, closeness float64) {
	camera := f.Scene.Camera
	for _, p := range f.Scene.Players {
		if p.Dead || p.Mate || p.ID == f.Me.Slot {
			continue
		}
		to := p.Pos.Sub(camera.Pos)
		left := math.Remainder(math.Atan2(to.Y, to.X)-camera.Yaw, 2*math.Pi)
		up := math.Atan2(to.Z, to.Flat().Len()) - camera.Pitch
		reach := min(math.Atan2(assistRadius, to.Len()), maxAssistAngle)
		if near := 1 - math.Hypot(left, up)/reach; near > closeness && !hud.Hidden(f, p.Pos) {
			yaw = left
			pitch = up
			closeness = near
		}
	}
	return yaw, pitch, closeness
}
