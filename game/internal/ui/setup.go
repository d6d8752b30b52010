package ui

import (
	"strconv"

	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// passwordLimit is in characters, each of which may take four bytes.
const passwordLimit = conf.MaxPassword / 4

// setupPage chooses a match to play alone or to host.
type setupPage struct {
	picker
	hosting bool
}

func (a *app) openSetup(hosting bool) *setupPage {
	if hosting {
		a.restoreHostForm()
	}
	p := &setupPage{picker: picker{mode: a.opts.Play.Mode}, hosting: hosting}
	p.pick(a, a.opts.Play.Arena)
	if a.opts.Play.Bots == conf.UsualBots {
		a.opts.Play.Bots = play.UsualBots
	}
	if !hosting {
		a.easeFirstMatch()
	}
	a.Forget("setup")
	a.push(p)
	return p
}

func (p *setupPage) show(a *app) {
	a.Page("setup", "Start")
	o := &a.opts.Play
	title, rows := "Play against bots", 7.0
	if p.hosting {
		title, rows = "Host a match", 11
	}
	column := a.sideMenu()
	column.W = 400
	column = column.Inset(0, (column.H-rows*34-96)/2)
	a.Text(column.CutTop(44), kit.Title.Sized(30).Shadowed(), title)
	column.CutTop(4)
	row := func() paint.Rect { return column.CutTop(34).Inset(0, 1.5) }

	if p.hosting {
		a.Edit(row(), kit.Field{Label: "Match name", Empty: proto.CleanName(a.name()) + "'s game", Limit: proto.MaxServerName}, &o.Name)
		a.Explain("What the others see in their list of matches.")
		a.Edit(row(), kit.Field{Label: "Password", Empty: "None: anyone may join", Limit: passwordLimit}, &o.Password)
		a.Explain("The others are asked for it when they join.")
	}
	p.rows(a, row(), row())
	o.Arena = p.arena
	o.Mode = p.mode
	a.backdrop = p.loading
	ruleRows(a, row, &o.Settings, p.mode)
	botRows(a, row, &o.Settings)
	if p.hosting {
		if a.Value(row(), "Rotation", describeRotation(o.Rotation), "") {
			a.openRotation(o.Rotation, func(entries []string) { o.Rotation = entries })
		}
		a.Explain("Which arenas follow the first, and in which modes.")
		if a.Value(row(), "More", "Players, ready-up, latency", "") {
			a.Forget("hosting")
			a.push(hostingPage{})
		}
		a.Explain("Settings that few evenings need.")
	}

	card := paint.Box(a.Screen.W-420, a.Screen.H-214, 400, 194)
	a.Plate(card, 14, paint.Ink.Fade(0.85))
	card = card.Inset(18, 10)
	help := card.CutBottom(40)
	p.describe(a, card)

	footer := column.CutBottom(40)
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
	}
	if a.Primary(footer.CutRight(200), "Start") {
		p.start(a)
	}
	a.Explain(sim.Modes[p.mode].Summary)
	a.Help(help)
}

// hostingPage has the choices of a host that are seldom changed.
type hostingPage struct{}

func (hostingPage) show(a *app) {
	a.Page("hosting", "Back")
	o := &a.opts.Play
	box := a.Panel("More settings", 540, 360)
	footer := a.Footer(&box)
	row := func() paint.Rect { return a.Row(&box) }
	fillRow(a, row(), &o.Settings, 1)
	readyUpRow(a, row(), &a.readyUp)
	kit.Choose(&a.UI, row(), "Most players", &o.MaxPlayers, []int{2, 4, 8, 12, 16, 24, 32, 64, 128, 256}, strconv.Itoa)
	a.Explain("People and bots together. Spectators take no place.")
	a.Toggle(row(), "Go on if the host leaves", &o.Migration)
	a.Explain("Another player's game takes over, and scores are kept.")
	a.Toggle(row(), "Even out latency", &o.InputDelay)
	a.Explain("Time Delay: holds back the best links, yours too, by up to 100 ms.")
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
	}
	a.Help(box)
}

func (p *setupPage) start(a *app) {
	if p.hosting {
		a.rememberHostForm()
	}
	a.saver.save()
	switch err := p.problem(); {
	case err != nil:
		a.complain("Cannot start", err)
	case p.hosting:
		opts := a.playOptions()
		opts.ReadyUp = a.readyUp
		a.begin(play.Host(opts), "")
	default:
		a.begin(play.Solo(a.playOptions()), "")
	}
}
