package render

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/compose"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/raster"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// lights reports whether a flare reaches any pixel of a polygon.
func lights(f *frame.Frame, flare *compose.Flare, p frame.Polygon) (reached bool) {
	raster.Scan(f.Corners(p), int(f.Width), int(f.Height), func(x, y int, here, _ *frame.Vertex) {
		pos := f.Eye.Along(f.Through(float64(x)+0.5, float64(y)+0.5), 1/float64(here.Custom2))
		reached = reached || here.ColorA > 0 && pos.Dist(flare.Pos) < flare.Radius
	})
	return reached
}

func TestEachPolygonGetsAProgramThatCanDrawIt(t *testing.T) {
	w := builtIn(t, "citadel")
	s, used := w.composer(), map[program]bool{}
	for _, sc := range crowds(w.arena) {
		s.Compose(sc, 100, 640, 360)
		flare := &compose.Flare{Pos: s.Eye.Along(s.Through(200, 220), 250), Radius: 120}
		next := 0
		for _, b := range appendBatches(nil, s.Frame, shading{solid: true, flare: flare}) {
			require.Equal(t, next, b.first)
			next, used[b.program] = b.end, true
			for _, p := range s.Polygons[b.first:b.end] {
				able := map[frame.Kind][]program{frame.Sky: {sky}, frame.Held: {held}, frame.Solid: {solid, plain, flared}, frame.Blended: {plain, flared}}[p.Kind]
				if slices.Contains(able, flared) && lights(s.Frame, flare, p) {
					able = []program{flared}
				}
				require.Contains(t, able, b.program)
			}
		}
		require.Len(t, s.Polygons, next)
	}
	assert.True(t, used[solid] && used[plain] && used[flared], "what the flare cannot reach is spared its cost")
}

func TestTrianglesCoverTheirPolygonOnce(t *testing.T) {
	w := builtIn(t, "canyon")
	s := w.composer()
	s.Compose(quiet(w.arena, 0), 100, 1280, 720)
	for _, p := range s.Polygons {
		corners, area := s.Corners(p), 0.0
		for i := range slices.Chunk(s.AppendTriangles(nil, p, 7), 3) {
			area += frame.Area([]frame.Vertex{corners[i[0]-7], corners[i[1]-7], corners[i[2]-7]})
		}
		require.InDelta(t, frame.Area(corners), area, 0.01)
	}
}

func TestWhatAHeldModelHidesOfItselfIsNotDrawn(t *testing.T) {
	f := frame.New(builtIn(t, "citadel").faces)
	for _, winding := range []float64{1, -1} {
		f.Begin(scene.Camera{}, 100, 320, 180, 0)
		f.Open()
		// The last square hides the second, and only the middle of the first.
		for _, half := range []float64{8, 2, 4} {
			corner := func(y, z float64) frame.Point { return frame.Point{Pos: geom.V(40, winding*y*half, z*half)} }
			f.Add(frame.Paint{A: 1}, geom.Vec{}, corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1))
		}
		f.HoldModel(90)
		f.End()
		var sides []float64
		for _, p := range f.Polygons {
			if p.Kind == frame.Held && p.Count > 0 {
				sides = append(sides, math.Sqrt(math.Abs(frame.Area(f.Corners(p)))))
			}
		}
		assert.Equal(t, []float64{64, 32}, sides)
	}
}
