package ui

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

func TestLookSettingsReachTheMatchAndLast(t *testing.T) {
	t.Parallel()
	d := playing(t)
	area := func(text string) paint.Rect {
		return d.Labels[slices.IndexFunc(d.Labels, func(l paint.Label) bool { return l.Text == text })].Area
	}
	large := area("Repeater")
	d.until("the gun", func() bool { return d.match.Scene.Gun.Shown })
	d.press(input.Escape)
	d.click("Settings", "Picture and sound", "Vsync", "Frame cap", "Crosshair and HUD", "Shape", "Colour", "Hide the gun", "Colour-blind colours", "HUD size")
	d.press(slices.Repeat([]input.Control{input.Left}, 10)...)
	d.click("Back", "Resume")

	assert.InDelta(t, large.H/2, area("Repeater").H, 0.01)
	assert.Greater(t, area("Repeater").X, large.X, "the HUD shrinks towards the edges")
	assert.False(t, d.match.Scene.Gun.Shown)
	assert.Contains(t, colourBlindPaints, d.match.Rows[0].Colour)

	saved := driveIn(t, d.dirs, nil).prefs
	assert.Equal(t, settings.Crosshair{Shape: "dot", Size: 100, Colour: "green"}, saved.Crosshair)
	assert.Equal(t, []any{false, 60, 50}, []any{saved.VSync, saved.MaxFPS, saved.HUDScale})
}

func TestOnlyEnemiesTakeTheEnemyColour(t *testing.T) {
	own, green := color.RGBA{1, 2, 3, 255}, enemyColours["green"]
	for myTeam, want := range map[entities.Team][]color.RGBA{entities.Blue: {own, own, green}, entities.Spectator: {own, own, own}} {
		f := new(client.Frame)
		f.Mode, f.Me.Team = entities.TeamDeathmatch, myTeam
		for slot, team := range []entities.Team{myTeam, entities.Blue, entities.Orange} {
			f.Rows = append(f.Rows, client.Row{Slot: slot, Team: team, Me: slot == 0, Colour: own})
			f.Scene.Players = append(f.Scene.Players, scene.Figure{ID: slot, Mate: slot == 1 && team == myTeam, Colour: own})
			f.Scene.Effects = append(f.Scene.Effects, scene.Effect{Kind: scene.Death, Player: slot, Colour: own})
		}
		applyLook(f, settings.Look{EnemyColour: "green"})
		for slot := range want {
			assert.Equal(t, []color.RGBA{want[slot], want[slot], own}, []color.RGBA{f.Scene.Players[slot].Colour, f.Scene.Effects[slot].Colour, f.Rows[slot].Colour})
		}
	}
}

// closestPair is the least distance between two colours, in sRGB steps, as a matrix over linear RGB changes them.
func closestPair(colours []color.RGBA, vision [3][3]float64) float64 {
	var seen [][3]float64
	least := math.Inf(1)
	for _, c := range colours {
		var out [3]float64
		for i, row := range vision {
			for j, v := range []uint8{c.R, c.G, c.B} {
				out[i] += row[j] * math.Pow(float64(v)/255, 2.2)
			}
			out[i] = 255 * math.Pow(min(max(out[i], 0), 1), 1/2.2)
		}
		for _, other := range seen {
			least = min(least, math.Hypot(math.Hypot(out[0]-other[0], out[1]-other[1]), out[2]-other[2]))
		}
		seen = append(seen, out)
	}
	return least
}

func TestColourBlindPaintsStayApart(t *testing.T) {
	var usual []color.RGBA
	for _, p := range scene.Paints {
		usual = append(usual, p.Colour)
	}
	// The matrices are Machado, Oliveira and Fernandes's, at full severity.
	for name, vision := range map[string][3][3]float64{
		"protanopia":   {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
		"deuteranopia": {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
		"tritanopia":   {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}},
	} {
		distance := closestPair(colourBlindPaints[:], vision)
		assert.Greater(t, distance, 50.0, name)
		assert.Greater(t, distance, closestPair(usual, vision), name)
	}
}
