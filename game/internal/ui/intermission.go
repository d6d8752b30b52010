package ui

import (
	"cmp"
	"fmt"
	"math"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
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
	title, doing, progress := "Loading", "Building "+arenaLabel(cmp.Or(m.ArenaName, "the arena")), a.viewport.Progress()
	switch {
	case m.Interruption != "":
		title, doing, progress = "One moment", m.Interruption, 0
	case m.Stage == client.Connecting && m.address != "":
		title, doing, progress = "Joining", "Calling "+m.address, 0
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
		if a.Button(footer.CutRight(130), "Menu") {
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

// showEnd is the result, the scores and the vote. While typing, it leaves the
// vote out and returns the place for the line of chat.
func (m *match) showEnd(a *app, typing bool) (chatLine paint.Rect) {
	word, result := hud.Verdict(&m.Standings)
	if m.Party.Result != nil && len(m.Party.Result.Players) == 2 {
		result = m.Party.Result.Outcome()
	}
	board := m.board()
	_, height := board.Size()
	// The scores key shows everybody, which the result has no room for in a large match.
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
	heading.CutLeft(a.Width(kit.Title, word) + 18)
	a.Text(heading, kit.Strong.Sized(17).In(paint.Ember).Elided(), result)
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
