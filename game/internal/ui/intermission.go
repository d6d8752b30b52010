package ui

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// anyServer stands for the address when the first server found is joined.
const anyServer = "the first match found"

// voteGuard is how many seconds the end screen ignores input, so that a player
// who is still firing does not vote by accident.
const voteGuard = 0.8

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
	whole := m.Party.Result == nil || len(m.Rows) > 10 && a.In.Holds(a.keys[input.Scores]...)
	if !whole {
		height = 524
	}
	box := a.Panel(word, 936, min(height+166, 524))
	heading := paint.Box(box.X, box.Y-44, box.W, 36)
	heading.CutLeft(a.Width(kit.Title, word) + 18)
	a.Text(heading, kit.Strong.Sized(17).In(paint.Ember).Elided(), result)
	strip := box.CutBottom(66)
	box.CutBottom(10)
	if whole {
		board.Table(&a.UI, box)
	} else {
		m.showResult(a, box)
	}
	hud.Messages(&a.UI, strip.CutLeft(280), m.Messages, false)
	strip.CutLeft(12)

	next := "Next match in " + hud.Clock(m.Left)
	if m.Party.Paused() {
		next = "Paused by the host"
	}
	a.Text(paint.Box(strip.X, strip.Y, strip.W, 22), kit.Note.At(paint.End), next)
	if typing {
		return strip.CutBottom(30)
	}
	a.Page("end", "")
	if poll := m.Party.Poll; poll.Subject != "" {
		line := strip.CutTop(22)
		line.CutRight(130)
		keys := fmt.Sprintf("%s yes (%d of %d), %s no", a.key(input.Yes), poll.Yes, poll.Needed, a.key(input.No))
		line.CutRight(a.Text(line, kit.Note.In(paint.Aqua).At(paint.End), keys) + 8)
		a.Text(line, kit.Strong.Sized(14).In(paint.Aqua).Elided(), hud.Capitalised(poll.Subject)+"?")
	} else if len(m.Ballot) > 0 {
		a.Text(strip.CutTop(22), kit.Heading, "Vote for the next arena")
	}
	strip = strip.CutBottom(38)
	menu, replay := strip.CutRight(100), paint.Rect{}
	if result := m.Party.Result; result != nil && result.Replay != "" {
		replay = strip.CutRight(100)
	}
	strip.CutRight(10)
	if a.Now-m.overAt < voteGuard {
		a.In.Pressed = slices.DeleteFunc(a.In.Pressed, func(c input.Control) bool { return c != input.Escape })
	}
	for i, choice := range m.Ballot {
		a.Page("end", "vote0")
		m.ballotButton(a, strip.Column(i, len(m.Ballot), 8), i, choice)
	}
	if replay.W > 0 && a.Button(replay, "Replay") {
		a.watchMatch(uint64(m.Party.Result.ID))
	}
	if a.Button(menu, "Menu") {
		a.openMatchMenu()
	}
	return paint.Rect{}
}

func (m *match) ballotButton(a *app, area paint.Rect, i int, choice client.Choice) {
	lit, pressed := a.Area("vote"+strconv.Itoa(i), area)
	if pressed {
		m.link.Vote(i)
	}
	fill, ink := paint.Slate, paint.White
	if i == m.MyVote {
		fill, ink = paint.Aqua, paint.Ink
	}
	if lit {
		a.Slab(area.Inset(1, -2), paint.White)
	}
	a.Slab(area.Inset(3, 0), fill)
	area = area.Inset(14, 0)
	if choice.Votes > 0 {
		area.CutRight(a.Text(area, kit.Title.Sized(18).In(ink).At(paint.End), strconv.Itoa(choice.Votes)) + 4)
	}
	a.Text(area, kit.Strong.In(ink).Elided(), arenaLabel(choice.Name))
}
