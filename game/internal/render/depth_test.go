package render

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/raster"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

const depthWidth, depthHeight = 320, 180

// depths holds one over each pixel's depth: 0 for the sky, and -1 where nothing was drawn.
type depths [depthWidth * depthHeight]float32

// painted is what is left when a frame's opaque polygons are drawn in their
// order, and nearest what a z-buffer makes of the same polygons.
func painted(f *frame.Frame) (last, nearest *depths) {
	last, nearest = new(depths), new(depths)
	for i := range last {
		last[i] = -1
	}
	for _, p := range f.Polygons {
		polygon := f.Corners(p)
		if p.Kind == frame.Sky || p.Count > 0 && polygon[0].ColorA == 1 {
			raster.Scan(polygon, depthWidth, depthHeight, func(x, y int, here, _ *frame.Vertex) {
				i := y*depthWidth + x
				last[i] = here.Custom2
				if p.Kind == frame.Sky {
					last[i] = 0
				}
				nearest[i] = max(nearest[i], last[i])
			})
		}
	}
	return last, nearest
}

// buffer draws a polygon into a z-buffer, with none of the frame's machinery but its camera.
func (d *depths) buffer(view *frame.View, p convex.Polygon) {
	for _, inward := range []geom.Vec{view.Forward.Add(view.Right.Scale(0.7)), view.Forward.Sub(view.Right.Scale(0.7)), view.Forward.Add(view.Up), view.Forward.Sub(view.Up), view.Forward} {
		p, _ = p.Split(convex.Plane{Normal: inward, Dist: inward.Dot(view.Eye) + 1.01})
	}
	var polygon []frame.Vertex
	for _, corner := range p {
		x, y, _ := view.Project(corner)
		polygon = append(polygon, frame.Vertex{DstX: float32(x), DstY: float32(y), Custom2: float32(1 / view.Depth(corner))})
	}
	raster.Scan(polygon, depthWidth, depthHeight, func(x, y int, here, _ *frame.Vertex) {
		d[y*depthWidth+x] = max(d[y*depthWidth+x], here.Custom2)
	})
}

// differing counts the pixels whose depths are more than a unit apart, or a five-hundredth further off.
func (d *depths) differing(other *depths) (count int) {
	for i, w := range d {
		if v := other[i]; w != v && (w <= 0 || v <= 0 || math.Abs(float64(1/w-1/v)) > max(1, 0.002/float64(w))) {
			count++
		}
	}
	return count
}

// addCube gives the frame a turned cube, and the z-buffer the same.
func addCube(f *frame.Frame, want *depths, centre geom.Vec, random *rand.Rand) {
	const half = 20
	x := geom.Facing(uint16(random.Uint32()), int16(random.Uint32()))
	y, z := convex.Plane{Normal: x}.Tangents()
	f.Open()
	for _, axes := range [][3]geom.Vec{{x, y, z}, {y, z, x}, {z, x, y}} {
		normal := axes[0].Scale(math.Copysign(1, f.Eye.Sub(centre).Dot(axes[0])))
		if f.Eye.Sub(centre).Dot(normal) <= half {
			continue
		}
		var side convex.Polygon
		var points []frame.Point
		for _, c := range [][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
			p := centre.Along(normal, half).Along(axes[1], half*c[0]).Along(axes[2], half*c[1])
			side, points = append(side, p), append(points, frame.Point{Pos: p})
		}
		f.Add(frame.Paint{A: 1}, normal, points...)
		want.buffer(&f.View, side)
	}
	f.Place(centre)
}

// moved is brushes at an offset, with only what drawing them needs.
func moved(brushes []arena.Brush, offset geom.Vec) (all []arena.Brush) {
	for _, b := range brushes {
		b.Faces = slices.Clone(b.Faces)
		for i, f := range b.Faces {
			b.Faces[i].Plane.Dist += f.Plane.Normal.Dot(offset)
			b.Faces[i].Polygon = nil
			for _, corner := range f.Polygon {
				b.Faces[i].Polygon = append(b.Faces[i].Polygon, corner.Add(offset))
			}
		}
		all = append(all, b)
	}
	return all
}

// A body on a broad lift, or just behind a door, is nearer or further than the mover's centre suggests.
func TestMoversAndBodiesHideEachOtherExactly(t *testing.T) {
	a := cellar().Mover("func_plat", box(-120, -100, 60, 120, 100, 76)).Mover("func_door", box(-8, -128, 0, 8, 60, 160), "angle", "90").Arena()
	w, err := sketch(a)
	require.NoError(t, err)
	f, random, wrong := frame.New(w.faces), rand.New(rand.NewPCG(3, 3)), 0
	const cameras = 30
	for range cameras {
		eye := geom.V(math.Copysign(230, random.NormFloat64()), 200*random.Float64()-100, 20+160*random.Float64())
		yaw, pitch := geom.Aim(geom.V(0, 0, 80).Sub(eye))
		f.Begin(scene.Camera{Pos: eye, Yaw: geom.Radians(yaw), Pitch: geom.Radians(uint16(pitch))}, 100, depthWidth, depthHeight, 0)
		movers := []scene.Mover{{Index: 0, Offset: geom.V(0, 0, -40*random.Float64())}, {Index: 1, Offset: geom.V(0, 100*random.Float64(), 0)}}
		f.AddMovers(movers)
		want := new(depths)
		for _, b := range slices.Concat(a.Brushes, moved(a.Movers[0].Brushes, movers[0].Offset), moved(a.Movers[1].Brushes, movers[1].Offset)) {
			for _, face := range b.Faces {
				if face.Plane.Height(eye) > 0 {
					want.buffer(&f.View, face.Polygon)
				}
			}
		}
		for _, x := range []float64{-80, 80} {
			addCube(f, want, geom.V(x, 140*random.Float64()-70, 40+60*random.Float64()), random)
		}
		f.End()
		got, _ := painted(f)
		wrong += want.differing(got)
	}
	assert.Less(t, wrong, 4*cameras)
}

// The reference draws every face of every brush, so this covers compiling,
// culling and ordering alike. Cubes cut into walls and floors stand in for models.
func TestFramesMatchAZBuffer(t *testing.T) {
	t.Parallel()
	cameras := 34
	if testing.Short() {
		cameras = 2
	}
	for _, name := range builtIns {
		w := builtIn(t, name)
		a, f, random, wrong := w.arena, frame.New(w.faces), rand.New(rand.NewPCG(5, 5)), 0
		for range cameras {
			from := a.Spawns[random.IntN(len(a.Spawns))].Pos
			eye := a.Sweep(from, from.Along(geom.Facing(uint16(random.Uint32()), int16(random.IntN(9000))), 400*random.Float64())).End
			f.Begin(scene.Camera{Pos: eye, Yaw: 7 * random.Float64(), Pitch: random.Float64() - 0.6, Roll: random.Float64() - 0.5}, 100, depthWidth, depthHeight, 0)
			want, sky := new(depths), new(depths)
			brushes, movers := slices.Clone(a.Brushes), []scene.Mover{}
			for i, m := range a.Movers {
				start, end := m.Travel()
				offset := start.Lerp(end, random.Float64())
				brushes, movers = append(brushes, moved(m.Brushes, offset)...), append(movers, scene.Mover{Index: i, Offset: offset})
			}
			f.AddMovers(movers)
			for _, b := range brushes {
				for _, face := range b.Faces {
					switch {
					case !face.Drawn() || b.Content == arena.Water || face.Texture == "glass" || face.Texture == "cascade" || face.Plane.Height(eye) <= 0:
					case b.Content == arena.SkyContent:
						sky.buffer(&f.View, face.Polygon)
					default:
						want.buffer(&f.View, face.Polygon)
					}
				}
			}
			// One cube to a sixth of the picture keeps them from cutting into each other.
			for i := range 6 {
				ray := f.Through(float64(i%3*120+40), float64(i/3*110+35)).Unit()
				if hit := a.Sweep(eye, eye.Along(ray, 4000)); hit.End.Dist(eye) > 150 && hit.End.Z < 440 {
					addCube(f, want, hit.End.Along(ray, 20), random)
				}
			}
			f.End()
			for i := range want {
				if sky[i] > want[i]*1.0001 {
					want[i] = 0
				}
			}
			got, _ := painted(f)
			wrong += want.differing(got)
		}
		t.Logf("%s: %.2f wrong pixels a frame", name, float64(wrong)/float64(cameras))
		assert.Less(t, wrong, 2*cameras+8, name)
	}
}

// Distant models order only their parts, so a few of their pixels may be wrong.
func TestCrowdsAreNearlyInDepthOrder(t *testing.T) {
	w := builtIn(t, "citadel")
	s, views, wrong := w.composer(), crowds(w.arena), 0
	for _, sc := range views {
		sc.Gun.Shown = false
		s.Compose(sc, 100, depthWidth, depthHeight)
		last, nearest := painted(s.Frame)
		wrong += last.differing(nearest)
	}
	t.Logf("%d wrong pixels a frame", wrong/len(views))
	assert.Less(t, wrong/len(views), depthWidth*depthHeight/250)
}

func TestTheWeaponInViewIsInExactOrder(t *testing.T) {
	w := builtIn(t, "citadel")
	s := w.composer()
	for spawn := range int(entities.AllWeapons) {
		sc := quiet(w.arena, spawn)
		sc.Camera.Pitch = 1.5
		s.Compose(sc, 100, depthWidth, depthHeight)
		last, nearest := painted(s.Frame)
		assert.Greater(t, last[len(last)-depthWidth/4], float32(1.0/50), "the weapon is at the lower right")
		assert.LessOrEqual(t, last.differing(nearest), 2)
	}
}
