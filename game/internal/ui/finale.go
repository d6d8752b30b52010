package ui

import (
	"errors"
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/session"
)

// finalePage shows who has won the evening, and its awards.
type finalePage struct {
	evening results.Evening
	me      results.ID
	// note says why the match is over, if it is.
	note     string
	openedAt float64
	totals   standingsCache
}

func (a *app) openFinale(m *match, note string) {
	a.Forget("finale")
	a.push(&finalePage{evening: m.Party.Evening, me: m.Party.MyID, note: note, openedAt: a.Now})
}

// followFinale opens the finale once when the host ends the evening, and closes it when the next begins.
func (m *match) followFinale(a *app) {
	over := m.Party.Evening.Over && len(m.Party.Evening.Matches) > 0
	switch {
	case over && !m.party.sawFinale:
		a.pages = nil
		a.openFinale(m, "")
	case !over && m.party.sawFinale:
		a.pages = slices.DeleteFunc(a.pages, func(p page) bool {
			_, finale := p.(*finalePage)
			return finale
		})
	}
	m.party.sawFinale = over
}

// endsEvening reports whether a match has ended in a way that deserves the finale and not a complaint.
func (m *match) endsEvening(why error) bool {
	reason, ok := errors.AsType[session.Reason](why)
	return ok && reason.Code == session.Stopped && len(m.Party.Evening.Matches) > 0
}

func (p *finalePage) show(a *app) {
	a.Page("finale", "")
	if a.match != nil {
		// A newcomer's results are still arriving, and the host may yet strike somebody.
		p.evening = a.match.Party.Evening
	}
	standings, whole := p.totals.of(p.evening), p.totals.whole
	box := a.Panel("The evening is over", 936, 524)
	footer := a.Footer(&box)
	view := a.resultsView()
	view.Me = p.me
	title := countMatches(len(p.evening.Matches))
	if a.Touch {
		a.Scroll(box, func(box *paint.Rect) {
			p.showVerdict(a, box, 19)
			view.Podium(&a.UI, box.CutTop(118), whole)
			box.CutTop(kit.Gap)
			view.Awards(&a.UI, box.CutTop(26*float64(len(whole.Awards))), whole)
			view.ListStandings(&a.UI, box, title, standings, p.evening.Ranking())
		})
	} else {
		view.Standings(&a.UI, box.CutRight(340), title, standings, p.evening.Ranking())
		box.CutRight(28)
		p.showVerdict(a, &box, 28)
		view.Awards(&a.UI, box.CutBottom(26*float64(len(whole.Awards))), whole)
		box.CutBottom(14)
		view.Podium(&a.UI, box.CutBottom(min(box.H-8, 220)), whole)
	}
	// A player who is still firing must not close the page before it is seen.
	if m := a.match; m != nil && m.cleanView() && !a.Back() || a.Now-p.openedAt < voteGuard {
		return
	}
	if a.Button(footer.CutLeft(130), "Close") || a.Back() || a.match != nil && a.match.cleanView() {
		a.pop()
	}
	if m := a.match; m != nil && m.console() != nil && a.Primary(footer.CutRight(190), "New evening") {
		m.order("evening new")
	}
	a.Text(footer.Inset(12, 0), kit.Note.Elided(), p.note)
}

func (p *finalePage) showVerdict(a *app, box *paint.Rect, size float64) {
	a.Text(box.CutTop(size+14), kit.Strong.Sized(size).In(paint.Ember).At(paint.Middle).Elided(), p.totals.verdict)
	if champion := p.evening.Champion; champion != "" {
		a.Text(box.CutTop(22), kit.Strong.In(paint.Aqua).At(paint.Middle).Elided(), champion+" won the tournament")
	}
}
