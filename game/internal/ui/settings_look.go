package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// crosshairGrounds are sand, sky and shadow, on which the crosshair is previewed.
var crosshairGrounds = []paint.Colour{{R: 0.96, G: 0.8, B: 0.58, A: 1}, {R: 0.3, G: 0.5, B: 0.85, A: 1}, {R: 0.16, G: 0.14, B: 0.18, A: 1}}

func lookSettings(a *app, box *paint.Rect) {
	parts := [...]func(*app, *paint.Rect){crosshairSettings, screenSettings}
	a.Columns(box, 330, len(parts), func(i int, column *paint.Rect) { parts[i](a, column) })
}

func screenSettings(a *app, box *paint.Rect) {
	look := &a.prefs.Look
	a.Section(box, "Screen")
	if !a.Touch {
		kit.Slide(&a.UI, a.settingsRow(box), "HUD size", fmt.Sprintf("%d%%", look.HUDScale), &look.HUDScale,
			kit.Range{Min: settings.MinHUDScale, Max: settings.MaxHUDScale, Step: 5})
		a.Explain("A smaller HUD leaves more of a large screen to the arena.")
	}
	a.Toggle(a.settingsRow(box), "Hide the gun", &look.HideGun)
	a.Explain("Your own weapon no longer covers the view.")
	box.CutTop(kit.Gap)
	a.Section(box, "Easier to see")
	kit.Choose(&a.UI, a.settingsRow(box), "Enemy colour", &look.EnemyColour, append([]string{""}, slices.Sorted(maps.Keys(enemyColours))...),
		func(name string) string { return hud.Capitalised(cmp.Or(name, "their own")) })
	a.Explain("Shows every enemy in one bright colour, on your screen only.")
	a.Toggle(a.settingsRow(box), "Colour-blind colours", &look.ColourBlind)
	a.Explain("Players' colours that stay apart, and blue in place of green in the HUD.")
	a.Toggle(a.settingsRow(box), "Reduce flashes and shake", &look.Calm)
	a.Explain("Dims the light of shots and blasts, and holds the view and the gun still.")
}

func crosshairSettings(a *app, box *paint.Rect) {
	c := &a.prefs.Crosshair
	a.Section(box, "Crosshair")
	kit.Choose(&a.UI, a.settingsRow(box), "Shape", &c.Shape, hud.CrosshairShapes, hud.Capitalised)
	kit.Slide(&a.UI, a.settingsRow(box), "Size", fmt.Sprintf("%d%%", c.Size), &c.Size,
		kit.Range{Min: settings.MinCrosshairSize, Max: settings.MaxCrosshairSize, Step: 10})
	var names []string
	for _, colour := range hud.CrosshairColours {
		names = append(names, colour.Name)
	}
	kit.Choose(&a.UI, a.settingsRow(box), "Colour", &c.Colour, names, hud.Capitalised)
	box.CutTop(kit.Gap)
	preview := box.CutTop(90)
	for i, ground := range crosshairGrounds {
		area := preview.Column(i, len(crosshairGrounds), 0)
		a.Fill(area, ground)
		hud.DrawCrosshair(&a.UI, area.Centre(), 4, *c)
	}
}
