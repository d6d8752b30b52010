package hud

import (
	"fmt"
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// ShotCardHeight is the room that ShotCard needs.
const ShotCardHeight = 214

// shotLingers is how long a shot's outlines stay in the arena.
const shotLingers = 2500 * time.Millisecond

// A targetView is one of the three places of a shot's target. Each outline is a
// little smaller than the one before, so that all show when they coincide.
type targetView struct {
	pos          geom.Vec
	name, detail string
	tint         paint.Colour
	inset        float64
}

func targetViews(s *client.JudgedShot) [3]targetView {
	apart := func(pos geom.Vec) string { return fmt.Sprintf("%.0f units off", pos.Dist(s.OnScreen)) }
	judged := fmt.Sprintf("Rewound %d ms to", s.Rewind)
	switch {
	case !s.Compensated:
		judged = "Not rewound"
	case s.AtLimit:
		judged = fmt.Sprintf("Rewind limit, %d ms", s.Rewind)
	}
	return [...]targetView{
		{s.OnScreen, "On your screen", "", paint.White, -2.5},
		{s.Judged, judged, apart(s.Judged), paint.Aqua, 0},
		{s.Actual, "Where it really was", apart(s.Actual), paint.Ember, 2.5},
	}
}

func shotVerdict(s *client.JudgedShot) (word, why string, tint paint.Colour) {
	switch {
	case s.Hit && s.OnTarget:
		return "Hit", "as it looked", paint.Green
	case s.Hit:
		return "Hit", "though it looked a miss", paint.Green
	case s.OnTarget:
		return "Miss", "though you were on target", paint.Red
	}
	return "Miss", "as it looked", paint.Red
}

// card draws a plate with a heading, and returns the rest of the heading's row and the room below it.
func card(u *kit.UI, area paint.Rect, heading string) (row, inside paint.Rect) {
	u.Plate(area, 10, paint.Ink.Fade(0.86))
	inside = area.Inset(12, 7)
	row = inside.CutTop(22)
	row.CutLeft(u.Text(row, kit.Heading, heading) + 8)
	return row, inside
}

// ShotCard explains the player's last shot, and gives the hit rates with lag compensation and without.
func ShotCard(u *kit.UI, area paint.Rect, n *client.Network) {
	l := &n.Lesson
	_, box := card(u, area, "Your last shot")
	small := kit.Text.Sized(13)
	drawHitRate(u, box.CutBottom(18), "Time Warp off", l.Off, !n.LagCompensation)
	drawHitRate(u, box.CutBottom(18), "Time Warp on", l.On, n.LagCompensation)
	box.CutBottom(4)
	if !l.HasShot {
		u.Paragraph(&box, kit.Note.Sized(13), "Fire the Lance, or any gun but a launcher, at somebody who is moving. This shows where they were on your screen, where the server rewound them to, and where they really were.")
		return
	}
	word, why, tint := shotVerdict(&l.Shot)
	row := box.CutTop(22)
	row.CutLeft(u.Text(row, kit.Title.Sized(19).In(tint), word) + 8)
	u.Text(row, small, why)
	views := targetViews(&l.Shot)
	legend := box.CutBottom(3 * 16)
	for _, v := range views {
		row := legend.CutTop(16)
		outline(u, row.CutLeft(16).Centre().Plus(-4, 0).Around(7, 10), 1.5, v.tint)
		u.Text(row, small.In(v.tint), v.name)
		u.Text(row, kit.Note.Sized(13).At(paint.End), v.detail)
	}
	drawShotDiagram(u, box.Inset(0, 2), &l.Shot, views)
}

func drawHitRate(u *kit.UI, row paint.Rect, name string, rate client.HitRate, current bool) {
	style, text := kit.Note.Sized(13), "no shots"
	if current {
		style = kit.Strong.Sized(13)
	}
	if rate.Shots > 0 {
		text = fmt.Sprintf("%d of %d hit, %d%%", rate.Hits, rate.Shots, (100*rate.Hits+rate.Shots/2)/rate.Shots)
	}
	u.Text(row.CutLeft(92), style, name)
	u.Text(row, style.At(paint.End).Elided(), text)
}

// drawShotDiagram shows the three places as the shooter would see them, around the line of the shot.
func drawShotDiagram(u *kit.UI, box paint.Rect, s *client.JudgedShot, views [3]targetView) {
	u.Fill(box, paint.Slate.Fade(0.5))
	right := s.Aim.Cross(geom.V(0, 0, 1)).Unit()
	up := right.Cross(s.Aim)
	// A body looks wider from a corner than from the front.
	size := arena.PlayerBox.Max.Sub(arena.PlayerBox.Min)
	width := size.X*math.Abs(right.X) + size.Y*math.Abs(right.Y)
	var bodies [len(views)]paint.Rect
	low, high := paint.Pt(-8, -8), paint.Pt(8, 8)
	for i, v := range views {
		to := arena.PlayerBox.At(v.pos).Centre().Sub(s.Eye)
		body := paint.Pt(to.Dot(right), -to.Dot(up)).Around(width, size.Z)
		bodies[i] = body
		low = paint.Pt(min(low.X, body.X), min(low.Y, body.Y))
		high = paint.Pt(max(high.X, body.Right()), max(high.Y, body.Bottom()))
	}
	scale := min((box.W-12)/(high.X-low.X), (box.H-10)/(high.Y-low.Y))
	shot := box.Centre().Plus(-scale*(low.X+high.X)/2, -scale*(low.Y+high.Y)/2)
	for i, v := range views {
		body := paint.Box(shot.X+scale*bodies[i].X, shot.Y+scale*bodies[i].Y, scale*bodies[i].W, scale*bodies[i].H).Inset(v.inset, v.inset)
		u.Fill(body, v.tint.Fade(0.12))
		outline(u, body, 1.5, v.tint)
	}
	_, _, tint := shotVerdict(s)
	drawShotMark(u, shot, tint, 1)
}

func outline(u *kit.UI, r paint.Rect, width float64, tint paint.Colour) {
	u.Fill(r.CutTop(width), tint)
	u.Fill(r.CutBottom(width), tint)
	u.Fill(r.CutLeft(width), tint)
	u.Fill(r.CutRight(width), tint)
}

func drawShotMark(u *kit.UI, at paint.Point, tint paint.Colour, opacity float64) {
	for _, stroke := range []struct {
		width float64
		tint  paint.Colour
	}{{4, paint.Ink}, {2, tint}} {
		u.Line(at.Plus(-5, -5), at.Plus(5, 5), stroke.width, stroke.tint.Fade(opacity))
		u.Line(at.Plus(-5, 5), at.Plus(5, -5), stroke.width, stroke.tint.Fade(opacity))
	}
}

// ShotOutlines marks in the arena, for a moment, the three places of the last shot's target and where the shot passed.
func ShotOutlines(u *kit.UI, l *client.Lesson, project func(geom.Vec) (paint.Point, bool)) {
	s := &l.Shot
	if !l.HasShot || s.Ago > shotLingers {
		return
	}
	opacity := min(2*(shotLingers-s.Ago).Seconds(), 1)
	for _, v := range targetViews(s) {
		// A body so near that it fills the screen would be only lines across it.
		if r, ok := projectBody(v.pos, project); ok && r.H < 0.8*u.Screen.H {
			r = r.Inset(v.inset, v.inset)
			outline(u, r.Inset(-1, -1), 3.5, paint.Ink.Fade(0.5*opacity))
			outline(u, r, 1.5, v.tint.Fade(opacity))
		}
	}
	if at, ok := project(s.Eye.Along(s.Aim, s.Judged.Sub(s.Eye).Dot(s.Aim))); ok {
		_, _, tint := shotVerdict(s)
		drawShotMark(u, at, tint, opacity)
	}
}

// projectBody is the rectangle that a player's box covers on the screen.
func projectBody(pos geom.Vec, project func(geom.Vec) (paint.Point, bool)) (paint.Rect, bool) {
	box := arena.PlayerBox.At(pos)
	size := box.Max.Sub(box.Min)
	low, high := paint.Pt(math.Inf(1), math.Inf(1)), paint.Pt(math.Inf(-1), math.Inf(-1))
	for i := range 8 {
		p, ok := project(box.Min.Add(geom.V(size.X*float64(i&1), size.Y*float64(i>>1&1), size.Z*float64(i>>2))))
		if !ok {
			return paint.Rect{}, false
		}
		low, high = paint.Pt(min(low.X, p.X), min(low.Y, p.Y)), paint.Pt(max(high.X, p.X), max(high.Y, p.Y))
	}
	return paint.Box(low.X, low.Y, high.X-low.X, high.Y-low.Y), true
}
