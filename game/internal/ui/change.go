package ui

import (
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// changePage lets a host start another match without anyone leaving.
type changePage struct {
	picker
	// settings are the server's, with the changes that wait for the new match.
	settings server.Settings
}

func (a *app) openChange() *changePage {
	m := a.match
	p := &changePage{picker: picker{mode: m.Mode}, settings: m.Hosted.Status().Settings}
	p.pick(a, m.ArenaName)
	// An arena that came by -map or from an earlier host is not in the library.
	if playing := m.Arena; playing != nil && !slices.Contains(p.names, p.arena) {
		p.loading = startJob(func() (*arena.Arena, error) { return playing, nil })
	}
	a.Forget("change")
	a.push(p)
	return p
}

func (p *changePage) show(a *app) {
	a.Page("change", "Arena")
	hosted := a.match.Hosted
	if hosted == nil {
		a.pop()
		return
	}
	box := a.Panel("Change match", 880, 440)
	footer := a.Footer(&box)
	help := box.CutBottom(24)
	left, right := box.Column(0, 2, 24), box.Column(1, 2, 24)
	a.Section(&left, "The next match")
	p.rows(a, a.settingsRow(&left), a.settingsRow(&left))
	ruleRows(a, func() paint.Rect { return a.settingsRow(&left) }, &p.settings, p.mode)
	people := 0
	if !a.match.Solo {
		people = a.match.people()
		readyUpRow(a, a.settingsRow(&left), &p.settings.ReadyUp)
	}
	a.Section(&right, "Bots, at once")
	was := p.settings
	botRows(a, func() paint.Rect { return a.settingsRow(&right) }, &p.settings)
	if people > 0 {
		fillRow(a, a.settingsRow(&right), &p.settings, people)
	}
	if now := p.settings; now.Bots != was.Bots || now.Fill != was.Fill || now.Skill != was.Skill {
		hosted.Configure(func(s *server.Settings) {
			s.Bots = now.Bots
			s.Fill = now.Fill
			s.Skill = now.Skill
		})
	}
	p.describe(a, right.Inset(12, 14))
	back := a.Button(footer.CutLeft(130), "Back") || a.Back()
	start := a.Primary(footer.CutRight(220), "Start new match")
	a.Explain("Everyone moves to the new match, and scores start from 0.")
	a.Help(help)
	if chosen, ok := p.loading.success(); start && ok && p.problem() == nil {
		hosted.Configure(func(s *server.Settings) {
			s.Instagib = p.settings.Instagib
			s.ReadyUp = p.settings.ReadyUp
			s.TimeLimit = p.settings.TimeLimit
			*s.ScoreLimit(p.mode) = *p.settings.ScoreLimit(p.mode)
		})
		a.pages = nil
		if err := hosted.Restart(chosen, p.mode); err != nil {
			a.complain("Cannot start", err)
		}
	} else if err := p.problem(); start && err != nil {
		a.complain("Cannot start", err)
	} else if back {
		a.pop()
	}
}
