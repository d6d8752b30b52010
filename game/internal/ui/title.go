package ui

import (
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// showTitle shows the main menu.
func showTitle(a *app) {
	match, found := busiest(a.lan.servers(a.Now))
	// Each page has a focus of its own, so a match that appears is lit, unless a name is being typed.
	if !a.Typing() {
		a.lan.leads = found
	}
	if a.lan.leads {
		a.Page("title with a match", "Join now")
	} else {
		a.Page("title", "Play")
	}
	column := a.sideMenu()
	column.CutTop(max(column.H-500, 0) / 2)
	a.wordmark(column.CutTop(102))
	column.CutTop(4)

	entry := func(label, about string) bool {
		defer column.CutTop(2)
		return a.Entry(column.CutTop(33), label, about)
	}
	// The row is kept free, so that a match that appears moves nothing under the pointer.
	if row := column.CutTop(35); found && a.Entry(row.CutTop(33), "Join now", match.Name) {
		a.joinListed(match, false)
	}
	if entry("Play", "Alone, against bots") {
		a.openSetup(false)
	}
	if entry("Host", "Start a match for your LAN") {
		a.openSetup(true)
	}
	if entry("Join", "Find a match on your LAN") {
		a.openBrowser()
	}
	if entry("Results", "Standings and past matches") {
		a.openResults()
	}
	if entry("Replays", "Watch a match again") {
		a.openReplays()
	}
	if entry("How to play", "Keys, weapons and items") {
		a.openHowToPlay()
	}
	if entry("Settings", "") {
		a.openSettings()
	}
	if entry("Quit", "") {
		a.saver.quitFromMenu()
	}
	column.CutTop(6)
	a.identity(a.Row(&column), a.Row(&column))

	corner := a.Screen.Inset(16, 10)
	a.Text(corner.CutBottom(18), kit.Note.At(paint.End).Shadowed(), a.opts.Release)
}

// sideMenu shades the left of the screen, and returns the column for a menu there.
func (a *app) sideMenu() paint.Rect {
	shade := a.Screen
	a.FadeAcross(shade.CutLeft(380), paint.Ink.Fade(0.88), paint.Ink.Fade(0.7))
	a.FadeAcross(shade.CutLeft(260), paint.Ink.Fade(0.7), paint.Colour{})
	return paint.Box(48, 20, 360, a.Screen.H-40)
}

// wordmark is the game's name, over what it is.
func (a *app) wordmark(box paint.Rect) {
	style, row := kit.Title.Sized(76).Shadowed(), box.CutTop(80)
	row.CutLeft(14)
	row.CutLeft(a.Text(row, style, "Lan"))
	a.Text(row, style.In(paint.Ember), "fall")
	box.CutLeft(12)
	a.Slab(box.CutLeft(70).Inset(0, 9), paint.Ember)
	a.Slab(box.CutLeft(28).Inset(4, 9), paint.Aqua)
	a.Text(box.Inset(8, 0), kit.Text.Shadowed(), "An arena shooter for LAN parties")
}

// noticePage tells the player something, and waits until they have read it.
type noticePage struct {
	title, text string
	// fatal makes its button end the program.
	fatal bool
}

func (p noticePage) show(a *app) {
	a.Page("notice", "OK")
	const width = 620
	box := a.Panel(p.title, width, min(150+a.Height(kit.Text, p.text, min(width, a.Screen.W)-48), 500))
	footer := a.Footer(&box)
	a.Paragraph(&box, kit.Text.Elided(), p.text)
	if a.Primary(footer.CutRight(130), "OK") || a.Back() {
		a.quit = p.fatal
		a.pop()
	}
}
