package ui

import (
	"strconv"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/conf"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// passwordLimit is in characters, each of which may take four bytes.
const passwordLimit = conf.MaxPassword / 4

// mostBots is as many as the menus offer. The config and the flags allow more.
const mostBots = 31

// setupPage chooses a match to play alone or to host. The choices last until the program ends.
type setupPage struct {
	picker
	hosting bool
}

func (a *app) openSetup(hosting bool) *setupPage {
	p := &setupPage{picker: picker{mode: a.opts.Play.Mode}, hosting: hosting}
	p.pick(a, a.opts.Play.Arena)
	if a.opts.Play.Bots == conf.UsualBots {
		a.opts.Play.Bots = play.UsualBots
	}
	a.Forget("setup")
	a.push(p)
	return p
}

func (p *setupPage) show(a *app) {
	a.Page("setup", "Start")
	o := &a.opts.Play
	title, rows := "Play against bots", 6.0
	if p.hosting {
		title, rows = "Host a match", 11
	}
	column := a.sideMenu()
	column.W = 400
	column = column.Inset(0, (column.H-rows*35-104)/2)
	a.Text(column.CutTop(44), kit.Title.Sized(30).Shadowed(), title)
	column.CutTop(8)
	row := func() paint.Rect { return column.CutTop(35).Inset(0, 1.5) }

	if p.hosting {
		a.Edit(row(), kit.Field{Label: "Match name", Empty: proto.CleanName(a.name()) + "'s game", Limit: proto.MaxServerName}, &o.Name)
		a.Explain("What the others see in their list of matches.")
		a.Edit(row(), kit.Field{Label: "Password", Empty: "None: anyone may join", Limit: passwordLimit}, &o.Password)
		a.Explain("The others are asked for it when they join.")
	}
	p.rows(a, row(), row())
	o.Arena, o.Mode, a.backdrop = p.arena, p.mode, p.loading
	botRow(a, row(), &o.Bots)
	kit.Choose(&a.UI, row(), "Bot skill", &o.Skill, []bot.Skill{bot.Easy, bot.Normal, bot.Hard}, func(s bot.Skill) string { return hud.Capitalised(s.String()) })
	a.Explain("If you are new to arena shooters, start with Easy.")
	limitRows(a, row(), row())
	if p.hosting {
		kit.Choose(&a.UI, row(), "Most players", &o.MaxPlayers, []int{2, 4, 8, 12, 16, 24, 32, 64, 128, 256}, strconv.Itoa)
		a.Explain("People and bots together.")
		a.Toggle(row(), "Go on if the host leaves", &o.Migration)
		a.Explain("Another player's game takes over, and scores are kept.")
		a.Toggle(row(), "Even out latency", &o.InputDelay)
		a.Explain("Time Delay: holds back the best links, yours too, by up to 100 ms.")
	}

	card := paint.Box(a.Screen.W-380, a.Screen.H-156, 360, 136)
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

func (p *setupPage) start(a *app) {
	a.save()
	switch err := p.problem(); {
	case err != nil:
		a.complain("Cannot start", err)
	case p.hosting:
		a.begin(play.Host(a.playOptions()), "")
	default:
		a.begin(play.Solo(a.playOptions()), "")
	}
}

func botRow(a *app, row paint.Rect, bots *int) {
	kit.Slide(&a.UI, row, "Bots", strconv.Itoa(*bots), bots, kit.Range{Max: mostBots, Step: 1})
	a.Explain("Bots give up their places to people.")
}

func limitRows(a *app, scoreRow, timeRow paint.Rect) {
	o := &a.opts.Play
	limit, unit, steps := &o.FragLimit, "frag", []int{0, 1, 5, 10, 15, 20, 25, 30, 50, 100}
	switch o.Mode {
	case entities.TeamDeathmatch:
		limit, steps = &o.TeamFragLimit, []int{0, 10, 20, 30, 40, 50, 75, 100, 200}
	case entities.CaptureTheFlag:
		limit, unit, steps = &o.CaptureLimit, "capture", []int{0, 1, 2, 3, 5, 8, 10}
	}
	kit.Choose(&a.UI, scoreRow, "Score limit", limit, steps, func(n int) string { return limitLabel(n, unit) })
	const minute = time.Minute
	times := []time.Duration{0, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 20 * minute, 30 * minute}
	kit.Choose(&a.UI, timeRow, "Time limit", &o.TimeLimit, times, func(d time.Duration) string {
		if d%minute != 0 {
			return d.String()
		}
		return limitLabel(int(d/minute), "minute")
	})
}

func limitLabel(n int, unit string) string {
	if n == 0 {
		return "None"
	}
	return count(n, unit)
}
