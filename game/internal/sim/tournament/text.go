package tournament

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// Name is that of an entrant, or says why a side is empty.
func (t *Tournament) Name(entrant int) string {
	switch entrant {
	case None:
		return "?"
	case Bye:
		return "bye"
	}
	return t.Entrants[entrant].Name
}

// Pairing names the two sides of a duel.
func (t *Tournament) Pairing(duel int) string {
	sides := t.Duels[duel].Sides
	return t.Name(sides[0]) + " v " + t.Name(sides[1])
}

// Rounds counts the rounds.
func (t *Tournament) Rounds() int { return t.Duels[len(t.Duels)-1].Round + 1 }

// RoundName is such as "Round 2" or "Final".
func (t *Tournament) RoundName(round int) string {
	if left := t.Rounds() - 1 - round; t.Format == Knockout && left < 3 {
		return [...]string{"Final", "Semi-final", "Quarter-final"}[left]
	}
	return fmt.Sprint("Round ", round+1)
}

// Outcome says how a duel ended, and is empty until it has.
func (t *Tournament) Outcome(duel int) string {
	switch d := t.Duels[duel]; {
	case d.Winner == None:
		return ""
	case d.Awarded:
		return "awarded to " + t.Name(d.Winner)
	default:
		return fmt.Sprintf("%s won, %d : %d", t.Name(d.Winner), d.Score[0], d.Score[1])
	}
}

// String is the duels, and a league's table, for a terminal.
func (t *Tournament) String() string {
	if t.Format == Off {
		return "No tournament is being held."
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "DUEL\tROUND\tPLAYERS\tRESULT")
	for i, d := range t.Duels {
		if d.Number > 0 {
			fmt.Fprintf(w, "%d\t%s\t%s\t%s\n", d.Number, t.RoundName(d.Round), t.Pairing(i), t.Outcome(i))
		}
	}
	if t.Format == League {
		fmt.Fprintln(w, "\n#\tWINS\tPLAYED\tLEAD\tNAME")
		for i, row := range t.Table() {
			fmt.Fprintf(w, "%d\t%d\t%d\t%+d\t%s\n", i+1, row.Wins, row.Played, row.Lead, t.Name(row.Entrant))
		}
	}
	w.Flush()
	if champion := t.Champion(); champion != None {
		text.WriteString(t.Name(champion) + " is the champion.")
	}
	return strings.TrimSpace(text.String())
}
