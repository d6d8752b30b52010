package ui

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/net/wire"
)

// party is the player's part in running a match: readiness, votes and the console.
type party struct {
	// remote is the server's console, once the player has logged in to the server at remoteAt.
	remote   play.Console
	remoteAt netip.AddrPort
	// orders are the commands of buttons that have yet to be answered.
	orders []*job[console.Reply]
	// name is the one that the server was last asked for.
	name string
	// clean hides a spectator's hints and messages.
	clean     bool
	totals    standingsCache
	console   consolePage
	sawFinale bool
	// roster is who was here at rosterAt, and departed are the last who have left.
	roster, departed []client.Row
	rosterAt         float64
}

// console returns the server's console, or nil if the player may not use it.
func (m *match) console() play.Console {
	if m.Hosted != nil {
		return m.Hosted.Console()
	}
	return m.party.remote
}

// order gives a console command in the background. The answer is shown when it comes.
func (m *match) order(line string) {
	run := m.console()
	m.party.orders = append(m.party.orders, startJob(func() (console.Reply, error) { return run(line) }))
}

// followParty shows the answers to commands, and tells the server of input and of a change of name.
func (m *match) followParty(a *app) {
	p := &m.party
	p.orders = slices.DeleteFunc(p.orders, func(order *job[console.Reply]) bool {
		finished := order.finished()
		if finished && order.err != nil {
			a.complain("Cannot do that", order.err)
		} else if finished && !order.value.Announced {
			for line := range strings.Lines(order.value.Text) {
				m.link.Note(line)
			}
		}
		return finished
	})
	// A login outlasts a lost connection, but is for one server.
	if p.remote != nil && m.inPlay() && (m.Server != p.remoteAt || m.Hosted != nil) {
		p.remote = nil
		m.link.Note("The match has another host, so you are logged out as its admin.")
	}
	if in := a.In; len(in.Pressed)+len(in.Typed)+len(in.Touches) > 0 || in.Wheel != 0 || in.MovedX != 0 || in.MovedY != 0 {
		m.link.NoteInput()
	}
	if m.inPlay() && a.Now-p.rosterAt > 0.5 {
		p.rosterAt = a.Now
		p.followDepartures(m.Rows)
	}
	m.followFinale(a)
	_, editing := a.top().(*settingsPage)
	if name := proto.CleanName(a.name()); name != p.name && m.inPlay() && (!editing || !a.Typing()) {
		p.name = name
		m.link.Say("/name "+name, false)
	}
}

// canGetReady reports whether the player is asked to get ready, and has not.
func (m *match) canGetReady() bool {
	me, _ := m.Row(m.Me.Slot)
	return m.Party.ReadyUp && hud.MayVote(&m.Frame.Frame) && !me.Ready
}

// takePartyKeys acts on the keys for readiness, votes and the clean view.
func (m *match) takePartyKeys(a *app) {
	presses := func(action input.Action) bool { return m.inPlay() && a.In.Presses(a.keys[action]...) }
	switch polling := m.Party.Poll.Subject != ""; {
	case polling && presses(input.Yes):
		m.link.Say("/yes", false)
	case polling && presses(input.No):
		m.link.Say("/no", false)
	case m.Party.ReadyUp && presses(input.Ready):
		m.link.Say("/ready", false)
	case m.Party.ReadyUp && presses(input.NotReady):
		m.link.Say("/unready", false)
	case m.Me.Team == entities.Spectator && presses(input.CleanView):
		m.party.clean = !m.party.clean
	}
}

// A partyButton is one of those beside the match's menu. With no press it cannot be used now.
type partyButton struct {
	label, help string
	press       func()
}

// A buttonList keeps a button that is not offered, so that the others do not move under the pointer.
type buttonList []partyButton

func (l *buttonList) add(offered bool, label, help string, press func()) {
	if !offered {
		press = nil
	}
	*l = append(*l, partyButton{label, help, press})
}

func (a *app) partyButton(area paint.Rect, button partyButton) (pressed bool) {
	if button.press == nil {
		a.Unavailable(area, button.label)
		return false
	}
	pressed = a.Button(area, button.label)
	a.Explain(button.help)
	return pressed
}

// buttonColumns cuts rows of buttons off the top of box. It returns what the pressed one does, or else a function that does nothing.
func (a *app) buttonColumns(box *paint.Rect, columns int, buttons []partyButton) (press func()) {
	press = func() {}
	for some := range slices.Chunk(buttons, columns) {
		row := a.Row(box)
		for i, button := range some {
			if a.partyButton(row.Column(i, columns, 2), button) {
				press = button.press
			}
		}
	}
	return press
}

// partyButtons are what the player can do beyond playing. Which there are depends only on who the player is.
func (m *match) partyButtons(a *app) (buttons buttonList) {
	say := func(line string) func() { return func() { m.link.Say(line, false); a.pop() } }
	me, _ := m.Row(m.Me.Slot)
	lobby := m.Party.Lobby
	polling, voter := lobby.Poll.Subject != "", me.TakesPart()
	question := hud.Capitalised(wire.Clean(lobby.Poll.Subject, 40)) + "?"

	if m.console() != nil {
		buttons = m.hostButtons(a)
	}
	if me.Ready {
		buttons.add(lobby.ReadyUp && voter, "Not ready", "The others wait for you again.", say("/unready"))
	} else {
		buttons.add(lobby.ReadyUp && voter, "Ready", "The match starts when everybody is.", say("/ready"))
	}
	buttons.add(true, "Results", "The evening's standings and matches.", a.openResults)
	if m.Solo {
		return buttons
	}
	buttons.add(m.console() != nil || m.Party.Bracket.Format != tournament.Off, "Tournament", "Duels as a knockout or a league.", a.openTournament)
	buttons.add(!polling && voter && lobby.Voting, "Call a vote", "To pause, restart, kick or change the match.", func() { openVote(a) })
	buttons.add(polling && voter, "Vote yes", question, say("/yes"))
	buttons.add(polling && voter, "Vote no", question, say("/no"))
	if m.console() == nil && lobby.HasAdmin {
		buttons.add(true, "Admin login", "Run this server with its admin password.", func() { openLogin(a) })
	}
	return buttons
}

func (m *match) hostButtons(a *app) (buttons buttonList) {
	order := func(line string) func() { return func() { m.order(line); a.pop() } }
	discard := func(question, label, line string) func() { return func() { m.discardMatch(a, question, label, line) } }
	lobby := m.Party.Lobby

	buttons.add(m.Phase == entities.WarmUp, "Start now", "Ends the warm-up without waiting for anybody.", order("start"))
	buttons.add(true, "Restart", "Begins this match again.", discard("Restart the match?", "Restart it", "restart"))
	buttons.add(true, "Next match", "Skips to the next arena.", discard("Skip to the next match?", "Skip", "next"))
	if m.Solo {
		return buttons
	}
	if lobby.Pause >= proto.PausedByVote && lobby.ResumeIn == 0 {
		buttons.add(true, "Unpause", "The match goes on after a countdown.", order("resume"))
	} else {
		buttons.add(true, "Pause", "Stops the match for everybody.", order("pause"))
	}
	if lobby.Locked {
		buttons.add(true, "Unlock teams", "Players can join in and change team again.", func() { m.order("unlock") })
	} else {
		buttons.add(true, "Lock teams", "Nobody can join in or change team.", func() { m.order("lock") })
	}
	buttons.add(m.Mode.HasTeams(), "Shuffle", "Deals even teams, by the standings.", discard("Shuffle the teams?", "Shuffle them", "shuffle"))
	buttons.add(m.Hosted != nil, "Rotation", "Which arenas follow, and in which modes.", func() {
		a.openRotation(m.Hosted.Status().Rotation, m.Hosted.SetRotation)
	})
	buttons.add(true, "Console", "All the commands, such as bans and unban.", m.party.console.open(a))
	buttons.add(lobby.Poll.Subject != "", "Veto", "Calls the vote off.", order("veto"))
	return buttons
}

// showPartyButtons draws them in the corner of the match's menu.
func (m *match) showPartyButtons(a *app) {
	const columns, width, helpHeight = 3, 486, 22
	buttons := m.partyButtons(a)
	height := (kit.RowHeight+kit.Gap)*float64((len(buttons)+columns-1)/columns) + helpHeight + 22
	box := paint.Box(a.Screen.W-width-20, a.Screen.H-height-20, width, height)
	a.Plate(box, 14, paint.Ink.Fade(0.88))
	box = box.Inset(12, 8)
	box.CutTop(6)
	help := box.CutBottom(helpHeight)
	press := a.buttonColumns(&box, columns, buttons)
	a.Help(help.Inset(6, 0))
	press()
}

// fullPage offers a full match to watch.
type fullPage struct{ address, password string }

func (p fullPage) show(a *app) {
	a.Page("full", "Watch")
	box := a.Panel("The match is full", 520, 190)
	footer := a.Footer(&box)
	a.Paragraph(&box, kit.Text, "Every player's place is taken. You can watch, and join in from the menu when somebody leaves.")
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
	} else if a.Primary(footer.CutRight(160), "Watch") {
		a.pop()
		a.watchOnly = true
		a.join(p.address, p.password)
	}
}
