package ui

import (
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	// autosaveEvery is the seconds between looking for changed settings.
	autosaveEvery = 1
	// warningTime is how many seconds a warning stays on screen.
	warningTime = 8
)

// A warning is a line shown on top of any screen, which does not stop the game.
type warning struct {
	text  string
	until float64
}

// warn tells the player of a problem, on screen and in the terminal.
func (a *app) warn(err error) {
	if text := sentence(err); text != a.warning.text {
		a.warning.text = text
		a.report(err)
	}
	a.warning.until = a.Now + warningTime
}

func (w warning) draw(u *kit.UI) {
	if u.Now >= w.until {
		return
	}
	u.Overlay()
	style, screen := kit.Strong.Sized(14).In(paint.Ink).At(paint.Middle).Elided(), u.Screen
	bar := screen.CutTop(min(u.Height(style, w.text, screen.W-40), 3*style.Leading()) + 8)
	u.Fill(bar, paint.Ember)
	bar = bar.Inset(20, 4)
	u.Paragraph(&bar, style, w.text)
}

// autosave saves changed settings soon after the change, wherever it was made,
// so that a failure is shown while the window is still open.
func (a *app) autosave() {
	if a.Now-a.savedAt >= autosaveEvery && a.opts.Problem == nil {
		a.save()
	}
}

// save writes the settings if they have changed since the last attempt, and warns if that fails.
func (a *app) save() {
	a.savedAt = a.Now
	a.prefs.Keys = a.keys.SaveTo(a.prefs.Keys)
	if !a.prefs.Changed() {
		return
	}
	if err := a.prefs.Save(); err != nil {
		a.warn(err)
	}
}

// saveBeforeExit tries once more, since the disk may have room again.
func (a *app) saveBeforeExit() error {
	a.prefs.Keys = a.keys.SaveTo(a.prefs.Keys)
	return a.prefs.Save()
}

// quitFromMenu ends the program, after a notice if settings are about to be lost.
func (a *app) quitFromMenu() {
	if err := a.saveBeforeExit(); err != nil {
		a.push(noticePage{title: "Settings not saved", text: sentence(err), fatal: true})
		return
	}
	a.quit = true
}
