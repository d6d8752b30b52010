package render

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
	"github.com/lanfall-game/lanfall/game/internal/render/raster"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

var box = testmap.Box

// cellar is a closed room with a spawn that faces along it.
func cellar() *testmap.Map { return testmap.Room(box(-256, -128, 0, 256, 128, 192)).Spawn(-200, 0, 0) }

func finished(t *testing.T, a *arena.Arena, cacheDir string) *World {
	w, err := Build(t.Context(), a, cacheDir, nil)
	require.NoError(t, err)
	w.finishLight()
	return w
}

func (w *World) picture(s *frame.Frame) *image.RGBA {
	return raster.Paint(s, w.atlas, w.light.Image(), &w.arena.Sky)
}

// brightnessAt is how bright the floor looks at a point, from 0 to 255.
func (w *World) brightnessAt(floor geom.Vec) (mean float64) {
	f := frame.New(w.faces)
	f.Begin(scene.Camera{Pos: floor.Up(10), Pitch: -1.57}, 90, 16, 16, 0)
	f.End()
	for i, level := range w.picture(f).Pix {
		if i%4 < 3 {
			mean += float64(level) / (3 * 16 * 16)
		}
	}
	return mean
}

func TestShadersCompile(t *testing.T) {
	for _, name := range builtIns {
		for p := range programs {
			_, err := ebiten.NewShader(builtIn(t, name).source(p, newLayout(64, 1800, leastTextureSide)))
			assert.NoError(t, err)
		}
	}
}

func TestLampsLightTheirOwnSideOfAThinWall(t *testing.T) {
	m := cellar().Solid(box(0, -128, 0, 4, 128, 192)).Spawn(200, 0, 0).Put("light", geom.V(-60, 0, 40))
	w := finished(t, m.Arena(), "")
	lit, behind, far := w.brightnessAt(geom.V(-16, 24, 0)), w.brightnessAt(geom.V(20, 24, 0)), w.brightnessAt(geom.V(240, 24, 0))
	assert.Greater(t, lit, 2*behind)
	assert.InDelta(t, far, behind, 12, "no light leaks through")
	assert.Greater(t, behind, 30.0, "no corner is black")
}

func TestTheSunCastsShadows(t *testing.T) {
	yard := new(testmap.Map).Solid(box(-512, -512, -16, 512, 512, 0), box(-64, -64, 0, 64, 64, 256)).Spawn(300, 0, 0).Arena()
	w, sunward := finished(t, yard, ""), yard.Sky.ToSun.Flat().Unit()
	assert.Greater(t, w.brightnessAt(sunward.Scale(200)), 1.2*w.brightnessAt(sunward.Scale(-200)))
}

func TestAMapWithoutLightsIsBrightEnoughToPlay(t *testing.T) {
	assert.Greater(t, finished(t, cellar().Arena(), "").brightnessAt(geom.V(20, 24, 0)), 110.0)
}

func TestFinishedLightIsCached(t *testing.T) {
	a, dir := cellar().Put("light", geom.V(0, 0, 100)).Arena(), t.TempDir()
	want := finished(t, a, dir).light.Image()
	w, err := sketch(a)
	require.NoError(t, err)
	require.True(t, w.light.Load(dir))
	assert.Equal(t, want, w.light.Image())

	files, _ := filepath.Glob(filepath.Join(dir, "*.light"))
	require.Len(t, files, 1)
	data, err := os.ReadFile(files[0])
	require.NoError(t, err)
	data[len(data)/2] ^= 1
	require.NoError(t, os.WriteFile(files[0], data, 0o644))
	assert.False(t, w.light.Load(dir), "the file is damaged")
	assert.Equal(t, want, finished(t, a, dir).light.Image())
}

func TestBuildReportsProgressAndCanBeCancelled(t *testing.T) {
	var steps []float64
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Build(ctx, cellar().Arena(), "", func(done float64) { steps = append(steps, done) })
	cancel()
	require.NoError(t, err)
	assert.True(t, slices.IsSorted(steps) && steps[len(steps)-1] == 1, "%v", steps)
	_, err = Build(ctx, cellar().Arena(), "", nil)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestTheSkyHidesWhatIsBehindIt(t *testing.T) {
	m := cellar().Fill("sky", box(0, -128, 0, 16, 128, 192)).Spawn(200, 0, 0)
	w := finished(t, m.Arena(), "")
	s := w.composer()
	sc := quiet(w.arena, 0)
	s.Compose(sc, 100, depthWidth, depthHeight)
	last, _ := painted(s.Frame)
	assert.Zero(t, last[depthHeight/2*depthWidth+depthWidth/2])
}

func TestPreviewShowsTheArena(t *testing.T) {
	img, err := Preview(t.Context(), cellar().Fill("glow_green", box(-256, -128, 0, 256, 128, 4)).Arena(), 96, 54)
	require.NoError(t, err)
	require.Equal(t, image.Rect(0, 0, 96, 54), img.Bounds())
	floor := color.RGBAModel.Convert(img.At(48, 52)).(color.RGBA)
	assert.True(t, floor.G > 200 && floor.B < 150, "the floor is %v", floor)
}

func TestEverythingInASceneShows(t *testing.T) {
	w, at := finished(t, cellar().Arena(), ""), geom.V(-80, 0, 24)
	show := func(change func(*scene.Scene)) string {
		s, sc := w.composer(), quiet(w.arena, 0)
		change(sc)
		for range 3 {
			s.Compose(sc, 100, 160, 90)
			advance(sc, false)
		}
		return string(w.picture(s.Frame).Pix)
	}
	seen := map[string]any{show(func(*scene.Scene) {}): "nothing"}
	differs := func(what any, change func(*scene.Scene)) {
		picture := show(change)
		assert.Nil(t, seen[picture], "%+v looks like something else", what)
		seen[picture] = what
	}
	for item := range entities.AllItems {
		differs(item, func(sc *scene.Scene) { sc.Pickups = []scene.Pickup{{Item: item, Pos: at, Present: true}} })
	}
	for weapon := entities.Spread; weapon < entities.AllWeapons; weapon++ {
		differs(weapon, func(sc *scene.Scene) { sc.Gun.Weapon = weapon })
	}
	for _, p := range []scene.Figure{{}, {OnGround: true}, {ID: 1}, {ID: 2}, {ID: 3}, {Shielded: true}, {Powered: true}, {Weapon: entities.Rocket}, {OnGround: true, Vel: geom.V(320, 0, 0)}} {
		p.Pos, p.Yaw = at, 1
		differs(p, func(sc *scene.Scene) { sc.Players = []scene.Figure{p} })
	}
	for _, kind := range []scene.EffectKind{scene.Fire, scene.Tracer, scene.Wound, scene.Explosion, scene.Death, scene.Spawn, scene.Teleport, scene.JumpPad, scene.Land, scene.Bounce, scene.Take} {
		differs(kind, func(sc *scene.Scene) {
			sc.Effects = []scene.Effect{{Kind: kind, Pos: at, End: geom.V(256, 0, 64), Normal: geom.V(-1, 0, 0), Own: kind == scene.Fire}}
		})
	}
	differs("a taken item", func(sc *scene.Scene) { sc.Pickups = []scene.Pickup{{Pos: at, Regrown: 0.5}} })
	differs("a flag", func(sc *scene.Scene) { sc.Flags = []scene.Flag{{Team: entities.Blue, Pos: at}} })
	differs("a rocket", func(sc *scene.Scene) { sc.Rockets = []scene.Rocket{{Pos: at, Vel: geom.V(0, 900, 0)}} })
	differs("a grenade", func(sc *scene.Scene) {
		sc.Rockets = []scene.Rocket{{Pos: at, Vel: geom.V(0, 900, 0), Weapon: entities.Grenade}}
	})
	for _, weapon := range []entities.Weapon{entities.Precise, entities.Beam, entities.Melee} {
		differs(weapon, func(sc *scene.Scene) {
			sc.Effects = []scene.Effect{{Kind: scene.Tracer, Weapon: weapon, Pos: at, End: geom.V(-80, 60, 24), Normal: geom.V(0, -1, 0)}}
		})
	}
	differs("a zoom", func(sc *scene.Scene) { sc.Gun.Shown, sc.Camera.Zoom = false, 3 })
	differs("no gun", func(sc *scene.Scene) { sc.Gun.Shown = false })
	differs("a ghost", func(sc *scene.Scene) { sc.Ghosts = []geom.Vec{at} })
}

func TestADeadRobotLiesInPiecesForAWhile(t *testing.T) {
	w := finished(t, cellar().Arena(), "")
	polygons := func(seconds float64, effects ...scene.Effect) int {
		s, sc := w.composer(), quiet(w.arena, 0)
		sc.Effects, sc.Players = effects, []scene.Figure{{Pos: geom.V(0, 0, 24), Dead: true}}
		for ; sc.Time < seconds; advance(sc, false) {
			s.Compose(sc, 100, 640, 360)
		}
		return len(s.Polygons)
	}
	death := scene.Effect{Kind: scene.Death, Pos: geom.V(0, 0, 24)}
	assert.Greater(t, polygons(2, death), polygons(2)+20, "the sparks are gone, and the pieces are on the floor")
	assert.Equal(t, polygons(4), polygons(4, death))
}

func TestPicturesOfAnyShapeAreCovered(t *testing.T) {
	w := builtIn(t, "citadel")
	s := w.composer()
	for _, size := range []image.Point{{1, 1}, {63, 200}, {129, 7}, {320, 180}} {
		for _, eye := range []geom.Vec{w.arena.Spawns[0].Pos, geom.V(0, 0, 100), geom.V(9000, 0, 0)} {
			s.Compose(&scene.Scene{Camera: scene.Camera{Pos: eye, Yaw: 3}}, 100, size.X, size.Y)
			img := w.picture(s.Frame)
			assert.True(t, img.Opaque(), "%v from %v", size, eye)
		}
	}
}

// layers is how many times over a frame covers its picture.
func layers(f *frame.Frame) float64 {
	area := 0.0
	for _, p := range f.Polygons {
		v := f.Vertices[p.First:][:p.Count]
		var twice float64
		for i := range v {
			next := &v[(i+1)%len(v)]
			twice += float64(v[i].DstX*next.DstY - next.DstX*v[i].DstY)
		}
		area += max(twice, -twice) / 2
	}
	return area / f.Width / f.Height
}

// Without a graphics card, a frame's time follows the pixels that it paints.
func TestABattleNeitherAllocatesNorPaintsTwiceAQuietFrame(t *testing.T) {
	w := builtIn(t, "citadel")
	s, sc := w.composer(), crowds(w.arena)[0]
	s.Compose(&scene.Scene{Camera: sc.Camera, Gun: sc.Gun}, 100, 1280, 720)
	calm, most := layers(s.Frame), 0.0
	frames := func() {
		for range 70 {
			advance(sc, true)
			s.Compose(sc, 100, 1280, 720)
			most = max(most, layers(s.Frame))
		}
	}
	assert.Less(t, testing.AllocsPerRun(1, frames), 10.0, "only a buffer's growing is allowed")
	assert.Less(t, calm, 1.5)
	assert.Less(t, most, 2*calm)
}

func TestFineDrawingIsTriedOnceAndKeptIfAffordable(t *testing.T) {
	run := func(plain, fine time.Duration) (switches int, ends bool) {
		var q quality
		now := time.Unix(0, 0)
		for i := range 1000 {
			was, took := q.fine, plain
			if was {
				took = fine
			}
			if i%100 == 99 {
				took += time.Second
			}
			now = now.Add(took)
			if q.frame(now); q.fine != was {
				switches++
			}
		}
		return switches, q.fine
	}
	const ms = time.Millisecond
	for _, c := range []struct {
		plain, fine time.Duration
		switches    int
		ends        bool
	}{{35 * ms, 90 * ms, 0, false}, {16 * ms, 33 * ms, 2, false}, {16 * ms, 16 * ms, 1, true}} {
		switches, ends := run(c.plain, c.fine)
		assert.Equal(t, []any{c.switches, c.ends}, []any{switches, ends}, "%+v", c)
	}
}

func TestAMapTooIntricateToDrawIsRefused(t *testing.T) {
	const beams, length = 200, 6400
	m := new(testmap.Map).Solid(box(0, 0, -16, length, length, 0)).Spawn(64, 64, 0)
	for at := 0.0; at < length; at += length / beams {
		m.Solid(box(0, at, 200, length, at+8, 208), box(at, 0, 200, at+8, length, 208))
	}
	path := filepath.Join(t.TempDir(), "beams.map")
	require.NoError(t, os.WriteFile(path, m.Arena().Source, 0o644))
	_, err := arena.Library{Check: level.Check}.Open(path)
	assert.ErrorContains(t, err, "beams is too intricate to draw: its faces cut each other into more than the limit of 131072 pieces")
}

func TestAPatchIsDrawnWithoutStepsInItsLight(t *testing.T) {
	const pipe = `{ "classname" "func_group" { patchDef2 { a/pipe ( 3 3 0 0 0 ) (
		( ( 0 100 0 0 0 ) ( 0 100 96 0 0 ) ( 0 100 192 0 0 ) )
		( ( -200 0 0 0 0 ) ( -200 0 96 0 0 ) ( -200 0 192 0 0 ) )
		( ( 0 -100 0 0 0 ) ( 0 -100 96 0 0 ) ( 0 -100 192 0 0 ) ) ) } } }`
	room := cellar().Put("light", geom.V(-230, 90, 72)).Arena().Source
	a, err := arena.Parse("pipe", append(room, pipe...))
	require.NoError(t, err)
	w := finished(t, a, "")
	l, err := level.Compile(t.Context(), a)
	require.NoError(t, err)
	// Each upright edge belongs to two facets, which must be lit alike there.
	lights, edges := map[geom.Vec]uint8{}, 0
	for i, s := range l.Surfaces {
		for _, corner := range s.Polygon {
			if s.Curved == nil || corner.Z != 0 || corner.Y < 0 {
				continue
			}
			x, y := w.light.Place(int32(i), corner.Up(96))
			here := w.light.Image().RGBAAt(int(x+0.5), int(y+0.5)).R
			if other, shared := lights[corner]; shared {
				edges++
				assert.InDelta(t, other, here, 6, "at %v", corner)
			}
			lights[corner] = here
		}
	}
	assert.GreaterOrEqual(t, edges, 3)
}

// pictured is a cellar with its own textures: red walls, and a blue fence with
// holes across it. So many others come first that the fence is in the atlas's second column.
func pictured(t testing.TB) string {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "textures"), 0o755))
	write := func(name string, pixels ...color.NRGBA) {
		img := image.NewNRGBA(image.Rect(0, 0, len(pixels), 1))
		for x, pixel := range pixels {
			img.SetNRGBA(x, 0, pixel)
		}
		var file bytes.Buffer
		require.NoError(t, png.Encode(&file, img))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "textures", name+".png"), file.Bytes(), 0o644))
	}
	m := cellar().Fill("{bars", box(-100, -32, 0, -99, 32, 96))
	write("stone", color.NRGBA{200, 0, 0, 255})
	write("{bars", slices.Concat(slices.Repeat([]color.NRGBA{{0, 0, 200, 255}}, 32), make([]color.NRGBA, 32))...)
	for i := range 64 {
		m.Fill(fmt.Sprint("filler", i), box(1000, 0, 0, 1128, 128, 128).At(geom.V(0, 128*float64(i), 0)))
		write(fmt.Sprint("filler", i), color.NRGBA{0, 200, 0, 255})
	}
	path := filepath.Join(dir, "cellar.map")
	require.NoError(t, os.WriteFile(path, m.Arena().Source, 0o644))
	return path
}

func TestAJoinerDrawsTheMapMakersTextures(t *testing.T) {
	host, err := arena.Library{}.Open(pictured(t))
	require.NoError(t, err)
	a, err := arena.Library{}.Keep(host.Name, host.Hash, host.Pack())
	require.NoError(t, err)
	w := finished(t, a, "")
	f := frame.New(w.faces)
	f.Begin(scene.Camera{Pos: geom.V(-200, 0, 48)}, 90, 64, 36, 0)
	f.End()
	bar, hole := w.picture(f).RGBAAt(28, 18), w.picture(f).RGBAAt(36, 18)
	assert.True(t, bar.B > 100 && bar.R < 30 && bar.G < 30, "the fence is %v", bar)
	assert.True(t, hole.R > 100 && hole.B < 30 && hole.G < 30, "the wall behind it is %v", hole)
}

func TestTheAtlasIsCached(t *testing.T) {
	a, dir := cellar().Arena(), t.TempDir()
	want := finished(t, a, dir).atlas.Image
	files, _ := filepath.Glob(filepath.Join(dir, "*.atlas"))
	require.Len(t, files, 1)
	assert.True(t, bytes.Equal(want.Pix, finished(t, a, dir).atlas.Image.Pix))

	data, err := os.ReadFile(files[0])
	require.NoError(t, err)
	data[0] ^= 1
	require.NoError(t, os.WriteFile(files[0], data, 0o644))
	assert.True(t, bytes.Equal(want.Pix, finished(t, a, dir).atlas.Image.Pix), "the file is damaged")
}
