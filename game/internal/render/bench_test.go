package render

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

// BenchmarkGeometry is all that the processor does for a frame at 1280×720 with 32 players in sight.
func BenchmarkGeometry(b *testing.B) {
	for _, name := range builtIns {
		b.Run(name, func(b *testing.B) {
			w := builtIn(b, name)
			s, views := w.composer(), crowds(w.arena)
			require.NotEmpty(b, views)
			frames := 0
			compose := func() {
				sc := views[frames/30%len(views)]
				sc.Time, frames = float64(frames)/60, frames+1
				s.Compose(sc, 100, 1280, 720)
			}
			// The buffers grow first.
			for range 30 * len(views) {
				compose()
			}
			b.ReportAllocs()
			for b.Loop() {
				compose()
			}
		})
	}
}

// warren is an indoor map of furnished rooms with doorways between them, 26 brushes to a room.
func warren(across, deep int) []byte {
	const side, high = 512.0, 256.0
	random := rand.New(rand.NewPCG(7, 7))
	m := testmap.Room(box(0, 0, -16, side*float64(across), side*float64(deep), high+16))
	for i := range across * deep {
		corner := geom.V(side*float64(i%across), side*float64(i/across), 0)
		in := func(x0, y0, z0, x1, y1, z1 float64) geom.Box { return box(x0, y0, z0, x1, y1, z1).At(corner) }
		door, jitter := 64+16*float64(random.IntN(18)), func() float64 { return float64(random.IntN(24)) }
		m.Fill("floor", in(0, 0, -16, side, side, 0)).Fill("metal", in(0, 0, high, side, side, high+16))
		m.Solid(in(0, 0, 0, door, 32, high), in(door+96, 0, 0, side, 32, high), in(door, 0, 128, door+96, 32, high))
		m.Solid(in(0, 32, 0, 32, door, high), in(0, door+96, 0, 32, side, high), in(0, door, 128, 32, door+96, high))
		m.Stairs(in(256, 416, 0, 448, side, 96), 6).Ramp(in(320, 128, 0, 448, 192, 48+jitter()))
		for k := range 4 {
			y := 64 + 112*float64(k)
			m.Fill("wood", in(32, y, high-24, side, y+24, high))
			at := corner.Add(geom.V(128+96*float64(k%2)+jitter(), 128+192*float64(k/2)+jitter(), 0))
			m.Prism(geom.V(0, 0, high), at, at.Add(geom.V(24, 8+jitter()/3, 0)), at.Add(geom.V(20, 40, 0)), at.Add(geom.V(-8, 32, 0)))
		}
		m.Fill("crate", in(448, 256, 0, side, 320, 64)).Fill("crate", in(448, 320, 0, side, 384, 32+jitter())).Fill("light", in(240, 240, high-8, 272, 272, high))
		m.Put("light", corner.Add(geom.V(256, 256, 150))).Put("light_flame", corner.Add(geom.V(64, 64, 80)))
		m.Spawn(corner.X+380, corner.Y+300, 0).Put("item_medkit", corner.Add(geom.V(380, 80, 0)))
	}
	return m.Arena().Source
}

// BenchmarkLoad runs from a map's text to a world that can be drawn. It
// reports the memory that the result holds, and B/op is all that was allocated.
func BenchmarkLoad(b *testing.B) {
	measure := func(name string, src []byte, cached bool) {
		b.Run(name, func(b *testing.B) {
			dir := ""
			load := func() *World {
				a, err := arena.Parse(name, src)
				require.NoError(b, err)
				w, err := Build(b.Context(), a, dir, nil)
				require.NoError(b, err)
				return w
			}
			if cached {
				dir = b.TempDir()
				load().finishLight()
			}
			b.ReportAllocs()
			before := heldBytes()
			var w *World
			for b.Loop() {
				w = load()
			}
			b.ReportMetric((heldBytes()-before)/1e6, "MB-held")
			b.ReportMetric(float64(w.arena.FileBrushes), "brushes")
		})
	}
	for _, name := range builtIns {
		measure(name, builtIn(b, name).arena.Source, false)
	}
	for _, rooms := range [][2]int{{10, 5}, {25, 20}} {
		src := warren(rooms[0], rooms[1])
		measure(fmt.Sprintf("%d rooms cold", rooms[0]*rooms[1]), src, false)
		measure(fmt.Sprintf("%d rooms cached", rooms[0]*rooms[1]), src, true)
	}
}

func heldBytes() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
