package ui

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/ui/touch"
)

// This file has the screens of a match that are laid out anew for a touch screen. The others only scroll.

// situation decides which buttons lie over the match.
func (m *match) situation() touch.Situation {
	return touch.Situation{
		Watching:    m.Watching.Active,
		CanSwitch:   !m.Watching.Active && !m.Instagib,
		CanZoom:     m.Me.Status == entities.Alive && sim.Specs[m.Me.Weapon].Zoom > 0,
		CanGetReady: m.canGetReady(),
		CanVote:     m.Party.Poll.Subject != "" && hud.MayVote(&m.Frame.Frame),
	}
}

// scoresPage is the scoreboard for a player who has no key to hold.
type scoresPage struct{}

func (scoresPage) show(a *app) {
	a.Page("scores", "Back")
	area := a.Panel("Scores", 660, 524)
	footer := a.Footer(&area)
	a.Scroll(area, func(box *paint.Rect) { a.match.board().List(&a.UI, box) })
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
	}
	footer = footer.Inset(8, 2)
	a.Paragraph(&footer, kit.Note.At(paint.End).Elided(), hud.MatchTitle(&a.match.Frame.Frame))
}

// buttonGrid cuts rows of buttons off the top of box. It returns what the pressed one does, or else a function that does nothing.
func (a *app) buttonGrid(box *paint.Rect, buttons []partyButton) (press func()) {
	return a.buttonColumns(box, max(int(box.W/165), 1), buttons)
}

func (m *match) showTouchMenu(a *app) {
	area := a.Panel("Menu", 660, 400)
	footer := a.Footer(&area)
	var press func()
	a.Scroll(area, func(box *paint.Rect) {
		a.Text(box.CutTop(22), kit.Note.Elided(), hud.MatchTitle(&m.Frame.Frame)+". "+m.goingOn()+".")
		press = a.buttonGrid(box, append(m.menuEntries(a), m.partyButtons(a)...))
	})
	if a.Button(footer.CutLeft(130), "Leave") {
		press = func() { m.askToLeave(a) }
	}
	if a.Primary(footer.CutRight(190), "Resume") || a.Back() || a.In.Presses(input.PadStart) {
		press = a.pop
	}
	press()
}

func (m *match) showTouchEnd(a *app) {
	a.Page("end", "")
	word, outcome := hud.Verdict(&m.Standings)
	area := a.Panel(word, 660, 524)
	footer := a.Footer(&area)
	next := paint.Box(area.X+area.W/3, area.Y-32, area.W*2/3, 30)
	if a.Narrow() {
		next = area.CutBottom(24)
	}
	a.Text(next, kit.Note.At(paint.End).Elided(), hud.NextMatch(&m.Frame.Frame))
	// A thumb that is still firing must not vote.
	if a.Now-m.overAt < voteGuard {
		a.IgnoreFinger()
	}
	a.Scroll(area, func(box *paint.Rect) {
		a.Text(box.CutTop(24), kit.Strong.Sized(17).In(paint.Ember).Elided(), outcome)
		hud.Messages(&a.UI, box.CutTop(hud.MessagesHeight(&a.UI, box.W, m.Messages, 2)), m.Messages, false)
		m.showTouchBallot(a, box)
		m.showTouchResult(a, box)
	})

	if a.Button(footer.Column(0, 3, 2), "Menu") {
		a.openMatchMenu()
	}
	if a.Button(footer.Column(1, 3, 2), "Chat") {
		a.push(new(chatPage))
	}
	switch last, result := footer.Column(2, 3, 2), m.Party.Result; {
	case m.canGetReady():
		if a.Primary(last, "Ready") {
			m.link.Say("/ready", false)
		}
	case result != nil && result.Replay != "" && a.Button(last, "Replay"):
		a.watchMatch(uint64(result.ID))
	}
}

func (m *match) showTouchBallot(a *app, box *paint.Rect) {
	if len(m.Ballot) == 0 {
		return
	}
	a.Section(box, m.ballotTitle())
	columns := min(len(m.Ballot), max(int(box.W/220), 1))
	var row paint.Rect
	for i, choice := range m.Ballot {
		if i%columns == 0 {
			row = box.CutTop(ballotHeight).Inset(2, 3)
		}
		m.ballotButton(a, row.Column(i%columns, columns, 8), i, choice)
	}
}

func (m *match) showTouchResult(a *app, box *paint.Rect) {
	view, result := a.resultsView(), m.Party.Result
	if result == nil {
		m.board().List(&a.UI, box)
		return
	}
	if m.inTournament() {
		m.bracket().Draw(&a.UI, box.CutTop(m.bracket().ListHeight()))
	}
	view.ListMatch(&a.UI, box, result)
	view.ListStandings(&a.UI, box, "The evening", m.party.totals.of(m.Party.Evening), m.Party.Evening.Ranking())
}

// showTouchNetwork leaves out the lessons and the cards, which need a keyboard and a larger screen.
func (m *match) showTouchNetwork(a *app) {
	area := a.Panel("Network", 560, 524)
	footer := a.Footer(&area)
	a.Scroll(area, func(box *paint.Rect) {
		m.showLink(a, box.CutTop(380))
		m.showSwitches(a, box.CutTop(400))
	})
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
	}
}
