package arena_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

func TestSweepKeepsItsMargin(t *testing.T) {
	a := parse(t, plain)
	hit := a.Sweep(geom.V(0, 0, 124.125), geom.V(0, 0, -75.875))
	assert.Equal(t, arena.Trace{Fraction: 0.5, End: geom.V(0, 0, 24.125), Normal: geom.V(0, 0, 1)}, hit)
	for _, z := range []float64{24, 24.05, 24.125} {
		from := geom.V(0, 0, z)
		assert.Equal(t, arena.Trace{Fraction: 1, End: geom.V(90, 0, z)}, a.Sweep(from, geom.V(90, 0, z)), "along")
		assert.Equal(t, 1.0, a.Sweep(from, from.Up(0.01)).Fraction, "away")
		assert.Equal(t, arena.Trace{End: from, Normal: geom.V(0, 0, 1)}, a.Sweep(from, from.Up(-1)), "into")
	}
	inside := geom.V(0, 0, 23.9)
	assert.Equal(t, arena.Trace{End: inside, StartSolid: true}, a.Sweep(inside, inside.Up(-1)))
	assert.Equal(t, arena.Trace{Fraction: 1, End: inside.Up(1), StartSolid: true}, a.Sweep(inside, inside.Up(1)))
}

func TestRaysDoNotSlipAlongSeams(t *testing.T) {
	a := parse(t, plain+thing("func_wall", block(box(64, -64, 0, 80, 0, 64), stone)+block(box(64, 0, 0, 80, 64, 64), stone)))
	from, to := geom.V(0, 0, 32), geom.V(128, 0, 32)
	assert.Equal(t, geom.V(63.875, 0, 32), a.Ray(from, to).End)
	assert.True(t, a.Blocked(from, to, nil))
}

// blade is a room with a thin, slanted brush in it.
func blade() *arena.Arena {
	return testmap.Room(box(-512, -512, -512, 512, 512, 512)).Spawn(-400, -400, -512).
		Prism(geom.V(30, -70, 90), geom.V(-100, 3, -20), geom.V(120, 41, 10), geom.V(110, 47, -15)).Arena()
}

func within(random *rand.Rand, b geom.Box) geom.Vec {
	size := b.Max.Sub(b.Min)
	return b.Min.Add(geom.V(geom.Mul(size.X, random.Float64()), geom.Mul(size.Y, random.Float64()), geom.Mul(size.Z, random.Float64())))
}

// touches clips the brush's faces to a box, which shares no code with sweeping.
func touches(b *arena.Brush, box geom.Box) bool {
	return slices.ContainsFunc(b.Faces, func(f arena.Face) bool {
		p := f.Polygon
		for _, axis := range []geom.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
			wall := f.Plane
			wall.Normal, wall.Dist = axis, axis.Dot(box.Max)
			_, p = p.Split(wall)
			wall.Dist = axis.Dot(box.Min)
			p, _ = p.Split(wall)
		}
		return p != nil
	})
}

func TestSharpEdgesStopABoxOnlyWhereItTouches(t *testing.T) {
	a, random := blade(), rand.New(rand.NewPCG(1, 1))
	brush, hits := &a.Brushes[6], 0
	for range 3000 {
		from, to := geom.Facing(uint16(random.Uint32()), int16(random.Uint32())).Scale(400), within(random, brush.Bounds)
		if trace := a.Sweep(from, to); trace.Fraction < 1 {
			hits++
			require.False(t, touches(brush, arena.PlayerBox.At(trace.End)), "from %v to %v", from, to)
			next := trace.End.Along(to.Sub(from).Unit(), -0.125/trace.Normal.Dot(to.Sub(from).Unit()))
			require.True(t, touches(brush, arena.PlayerBox.At(next).Grow(2)), "from %v to %v", from, to)
		}
	}
	assert.Greater(t, hits, 1000)
}

func TestSightAgreesWithTryingEveryFace(t *testing.T) {
	a, random := builtIn(t, "citadel"), rand.New(rand.NewPCG(2, 2))
	crosses := func(b arena.Brush, from, to geom.Vec) bool {
		return b.Content == arena.Solid && slices.ContainsFunc(b.Faces, func(f arena.Face) bool {
			h0, h1 := f.Plane.Height(from), f.Plane.Height(to)
			at := from.Lerp(to, h0/(h0-h1))
			return h0*h1 < 0 && !slices.ContainsFunc(b.Faces, func(g arena.Face) bool { return g.Plane.Height(at) > 1e-7 })
		})
	}
	blocked := 0
	for range 1000 {
		from := a.Spawns[random.IntN(len(a.Spawns))].Pos
		to := within(random, geom.Box{Min: from, Max: from}.Grow(300))
		want, hint := slices.ContainsFunc(a.Brushes, func(b arena.Brush) bool { return crosses(b, from, to) }), random.Int32N(2000)-500
		require.Equal(t, want, a.Blocked(from, to, &hint), "from %v to %v", from, to)
		require.Equal(t, want, a.Blocked(from, to, &hint), "with the hint that it stored")
		if want {
			blocked++
			require.Less(t, a.Ray(from, to).Fraction, 1.0)
		}
	}
	assert.InDelta(t, 600, blocked, 300)
}

func TestWallsAgreeWithBlockedWhateverTheyAreTold(t *testing.T) {
	a, random := builtIn(t, "citadel"), rand.New(rand.NewPCG(3, 3))
	near := func() geom.Vec {
		spawn := a.Spawns[random.IntN(len(a.Spawns))].Pos
		return within(random, geom.Box{Min: spawn, Max: spawn.Up(40)}.Grow(15))
	}
	walls, open := a.Walls(), 0
	var last, earlier arena.Wall
	for i := range 20000 {
		line := arena.Line{From: near(), To: near()}
		if i%2 == 0 {
			line.To.Z = line.From.Z
		}
		last, earlier = walls.Blocker(line, last, earlier), last
		require.Equal(t, a.Blocked(line.From, line.To, nil), last != 0, line)
		if last == 0 {
			open++
		}
	}
	assert.InDelta(t, 10000, open, 9000)
}

// The hash must hold on every processor, and with GOAMD64=v3.
func TestTracesAreTheSameEverywhere(t *testing.T) {
	a, random, sum := blade(), rand.New(rand.NewPCG(3, 3)), sha256.New()
	for range 500 {
		from, to := within(random, box(-200, -200, -200, 200, 200, 200)), within(random, a.Brushes[6].Bounds)
		fmt.Fprint(sum, a.Sweep(from, to), a.Ray(from, to))
	}
	assert.Equal(t, "563a51014c04f856", fmt.Sprintf("%.8x", sum.Sum(nil)))
}

func BenchmarkTrace(b *testing.B) {
	a, random := builtIn(b, "citadel"), rand.New(rand.NewPCG(4, 4))
	var from, near, far [1024]geom.Vec
	var hints [len(from)]int32
	for i := range from {
		from[i], far[i] = a.Spawns[random.IntN(len(a.Spawns))].Pos, a.Pickups[random.IntN(len(a.Pickups))].Pos
		near[i] = from[i].Along(geom.Facing(uint16(random.Uint32()), -2000), 6)
	}
	run := func(name string, trace func(i int)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				trace(i % len(from))
			}
		})
	}
	run("Sweep", func(i int) { a.Sweep(from[i], near[i]) })
	run("Ray", func(i int) { a.Ray(from[i], far[i]) })
	run("Blocked", func(i int) { a.Blocked(from[i], far[i], nil) })
	run("BlockedWithHint", func(i int) { a.Blocked(from[i], far[i], &hints[i]) })
}
