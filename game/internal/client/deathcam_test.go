package client

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

func TestTheDeathCameraShowsAKillerWhoIsInSight(t *testing.T) {
	const killer = 3
	a := testmap.Room(testmap.Box(-900, -900, 0, 30, 900, 300)).Solid(testmap.Box(-900, 300, 0, 30, 320, 300)).Spawn(0, 0, 0).Arena()
	after := func(killerAt geom.Vec) scene.Camera {
		var d deathCamera
		var s scene.Scene
		for frame := range 90 {
			s = scene.Scene{Time: float64(frame) / 60, Camera: scene.Camera{Pos: geom.V(0, 0, 48)}, Players: []scene.Figure{{ID: killer, Pos: killerAt}}}
			d.apply(&s, &arena.Space{Arena: a}, killer)
			assert.False(t, a.Blocked(geom.V(0, 0, 48), s.Camera.Pos, nil), "the camera is in a wall at %v", s.Camera.Pos)
		}
		return s.Camera
	}
	behind := geom.V(-700, -200, 24)
	camera := after(behind)
	facing := geom.Facing(geom.Angle(camera.Yaw), int16(geom.Angle(camera.Pitch)))
	assert.Greater(t, facing.Dot(behind.Sub(camera.Pos).Unit()), 0.999)
	assert.Greater(t, camera.Zoom, 2.0)

	camera = after(geom.V(-200, 600, 24))
	assert.Zero(t, camera.Yaw, "it does not point out one who is behind a wall")
}
