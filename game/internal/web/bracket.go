package web

import (
	"fmt"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
)

// A bracket is a tournament as the page shows it.
type bracket struct {
	Title, Champion string
	// Next names the two who are likely to play next, if any.
	Next   []string
	Table  []leagueRow
	Rounds []bracketRound
}

type leagueRow struct {
	Place int
	Name  string
	tournament.Row
}

type bracketRound struct {
	Name  string
	Duels []bracketDuel
}

type bracketDuel struct {
	Number int
	Sides  [2]bracketSide
	Result string
}

type bracketSide struct {
	Name string
	Lost bool
}

// bracketOf has all of a knockout. Of a league, which may have hundreds of duels, it has the table and the present round.
func bracketOf(t *proto.Bracket) *bracket {
	if t.Format == tournament.Off {
		return nil
	}
	b := &bracket{Title: "Knockout"}
	if champion := t.Champion(); champion != tournament.None {
		b.Champion = t.Name(champion)
	}
	if t.Next != tournament.None {
		b.Next = []string{t.Name(t.Duels[t.Next].Sides[0]), t.Name(t.Duels[t.Next].Sides[1])}
	}
	if t.Format == tournament.League {
		b.Title = "League"
		for i, row := range t.Table() {
			b.Table = append(b.Table, leagueRow{i + 1, t.Name(row.Entrant), row})
		}
	}
	for round := range t.Rounds() {
		if t.Format == tournament.Knockout || t.Current != tournament.None && t.Duels[t.Current].Round == round {
			b.Rounds = append(b.Rounds, roundOf(t, round))
		}
	}
	return b
}

func roundOf(t *proto.Bracket, round int) bracketRound {
	shown := bracketRound{Name: t.RoundName(round)}
	for i, d := range t.Duels {
		if d.Round != round || d.Number == 0 {
			continue
		}
		duel := bracketDuel{Number: d.Number}
		for side, entrant := range d.Sides {
			duel.Sides[side] = bracketSide{t.Name(entrant), d.Winner != tournament.None && d.Winner != entrant}
		}
		switch {
		case d.Winner == tournament.None && i == t.Current:
			duel.Result = "now"
		case d.Winner != tournament.None && d.Awarded:
			duel.Result = "awarded"
		case d.Winner != tournament.None:
			duel.Result = fmt.Sprintf("%d\u00a0:\u00a0%d", d.Score[0], d.Score[1])
		}
		shown.Duels = append(shown.Duels, duel)
	}
	return shown
}
