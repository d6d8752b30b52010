package ui

import (
	"fmt"
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// tournamentPage shows the tournament, and lets the host begin, correct and end one.
type tournamentPage struct{}

func (a *app) openTournament() {
	a.Forget("tournament")
	a.push(tournamentPage{})
}

func (p tournamentPage) show(a *app) {
	a.Page("tournament", "Back")
	m := a.match
	if m.Party.Bracket.Format == tournament.Off {
		p.showFormats(a)
		return
	}
	box := a.Panel("Tournament", 936, 524)
	footer := a.Footer(&box)
	if bracket := m.bracket(); a.Touch {
		a.Scroll(box, func(box *paint.Rect) { bracket.Draw(&a.UI, box.CutTop(bracket.ListHeight())) })
	} else {
		bracket.Draw(&a.UI, box)
	}
	width := min(footer.W/3, 150)
	if a.Button(footer.CutLeft(min(width, 130)), "Back") || a.Back() {
		a.pop()
	}
	if m.console() == nil {
		return
	}
	if !m.Party.Bracket.Running() {
		if a.Button(footer.CutRight(width), "Clear") {
			m.order("tournament off")
		}
	} else if a.Danger(footer.CutRight(width), "End it") {
		a.confirm("End the tournament?", "It will have no champion. The duels so far stay in the standings.", "End it", func() { m.order("tournament off") })
	}
	if a.Button(footer.CutRight(width), "Correct") {
		a.Forget("correct")
		a.push(&correctionPage{duel: max(m.Party.Bracket.Current, 0)})
	}
}

func (tournamentPage) showFormats(a *app) {
	m, people := a.match, 0
	for _, row := range m.Rows {
		if !row.Bot && !row.Away && row.TakesPart() {
			people++
		}
	}
	box := a.Panel("Tournament", 560, 290)
	footer := a.Footer(&box)
	possible := people >= tournament.MinEntrants && people <= tournament.MaxEntrants
	about := fmt.Sprintf("Duels between the %d people who play now, seeded by the standings. Whoever is missing for a minute loses by a walkover.", people)
	if !possible {
		about = fmt.Sprintf("A tournament is for %d to %d people. Spectators and idle players are not entered.", tournament.MinEntrants, tournament.MaxEntrants)
	}
	a.Scroll(box, func(box *paint.Rect) {
		a.Paragraph(box, kit.Text, about)
		box.CutTop(kit.Gap)
		for _, format := range []struct{ label, word, about string }{
			{"Knockout", "knockout", fmt.Sprintf("The loser is out: %d duels.", max(people, tournament.MinEntrants)-1)},
			{"League", "league", fmt.Sprintf("All meet all: %d duels.", max(people*(people-1)/2, tournament.MinEntrants))},
		} {
			row := a.Row(box)
			button := partyButton{label: format.label}
			if possible && m.console() != nil {
				button.press = func() { m.discardMatch(a, "Begin the tournament?", "Begin", "tournament "+format.word) }
			}
			if a.partyButton(row.CutLeft(130), button) {
				button.press()
			}
			a.Text(row.Inset(8, 0), kit.Note.Elided(), format.about)
		}
	})
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
	}
}

// correctionPage gives a duel to one of its two, or has it played again.
type correctionPage struct{ duel, winner int }

func (p *correctionPage) show(a *app) {
	a.Page("correct", "Duel")
	m := a.match
	t := &m.Party.Bracket
	var duels []int
	for i, d := range t.Duels {
		if d.Number > 0 && !slices.Contains(d.Sides[:], tournament.None) {
			duels = append(duels, i)
		}
	}
	if len(duels) == 0 {
		a.pop()
		return
	}
	if !slices.Contains(duels, p.duel) {
		p.duel = duels[0]
	}
	box := a.Panel("Correct a result", 620, 290)
	footer := a.Footer(&box)
	kit.Choose(&a.UI, a.Row(&box), "Duel", &p.duel, duels, func(i int) string { return fmt.Sprintf("%d. %s", t.Duels[i].Number, t.Pairing(i)) })
	d := t.Duels[p.duel]
	winners := []int{d.Sides[0], d.Sides[1], tournament.None}
	if !slices.Contains(winners, p.winner) {
		p.winner = winners[0]
	}
	kit.Choose(&a.UI, a.Row(&box), "Winner", &p.winner, winners, func(entrant int) string {
		if entrant == tournament.None {
			return "Play it again"
		}
		return t.Name(entrant)
	})
	now := "It has not been played."
	if outcome := t.Outcome(p.duel); outcome != "" {
		now = "Now: " + outcome + "."
	}
	a.Paragraph(&box, kit.Note.Elided(), now+" In a knockout, later duels that get another player are played again.")
	back := a.Button(footer.CutLeft(130), "Back") || a.Back()
	if a.Primary(footer.CutRight(160), "Set it") {
		line := fmt.Sprint("tournament replay ", d.Number)
		if p.winner != tournament.None {
			line = fmt.Sprint("tournament winner ", d.Number, " ", proto.Who(t.Entrants[p.winner].Key))
		}
		m.order(line)
		back = true
	}
	if back {
		a.pop()
	}
}
