package ui

import (
	"image/color"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// enemyColours are brighter than any arena, and unlike both teams' colours.
var enemyColours = map[string]color.RGBA{
	"green": {60, 255, 40, 255}, "magenta": {255, 40, 255, 255}, "yellow": {255, 255, 20, 255}, "white": {255, 255, 254, 255},
}

// colourBlindPaints stand in for scene.Paints, in the same order. They are
// Okabe and Ito's set, with white for its black, and moved slightly so that
// they also stay apart under tritanopia.
var colourBlindPaints = [len(scene.Paints)]color.RGBA{
	{213, 84, 0, 255}, {63, 205, 255, 255}, {0, 182, 97, 255}, {240, 228, 76, 255},
	{181, 121, 185, 255}, {3, 93, 179, 255}, {235, 176, 0, 255}, {255, 255, 255, 255},
}

// applyLook changes a frame as the player's settings ask. Only their own screen shows it.
func applyLook(f *client.Frame, look settings.Look) {
	f.Scene.Gun.Shown = f.Scene.Gun.Shown && !look.HideGun
	f.Scene.Calm = look.Calm
	if look.ColourBlind {
		useColourBlindPaints(f)
	}
	if colour, ok := enemyColours[look.EnemyColour]; ok && f.Me.Team != entities.Spectator {
		paintEnemies(f, colour)
	}
}

func colourBlindPaint(c color.RGBA) color.RGBA {
	if i := slices.IndexFunc(scene.Paints[:], func(p scene.Paint) bool { return p.Colour == c }); i >= 0 {
		return colourBlindPaints[i]
	}
	return c
}

func useColourBlindPaints(f *client.Frame) {
	swap := func(colours ...*color.RGBA) {
		for _, c := range colours {
			*c = colourBlindPaint(*c)
		}
	}
	swap(&f.Scene.Gun.Colour, &f.Me.KillerColour)
	for i := range f.Scene.Players {
		swap(&f.Scene.Players[i].Colour)
	}
	for i := range f.Scene.Effects {
		swap(&f.Scene.Effects[i].Colour)
	}
	// The client may keep these from frame to frame.
	f.Rows = slices.Clone(f.Rows)
	f.Kills = slices.Clone(f.Kills)
	f.Messages = slices.Clone(f.Messages)
	for i := range f.Rows {
		swap(&f.Rows[i].Colour)
	}
	for _, lines := range [][]client.Line{f.Kills, f.Messages} {
		for i := range lines {
			swap(&lines[i].Colour, &lines[i].VictimColour)
		}
	}
}

// paintEnemies colours the arena only, so the scores still tell players apart.
func paintEnemies(f *client.Frame, colour color.RGBA) {
	for i := range f.Scene.Players {
		if p := &f.Scene.Players[i]; !p.Mate && p.ID != f.Me.Slot {
			p.Colour = colour
		}
	}
	for i := range f.Scene.Effects {
		if e := &f.Scene.Effects[i]; e.Colour.A != 0 && !e.Own {
			if row, ok := f.Row(e.Player); ok && !row.Me && (row.Team != f.Me.Team || !f.Mode.HasTeams()) {
				e.Colour = colour
			}
		}
	}
}
