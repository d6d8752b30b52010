package results

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// HasPeople reports whether anybody but bots played.
func (m *Match) HasPeople() bool {
	return slices.ContainsFunc(m.Players, func(p Player) bool { return !p.Bot })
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
	return table(heading, "#\tTEAM\tSCORE\tFRAGS\tDEATHS\tDAMAGE\tACCURACY\tCAPTURES\tNAME", m.Players, func(p Player) string {
		return fmt.Sprintf("%d\t%s\t%d\t%d\t%d\t%d\t%d%%\t%d\t%s", p.Place, p.Team, p.Score, p.Frags, p.Deaths, p.Damage, Percent(p.Accuracy), p.Captures, label(p.Name, p.Bot, p.Left))
	})
}

// StandingsText is the Standings of an evening as a heading and a table, for a terminal.
func StandingsText(evening []*Match) string {
	if len(evening) == 0 {
		return "No match has been finished yet."
	}
	heading := "Standings since " + evening[0].Ended.Local().Format("2006-01-02 15:04")
	return table(heading, "#\tWINS\tPLAYED\tFRAGS\tDEATHS\tDAMAGE\tCAPTURES\tNAME", Standings(evening), func(s Standing) string {
		return fmt.Sprintf("%d\t%d\t%d\t%d\t%d\t%d\t%d\t%s", s.Place, s.Wins, s.Played, s.Frags, s.Deaths, s.Damage, s.Captures, label(s.Name, s.Bot, false))
	})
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
