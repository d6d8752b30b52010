package results

import (
	"cmp"
	"slices"
)

// capturePoints is what a captured flag adds to the standings, where a frag adds one.
const capturePoints = 5

// A Standing is one player's matches added up.
type Standing struct {
	// Place counts from 1, and players whom the ranking cannot tell apart share one.
	Place int `json:"place"`
	ID    ID  `json:"id"`
	// Name and Colour are the player's latest.
	Name     string `json:"name"`
	Colour   int    `json:"colour"`
	Bot      bool   `json:"bot"`
	Points   int    `json:"points"`
	Played   int    `json:"played"`
	Wins     int    `json:"wins"`
	Frags    int    `json:"frags"`
	Deaths   int    `json:"deaths"`
	Damage   int    `json:"damage"`
	Captures int    `json:"captures"`
}

// Ranking says in a sentence how the Standings are ordered.
func (e *Evening) Ranking() string {
	if e.ByWins {
		return "Ranked by wins, then frags, then fewest deaths."
	}
	return "A frag is 1 point and a capture 5. A win counts double."
}

// Standings ranks the players by their points, then by damage and fewest deaths.
// A win multiplies what the player did in it, so standing by in a winning team earns nothing.
func (e *Evening) Standings() []Standing {
	standings, index := []Standing{}, map[ID]int{}
	for p := range e.counted {
		if _, known := index[p.ID]; !known {
			index[p.ID] = len(standings)
			standings = append(standings, Standing{ID: p.ID, Bot: p.Bot})
		}
		standings[index[p.ID]].add(p)
	}
	order := func(a, b Standing) int {
		if e.ByWins {
			return cmp.Or(falseFirst(a.Bot, b.Bot), b.Wins-a.Wins, b.Frags-a.Frags, a.Deaths-b.Deaths)
		}
		return cmp.Or(b.Points-a.Points, b.Damage-a.Damage, a.Deaths-b.Deaths)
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

// counted yields the players' parts that count. Bots count where they are the only
// rivals, and in an evening that is ranked ByWins. What they played among themselves
// counts only if people played nothing.
func (e *Evening) counted(yield func(Participation) bool) {
	peoplePlayed := slices.ContainsFunc(e.Matches, (*Match).HasPeople)
	for _, m := range e.Matches {
		if slices.Contains(e.StruckMatches, m.ID) || peoplePlayed && !m.HasPeople() {
			continue
		}
		for _, p := range m.Players {
			leftOut := p.Bot && !e.Solo && !e.ByWins || slices.Contains(e.StruckPlayers, p.ID)
			if !leftOut && !yield(p) {
				return
			}
		}
	}
}

func (s *Standing) add(p Participation) {
	s.Name, s.Colour = p.Name, p.Colour
	points := p.Frags + capturePoints*p.Captures
	if p.Won {
		s.Wins++
		points *= 2
	}
	s.Points += points
	s.Played++
	s.Frags += p.Frags
	s.Deaths += p.Deaths
	s.Damage += p.Damage
	s.Captures += p.Captures
}

// Awards are those of a match, given for the whole evening.
func (e *Evening) Awards() []Award {
	var totals []Participation
	index := map[ID]int{}
	for p := range e.counted {
		if _, known := index[p.ID]; !known {
			index[p.ID] = len(totals)
			totals = append(totals, Participation{ID: p.ID})
		}
		total := &totals[index[p.ID]]
		hits := total.Accuracy*float64(total.Shots) + p.Accuracy*float64(p.Shots)
		total.Name = p.Name
		total.Shots += p.Shots
		total.Accuracy = hits / float64(max(total.Shots, 1))
		total.Captures += p.Captures
		total.Damage += p.Damage
		total.Medals += p.Medals
		total.Streak = max(total.Streak, p.Streak)
	}
	return awards(totals)
}

// Winners returns the names of those in first place. Nobody wins an evening with no points.
func (e *Evening) Winners() (names []string) {
	for _, s := range e.Standings() {
		if s.Place == 1 && s.Points > 0 {
			names = append(names, s.Name)
		}
	}
	return names
}
