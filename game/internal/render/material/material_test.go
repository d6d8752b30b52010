package material

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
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

func TestSmallerCopiesStayCentredOnTheFirstTexel(t *testing.T) {
	texels := make([]byte, 4*8*8)
	copy(texels, []byte{160, 80, 40, 240})
	want := append([]byte{40, 20, 10, 60}, make([]byte, 4*15)...)
	assert.Equal(t, want, halve(texels, 8))
	white := bytes.Repeat([]byte{255}, 4*8*8)
	assert.Equal(t, white[:4*16], halve(white, 8))
}
