package ui

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

func TestANearBlastShakesTheViewBrieflyUnlessThatIsTurnedOff(t *testing.T) {
	shaken := func(distance float64, calm bool) (most, last float64) {
		var s shake
		effects := []scene.Effect{{Kind: scene.Explosion, Pos: geom.V(distance, 0, 0)}}
		for range 30 {
			sc := scene.Scene{Effects: effects, Calm: calm}
			s.apply(&sc, 1.0/60)
			assert.Equal(t, scene.Camera{Roll: sc.Camera.Roll}, sc.Camera, "the aim moved")
			effects, most, last = nil, max(most, math.Abs(sc.Camera.Roll)), sc.Camera.Roll
		}
		return most, last
	}
	most, last := shaken(50, false)
	assert.Greater(t, most, 0.01)
	assert.Zero(t, last)
	most, _ = shaken(600, false)
	assert.Zero(t, most)
	most, _ = shaken(50, true)
	assert.Zero(t, most)
}
