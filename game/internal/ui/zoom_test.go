package ui

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
)

func TestOnlyTheLanceZoomsAndTheAimSlowsWithIt(t *testing.T) {
	for weapon := range entities.AllWeapons {
		var f client.Frame
		f.Me.Status, f.Me.Weapon = entities.Alive, weapon
		z, want := zoom{held: true}, 1.0
		if weapon == entities.Precise {
			want = 3
		}
		z.apply(&f, 1)
		assert.Equal(t, want, f.Scene.Camera.Zoom, weapon)
		assert.Equal(t, 1/want, z.aimScale(1), weapon)
		assert.Equal(t, want > 1, z.aimScale(2) != z.aimScale(1), "the zoom's sensitivity counts only while zoomed")
		z.held = false
		z.apply(&f, 1)
		assert.Equal(t, 1.0, f.Scene.Camera.Zoom, weapon)
	}
}
