package hud

import (
	"fmt"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

// buttonRoom is what the touch controls take of each side of the screen's upper half.
const buttonRoom = 60

// drawForTouch is the HUD on a touch screen. The thumbs have the lower corners,
// so the gauges are in the middle, and all announcements share one line.
func (h *HUD) drawForTouch(u *kit.UI, f *client.Frame) {
	foot := paint.Pt(u.Screen.W/2, u.Screen.H-24)
	switch {
	case f.Watching.Active:
		if followed, found := f.Row(f.Watching.Followed.Slot); found {
			ribbon(u, foot, readable(paint.From(followed.Colour)), followed.Name)
		}
	case f.Me.Status == entities.Alive:
		drawEdges(u, h.edgeTint(f, u.Now))
		h.drawTouchGauges(u, f, foot)
		h.drawAdvice(u, f, foot.Plus(0, -32))
	case f.Me.Status == entities.Dead:
		drawEdges(u, paint.Red.Fade(0.4))
		drawDeath(u, f, "Fire")
	}
	drawStanding(u, &f.Standings)
	if text, tint := h.headline(u.Now, f); text != "" {
		drawHeadline(u, text, tint)
	}
	h.frag.draw(u, u.Screen.Centre().Plus(0, 44), kit.Strong.Sized(16).Elided())

	const top, width = 90, 206
	if u.Screen.H > u.Screen.W {
		Messages(u, paint.Box(buttonRoom, top+28, u.Screen.W-2*buttonRoom, 5*feedRow), f.Messages, false)
		ribbon(u, paint.Pt(u.Screen.W/2, 270), paint.Ember, "Turn your phone on its side")
		return
	}
	Messages(u, paint.Box(buttonRoom, top, width, 3*feedRow), f.Messages, false)
	drawKills(u, paint.Box(u.Screen.W-buttonRoom-width, top, width, 2*killRow), f.Kills)
}

// drawHeadline takes a second line on an upright screen.
func drawHeadline(u *kit.UI, text string, tint paint.Colour) {
	at, width := paint.Pt(u.Screen.W/2, 73), max(u.Screen.W-2*buttonRoom, 340)
	if lines := u.Wrap(kit.Strong, text, width-24); u.Narrow() && len(lines) > 1 {
		wideRibbon(u, at, width, tint, lines[0])
		at, text = at.Plus(0, 22), strings.Join(lines[1:], " ")
	}
	wideRibbon(u, at, width, tint, text)
}

func (h *HUD) drawTouchGauges(u *kit.UI, f *client.Frame, at paint.Point) {
	if f.Instagib {
		return
	}
	me, row := &f.Me, at.Around(270, 34)
	weaponTint := paint.From(scene.WeaponColour(me.Weapon))
	gauge(u, row.Column(0, 3, 4), paint.Cross, int(me.Health), float64(me.Health)/sim.FullHealth, healthTint(u.Now, me, h.goodTint(), h.Look.Calm))
	if me.Powered() {
		gauge(u, row.Column(1, 3, 4), paint.Bolt, wholeSeconds(me.PowerLeft), 1, powerTint)
	} else {
		gauge(u, row.Column(1, 3, 4), paint.Shield, int(me.Armour), float64(me.Armour)/sim.MaxArmour, armourTint(me))
	}
	slab := row.Column(2, 3, 4)
	if kind, needed := me.Weapon.Ammo(); needed {
		gauge(u, slab, paint.Rounds, int(me.Ammo[kind]), ammoLeft(me, me.Weapon), weaponTint)
		return
	}
	u.Slab(slab, backing)
	u.Icon(paint.Guns[me.Weapon], slab.Centre(), 22, weaponTint)
}

// headline is the most urgent of all that the full HUD would announce, or empty.
func (h *HUD) headline(now float64, f *client.Frame) (string, paint.Colour) {
	if f.Network.Silence > worryAfter {
		return "Connection interrupted for " + itoa(int(f.Network.Silence.Seconds())) + " s", readable(paint.Red)
	}
	if poll := f.Party.Poll; poll.Subject != "" {
		return fmt.Sprintf("%s? %d of %d say yes", Capitalised(poll.Subject), poll.Yes, poll.Needed), paint.Aqua
	}
	hold := holdOf(f)
	if hold.count > 0 {
		return "Fight in " + itoa(hold.count), paint.Ember
	}
	for _, t := range []*toast{&h.notice, &h.banner, &h.lead} {
		if t.left(now) > 0 {
			return t.text, readable(t.tint)
		}
	}
	if h.objective.left(now) > 0 {
		return Objective(f), paint.White
	}
	if hold.reason != "" {
		return hold.reason, paint.White
	}
	if medal, shown := h.medals.latest(now); shown {
		return medal.String(), paint.Ember
	}
	for _, flag := range f.Scene.Flags {
		if flag.Mine && !f.Watching.Active {
			return carryingText, TeamTint(flag.Team)
		}
	}
	if f.Watching.Active {
		return watchersPlace(f), paint.Aqua
	}
	return "", paint.White
}

// List draws all scores in one column, which it cuts off the top of a box that scrolls.
func (b Board) List(u *kit.UI, box *paint.Rect) {
	groups, watchers := b.groups()
	for i, rows := range groups {
		if len(groups) > 1 {
			b.drawTeam(u, box.CutTop(teamHeight), i)
		}
		b.drawCells(u, box.CutTop(headerHeight), kit.Note.Sized(12), headerCells)
		for k, row := range rows {
			b.drawRow(u, box.CutTop(roomyRow), placeOf(row, rows), row, k%2 == 0)
		}
		box.CutTop(kit.Gap)
	}
	if watchers != nil {
		u.Paragraph(box, kit.Note.Elided(), listWatchers(watchers))
	}
}

// ListMatch cuts a match's whole table and its awards off the top of a box that scrolls.
func (r Results) ListMatch(u *kit.UI, box *paint.Rect, m *results.Match) {
	r.Table(u, box.CutTop(headerHeight+roomyRow*float64(len(m.Players))), m)
	box.CutTop(kit.Gap)
	r.Awards(u, box.CutTop(awardRow*float64(len(m.Awards))), m)
	box.CutTop(kit.Gap)
}

// ListStandings cuts all the standings off the top of a box that scrolls.
func (r Results) ListStandings(u *kit.UI, box *paint.Rect, title string, standings []results.Standing, ranking string) {
	r.Standings(u, box.CutTop(headerHeight+roomyRow*float64(len(standings)+2)), title, standings, ranking)
}
