package render

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/compose"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

func TestACalmSceneFlashesLess(t *testing.T) {
	w := finished(t, cellar().Arena(), "")
	brightness := func(calm bool, effects ...scene.Effect) (sum float64) {
		s, sc := w.composer(), quiet(w.arena, 0)
		sc.Calm, sc.Effects = calm, effects
		s.Compose(sc, 100, 160, 90)
		for _, value := range w.picture(s.Frame).Pix {
			sum += float64(value)
		}
		for _, flare := range s.Flares {
			assert.True(t, !calm || flare == compose.Flare{}, "an effect lights the walls")
		}
		return sum
	}
	dark := brightness(false)
	for _, effect := range []scene.Effect{{Kind: scene.Fire, Own: true}, {Kind: scene.Explosion, Pos: geom.V(100, 0, 40)}} {
		assert.Less(t, brightness(true, effect)-dark, (brightness(false, effect)-dark)/2, "effect %d", effect.Kind)
	}
}
