package hud

import (
	"slices"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	killRow     = feedRow + 3
	killLife    = 6 * time.Second
	messageLife = 10 * time.Second
	feedRow     = 20
	feedWidth   = 300
)

var feedStyle = kit.Strong.Sized(13.5).Elided()

// fading is a line's opacity: full until its last half second.
func fading(line client.Line, life time.Duration) float64 { return min(2*(life-line.Age).Seconds(), 1) }

// killsArea is the top right corner.
func killsArea(u *kit.UI) paint.Rect { return paint.Box(u.Screen.W-margin-290, 12, 290, 5*killRow) }

// drawKills lists the latest kills. In a crowd, the viewer's own are the last to give way.
func drawKills(u *kit.UI, area paint.Rect, kills []client.Line) {
	kills = slices.DeleteFunc(slices.Clone(kills), func(k client.Line) bool { return k.Age >= killLife })
	for len(kills) > int(area.H/killRow) {
		oldest := max(slices.IndexFunc(kills, func(k client.Line) bool { return !k.Mine }), 0)
		kills = slices.Delete(kills, oldest, oldest+1)
	}
	const iconRoom = 46
	nameRoom := (area.W - iconRoom - 20) / 2
	for i, k := range kills {
		opacity := fading(k, killLife)
		killer := k.Player
		if killer == k.Victim {
			killer = ""
		}
		killerRoom, victimRoom := min(u.Width(feedStyle, killer), nameRoom), min(u.Width(feedStyle, k.Victim), nameRoom)
		width := killerRoom + iconRoom + victimRoom + 20
		row := paint.Box(area.Right()-width, area.Y+float64(i)*killRow, width, feedRow)
		u.Slab(row, backing.Fade(opacity))
		if k.Mine {
			u.Slab(paint.Box(row.Right()+2, row.Y, 4, row.H), paint.Ember.Fade(opacity))
		}
		row = row.Inset(10, 0)
		u.Text(row.CutLeft(killerRoom), feedStyle.In(readable(paint.From(k.Colour)).Fade(opacity)), killer)
		if at := row.CutLeft(iconRoom).Centre(); killer == "" || k.Telefrag {
			u.Icon(paint.Skull, at, 13, paint.White.Fade(opacity))
		} else {
			u.Icon(paint.Guns[k.Weapon], at, 13, paint.From(scene.WeaponColour(k.Weapon)).Mix(paint.White, 0.5).Fade(opacity))
		}
		u.Text(row, feedStyle.In(readable(paint.From(k.VictimColour)).Fade(opacity)), k.Victim)
	}
}

// ChatLine is where a player types, under the messages.
func ChatLine(u *kit.UI) paint.Rect { return paint.Box(margin, u.Screen.H-margin-88, 360, 26) }

func drawMessages(u *kit.UI, messages []client.Line, typing bool) {
	rows := 7.0
	if typing {
		rows = 11
	}
	Messages(u, paint.Box(margin, ChatLine(u).Y-4-rows*feedRow, feedWidth-20, rows*feedRow), messages, typing)
}

// MessagesHeight is the room that the recent messages need at a width, up to some lines.
func MessagesHeight(u *kit.UI, width float64, messages []client.Line, most int) float64 {
	lines := 0
	for _, m := range messages {
		if m.Age < messageLife {
			lines += len(u.Wrap(feedStyle, m.String(), width-12))
		}
	}
	return float64(min(lines, most)) * feedRow
}

// Messages fills box from the bottom with chat and notices: the recent ones, or all that fit.
func Messages(u *kit.UI, box paint.Rect, messages []client.Line, all bool) {
	for _, m := range slices.Backward(messages) {
		opacity := fading(m, messageLife)
		if all {
			opacity = 1
		}
		speaker, tint := "", paint.Mist.Mix(paint.White, 0.5)
		if m.Kind == proto.Talk {
			speaker, tint = m.String()[:len(m.String())-len(m.Text)], paint.White
		}
		lines := u.Wrap(feedStyle, m.String(), box.W-12)
		// The newest shows even if only its beginning fits.
		if fit := int(box.H / feedRow); len(lines) > fit && m == messages[len(messages)-1] {
			lines = lines[:fit]
		}
		if opacity <= 0 || float64(len(lines))*feedRow > box.H {
			return
		}
		block := box.CutBottom(float64(len(lines)) * feedRow)
		for _, line := range lines {
			row := block.CutTop(feedRow)
			u.Fill(paint.Box(row.X, row.Y, u.Width(feedStyle, line)+12, row.H), backing.Fade(opacity))
			row = row.Inset(6, 0)
			named := min(len(speaker), len(line))
			row.CutLeft(u.Text(row, feedStyle.In(readable(paint.From(m.Colour)).Fade(opacity)), line[:named]))
			u.Text(row, feedStyle.In(tint.Fade(opacity)), line[named:])
			// Wrapping has eaten the space at the line's end.
			speaker = strings.TrimLeft(speaker[named:], " ")
		}
	}
}
