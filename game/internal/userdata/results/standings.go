package results

import (
	"cmp"
	"slices"
	"time"
)

const (
	// EveningGap is the pause between two matches that ends an evening.
	EveningGap = 6 * time.Hour
	// An evening on a server that never stops covers longestEvening, and MaxEvening matches.
	longestEvening = 24 * time.Hour
	MaxEvening     = 256
)

// Add returns a copy of matches, which are oldest first, with m in its place.
// It replaces an earlier result of the same match.
func Add(matches []*Match, m *Match) []*Match {
	matches = slices.DeleteFunc(slices.Clone(matches), func(old *Match) bool { return old.ID == m.ID })
	at := len(matches)
	for at > 0 && matches[at-1].Ended.After(m.Ended) {
		at--
	}
	return slices.Insert(matches, at, m)
}

// Evening returns the last evening of matches, which are oldest first. Solo
// matches count only in an evening that has no others.
func Evening(matches []*Match) []*Match {
	first := max(len(matches)-1, 0)
	for first > 0 && len(matches)-first < MaxEvening {
		earlier := matches[first-1].Ended
		if matches[first].Ended.Sub(earlier) >= EveningGap || matches[len(matches)-1].Ended.Sub(earlier) >= longestEvening {
			break
		}
		first--
	}
	if party := slices.DeleteFunc(slices.Clone(matches[first:]), func(m *Match) bool { return m.Solo }); len(party) > 0 {
		return party
	}
	return matches[first:]
}

// Tonight returns the matches that a solo match, or else a network match, would
// add to if it ended now.
func Tonight(matches []*Match, now time.Time, solo bool) []*Match {
	evening := Evening(slices.DeleteFunc(slices.Clone(matches), func(m *Match) bool { return m.Solo != solo }))
	if len(evening) == 0 || now.Sub(evening[len(evening)-1].Ended) >= EveningGap {
		return nil
	}
	return evening
}

// A Standing is one player's matches added up.
type Standing struct {
	// Place counts from 1, and players with equal Wins, Frags and Deaths share one.
	Place int `json:"place"`
	ID    ID  `json:"id"`
	// Name and Colour are the player's latest.
	Name     string `json:"name"`
	Colour   int    `json:"colour"`
	Bot      bool   `json:"bot"`
	Played   int    `json:"played"`
	Wins     int    `json:"wins"`
	Frags    int    `json:"frags"`
	Deaths   int    `json:"deaths"`
	Damage   int    `json:"damage"`
	Captures int    `json:"captures"`
}

// Standings ranks the players of matches, which are oldest first: by wins, then
// frags, then fewest deaths. Bots come after all people, and what they played
// among themselves counts only if people played nothing.
func Standings(matches []*Match) []Standing {
	if slices.ContainsFunc(matches, (*Match).HasPeople) {
		matches = slices.DeleteFunc(slices.Clone(matches), func(m *Match) bool { return !m.HasPeople() })
	}
	standings, index := []Standing{}, map[ID]int{}
	for _, m := range matches {
		for _, p := range m.Players {
			if _, known := index[p.ID]; !known {
				index[p.ID], standings = len(standings), append(standings, Standing{ID: p.ID, Bot: p.Bot})
			}
			standings[index[p.ID]].add(p)
		}
	}
	order := func(a, b Standing) int {
		return cmp.Or(falseFirst(a.Bot, b.Bot), b.Wins-a.Wins, b.Frags-a.Frags, a.Deaths-b.Deaths)
	}
	slices.SortStableFunc(standings, order)
	for i := range standings {
		standings[i].Place = i + 1
		if i > 0 && order(standings[i-1], standings[i]) == 0 {
			standings[i].Place = standings[i-1].Place
		}
	}
	return standings
}

func (s *Standing) add(p Player) {
	s.Name, s.Colour = p.Name, p.Colour
	s.Played++
	if p.Won {
		s.Wins++
	}
	s.Frags += p.Frags
	s.Deaths += p.Deaths
	s.Damage += p.Damage
	s.Captures += p.Captures
}
