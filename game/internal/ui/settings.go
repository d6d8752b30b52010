package ui

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// settingsPage changes the saved settings. Each takes effect at once.
type settingsPage struct {
	tab int
	// binding is set while the next control pressed goes to action.
	binding bool
	action  input.Action
	// moved says which action lost a control to the last one bound.
	moved string
}

func (p *settingsPage) show(a *app) {
	if p.binding {
		p.awaitControl(a)
		return
	}
	a.Page("settings", "tabs")
	box := a.Panel("Settings", 760, 524)
	footer := a.Footer(&box)
	a.Tabs(a.Row(&box), []string{"Player", "Picture and sound", "Controls", "Crosshair and HUD"}, &p.tab)
	box.CutTop(kit.Gap)
	switch p.tab {
	case 0:
		playerSettings(a, box)
	case 1:
		pictureSettings(a, box)
	case 3:
		lookSettings(a, box)
	default:
		p.controls(a, box)
		if a.Button(footer.CutRight(150), "Defaults") {
			a.keys, p.moved = input.LoadBindings(nil), ""
		}
	}
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
		a.saver.save()
	}
	a.Help(footer.Inset(16, 0))
}

// settingsRow is kit.Row packed more tightly, so that ten rows fit a tab.
func settingsRow(box *paint.Rect) paint.Rect { return box.CutTop(34).Inset(0, 2) }

func playerSettings(a *app, box paint.Rect) {
	s := &a.prefs.Settings
	a.Section(&box, "You")
	a.identity(settingsRow(&box), settingsRow(&box))
	box.CutTop(kit.Gap)
	a.Section(&box, "Aim")
	strength := kit.Range{Min: settings.MinSensitivity, Max: settings.MaxSensitivity, Step: 0.1}
	kit.Slide(&a.UI, settingsRow(&box), "Mouse sensitivity", fmt.Sprintf("%.1f", s.Sensitivity), &s.Sensitivity, strength)
	a.Explain("Quake's scale: at 1, a count of the mouse turns you 0.022°.")
	kit.Slide(&a.UI, settingsRow(&box), "Stick sensitivity", fmt.Sprintf("%.1f", s.StickSensitivity), &s.StickSensitivity, strength)
	a.Explain("How fast a gamepad's right stick turns you.")
	strength.Max = settings.MaxZoomSensitivity
	kit.Slide(&a.UI, settingsRow(&box), "Zoom sensitivity", fmt.Sprintf("%.1f", s.ZoomSensitivity), &s.ZoomSensitivity, strength)
	a.Explain("At 1, the zoomed picture moves across the screen as fast as the normal one.")
	a.Toggle(settingsRow(&box), "Invert up and down", &s.Invert)
	box.CutTop(kit.Gap)
	a.Section(&box, "Files")
	for _, file := range [][2]string{{"Config in use", a.opts.Play.Source}, {"Your arenas", a.opts.Play.Library.Folder}} {
		row := box.CutTop(20).Inset(12, 0)
		a.Text(row.CutLeft(110), kit.Note, file[0])
		a.Text(row, kit.Note.In(paint.White).Elided(), file[1])
	}
}

// identity edits the player's name and colour. It reports Enter in the name.
func (a *app) identity(nameRow, colourRow paint.Rect) (entered bool) {
	name := a.name()
	entered = a.Edit(nameRow, kit.Field{Label: "Name", Empty: "Player", Limit: proto.MaxName, Replace: true}, &name)
	a.Explain("What the other players see. Your results stay yours under any name.")
	if name != a.name() {
		a.prefs.Name, a.opts.Play.Player = name, ""
	}
	var colours [len(scene.Paints)]paint.Colour
	for i, p := range scene.Paints {
		colours[i] = paint.From(p.Colour)
		if a.prefs.ColourBlind {
			colours[i] = paint.From(colourBlindPaints[i])
		}
	}
	a.Swatches(colourRow, "Colour", colours[:], &a.prefs.Colour)
	a.Explain("Your colour in a deathmatch. A change shows from the next match that you start or join.")
	return entered
}

func pictureSettings(a *app, box paint.Rect) {
	s := &a.prefs.Settings
	a.Section(&box, "Picture")
	if a.Toggle(settingsRow(&box), "Fullscreen", &a.fullscreen) {
		s.Fullscreen = a.fullscreen
	}
	a.Explain(fullscreenKeys(runtime.GOOS) + " switch it at any time.")
	kit.Slide(&a.UI, settingsRow(&box), "Field of view", fmt.Sprintf("%d°", s.FieldOfView), &s.FieldOfView,
		kit.Range{Min: settings.MinFieldOfView, Max: settings.MaxFieldOfView, Step: 5})
	kit.Choose(&a.UI, settingsRow(&box), "Render scale", &s.RenderScale, []int{0, 100, 85, 70, 50, 33, 25}, func(percent int) string {
		if percent == 0 {
			return fmt.Sprintf("Automatic (now %d%%)", a.viewport.Automatic())
		}
		return fmt.Sprintf("%d%%", percent)
	})
	a.Explain("The arena's resolution. Automatic lowers it when frames get slow. Text stays sharp.")
	if pacesFrames {
		a.Toggle(settingsRow(&box), "Vsync", &s.VSync)
		a.Explain("Waits for the display. Off, aim answers sooner, but the picture may tear.")
		kit.Choose(&a.UI, settingsRow(&box), "Frame cap", &s.MaxFPS, []int{0, 60, 90, 120, 144, 165, 240, 360}, func(rate int) string {
			return limitLabel(rate, "frame")
		})
		a.Explain("The most frames a second. With vsync off, it spares the battery and the fan.")
	}
	a.Toggle(settingsRow(&box), "Show frame rate", &s.ShowFPS)
	box.CutTop(kit.Gap)
	a.Section(&box, "Sound")
	kit.Slide(&a.UI, settingsRow(&box), "Volume", fmt.Sprintf("%d%%", s.Volume), &s.Volume, kit.Range{Max: 100, Step: 5})
}

func (p *settingsPage) controls(a *app, box paint.Rect) {
	const rows = int(input.Actions+1) / 2
	columns := [2]paint.Rect{box.Column(0, 2, 10), box.Column(1, 2, 10)}
	for action := range input.Actions {
		row := columns[int(action)/rows].CutTop(box.H/float64(rows)).Inset(0, 1.5)
		labels := a.keys.Labels(action, a.In.Pad, a.layout)
		if a.Value(row, action.String(), strings.Join(labels, ", "), "Not set") {
			p.binding, p.action, p.moved = true, action, ""
		}
		a.Explain("Choose an action, then press its new key or button.")
		if p.moved != "" {
			a.Explain(p.moved)
		}
	}
}

func (p *settingsPage) awaitControl(a *app) {
	a.Page("binding", "")
	box := a.Panel(p.action.String(), 460, 150)
	a.Paragraph(&box, kit.Text, "Press a key, a mouse button or a gamepad button, or turn the wheel.")
	a.Text(box, kit.Note, "Esc or Start leaves it as it is.")
	if len(a.In.Pressed) == 0 {
		return
	}
	p.binding = false
	if c := a.In.Pressed[0]; input.Bindable(c) {
		if loser, taken := a.keys.Bind(p.action, c); taken {
			p.moved = fmt.Sprintf("%s was taken from %q.", a.layout.Label(c), loser)
		}
	}
}
