package client

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// deathCamera pulls back from where the player died, and turns to the killer
// while they are in sight. The zero value is ready for a new death.
type deathCamera struct {
	// yaw and pitch are the camera's own angles once it has found the killer.
	following  bool
	yaw, pitch float64
	// pulled runs from 0 to 1, and zoom is the magnification less 1.
	pulled, zoom float64
	// time is the scene's at the last frame.
	time float64
}

// apply moves the scene's camera, which must be at the dead player's eye.
func (d *deathCamera) apply(s *scene.Scene, a *arena.Space, killer int) {
	const (
		pullBack, wallMargin, aside = 110, 12, 0.3
		// The killer is shown about as large as a player at this distance, up to mostZoom.
		framed, mostZoom = 260, 3
	)
	elapsed := min(max(s.Time-d.time, 0), 0.1)
	ease := func(rate float64) float64 { return 1 - math.Exp(-rate*elapsed) }
	d.time, d.pulled = s.Time, d.pulled+(1-d.pulled)*ease(5)
	camera, eye := &s.Camera, s.Camera.Pos
	if !d.following {
		d.yaw, d.pitch = camera.Yaw, max(camera.Pitch-0.35*d.pulled, -maxPitch)
	}
	// It stands a little aside and above, so that the pieces do not hide the killer.
	back := geom.Facing(geom.Angle(d.yaw+aside), int16(geom.Angle(min(d.pitch, 0)-aside))).Scale(-1)
	room := a.Ray(eye, eye.Along(back, pullBack+wallMargin)).End.Dist(eye)
	camera.Pos = eye.Along(back, min(pullBack*d.pulled, max(room-wallMargin, 0)))

	zoom := 0.0
	for _, p := range s.Players {
		chest := p.Pos.Up(8)
		if p.ID != killer || p.Dead || a.Blocked(camera.Pos, chest, nil) {
			continue
		}
		yaw, pitch := geom.Aim(chest.Sub(camera.Pos))
		turn := math.Remainder(geom.Radians(yaw)-d.yaw, 2*math.Pi)
		d.following = true
		d.yaw, d.pitch = d.yaw+turn*ease(7), d.pitch+(geom.Radians(uint16(pitch))-d.pitch)*ease(7)
		if math.Abs(turn) < 0.3 {
			zoom = min(max(chest.Dist(camera.Pos)/framed, 1), mostZoom) - 1
		}
	}
	d.zoom += (zoom - d.zoom) * ease(3)
	camera.Yaw = d.yaw
	camera.Pitch = d.pitch
	camera.Zoom = 1 + d.zoom
}
