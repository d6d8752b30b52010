// Package tournament keeps the duels of a knockout or a league: who meets whom,
// who has won, and who is the champion. The server decides when each is played.
package tournament

import (
	"cmp"
	"fmt"
	"slices"
)

// A tournament has from MinEntrants to MaxEntrants people.
const MinEntrants, MaxEntrants = 3, 32

// Format says who meets whom.
type Format uint8

// The formats.
const (
	Off Format = iota
	// Knockout puts the loser of each duel out.
	Knockout
	// League has everybody meet everybody once.
	League
)

// String is the format's word in the console.
func (f Format) String() string { return [...]string{"off", "knockout", "league"}[f] }

// These stand where an index of Entrants or Duels would.
const (
	// None is a place that an earlier duel has yet to fill, or no duel at all.
	None = -1
	// Bye is the empty place opposite a seed who skips the first round.
	Bye = -2
)

// An Entrant is a person in a tournament.
type Entrant struct {
	// Key is the person's in package match, and their ID in results.
	Key  uint64
	Name string
}

// A Duel is one meeting of two entrants.
type Duel struct {
	// Number counts from 1, in the order of play. A bye has none.
	Number int
	// Round counts from 0.
	Round int
	// Sides and Winner index the Entrants.
	Sides  [2]int
	Winner int
	Score  [2]int
	// Awarded is set if the winner got the duel by a walkover or from the host, and it has no Score.
	Awarded bool
}

// Due reports whether a duel has both its sides and no winner.
func (d Duel) Due() bool { return d.Winner == None && d.Sides[0] >= 0 && d.Sides[1] >= 0 }

// A Tournament is Off if zero. Its slices are replaced and never changed, so a copy may be kept.
type Tournament struct {
	Format Format
	// Entrants are in the order of their seeds, the best first.
	Entrants []Entrant
	Duels    []Duel
}

// New draws up a tournament.
func New(format Format, entrants []Entrant) (Tournament, error) {
	if n := len(entrants); n < MinEntrants || n > MaxEntrants {
		return Tournament{}, fmt.Errorf("a tournament is for %d to %d people, and %d would play; spectators and idle players are not entered", MinEntrants, MaxEntrants, n)
	}
	t := Tournament{Format: format, Entrants: entrants, Duels: leagueDuels(len(entrants))}
	if format == Knockout {
		t.Duels = knockoutDuels(len(entrants))
	}
	number := 0
	for i := range t.Duels {
		if t.Duels[i].Sides[1] != Bye {
			number++
			t.Duels[i].Number = number
		}
	}
	t.advance()
	return t, nil
}

// knockoutDuels lays out a bracket in which the best seeds meet last and get the byes.
func knockoutDuels(entrants int) (duels []Duel) {
	seeds := []int{0}
	for len(seeds) < entrants {
		var doubled []int
		for _, seed := range seeds {
			doubled = append(doubled, seed, 2*len(seeds)-1-seed)
		}
		seeds = doubled
	}
	for pair := range slices.Chunk(seeds, 2) {
		duel := Duel{Sides: [2]int(pair), Winner: None}
		if pair[1] >= entrants {
			duel.Sides[1], duel.Winner = Bye, pair[0]
		}
		duels = append(duels, duel)
	}
	for round, count := 1, len(seeds)/4; count > 0; round, count = round+1, count/2 {
		for range count {
			duels = append(duels, Duel{Round: round, Sides: [2]int{None, None}, Winner: None})
		}
	}
	return duels
}

// leagueDuels uses the circle method, so that nobody plays twice in a round. The two best seeds meet in the last.
func leagueDuels(entrants int) (duels []Duel) {
	circle := make([]int, entrants+entrants%2)
	for i := range circle {
		circle[i] = i
	}
	last := len(circle) - 1
	for round := range last {
		for i := range len(circle) / 2 {
			if a, b := circle[i], circle[last-i]; max(a, b) < entrants {
				duels = append(duels, Duel{Round: round, Sides: [2]int{min(a, b), max(a, b)}, Winner: None})
			}
		}
		circle = slices.Concat(circle[:1], circle[last:], circle[1:last])
	}
	return duels
}

// advance moves a knockout's winners up. A duel whose sides change loses its result.
func (t *Tournament) advance() {
	if t.Format != Knockout {
		return
	}
	firstRound := (len(t.Duels) + 1) / 2
	for i := firstRound; i < len(t.Duels); i++ {
		from := 2 * (i - firstRound)
		sides := [2]int{t.Duels[from].Winner, t.Duels[from+1].Winner}
		if d := &t.Duels[i]; d.Sides != sides {
			*d = Duel{Number: d.Number, Round: d.Round, Sides: sides, Winner: None}
		}
	}
}

// Record gives a duel its winner and score. The winner must be one of its sides, or None to have it played again.
func (t *Tournament) Record(duel, winner int, score [2]int) { t.decide(duel, winner, score, false) }

// Award is Record for a duel that was not won by playing it.
func (t *Tournament) Award(duel, winner int) { t.decide(duel, winner, [2]int{}, true) }

func (t *Tournament) decide(duel, winner int, score [2]int, awarded bool) {
	t.Duels = slices.Clone(t.Duels)
	d := &t.Duels[duel]
	d.Winner = winner
	d.Score = score
	d.Awarded = awarded
	t.advance()
}

// Running reports whether duels remain to be played.
func (t *Tournament) Running() bool { return slices.ContainsFunc(t.Duels, Duel.Due) }

// Champion indexes the Entrants. It is None until the last duel has been decided.
func (t *Tournament) Champion() int {
	switch {
	case t.Format == Off || t.Running():
		return None
	case t.Format == Knockout:
		return t.Duels[len(t.Duels)-1].Winner
	}
	return t.Table()[0].Entrant
}

// A Row is an entrant's line in a league's table.
type Row struct {
	Entrant, Played, Wins int
	// Lead is the entrant's frags less those of their opponents.
	Lead int
}

// Table ranks the entrants by wins, then by wins against those with as many, then by Lead and by seed.
func (t *Tournament) Table() []Row {
	rows := make([]Row, len(t.Entrants))
	for i := range rows {
		rows[i].Entrant = i
	}
	decided := slices.DeleteFunc(slices.Clone(t.Duels), func(d Duel) bool { return d.Winner == None || d.Number == 0 })
	for _, d := range decided {
		rows[d.Winner].Wins++
		for side, entrant := range d.Sides {
			rows[entrant].Played++
			rows[entrant].Lead += d.Score[side] - d.Score[1-side]
		}
	}
	againstEquals := make([]int, len(rows))
	for _, d := range decided {
		if rows[d.Sides[0]].Wins == rows[d.Sides[1]].Wins {
			againstEquals[d.Winner]++
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int {
		return cmp.Or(b.Wins-a.Wins, againstEquals[b.Entrant]-againstEquals[a.Entrant], b.Lead-a.Lead)
	})
	return rows
}

// EntrantWith returns the index of the person with a key, or None.
func (t *Tournament) EntrantWith(key uint64) int {
	return slices.IndexFunc(t.Entrants, func(e Entrant) bool { return e.Key == key })
}

// Numbered returns the index of the duel with a Number, or None.
func (t *Tournament) Numbered(number int) int {
	return slices.IndexFunc(t.Duels, func(d Duel) bool { return d.Number == number && number > 0 })
}
