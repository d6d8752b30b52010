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

// A saver keeps the settings on disk, and tells the player what cannot be saved.
type saver struct {
	*app
	// savedAt is when the settings were last checked for changes.
	savedAt float64
	// failing is set if the last attempt to save failed.
	failing bool
	warning warning
}

// A warning is a line shown on top of any screen, which does not stop the game.
type warning struct {
	text  string
	until float64
}

// warn tells the player of a problem, on screen and in the terminal.
func (s *saver) warn(err error) {
	if text := sentence(err); text != s.warning.text {
		s.warning.text = text
		s.report(err)
	}
	s.warning.until = s.Now + warningTime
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
func (s *saver) autosave() {
	if s.Now-s.savedAt >= autosaveEvery && s.opts.Problem == nil {
		s.save()
	}
}

// save writes the settings if they have changed since the last attempt, and warns if that fails.
func (s *saver) save() {
	s.savedAt = s.Now
	s.prefs.Keys = s.keys.SaveTo(s.prefs.Keys)
	if !s.prefs.Changed() {
		return
	}
	err := s.prefs.Save()
	// Play changes the settings too, as each item is first named. That must not bring the warning back over the score.
	if err != nil && (!s.failing || !s.aiming()) {
		s.warn(err)
	}
	s.failing = err != nil
}

// saveBeforeExit tries once more, since the disk may have room again.
func (s *saver) saveBeforeExit() error {
	s.prefs.Keys = s.keys.SaveTo(s.prefs.Keys)
	return s.prefs.Save()
}

// quitFromMenu ends the program, after a notice if settings are about to be lost.
func (s *saver) quitFromMenu() {
	if err := s.saveBeforeExit(); err != nil {
		s.push(noticePage{title: "Settings not saved", text: sentence(err), fatal: true})
		return
	}
	s.quit = true
}
