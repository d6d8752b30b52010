package ui

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// endBarHeight is the room that showEndBar needs, of which the arenas' cards take ballotHeight.
const endBarHeight, ballotHeight = 126, 76

// voteGuard is how many seconds the end screen ignores input, so that a player
// who is still firing does not vote by accident.
const voteGuard = 0.8

// showEndBar is the foot of the end screen: the chat, the vote and the buttons. While
// typing, it leaves the vote out and returns the place for the line of chat.
func (m *match) showEndBar(a *app, bar paint.Rect, typing bool) (chatLine paint.Rect) {
	if typing {
		chatLine = bar.CutBottom(30)
		hud.Messages(&a.UI, bar, m.Messages, true)
		return chatLine
	}
	a.Page("end", "")
	if a.Now-m.overAt < voteGuard {
		a.In.Pressed = slices.DeleteFunc(a.In.Pressed, func(c input.Control) bool { return c != input.Escape })
	}
	cards := bar.CutBottom(ballotHeight)
	bar.CutBottom(6)
	for i, choice := range m.Ballot {
		a.Page("end", "vote0")
		m.ballotButton(a, cards.Column(i, max(len(m.Ballot), 3), 8), i, choice)
	}
	next := hud.NextMatch(&m.Frame.Frame)
	if !m.cleanView() {
		m.showEndButtons(a, &bar)
		// The chat gives way, so that the names of those who are awaited are not cut short.
		const narrowestChat = 160
		hud.Messages(&a.UI, bar.CutRight(max(min(300, bar.W/2, bar.W-a.Width(kit.Note, next)-12), narrowestChat)), m.Messages, false)
		bar.CutRight(8)
	}
	a.Text(bar.CutTop(22), kit.Note.In(paint.White).Elided(), next)
	switch poll := m.Party.Poll; {
	case poll.Subject != "":
		keys := fmt.Sprintf("%s yes (%d of %d), %s no", a.key(input.Yes), poll.Yes, poll.Needed, a.key(input.No))
		bar.CutRight(a.Text(bar, kit.Note.In(paint.Aqua).At(paint.End), keys) + 8)
		a.Text(bar, kit.Strong.Sized(14).In(paint.Aqua).Elided(), hud.Capitalised(poll.Subject)+"?")
	case len(m.Ballot) > 0:
		a.Text(bar, kit.Heading, m.ballotTitle())
	}
	return paint.Rect{}
}

func (m *match) showEndButtons(a *app, bar *paint.Rect) {
	menu := bar.CutRight(96).Inset(0, 5)
	if result := m.Party.Result; result != nil && result.Replay != "" && a.Button(bar.CutRight(100).Inset(0, 5), "Replay") {
		a.watchMatch(uint64(result.ID))
	}
	if a.Button(menu, "Menu") {
		a.openMatchMenu()
	}
	if m.canGetReady() && a.Primary(bar.CutRight(140).Inset(0, 5), a.withKey("Ready", input.Ready)) {
		m.link.Say("/ready", false)
	}
	bar.CutRight(8)
}

// withKey adds an action's key to a button's label, unless the device in use has none for it.
func (a *app) withKey(label string, action input.Action) string {
	if keys := a.keys.Labels(action, a.In.Pad, a.layout); len(keys) > 0 {
		return label + " (" + keys[0] + ")"
	}
	return label
}

func (m *match) ballotTitle() string {
	if hud.MayVote(&m.Frame.Frame) {
		return "Vote for the next arena"
	}
	return "The players vote"
}

func (m *match) ballotButton(a *app, area paint.Rect, i int, choice client.Choice) {
	var lit, pressed bool
	if hud.MayVote(&m.Frame.Frame) {
		lit, pressed = a.Area("vote"+strconv.Itoa(i), area)
	}
	if pressed {
		m.link.Vote(i)
	}
	if i == m.MyVote {
		a.Fill(area.Inset(-2, -2), paint.Aqua)
	} else if lit {
		a.Fill(area.Inset(-2, -2), paint.White)
	}
	a.Fill(area, paint.Slate)
	area = area.Inset(4, 4)
	what := choice.Mode.Title()
	if choice.Stay {
		what = "Stay and play again"
	}
	hud.ArenaCard(&a.UI, area, &choice.Card, what, choice.Suits())
	if choice.Votes > 0 {
		style, votes := kit.Title.Sized(18).In(paint.Ink).At(paint.Middle), strconv.Itoa(choice.Votes)
		badge := paint.Box(area.X, area.Y, a.Width(style, votes)+12, 24)
		a.Fill(badge, paint.Aqua)
		a.Text(badge, style, votes)
	}
}
