package ui

import (
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
)

// changePage lets a host start another match without anyone leaving.
type changePage struct {
	picker
	bots int
}

func (a *app) openChange() *changePage {
	m := a.match
	p := &changePage{picker: picker{mode: m.Mode}, bots: m.Hosted.Status().Bots}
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
	box := a.Panel("Change match", 520, 380)
	footer := kit.Footer(&box)
	p.rows(a, kit.Row(&box), kit.Row(&box))
	was := p.bots
	botRow(a, kit.Row(&box), &p.bots)
	a.Explain("The number of bots changes at once.")
	if p.bots != was {
		hosted.SetBots(p.bots)
	}
	help := box.CutBottom(40)
	p.describe(a, box.Inset(0, 6))
	back := a.Button(footer.CutLeft(130), "Back") || a.Back()
	start := a.Primary(footer.CutRight(220), "Start new match")
	a.Explain("Everyone moves to the new match, and scores start from 0.")
	a.Help(help)
	if chosen, ok := p.loading.success(); start && ok && hosted.Restart(chosen, p.mode) == nil {
		a.pages = nil
	} else if err := p.problem(); start && err != nil {
		a.complain("Cannot start", err)
	} else if back {
		a.pop()
	}
}
