package hud

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const lowHealth = 30

// backing goes behind the HUD's text. It is dark enough over a white arena.
var backing = paint.Ink.Fade(0.8)

// powerTint is the power-up's colour.
var powerTint = paint.From(scene.Paints[4].Colour)

// gauge draws a figure with its icon, over a bar.
func gauge(u *kit.UI, slab paint.Rect, icon paint.Icon, value int, fraction float64, tint paint.Colour) {
	u.Slab(slab, backing)
	inside := slab.Inset(12, 0)
	u.Meter(inside.CutBottom(12).Inset(0, 4).Moved(-4, -2), fraction, tint)
	u.Icon(icon, inside.CutLeft(22).Centre().Plus(0, 2), inside.H*0.48, tint)
	u.Text(inside.Moved(0, 2), kit.Title.Sized(inside.H*0.9).In(tint.Mix(paint.White, 0.75)).At(paint.End), itoa(value))
}

func healthTint(now float64, me *client.Me, healthy paint.Colour, calm bool) paint.Colour {
	switch {
	case me.Health <= lowHealth && calm:
		return paint.Red
	case me.Health <= lowHealth:
		return paint.Red.Mix(paint.White, 0.15+0.15*math.Sin(10*now))
	case me.Health > sim.FullHealth:
		return paint.Aqua
	}
	return healthy
}

func armourTint(me *client.Me) paint.Colour {
	if me.Armour == 0 {
		return paint.Mist
	}
	return paint.From(scene.ItemColour(entities.Armour))
}

// drawVitals draws nothing in instagib, where one hit frags and nothing can be picked up.
func (h *HUD) drawVitals(u *kit.UI, me *client.Me, instagib bool) {
	if instagib {
		return
	}
	floor := u.Screen.H - margin
	tint := healthTint(u.Now, me, h.goodTint(), h.Look.Calm)
	gauge(u, paint.Box(margin+6, floor-54, 140, 54), paint.Cross, int(me.Health), float64(me.Health)/sim.FullHealth, tint)
	gauge(u, paint.Box(margin+151, floor-40, 108, 40), paint.Shield, int(me.Armour), float64(me.Armour)/sim.MaxArmour, armourTint(me))
	if me.Powered() {
		gauge(u, paint.Box(u.Screen.W-margin-259, floor-40, 108, 40), paint.Bolt, wholeSeconds(me.PowerLeft), 1, powerTint)
	}
}

// drawSlots draws a slot for each weapon.
func drawSlots(u *kit.UI, me *client.Me, key func(input.Action) string) {
	slots := paint.Pt(u.Screen.W/2, u.Screen.H-margin-18).Around(384, 36)
	for w := range entities.AllWeapons {
		slot := slots.Column(int(w), int(entities.AllWeapons), 3)
		tint, fill, ink := paint.From(scene.WeaponColour(w)), backing, paint.White
		switch {
		case w == me.Weapon:
			tint, fill, ink = paint.Ink, tint, paint.Ink
		case !me.Owns(w):
			tint, ink = paint.White.Fade(0.2), paint.Mist
		case !me.CanFire(w):
			tint = paint.Mist
		}
		u.Slab(slot, fill)
		u.Icon(paint.Guns[w], slot.Centre().Plus(1, 4), 14, tint)
		if label := key(input.Weapon1 + input.Action(w)); len(label) == 1 {
			u.Text(paint.Box(slot.X+8, slot.Y+1, 14, 13), kit.Strong.Sized(12).In(ink), label)
		}
		if _, needed := w.Ammo(); needed && me.Owns(w) {
			u.Slab(paint.Box(slot.X+3, slot.Bottom()-5, slot.W-12, 3).Part(ammoLeft(me, w)), tint)
		}
	}
}

// drawArsenal draws the weapons and the ammunition of the one in hand. Instagib has one weapon, which never runs out.
func drawArsenal(u *kit.UI, me *client.Me, instagib bool, key func(input.Action) string) {
	if !instagib {
		drawSlots(u, me, key)
	}
	floor := u.Screen.H - margin
	tint := paint.From(scene.WeaponColour(me.Weapon))
	slab := paint.Box(u.Screen.W-margin-146, floor-54, 140, 54)
	tab := paint.Box(slab.X+8, slab.Y-19, slab.W, 18)
	u.Slab(tab, backing)
	u.Text(tab.Inset(12, 0), kit.Heading.In(tint).At(paint.End), me.Weapon.String())
	if !me.CanFire(me.Weapon) {
		tint = paint.Red
	}
	if kind, needed := me.Weapon.Ammo(); needed && !instagib {
		gauge(u, slab, paint.Rounds, int(me.Ammo[kind]), ammoLeft(me, me.Weapon), tint)
		return
	}
	u.Slab(slab, backing)
	u.Icon(paint.Guns[me.Weapon], slab.Centre(), 32, tint)
}

func ammoLeft(me *client.Me, w entities.Weapon) float64 {
	kind, _ := w.Ammo()
	return float64(me.Ammo[kind]) / float64(sim.Specs[kind].MaxAmmo)
}

// drawStanding draws the clock, between the two scores that matter most.
func drawStanding(u *kit.UI, s *client.Standings) {
	clock := paint.Pt(u.Screen.W/2, 27).Around(92, 30)
	u.Slab(clock, backing)
	style, text := kit.Title.Sized(21).At(paint.Middle), Clock(s.Left)
	switch {
	case s.Phase == entities.Over:
		// Only a replay shows this. What is left is the pause, and not the match.
		style, text = style.Sized(15), "The end"
	case s.Overtime:
		style, text = style.Sized(13.5).In(paint.Red), "Overtime"
	case s.Waiting:
		style, text = style.Sized(15), "Warm-up"
	case s.Phase == entities.Playing && s.Round.Stage == entities.RoundFight:
		// A round ends long before the match, whose clock is on the scoreboard.
		text = Clock(s.Round.Left)
	case !s.Timed:
		style, text = style.Sized(15), s.Mode.String()
	case s.Phase == entities.Playing && s.Left.Seconds() <= 30:
		style = style.In(paint.Red)
	}
	u.Text(clock, style, text)

	boxes := [2]paint.Rect{paint.Box(clock.X-74, clock.Y, 70, clock.H), paint.Box(clock.Right()+4, clock.Y, 70, clock.H)}
	under := func(box paint.Rect, text string) {
		tab := paint.Box(box.X-5, box.Bottom()+1, box.W, 16)
		u.Slab(tab, backing)
		u.Text(tab, kit.Strong.Sized(12.5).At(paint.Middle), text)
	}
	score := func(box paint.Rect, points int, fill paint.Colour) {
		u.Slab(box, fill)
		u.Text(box, kit.Title.Sized(21).In(paint.Ink).At(paint.Middle).Elided(), itoa(points))
	}
	if s.ScoreLimit > 0 {
		under(clock, "First to "+itoa(s.ScoreLimit))
	}
	place, me, rival := rank(s.Rows)
	if !s.Mode.HasTeams() {
		// A name may be wider than its box, and grows away from the clock.
		named := func(side int, row client.Row) {
			style, box := kit.Strong.Sized(12.5).In(readable(paint.From(row.Colour))).At(paint.Middle).Elided(), boxes[side]
			tab := paint.Box(box.X-5, box.Bottom()+1, min(max(u.Width(style, row.Name)+16, box.W), 130), 16)
			tab.X -= float64(1-side) * (tab.W - box.W)
			score(box, row.Points, paint.Mist)
			u.Slab(tab, backing)
			u.Text(tab.Inset(6, 0), style, row.Name)
		}
		if me.Me {
			score(boxes[0], me.Points, paint.Ember)
			under(boxes[0], "You, "+ordinal(place))
		} else if rival.Name != "" {
			// A spectator is shown the best two.
			named(0, rival)
			_, _, rival = rank(s.Rows[1:])
		}
		if rival.Name != "" {
			named(1, rival)
		}
		return
	}
	for i, team := range sides {
		score(boxes[i], s.TeamPoints[i], TeamTint(team))
		if me.Team == team {
			under(boxes[i], "Your team")
		}
		if s.Round.Number > 0 {
			drawSurvivors(u, boxes[i].Centre().Plus(float64(2*i-1)*60, 0), s, team)
		}
		if s.Mode == entities.CaptureTheFlag {
			drawFlagState(u, boxes[i].Centre().Plus(float64(2*i-1)*58, 0), team, s.Flags[i].State)
		}
	}
}

func drawFlagState(u *kit.UI, at paint.Point, team entities.Team, state entities.FlagState) {
	u.Slab(at.Around(38, 30), backing)
	if state == entities.FlagHome || math.Mod(u.Now, 1) < 0.5 {
		u.Icon(paint.Flag, at, 18, TeamTint(team))
	} else if state == entities.FlagCarried {
		u.Text(at.Around(30, 30), kit.Title.At(paint.Middle), "!")
	} else {
		u.Icon(paint.Down, at, 16, paint.White)
	}
}

// rank finds the viewer among those who play, and the best of the others.
func rank(rows []client.Row) (place int, me, rival client.Row) {
	for _, row := range rows {
		switch {
		case row.Team == entities.Spectator:
		case row.Me:
			me = row
		case rival.Name == "":
			rival = row
		}
	}
	return placeOf(me, rows), me, rival
}

// placeOf is a player's place among rows. Equal scores share one.
func placeOf(player client.Row, rows []client.Row) int {
	place := 1
	for _, row := range rows {
		if row.Team != entities.Spectator && row.Points > player.Points {
			place++
		}
	}
	return place
}

func ordinal(n int) string {
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		return itoa(n) + [...]string{"st", "nd", "rd"}[last-1]
	}
	return itoa(n) + "th"
}
