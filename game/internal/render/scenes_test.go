package render

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/compose"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

var (
	builtIns = arena.Library{}.Names()
	sketches sync.Map
)

// sketch builds a world whose light is never finished.
func sketch(a *arena.Arena) (*World, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	return Build(ctx, a, "", nil)
}

// builtIn is the sketch of a built-in arena, which the tests share.
func builtIn(t testing.TB, name string) *World {
	if w, ok := sketches.Load(name); ok {
		return w.(*World)
	}
	a, err := arena.Library{}.Open(name)
	require.NoError(t, err)
	w, err := sketch(a)
	require.NoError(t, err)
	sketches.Store(name, w)
	return w
}

func (w *World) composer() *compose.Composer { return compose.New(w.arena, w.faces, w.light) }

// quiet is the view from a spawn, with a weapon in hand.
func quiet(a *arena.Arena, spawn int) *scene.Scene {
	sc, s := Tour(a, 0), a.Spawns[spawn%len(a.Spawns)]
	sc.Camera = scene.Camera{Pos: s.Pos.Up(24), Yaw: geom.Radians(s.Yaw)}
	sc.Gun = scene.Gun{Shown: true, Weapon: entities.Weapon(spawn % int(entities.AllWeapons)), Colour: scene.Paints[0].Colour}
	return &sc
}

// crowded adds up to 32 running players who are in sight, as many as there is room for.
func crowded(a *arena.Arena, sc *scene.Scene) *scene.Scene {
	random, eye := rand.New(rand.NewPCG(1, 1)), sc.Camera.Pos
	for try := 0; try < 5000 && len(sc.Players) < 32; try++ {
		pos := eye.Along(geom.Facing(geom.Angle(sc.Camera.Yaw+1.5*(random.Float64()-0.5)), 0), 120+900*random.Float64())
		drop := a.Sweep(pos, pos.Up(-600))
		free := !drop.StartSolid && !a.Blocked(eye, drop.End, nil)
		for _, other := range sc.Players {
			free = free && other.Pos.Dist(drop.End) > 44
		}
		if id, yaw := len(sc.Players), 2*math.Pi*random.Float64(); free {
			sc.Players = append(sc.Players, scene.Figure{
				ID: id, Pos: drop.End, Yaw: yaw, Vel: geom.Facing(geom.Angle(yaw), 0).Scale(200 + 4*float64(id)), OnGround: true,
				Colour: scene.Paints[id%len(scene.Paints)].Colour, Weapon: entities.Weapon(id % int(entities.AllWeapons)),
			})
		}
	}
	return sc
}

// crowds is the first few views that hold 32 players.
func crowds(a *arena.Arena) (views []*scene.Scene) {
	for spawn := 0; spawn < len(a.Spawns) && len(views) < 4; spawn++ {
		if sc := crowded(a, quiet(a, len(a.Spawns)-1-spawn)); len(sc.Players) == 32 {
			views = append(views, sc)
		}
	}
	return views
}

// advance moves a scene on by a thirtieth of a second. With explosions, five a
// second go off just ahead of the camera.
func advance(sc *scene.Scene, explosions bool) {
	frame := int(math.Round(sc.Time*30)) + 1
	sc.Time, sc.Effects = float64(frame)/30, sc.Effects[:0]
	if explosions && frame%6 == 0 {
		ahead := geom.Facing(geom.Angle(sc.Camera.Yaw+0.2*float64(frame%5-2)), 0)
		sc.Effects = append(sc.Effects, scene.Effect{Kind: scene.Explosion, Pos: sc.Camera.Pos.Along(ahead, 80+float64(frame%7)*20).Up(-46)})
	}
}
