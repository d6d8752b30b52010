package results

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// HasPeople reports whether anybody but bots played.
func (m *Match) HasPeople() bool {
	return slices.ContainsFunc(m.Players, func(p Participation) bool { return !p.Bot })
}

// Outcome says who won, and by how much if two sides played.
func (m *Match) Outcome() string {
	var scores []int
	for _, team := range m.Teams {
		scores = append(scores, team.Score)
	}
	if len(m.Teams) == 0 && len(m.Players) == 2 {
		if m.Players[1].Left {
			return m.Players[0].Name + " wins, as " + m.Players[1].Name + " left"
		}
		scores = []int{m.Players[0].Score, m.Players[1].Score}
	}
	switch {
	case m.Winner == "":
		return "A draw"
	case len(scores) == 2:
		return fmt.Sprintf("%s wins by %d to %d", m.Winner, slices.Max(scores), slices.Min(scores))
	}
	return m.Winner + " wins"
}

// String is the match as a heading and a table, for a terminal.
func (m *Match) String() string {
	mode := m.Mode
	if m.Instagib {
		mode += " instagib"
	}
	heading := fmt.Sprintf("%s  %s in %s: %s", m.Ended.Local().Format("2006-01-02 15:04"), mode, m.Arena, m.Outcome())
	return table(heading, "#\tTEAM\tSCORE\tFRAGS\tDEATHS\tDAMAGE\tACCURACY\tCAPTURES\tNAME", m.Players, func(p Participation) string {
		return fmt.Sprintf("%d\t%s\t%d\t%d\t%d\t%d\t%d%%\t%d\t%s", p.Place, p.Team, p.Score, p.Frags, p.Deaths, p.Damage, Percent(p.Accuracy), p.Captures, label(p.Name, p.Bot, p.Left))
	})
}

// String is the Standings as a heading and a table, for a terminal.
func (e *Evening) String() string {
	if len(e.Matches) == 0 {
		return "No match has been finished yet."
	}
	heading := "Standings since " + e.Matches[0].Ended.Local().Format("2006-01-02 15:04")
	columns := "WINS\tPLAYED\tFRAGS\tDEATHS\tDAMAGE\tCAPTURES\tNAME"
	figures := func(s Standing) string {
		return fmt.Sprintf("%d\t%d\t%d\t%d\t%d\t%d\t%s", s.Wins, s.Played, s.Frags, s.Deaths, s.Damage, s.Captures, label(s.Name, s.Bot, false))
	}
	if e.ByWins {
		return table(heading, "#\t"+columns, e.Standings(), func(s Standing) string { return fmt.Sprintf("%d\t%s", s.Place, figures(s)) })
	}
	return table(heading+". "+e.Ranking(), "#\tPOINTS\t"+columns, e.Standings(), func(s Standing) string {
		return fmt.Sprintf("%d\t%d\t%s", s.Place, s.Points, figures(s))
	})
}

// Verdict says who has won the evening.
func (e *Evening) Verdict() string {
	switch winners := e.Winners(); len(winners) {
	case 0:
		return "Nobody wins the evening"
	case 1:
		return winners[0] + " wins the evening"
	default:
		return strings.Join(winners, " and ") + " share the evening"
	}
}

func label(name string, bot, left bool) string {
	switch {
	case bot:
		return name + " (bot)"
	case left:
		return name + " (left)"
	}
	return name
}

func table[T any](heading, columns string, rows []T, format func(T) string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, columns)
	for _, row := range rows {
		fmt.Fprintln(w, format(row))
	}
	w.Flush()
	return heading + "\n" + strings.TrimSpace(text.String())
}
