package hud

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// How long each mark lasts, in seconds.
const (
	kickTime   = 0.16
	hitTime    = 0.28
	killTime   = 0.6
	damageTime = 0.9
	woundTime  = 1.3
	flashTime  = 0.45
	maxWounds  = 8
)

// A timer runs down from 1 to 0. The zero timer has run out.
type timer struct{ ends, length float64 }

func (t *timer) start(now, length float64) { *t = timer{now + length, length} }

func (t timer) left(now float64) float64 {
	if now >= t.ends {
		return 0
	}
	return min((t.ends-now)/t.length, 1)
}

// aim is the crosshair, and the marks round it for damage given and taken.
type aim struct {
	kick, hit, kill, flash timer
	// damage adds up a run of hits while its timer runs.
	damage      int
	damageShown timer
	wounds      []wound
}

type wound struct {
	from geom.Vec
	timer
}

func (m *aim) note(e scene.Effect, now float64) {
	switch {
	case e.Kind == scene.Fire && e.Own:
		m.kick.start(now, kickTime)
	case e.Kind == scene.HitConfirmed:
		if m.damageShown.left(now) == 0 {
			m.damage = 0
		}
		m.damage += e.Amount
		m.hit.start(now, hitTime)
		m.damageShown.start(now, damageTime)
	case e.Kind == scene.KillConfirmed:
		m.kill.start(now, killTime)
	case e.Kind == scene.Hurt:
		m.flash.start(now, flashTime)
		m.wounds = append(m.wounds[max(len(m.wounds)-maxWounds+1, 0):], wound{e.Pos, timer{now + woundTime, woundTime}})
	case e.Kind == scene.Spawn && e.Own:
		m.wounds = nil
	}
}

func (m *aim) drawCrosshair(u *kit.UI, weapon entities.Weapon, style settings.Crosshair) {
	gap := crosshairGap(&sim.Specs[weapon]) + 4*m.kick.left(u.Now)
	DrawCrosshair(u, u.Screen.Centre(), gap, style)
}

// crosshairGap is wider for a weapon that needs less exact aim.
func crosshairGap(spec *sim.Spec) float64 {
	return 3 + 90*spec.Spread + spec.Splash/32 + spec.Width/2
}

func (m *aim) drawMarks(u *kit.UI, camera scene.Camera) {
	centre := u.Screen.Centre()
	strength, tint, reach := m.hit.left(u.Now), paint.White, 15.0
	if kill := m.kill.left(u.Now); kill > 0 {
		strength = kill
		tint = paint.Red
		reach = 21
	}
	if strength > 0 {
		for _, d := range []paint.Point{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
			from, to := centre.Plus(8*d.X, 8*d.Y), centre.Plus(reach*d.X, reach*d.Y)
			u.Line(from, to, 4, paint.Ink.Fade(strength*0.6))
			u.Line(from, to, 2.2, tint.Fade(2*strength))
		}
	}
	if left := m.damageShown.left(u.Now); left > 0 {
		style := kit.Title.Sized(16).In(paint.Ember.Fade(3 * left)).Shadowed()
		u.Text(paint.Box(centre.X+28, centre.Y-32+6*left, 80, 16), style, itoa(m.damage))
	}

	m.wounds = slices.DeleteFunc(m.wounds, func(w wound) bool { return w.left(u.Now) == 0 })
	for _, w := range m.wounds {
		if to := w.from.Sub(camera.Pos).Flat(); to.Len() > 1 {
			at := bearing(to, camera.Yaw)
			u.Arc(centre, 84, 7, at-0.45, at+0.45, paint.Red.Fade(1.5*w.left(u.Now)))
		}
	}
}

// drawScope frames the middle of a zoomed view.
func drawScope(u *kit.UI, zoom float64) {
	if opacity := min(zoom-1, 1); opacity > 0 {
		for quarter := range 4 {
			at := (float64(quarter) + 0.5) * math.Pi / 2
			u.Arc(u.Screen.Centre(), 110, 3.5, at-0.5, at+0.5, paint.Ink.Fade(0.5*opacity))
			u.Arc(u.Screen.Centre(), 110, 1.5, at-0.5, at+0.5, paint.Aqua.Fade(opacity))
		}
	}
}

// bearing is a direction as seen from above, in radians clockwise from straight ahead.
func bearing(to geom.Vec, yaw float64) float64 { return yaw - math.Atan2(to.Y, to.X) }

// drawEdges tints the sides of the screen. They are narrow because every
// blended pixel costs time on a machine with no graphics card.
func drawEdges(u *kit.UI, tint paint.Colour) {
	if tint.A < 0.01 {
		return
	}
	screen := u.Screen
	u.FadeAcross(screen.CutLeft(90), tint, paint.Colour{})
	u.FadeAcross(screen.CutRight(90), paint.Colour{}, tint)
}
