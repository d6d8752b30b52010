package ui

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

// mostResults is how many saved matches the menu lists.
const mostResults = 1000

// resultsPage shows the standings and the finished matches: those of the evening
// in a match, and those that this machine has saved in the main menu.
type resultsPage struct {
	tab     int
	list    kit.List
	loading *job[results.Folder]
	// latest is the evening of what has been loaded.
	latest *results.Evening
	totals standingsCache
}

func (a *app) openResults() {
	p, store := new(resultsPage), a.opts.Play.Results
	if a.match == nil {
		p.loading = startJob(func() (results.Folder, error) { return store.Open(mostResults) })
	}
	a.Forget("results")
	a.push(p)
}

func (a *app) resultsView() hud.Results {
	var view hud.Results
	if a.match != nil {
		view.Me = a.match.Party.MyID
	}
	for _, colour := range colourBlindPaints {
		if a.prefs.ColourBlind {
			view.Paints = append(view.Paints, paint.From(colour))
		}
	}
	return view
}

func (p *resultsPage) show(a *app) {
	a.Page("results", "tabs")
	box := a.Panel("Results", 920, 524)
	footer := a.Footer(&box)
	var matches []*results.Match
	var evening results.Evening
	switch {
	case a.match != nil:
		evening = a.match.Party.Evening
		matches = evening.Matches
	case p.loading.finished():
		if p.latest == nil {
			latest := p.loading.value.Latest()
			p.latest = &latest
		}
		matches, evening = p.loading.value.Matches, *p.latest
		if p.loading.err != nil {
			first, _, _ := strings.Cut(p.loading.err.Error(), "\n")
			a.Text(paint.Box(footer.X+146, footer.Y, footer.W-146, footer.H), kit.Note.In(paint.Ember).Elided(), first)
		}
	}
	standings := p.totals.of(evening)
	if len(matches) > 0 {
		a.Tabs(a.Row(&box), []string{"Standings", "Matches"}, &p.tab)
	}
	switch {
	case len(matches) == 0 && (a.match != nil || p.loading.finished()):
		a.Text(box, kit.Text.In(paint.Mist).At(paint.Middle), "Finish a match, and its result will be here.")
	case len(matches) == 0:
	case p.tab == 0:
		title := matches[len(matches)-1].Ended.Local().Format("Monday 2 January") + ", " + countMatches(len(evening.Matches))
		a.Scroll(box, func(box *paint.Rect) { a.resultsView().ListStandings(&a.UI, box, title, standings, evening.Ranking()) })
	case a.Touch:
		p.showOneMatch(a, box, footer.CutRight(150), matches)
	default:
		p.showMatches(a, box, footer.CutRight(150), matches)
	}
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
	} else if m := a.match; m != nil && m.console() != nil && len(matches) > 0 && !a.Touch {
		p.showHostButtons(a, footer, &evening)
	}
}

// showHostButtons runs the evening from the tab of the standings, and strikes the selected match from the other.
func (p *resultsPage) showHostButtons(a *app, footer paint.Rect, evening *results.Evening) {
	m := a.match
	if p.tab == 1 {
		number := len(evening.Matches) - p.list.Selected
		label, verb := "Strike match", "strike"
		if slices.Contains(evening.StruckMatches, evening.Matches[number-1].ID) {
			label, verb = "Count match", "unstrike"
		}
		if a.Button(footer.CutRight(170), label) {
			m.order(fmt.Sprint(verb, " match ", number))
		}
		return
	}
	if a.Primary(footer.CutRight(170), "End evening") {
		a.confirm("End the evening?", "Everybody is shown the champion and the awards. A match that is being played has no result.", "End it", func() { m.order("evening end") })
	}
	if a.Button(footer.CutRight(170), "New evening") {
		a.confirm("Begin a new evening?", "The standings start from nothing. The results stay in everybody's folder.", "Begin", func() { m.order("evening new") })
	}
	if a.Button(footer.CutRight(190), "Strike a player") {
		a.Forget("strike")
		a.push(new(strikePage))
	}
}

// strikePage takes a player out of the standings, or puts one back.
type strikePage struct{ player results.ID }

func (p *strikePage) show(a *app) {
	a.Page("strike", "Player")
	evening := &a.match.Party.Evening
	var players []results.ID
	names := map[results.ID]string{}
	for _, m := range evening.Matches {
		for _, player := range m.Players {
			if !player.Bot && names[player.ID] == "" {
				players = append(players, player.ID)
			}
			names[player.ID] = player.Name
		}
	}
	if len(players) == 0 {
		a.pop()
		return
	}
	p.player = cmp.Or(p.player, players[0])
	box := a.Panel("Strike a player", 540, 236)
	footer := a.Footer(&box)
	kit.Choose(&a.UI, a.Row(&box), "Player", &p.player, players, func(id results.ID) string { return names[id] })
	label, verb, about := "Strike", "strike ", "They leave the standings and win no award. Their matches still count for the others."
	if slices.Contains(evening.StruckPlayers, p.player) {
		label = "Put back"
		verb = "unstrike "
		about = "They are struck from the standings."
	}
	a.Paragraph(&box, kit.Note, about)
	back := a.Button(footer.CutLeft(130), "Back") || a.Back()
	if a.Danger(footer.CutRight(160), label) {
		a.match.order(verb + proto.Who(uint64(p.player)))
		back = true
	}
	if back {
		a.pop()
	}
}

func (p *resultsPage) showMatches(a *app, box, button paint.Rect, matches []*results.Match) {
	newest := func(i int) *results.Match { return matches[len(matches)-1-i] }
	a.Rows("list", box.CutLeft(300), &p.list, len(matches), func(i int, row paint.Rect) {
		m := newest(i)
		a.Text(row.CutLeft(94), kit.Note, m.Ended.Local().Format("2 Jan 15:04"))
		a.Text(row.CutLeft(40), kit.Note.Elided(), m.Mode)
		if slices.Contains(p.totals.evening.StruckMatches, m.ID) {
			row.CutRight(a.Text(row, kit.Note.In(paint.Ember).At(paint.End), "struck") + 6)
		}
		a.Text(row, kit.Strong.Sized(14).Elided(), arenaLabel(m.Arena))
	})
	box.CutLeft(16)
	m := newest(p.list.Selected)
	a.Text(box.CutTop(26), kit.Strong.Sized(19).In(paint.Ember).Elided(), m.Outcome())
	a.Text(box.CutTop(20), kit.Note.Elided(), describeResult(m))
	box.CutTop(4)
	a.resultsView().Awards(&a.UI, box.CutBottom(26*float64(min(len(m.Awards), 3))), m)
	box.CutBottom(6)
	a.resultsView().Table(&a.UI, box, m)
	if m.Replay != "" && a.Primary(button, "Replay") {
		a.watchMatch(uint64(m.ID))
	}
}

// showOneMatch is showMatches for a screen with no room for their list.
func (p *resultsPage) showOneMatch(a *app, area, button paint.Rect, matches []*results.Match) {
	newestFirst := slices.Clone(matches)
	slices.Reverse(newestFirst)
	m := newestFirst[min(p.list.Selected, len(matches)-1)]
	a.Scroll(area, func(box *paint.Rect) {
		kit.Choose(&a.UI, a.Row(box), "Match", &m, newestFirst, func(m *results.Match) string {
			return m.Ended.Local().Format("15:04 ") + arenaLabel(m.Arena)
		})
		a.Text(box.CutTop(26), kit.Strong.Sized(17).In(paint.Ember).Elided(), m.Outcome())
		a.resultsView().ListMatch(&a.UI, box, m)
	})
	p.list.Selected = slices.Index(newestFirst, m)
	if m.Replay != "" && a.Primary(button, "Replay") {
		a.watchMatch(uint64(m.ID))
	}
}

func describeResult(m *results.Match) string {
	title := m.Mode
	if mode, err := words.ParseMode(m.Mode); err == nil {
		title = mode.Title()
	}
	if m.Instagib {
		title += " with instagib"
	}
	return title + " on " + arenaLabel(m.Arena) + ", at " + m.Server
}

func countMatches(n int) string {
	if n == 1 {
		return "1 match"
	}
	return strings.TrimSuffix(count(n, "match"), "s") + "es"
}

// A standingsCache saves adding a large evening up in every frame.
type standingsCache struct {
	evening   results.Evening
	standings []results.Standing
	// whole and verdict are for the finale.
	whole   *results.Match
	verdict string
}

func (c *standingsCache) of(evening results.Evening) []results.Standing {
	if c.whole == nil || !slices.Equal(c.evening.Matches, evening.Matches) || !reflect.DeepEqual(c.evening.Header, evening.Header) {
		c.evening, c.standings = evening, evening.Standings()
		c.whole, c.verdict = hud.EveningAsMatch(&evening), evening.Verdict()
	}
	return c.standings
}

// showResult fills the end screen with the podium, the awards, the match's figures and the evening's standings.
func (m *match) showResult(a *app, box paint.Rect) {
	view, result := a.resultsView(), m.Party.Result
	const sideWidth, gap = 340, 24
	m.showStandings(a, box.CutRight(sideWidth))
	box.CutRight(gap)
	view.Awards(&a.UI, box.CutBottom(26*float64(min(len(result.Awards), 4))), result)
	box.CutBottom(8)
	view.Table(&a.UI, box, result)
}
