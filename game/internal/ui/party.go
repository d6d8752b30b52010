package ui

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/net/wire"
)

// party is the player's part in running a match: readiness, votes and the console.
type party struct {
	// remote is the server's console, once the player has logged in to it.
	remote play.Console
	// orders are the commands of buttons that have yet to be answered.
	orders []*job[console.Reply]
	// name is the one that the server was last asked for.
	name string
	// clean hides a spectator's hints and messages.
	clean   bool
	totals  standingsCache
	console consolePage
}

// console returns the server's console, or nil if the player may not use it.
func (m *match) console() play.Console {
	if m.Hosted != nil {
		return m.Hosted.Console()
	}
	return m.party.remote
}

// order gives a console command in the background. A refusal is shown when it comes.
func (m *match) order(line string) {
	run := m.console()
	m.party.orders = append(m.party.orders, startJob(func() (console.Reply, error) { return run(line) }))
}

// followParty shows what has been refused, and passes on a change of name.
func (m *match) followParty(a *app) {
	p := &m.party
	p.orders = slices.DeleteFunc(p.orders, func(order *job[console.Reply]) bool {
		finished := order.finished()
		if finished && order.err != nil {
			a.complain("Cannot do that", order.err)
		}
		return finished
	})
	// A login is for one server, and the match may be moving to another.
	if m.Interruption != "" {
		p.remote = nil
	}
	_, editing := a.top().(*settingsPage)
	if name := proto.CleanName(a.name()); name != p.name && m.inPlay() && (!editing || !a.Typing()) {
		p.name = name
		m.link.Say("/name "+name, false)
	}
}

// takePartyKeys acts on the keys for readiness, votes and the clean view.
func (m *match) takePartyKeys(a *app) {
	presses := func(action input.Action) bool { return m.inPlay() && a.In.Presses(a.keys[action]...) }
	switch polling := m.Party.Poll.Subject != ""; {
	case polling && presses(input.Yes):
		m.link.Say("/yes", false)
	case polling && presses(input.No):
		m.link.Say("/no", false)
	case m.Party.ReadyUp && presses(input.Yes):
		m.link.Say("/ready", false)
	case m.Party.ReadyUp && presses(input.No):
		m.link.Say("/unready", false)
	case m.Watching.Active && presses(input.CleanView):
		m.party.clean = !m.party.clean
	}
}

// A partyButton is one of those beside the match's menu.
type partyButton struct {
	label, help string
	press       func()
}

// partyButtons are what the player can do now, beyond playing.
func (m *match) partyButtons(a *app) (buttons []partyButton) {
	add := func(offered bool, label, help string, press func()) {
		if offered {
			buttons = append(buttons, partyButton{label, help, press})
		}
	}
	say := func(line string) func() { return func() { m.link.Say(line, false); a.pop() } }
	order := func(line string) func() { return func() { m.order(line); a.pop() } }
	me, _ := m.Row(m.Me.Slot)
	lobby, admin, shared := m.Party.Lobby, m.console() != nil, !m.Solo
	polling, voter := lobby.Poll.Subject != "", hud.MayVote(&m.Frame.Frame)
	question := hud.Capitalised(wire.Clean(lobby.Poll.Subject, 40)) + "?"
	paused := m.Party.Paused() && lobby.ResumeIn == 0

	add(lobby.ReadyUp && voter && !me.Ready, "Ready", "The match starts when everybody is.", say("/ready"))
	add(lobby.ReadyUp && voter && me.Ready, "Not ready", "The others wait for you again.", say("/unready"))
	add(admin && m.Phase == entities.WarmUp, "Start now", "Ends the warm-up without waiting for anybody.", order("start"))
	add(polling && voter, "Vote yes", question, say("/yes"))
	add(polling && voter, "Vote no", question, say("/no"))
	add(polling && admin, "Veto", "Calls the vote off.", order("veto"))
	add(!polling && voter && shared && lobby.Voting, "Call a vote", "To restart, kick, shuffle or change the match.", func() { openVote(a) })
	add(admin && shared && !paused, "Pause", "Stops the match for everybody.", order("pause"))
	add(admin && paused, "Unpause", "The match goes on after a countdown.", order("resume"))
	add(admin, "Restart", "Begins this match again.", order("restart"))
	add(admin, "Next match", "Skips to the next arena.", order("next"))
	add(admin && shared && m.Mode.HasTeams(), "Shuffle", "Deals the teams anew. A match in play begins again.", order("shuffle"))
	add(admin && shared && !lobby.Locked, "Lock teams", "Nobody can join in or change team.", func() { m.order("lock") })
	add(admin && lobby.Locked, "Unlock teams", "Players can join in and change team again.", func() { m.order("unlock") })
	add(true, "Results", "The evening's standings and matches.", a.openResults)
	add(admin && shared, "Console", "All the commands, such as bans and unban.", m.party.console.open(a))
	add(!admin, "Admin login", "Run this server with its admin password.", func() { openLogin(a) })
	return buttons
}

// showPartyButtons draws them in the corner of the match's menu.
func (m *match) showPartyButtons(a *app) {
	const width, rowHeight, helpHeight = 340, 36, 42
	buttons := m.partyButtons(a)
	height := rowHeight*float64((len(buttons)+1)/2) + helpHeight + 16
	box := paint.Box(a.Screen.W-width-20, a.Screen.H-height-20, width, height)
	a.Plate(box, 14, paint.Ink.Fade(0.88))
	box = box.Inset(12, 8)
	box.CutTop(4)
	help := box.CutBottom(helpHeight - 4)
	press := func() {}
	for pair := range slices.Chunk(buttons, 2) {
		row := box.CutTop(rowHeight).Inset(0, 3)
		for i, button := range pair {
			if a.Button(row.Column(i, 2, 4), button.label) {
				press = button.press
			}
			a.Explain(button.help)
		}
	}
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
		a.opts.Play.Spectate = true
		a.join(p.address, p.password)
		a.opts.Play.Spectate = false
	}
}
