package render

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTexturesAndLightFitAPhone(t *testing.T) {
	for cells := 12; cells < 160; cells++ {
		for lightRows := 12; lightRows <= leastTextureSide; lightRows += 51 {
			l := newLayout(cells, lightRows, leastTextureSide)
			require.LessOrEqual(t, max(l.size.X, l.size.Y), leastTextureSide)
			require.LessOrEqual(t, l.light.Y+lightRows, l.size.Y)
			require.GreaterOrEqual(t, l.cells, min(cells, 42))
			require.Equal(t, cells, newLayout(cells, lightRows, 16384).cells)
		}
	}
	for _, name := range builtIns {
		w := builtIn(t, name)
		assert.Equal(t, w.atlas.Cells(), newLayout(w.atlas.Cells(), w.light.Image().Rect.Dy(), leastTextureSide).cells, name)
	}
}
