package hud

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	// A name shows within nameRange map units, or within aimRange of the crosshair.
	nameRange = 520
	aimRange  = 60
	maxNames  = 10
	// overHead is how far above a player's origin a tag points.
	overHead = 42
)

// drawTags names the figures in sight, and marks team-mates and flags through walls.
func drawTags(u *kit.UI, f *client.Frame, project func(geom.Vec) (paint.Point, bool)) {
	eye, field := f.Scene.Camera.Pos, u.Screen.Inset(12, 24)
	for _, flag := range f.Scene.Flags {
		if at, ok := project(flag.Pos.Up(80)); ok && !flag.Mine && field.Holds(at) {
			u.Icon(paint.Diamond, at, 27, backing)
			u.Icon(paint.Flag, at.Plus(1, 0), 12, TeamTint(flag.Team))
		}
	}
	players := slices.Clone(f.Scene.Players)
	slices.SortFunc(players, func(a, b scene.Figure) int { return cmp.Compare(a.Pos.Dist(eye), b.Pos.Dist(eye)) })
	var named []paint.Rect
	for _, p := range players {
		at, ok := project(p.Pos.Up(overHead))
		if !ok || p.Dead || f.Watching.Active && p.ID == f.Watching.Followed.Slot || !field.Holds(at) {
			continue
		}
		tint := readable(paint.From(p.Colour))
		if p.Mate {
			at = drawMate(u, at, p.Health, tint)
		}
		aimedAt := math.Hypot(at.X-u.Screen.W/2, at.Y-u.Screen.H/2) < aimRange
		if len(named) == maxNames || !aimedAt && p.Pos.Dist(eye) > nameRange {
			continue
		}
		if !p.Mate && Hidden(f, p.Pos.Up(sim.EyeHeight)) {
			continue
		}
		row, _ := f.Row(p.ID)
		style := kit.Strong.Sized(13).In(tint).At(paint.Middle)
		box := at.Plus(0, -8).Around(u.Width(style, row.Name)+12, 16)
		if !slices.ContainsFunc(named, box.Overlaps) {
			named = append(named, box)
			u.Slab(box, backing)
			u.Text(box, style, row.Name)
		}
	}
}

// Hidden reports whether a wall or a door lies between the camera and a point.
func Hidden(f *client.Frame, point geom.Vec) bool {
	eye := f.Scene.Camera.Pos
	return f.Arena.Blocked(eye, point, nil) || slices.ContainsFunc(f.Scene.Movers, func(m scene.Mover) bool {
		return m.Index < len(f.Arena.Movers) && f.Arena.Movers[m.Index].Hides(m.Offset, eye, point)
	})
}

// drawMate draws a pointer and a bar of health, and returns the place above them.
func drawMate(u *kit.UI, at paint.Point, health int, tint paint.Colour) paint.Point {
	u.Icon(paint.Down, at.Plus(0, -3), 14, backing)
	u.Icon(paint.Down, at.Plus(0, -3), 10, tint)
	bar := at.Plus(0, -12).Around(28, 3)
	u.Fill(bar.Inset(-1, -1), backing)
	fill := paint.White
	if health <= lowHealth {
		fill = paint.Red
	}
	u.Fill(bar.Part(float64(health)/sim.FullHealth), fill)
	return at.Plus(0, -15)
}
