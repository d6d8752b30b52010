package ui

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// matchMenu is what Esc opens in a match.
type matchMenu struct{}

func (a *app) openMatchMenu() {
	a.Forget("match")
	a.push(matchMenu{})
}

func (matchMenu) show(a *app) {
	a.Page("match", "Resume")
	m := a.match
	if a.Touch {
		m.showTouchMenu(a)
		return
	}
	column := a.sideMenu()
	column.CutTop(max(column.H-490, 0) / 2)
	title, about := "Paused", ""
	if !m.Solo {
		title, about = "Menu", m.goingOn()
	}
	head := column.CutTop(48).Inset(16, 0)
	a.Text(head, kit.Title.Sized(36).In(paint.Ember).Shadowed(), title)
	a.Text(head, kit.Note.At(paint.End), about)
	if !m.Solo {
		a.Text(column.CutTop(20).Inset(16, 0), kit.Strong.Elided(), m.ServerName)
	}
	a.Text(column.CutTop(20).Inset(16, 0), kit.Note.Elided(), hud.MatchTitle(&m.Frame.Frame))
	column.CutTop(10)

	entries := append([]partyButton{{label: "Resume", press: a.pop}}, m.menuEntries(a)...)
	entries = append(entries, partyButton{label: "Leave", press: func() { m.askToLeave(a) }})
	press := func() {}
	for _, entry := range entries {
		if a.Entry(column.CutTop(37).Inset(0, 1.5), entry.label, entry.help) {
			press = entry.press
		}
	}
	if m.Hosted != nil && !m.Solo {
		column = column.Inset(16, 0)
		column.CutTop(6)
		a.Paragraph(&column, kit.Text.In(paint.Aqua).Elided(), m.invitation(3))
		a.Paragraph(&column, kit.Note.In(paint.Ember).Elided(), m.hint)
		m.invite.draw(&a.UI, paint.Box(a.Screen.W-330, 24, 300, 220), 165, paint.End)
	}
	m.showPartyButtons(a)
	if a.Back() || a.In.Presses(input.PadStart) {
		press = a.pop
	}
	if a.top() == page(matchMenu{}) {
		press()
	}
}

// goingOn says what the match does while the menu is open.
func (m *match) goingOn() string {
	switch {
	case m.Solo || m.Party.Paused():
		return "The match is paused"
	case m.Phase == entities.Over:
		return "The match is over"
	}
	return "The match goes on"
}

// menuEntries are those between Resume and Leave.
func (m *match) menuEntries(a *app) (entries []partyButton) {
	add := func(label, about string, press func()) { entries = append(entries, partyButton{label, about, press}) }
	me, _ := m.Row(m.Me.Slot)
	for _, team := range m.teamsBeside(me) {
		add(teamEntries[team], "", func() {
			m.link.JoinTeam(team)
			a.pop()
		})
	}
	if !inBrowser && m.Hosted != nil {
		add("Change match", "Arena, mode, rules, bots", func() { a.openChange() })
	}
	if !m.Solo {
		add("Players", "", a.openPlayers)
	}
	// A guest seldom needs the panel, and has a key for it except on a phone or a gamepad.
	if m.Hosted != nil || a.Touch || a.In.Pad {
		add("Network", "Graphs and experiments", func() {
			a.pop()
			a.push(networkPage{})
		})
	}
	add("How to play", "", a.openHowToPlay)
	add("Settings", "", a.openSettings)
	return entries
}

var teamEntries = [...]string{
	entities.Free: "Join the match", entities.Orange: "Join Orange", entities.Blue: "Join Blue", entities.Spectator: "Spectate",
}

// teamsBeside are the sides that a player can change to.
func (m *match) teamsBeside(player client.Row) []entities.Team {
	switch watching := !player.TakesPart(); {
	case watching && m.Mode.HasTeams():
		return []entities.Team{entities.Orange, entities.Blue}
	case watching:
		return []entities.Team{entities.Free}
	case m.Mode.HasTeams():
		return []entities.Team{sim.Rival(player.Team), entities.Spectator}
	}
	return []entities.Team{entities.Spectator}
}
