package render

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// Tour is an empty arena with its items, seen by a camera that drifts slowly
// to and fro: a backdrop for menus.
func Tour(a *arena.Arena, seconds float64) scene.Scene {
	view, swing := viewpoint(a), math.Sin(seconds/9)
	aside := geom.Facing(view.Yaw+geom.Turn/4, 0)
	room := a.Ray(view.Pos, view.Pos.Along(aside, math.Copysign(160, swing))).Fraction * 160
	sc := scene.Scene{Time: seconds, Camera: scene.Camera{
		Pos: view.Pos.Along(aside, swing*room*0.6), Yaw: geom.Radians(view.Yaw) - 0.16*swing, Pitch: geom.Radians(uint16(view.Pitch)),
	}}
	for _, p := range a.Pickups {
		if (&arena.Space{Arena: a}).On(p.Gate) {
			sc.Pickups = append(sc.Pickups, scene.Pickup{Item: p.Item, Pos: p.Pos, Present: true})
		}
	}
	for _, f := range a.Flags {
		sc.Flags = append(sc.Flags, scene.Flag{Team: f.Team, Pos: f.Pos})
	}
	atRest := arena.Space{Arena: a}
	for i := range a.Movers {
		if atRest.Present(i) {
			sc.Movers = append(sc.Movers, scene.Mover{Index: i, Offset: atRest.Offset(i)})
		}
	}
	return sc
}

// viewpoint is the mapper's choice, or else the most open view from a spawn.
func viewpoint(a *arena.Arena) (best arena.View) {
	if len(a.Views) > 0 {
		return a.Views[0]
	}
	const sight, tries = 8192, 24
	widest := -1.0
	for _, spawn := range a.Spawns[:min(len(a.Spawns), 8)] {
		eye := a.Ray(spawn.Pos, spawn.Pos.Up(48)).End.Up(-8)
		for try := range uint16(tries) {
			// Looking further down is for a spawn high above the ground.
			view, open := arena.View{Pos: eye, Yaw: spawn.Yaw + try*(geom.Turn/8), Pitch: -1200 - 3000*int16(try/8)}, 0.0
			for _, off := range [...]int{-5000, 0, 5000} {
				// Empty air is no view either.
				if t := a.Ray(eye, eye.Along(geom.Facing(view.Yaw+uint16(off), view.Pitch), sight)); t.Fraction < 1 && !t.Sky {
					open += math.Sqrt(t.Fraction)
				}
			}
			if open > widest {
				widest, best = open, view
			}
		}
	}
	return best
}
