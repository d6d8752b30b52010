package material

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/geom"
)

func TestForeignTexturesGetASteadyMaterial(t *testing.T) {
	pick := func(texture string, normal geom.Vec) string {
		id, _ := For(&arena.Face{Texture: texture, Plane: convex.Plane{Normal: normal}})
		return Get(id).Name
	}
	wall, floor := geom.V(1, 0, 0), geom.V(0, 0, 1)
	for texture, want := range map[string][2]string{
		"brick":      {"brick", "brick"},
		"oldwood_3":  {"wood", "wood"},
		"mossy_bank": {"rock", "grass"},
		"ceil_light": {"lamp", "lamp"},
		"zzz":        {"sandstone", "paving"},
	} {
		assert.Equal(t, want, [2]string{pick(texture, wall), pick(texture, floor)}, texture)
	}
}
