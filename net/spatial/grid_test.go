package spatial_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/spatial"
)

func TestNearFindsWhatTestingEverythingWould(t *testing.T) {
	chance, grid := rand.New(rand.NewPCG(1, 1)), spatial.NewGrid[int](50)
	for range 50 {
		grid.Clear()
		points := make([][2]float64, chance.IntN(600))
		for i := range points {
			points[i] = [2]float64{chance.NormFloat64() * 300, chance.NormFloat64() * 300}
			grid.Insert(points[i][0], points[i][1], i)
		}
		for _, radius := range []float64{0, 30, 200, math.Inf(1)} {
			x, y := chance.NormFloat64()*200, chance.NormFloat64()*200
			var want []int
			for i, p := range points {
				if math.Hypot(p[0]-x, p[1]-y) <= radius {
					want = append(want, i)
				}
			}
			require.Equal(t, want, slices.Sorted(grid.Near(x, y, radius)))
		}
	}
}
