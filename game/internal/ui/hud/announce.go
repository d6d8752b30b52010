package hud

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	toastTime  = 1.8
	noticeTime = 5
	lessonTime = 14
	// worryAfter is how long the server may be silent before the player is told.
	worryAfter = time.Second
)

const carryingText = "You have the flag: bring it to your own"

// A toast is a line that shows for a moment.
type toast struct {
	text string
	tint paint.Colour
	timer
}

func (t *toast) say(now float64, text string, tint paint.Colour) {
	t.text, t.tint = text, tint
	t.start(now, toastTime)
}

func (t *toast) draw(u *kit.UI, at paint.Point, style paint.Style) {
	if left := t.left(u.Now); left > 0 {
		u.Text(at.Around(360, 40), style.In(t.tint.Fade(4*left)).At(paint.Middle).Shadowed(), t.text)
	}
}

func (h *HUD) announce(f *client.Frame, e scene.Effect, now float64) {
	// Good news for the viewer's side has its own colour; a spectator has no side.
	tint := paint.Red
	if e.Own {
		tint = h.goodTint()
	} else if f.Me.Team == entities.Spectator {
		tint = paint.White
	}
	switch e.Kind {
	case scene.MatchStart:
		h.banner.say(now, "Fight!", paint.Ember)
	case scene.RoundWon, scene.RoundLost:
		if winner := entities.Team(e.Amount); winner == entities.Free {
			h.banner.say(now, "A drawn round", paint.White)
		} else {
			h.banner.say(now, "Round to "+winner.String(), TeamTint(winner))
		}
	case scene.FlagTaken:
		h.banner.say(now, "Flag taken", tint)
	case scene.FlagReturned:
		h.banner.say(now, "Flag returned", tint)
	case scene.FlagCaptured:
		h.banner.say(now, "Flag captured", tint)
	case scene.LeadTaken, scene.LeadTied, scene.LeadLost:
		h.lead.say(now, leadText(e.Kind, f.Mode.HasTeams()), tint)
	case scene.TimeWarning:
		h.banner.say(now, timeText(e.Amount), paint.Ember)
	case scene.Medal:
		h.medals.add(now, sim.Medal(e.Amount))
	case scene.KillConfirmed:
		if victim, ok := f.Row(e.Player); ok {
			h.frag.say(now, "You fragged "+victim.Name, paint.White)
		}
	case scene.Take:
		if e.Own {
			h.pickup.say(now, "+ "+e.Item.String(), paint.White)
		}
	case scene.DryFire:
		if f.Me.Owns(e.Weapon) {
			h.pickup.say(now, "No ammo", paint.Red)
		} else {
			h.pickup.say(now, "Find the "+e.Weapon.String(), paint.Mist)
		}
	}
}

func leadText(kind scene.EffectKind, teams bool) string {
	switch {
	case kind == scene.LeadTied:
		return "Tied for the lead"
	case kind == scene.LeadTaken && teams:
		return "Your team leads"
	case kind == scene.LeadTaken:
		return "You lead"
	case teams:
		return "Your team is behind"
	}
	return "You are behind"
}

func timeText(secondsLeft int) string {
	switch secondsLeft {
	case 0:
		return "Overtime"
	case 60:
		return "One minute left"
	}
	return itoa(secondsLeft/60) + " minutes left"
}

func (h *HUD) drawAnnouncements(u *kit.UI, f *client.Frame, key func(input.Action) string) {
	at := paint.Pt(u.Screen.W/2, 148)
	big, line := kit.Title.Sized(36).At(paint.Middle).Shadowed(), at.Around(360, 40)
	below := func(tint paint.Colour, text string) { ribbon(u, at.Plus(0, 30), tint, text) }
	if left := h.notice.left(u.Now); left > 0 {
		ribbon(u, at.Plus(0, -62), paint.Aqua.Fade(8*left), h.notice.text)
	}
	switch {
	case f.Network.Silence > worryAfter:
		u.Slab(at.Around(350, 34), paint.Ink.Fade(0.9))
		u.Text(line, big.Sized(24).In(paint.Red), "Connection interrupted")
		below(paint.White, "Nothing from the server for "+itoa(int(f.Network.Silence.Seconds()))+" s")
	case drawHold(u, f, at, key):
	default:
		h.banner.draw(u, at, big)
		if left := h.lead.left(u.Now); left > 0 {
			ribbon(u, at.Plus(0, -36), readable(h.lead.tint).Fade(4*left), h.lead.text)
		}
		for _, flag := range f.Scene.Flags {
			if flag.Mine && !f.Watching.Active {
				below(TeamTint(flag.Team), carryingText)
			}
		}
	}
	h.frag.draw(u, u.Screen.Centre().Plus(0, 56), kit.Strong.Sized(16).Elided())
}

// ribbon is a short line on a backing of its own.
func ribbon(u *kit.UI, at paint.Point, tint paint.Colour, text string) {
	wideRibbon(u, at, 340, tint, text)
}

// wideRibbon is a ribbon of at most a width.
func wideRibbon(u *kit.UI, at paint.Point, width float64, tint paint.Colour, text string) {
	style := kit.Strong.In(tint).At(paint.Middle).Elided()
	slab := at.Around(min(u.Width(style, text)+24, width), 22)
	u.Slab(slab, backing.Fade(float64(tint.A)))
	u.Text(slab.Inset(10, 0), style, text)
}

// Tell shows a sentence under the clock for a few seconds.
func (h *HUD) Tell(now float64, text string) {
	h.notice.text, h.notice.tint = text, paint.Aqua
	h.notice.start(now, noticeTime)
}

// caption is two lines at the foot of the screen, in the place of the weapons.
func caption(u *kit.UI, title string, tint paint.Colour, hint string) {
	slab := paint.Pt(u.Screen.W/2, u.Screen.H-margin-30).Around(560, 60)
	size := 20.0
	if u.Touch {
		slab, size = paint.Pt(u.Screen.W/2, u.Screen.H-29).Around(344, 52), 16
	}
	u.Slab(slab, backing)
	slab = slab.Inset(12, 6)
	u.Text(slab.CutTop(size+8), kit.Strong.Sized(size).In(tint).At(paint.Middle).Elided(), title)
	u.Text(slab, kit.Note.At(paint.Middle), hint)
}

// drawSaveFault stays up until the next good save, because the map maker is in the editor when it appears.
func drawSaveFault(u *kit.UI, fault string) {
	if fault == "" {
		return
	}
	slab := paint.Pt(u.Screen.W/2, 222).Around(700, 52)
	u.Slab(slab, backing)
	slab = slab.Inset(16, 6)
	u.Text(slab.CutTop(20), kit.Strong.In(paint.Ember).At(paint.Middle), "The saved map has a fault, so the old one stays")
	u.Text(slab, kit.Note.In(paint.White).At(paint.Middle).Elided(), fault)
}

func drawDeath(u *kit.UI, f *client.Frame, fire string) {
	title, tint := "The arena got you", paint.White
	if f.Me.Benched {
		title = "You are about to join in"
	} else if f.Me.Killer == f.Me.Slot {
		title = "You stood too close to your own blast"
	} else if f.Me.KillerName != "" {
		title, tint = "Fragged by "+f.Me.KillerName, readable(paint.From(f.Me.KillerColour))
	}
	hint := fire + " to respawn"
	if f.Phase == entities.Playing && f.Round.Number > 0 {
		hint = "Out until the next round"
	} else if f.Me.RespawnIn > 0 {
		hint = "Respawn in " + itoa(wholeSeconds(f.Me.RespawnIn))
	}
	if f.Me.KillerName != "" && f.Me.Killer != f.Me.Slot {
		hint = killerState(f.Me.KillerHealth) + "  ·  " + hint
	}
	caption(u, title, tint, hint)
}

func killerState(health int) string {
	if health == 0 {
		return "They died too"
	}
	return "They had " + itoa(health) + " health left"
}

// teach shows the controls from the first spawn, for a while.
func (h *HUD) teach(u *kit.UI, f *client.Frame, key func(input.Action) string) {
	if h.Teach && f.Me.Status == entities.Alive {
		h.Teach = false
		h.lesson.start(u.Now, lessonTime)
	}
	opacity := min(h.lesson.left(u.Now)*lessonTime, 1)
	if opacity == 0 || f.Watching.Active {
		return
	}
	lines := Controls(u.In, key)
	card := paint.Box(u.Screen.W-margin-204, u.Screen.H/2-84, 204, float64(len(lines))*24+16)
	u.Plate(card, 10, backing.Fade(opacity))
	card = card.Inset(12, 8)
	for _, l := range lines {
		row := card.CutTop(24)
		u.Text(row.CutLeft(72), kit.Text.Sized(14).In(paint.White.Fade(opacity)), l.Does)
		for _, label := range l.Keys {
			u.Keycap(&row, label, opacity)
		}
	}
}
