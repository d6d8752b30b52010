package ui

import (
	"cmp"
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

func (a *app) openSettings() {
	a.Forget("settings")
	a.push(new(settingsPage))
}

func (p *settingsPage) show(a *app) {
	if p.binding {
		p.awaitControl(a)
		return
	}
	a.Page("settings", "tabs")
	area := a.Panel("Settings", 760, 524)
	footer := a.Footer(&area)
	tabs := []string{"Player", "Picture and sound", "Controls", "Crosshair and HUD"}
	if a.Touch {
		tabs = []string{"Player", "Picture", "Keys", "HUD"}
	}
	a.Tabs(a.Row(&area), tabs, &p.tab)
	var help paint.Rect
	if a.Narrow() {
		help = area.CutBottom(60)
	}
	content := [...]func(*app, *paint.Rect){playerSettings, pictureSettings, p.controls, lookSettings}[p.tab]
	a.Scroll(area, func(box *paint.Rect) { content(a, box) })
	if p.tab == controlsTab && a.Button(footer.CutRight(150), "Defaults") {
		a.keys, p.moved = input.LoadBindings(nil), ""
	}
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
		a.saver.save()
	}
	if !a.Narrow() {
		help = footer.Inset(16, 0)
	}
	a.Help(help)
}

const controlsTab = 2

// settingsRow is kit.UI.Row packed more tightly, so that ten rows fit a tab.
func (a *app) settingsRow(box *paint.Rect) paint.Rect {
	return box.CutTop(a.AtLeastAFinger(29)+3).Inset(0, 1.5)
}

func playerSettings(a *app, box *paint.Rect) {
	s := &a.prefs.Settings
	a.Section(box, "You")
	a.identity(a.settingsRow(box), a.settingsRow(box))
	box.CutTop(kit.Gap)
	a.Section(box, "Aim")
	strength := kit.Range{Min: settings.MinSensitivity, Max: settings.MaxSensitivity, Step: 0.1}
	label, help := "Mouse sensitivity", "Quake's scale: at 1, a count of the mouse turns you 0.022°."
	if a.Touch {
		label, help = "Thumb sensitivity", "How far your right thumb turns you."
	}
	kit.Slide(&a.UI, a.settingsRow(box), label, fmt.Sprintf("%.1f", s.Sensitivity), &s.Sensitivity, strength)
	a.Explain(help)
	kit.Slide(&a.UI, a.settingsRow(box), "Stick sensitivity", fmt.Sprintf("%.1f", s.StickSensitivity), &s.StickSensitivity, strength)
	a.Explain("How fast a gamepad's right stick turns you.")
	strength.Max = settings.MaxZoomSensitivity
	kit.Slide(&a.UI, a.settingsRow(box), "Zoom sensitivity", fmt.Sprintf("%.1f", s.ZoomSensitivity), &s.ZoomSensitivity, strength)
	a.Explain("At 1, the zoomed picture moves across the screen as fast as the normal one.")
	a.Toggle(a.settingsRow(box), "Invert up and down", &s.Invert)
	a.Toggle(a.settingsRow(box), "Aim assist", &s.AimAssist)
	a.Explain("On a touch screen or a gamepad, your aim slows near an enemy and leans towards them.")
	if inBrowser {
		return
	}
	box.CutTop(kit.Gap)
	a.Section(box, "Files")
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

func pictureSettings(a *app, box *paint.Rect) {
	s := &a.prefs.Settings
	a.Section(box, "Picture")
	if a.canFillScreen() {
		if a.Toggle(a.settingsRow(box), "Fullscreen", &a.fullscreen) {
			s.Fullscreen = a.fullscreen
		}
		if !a.Touch {
			a.Explain(fullscreenKeys(runtime.GOOS) + " switch it at any time.")
		}
	}
	kit.Slide(&a.UI, a.settingsRow(box), "Brightness", fmt.Sprintf("%d%%", s.Brightness), &s.Brightness,
		kit.Range{Min: settings.MinBrightness, Max: settings.MaxBrightness, Step: 5})
	a.Explain("The arena's, for a dim screen or a sunny room.")
	kit.Slide(&a.UI, a.settingsRow(box), "Field of view", fmt.Sprintf("%d°", s.FieldOfView), &s.FieldOfView,
		kit.Range{Min: settings.MinFieldOfView, Max: settings.MaxFieldOfView, Step: 5})
	kit.Choose(&a.UI, a.settingsRow(box), "Render scale", &s.RenderScale, []int{0, 100, 85, 70, 50, 33, 25}, func(percent int) string {
		if percent == 0 {
			return fmt.Sprintf("Automatic (%d%%)", a.viewport.Automatic())
		}
		return fmt.Sprintf("%d%%", percent)
	})
	a.Explain("The arena's resolution. Automatic lowers it when frames get slow. Text stays sharp.")
	if pacesFrames {
		a.Toggle(a.settingsRow(box), "Vsync", &s.VSync)
		a.Explain("Waits for the display. Off, aim answers sooner, but the picture may tear.")
		kit.Choose(&a.UI, a.settingsRow(box), "Frame cap", &s.MaxFPS, []int{0, 60, 90, 120, 144, 165, 240, 360}, func(rate int) string {
			return limitLabel(rate, "frame")
		})
		a.Explain("The most frames a second. With vsync off, it spares the battery and the fan.")
	}
	a.Toggle(a.settingsRow(box), "Show frame rate", &s.ShowFPS)
	box.CutTop(kit.Gap)
	a.Section(box, "Sound")
	kit.Slide(&a.UI, a.settingsRow(box), "Volume", fmt.Sprintf("%d%%", s.Volume), &s.Volume, kit.Range{Max: 100, Step: 5})
	kit.Slide(&a.UI, a.settingsRow(box), "Music", fmt.Sprintf("%d%%", s.MusicVolume), &s.MusicVolume, kit.Range{Max: 100, Step: 5})
	a.Explain("It plays in the main menu and after a match, never during one.")
}

func (p *settingsPage) controls(a *app, box *paint.Rect) {
	const rows = (input.Actions + 1) / 2
	a.Columns(box, 330, 2, func(i int, column *paint.Rect) {
		first := input.Action(i) * rows
		for action := first; action < min(first+rows, input.Actions); action++ {
			row := column.CutTop(a.AtLeastAFinger(26.5)+3).Inset(0, 1.5)
			labels := a.keys.Labels(action, a.In.Pad, a.layout)
			if a.Value(row, action.String(), strings.Join(labels, ", "), "Not set") {
				p.binding = true
				p.action = action
				p.moved = ""
			}
			a.Explain(cmp.Or(p.moved, "Choose an action, then press its new key or button."))
		}
	})
}

func (p *settingsPage) awaitControl(a *app) {
	a.Page("binding", "")
	box := a.Panel(p.action.String(), 460, 190)
	footer := a.Footer(&box)
	a.Paragraph(&box, kit.Text, "Press a key, a mouse button or a gamepad button, or turn the wheel.")
	// The button never has the focus, or Enter and Space could not be bound.
	cancelled := a.Button(footer.CutLeft(130), "Cancel")
	a.Forget("binding")
	if !a.Touch {
		a.Text(footer, kit.Note.At(paint.End), "Esc or Start cancels too.")
	}
	if cancelled && (a.Touch || a.In.Presses(input.MouseLeft)) {
		p.binding = false
		return
	}
	// A finger on the screen is not the mouse's button.
	if len(a.In.Pressed) == 0 || a.Touch && a.In.Pressed[0] == input.MouseLeft {
		return
	}
	p.binding = false
	if c := a.In.Pressed[0]; input.Bindable(c) {
		if loser, taken := a.keys.Bind(p.action, c); taken {
			p.moved = fmt.Sprintf("%s was taken from %q.", a.layout.Label(c), loser)
		}
	}
}
