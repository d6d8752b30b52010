package ui

import (
	"cmp"
	"fmt"
	"math"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// anyServer stands for the address when the first server found is joined.
const anyServer = "the first match found"

// showLoading is the screen before a match, and between arenas or hosts.
func (m *match) showLoading(a *app) {
	// Cancel starts without the focus, or a second Enter would undo the first.
	a.Page("loading", "")
	if m.Alone {
		// The keys need a button to start from, and this one is harmless.
		a.Page("alone", "Menu")
	}
	title, doing, progress := "Loading", "Building "+arenaLabel(cmp.Or(m.ArenaName, "the arena")), a.viewport.Progress()
	switch {
	case m.Interruption != "":
		title = "One moment"
		doing = m.Interruption
		progress = 0
	case m.Stage == client.Connecting && m.address != "":
		title = "Joining"
		doing = "Calling " + m.address
		progress = 0
	case m.Stage == client.Downloading:
		title, progress = "Downloading", m.Progress
		doing = fmt.Sprintf("%.0f%% of %s", 100*progress, arenaLabel(m.ArenaName))
	}
	box := a.Panel(title, 520, 196)
	footer := a.Footer(&box)
	a.Text(box.CutTop(26), kit.Strong.Elided(), doing)
	bar := box.CutTop(28).Inset(2, 10)
	a.Meter(bar, progress, paint.Ember)
	if progress == 0 {
		// With nothing to measure, a moving mark shows that the game is alive.
		a.Slab(bar.Part(0.15).Moved(0.85*bar.W*(0.5-0.5*math.Cos(3*a.Now)), 0), paint.Aqua)
	}
	if m.seen != nil {
		if m.Alone && !inBrowser && a.Button(footer.CutLeft(190), "Play on alone") {
			m.link.PlayAlone()
		}
		if a.aiming() && !a.Touch {
			a.Text(footer, kit.Note, "Esc opens the menu.")
		} else if a.Button(footer.CutRight(130), "Menu") {
			a.openMatchMenu()
		}
		return
	}
	cancel := a.Button(footer.CutRight(130), "Cancel")
	a.Text(footer, kit.Note.Elided(), m.ServerName)
	if cancel || a.Back() {
		a.leave(false)
	}
}

// showEnd is the podium or the tables, and the vote. While typing, it leaves the
// vote out and returns the place for the line of chat.
func (m *match) showEnd(a *app, typing bool) (chatLine paint.Rect) {
	if !typing {
		m.podium.takeKey(a)
	}
	if !m.podium.inView(a, m) {
		return m.showEndTables(a, typing)
	}
	m.podium.draw(a, m)
	screen := a.Screen
	plate := screen.CutBottom(endBarHeight+24).Centre().Around(936, endBarHeight+14)
	a.Plate(plate, 14, paint.Ink.Fade(0.88))
	if !typing {
		m.showSwap(a, paint.Box(plate.X+plate.W-swapWidth, plate.Y-36, swapWidth, 30), "Scores")
	}
	return m.showEndBar(a, plate.Inset(24, 7), typing)
}

const swapWidth = 130

// showSwap is the button that does what the scores key does.
func (m *match) showSwap(a *app, area paint.Rect, label string) {
	if m.cleanView() || len(m.podium.best) == 0 {
		return
	}
	a.Page("end", "")
	if a.Button(area, a.withKey(label, input.Scores)) && a.Now-m.overAt >= voteGuard {
		m.podium.toggled = !m.podium.toggled
	}
}

func (m *match) showEndTables(a *app, typing bool) (chatLine paint.Rect) {
	word, outcome := m.verdict()
	board := m.board()
	_, height := board.Size()
	// The result has no room for everybody in a large match, so holding the key shows them all.
	if len(m.Rows) > 10 && !typing && a.In.Holds(a.keys[input.Scores]...) {
		board.Draw(&a.UI)
		return paint.Rect{}
	}
	whole := m.Party.Result == nil
	if !whole {
		height = 524
	}
	box := a.Panel(word, 936, min(height+100+endBarHeight, 524))
	heading := paint.Box(box.X, box.Y-44, box.W, 36)
	if swap := heading.CutRight(swapWidth).Inset(0, 3); !typing {
		m.showSwap(a, swap, "Podium")
	}
	heading.CutLeft(a.Width(kit.Title, word) + 18)
	a.Text(heading, kit.Strong.Sized(17).In(paint.Ember).Elided(), outcome)
	bar := box.CutBottom(endBarHeight)
	box.CutBottom(6)
	switch {
	case whole:
		board.Table(&a.UI, box)
	case m.showsBoards():
		m.showStandingBoards(a, box)
	default:
		m.showResult(a, box)
	}
	return m.showEndBar(a, bar, typing)
}
