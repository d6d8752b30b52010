package sim

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
)

// duellists is how many fight in a duel.
const duellists = 2

// duel lets the first two of World.Queue fight. The rest wait as spectators.
type duel struct{ deathmatch }

// admit puts a player who wants to fight in the queue, and takes one who wants
// to watch out of it.
func (duel) admit(w *World, slot int, wish entities.Team) entities.Team {
	if wish == entities.Spectator {
		w.Queue = without(w.Queue, slot)
		return wish
	}
	if !slices.Contains(w.Queue, slot) {
		w.Queue = append(w.Queue, slot)
	}
	if w.Seats[slot].Playing() || w.Phase == entities.WarmUp && slices.Contains(firstInLine(w), slot) {
		return entities.Free
	}
	return entities.Spectator
}

func (duel) canStart(w *World) bool { return w.TeamSize(entities.Free) == duellists }

// endTick keeps the right two in the arena during the warm-up, and ends a duel
// that one of them has left.
func (m duel) endTick(w *World) {
	switch w.Phase {
	case entities.WarmUp:
		next := firstInLine(w)
		for slot := range w.Seats {
			switch due := slices.Contains(next, slot); {
			case due && !w.Seats[slot].Playing():
				w.place(slot, entities.Free)
			case !due && w.Seats[slot].Playing():
				w.place(slot, entities.Spectator)
			}
		}
	case entities.Playing:
		if !m.canStart(w) {
			w.enter(entities.Over)
		}
	}
}

// firstInLine returns the two players who are to fight. Bots give way to people, and so does whoever is away.
func firstInLine(w *World) []int {
	next := make([]int, 0, duellists)
	for _, bots := range [...]bool{false, true} {
		for _, slot := range w.Queue {
			if len(next) < duellists-w.Missing && w.Seats.taken(slot) && !w.Seats[slot].Away && w.Seats[slot].Bot == bots {
				next = append(next, slot)
			}
		}
	}
	return next
}

// NextQueue is the Queue for the match after this one: the winner, then those
// who waited, then the loser. A duel that was not finished leaves it as it is.
func (w *World) NextQueue() []int {
	winner, _ := w.Leader()
	rank := func(slot int) int {
		switch {
		case w.Phase != entities.Over || slot == winner:
			return 0
		case w.Seats.taken(slot) && w.Seats[slot].Playing():
			return 2
		}
		return 1
	}
	next := slices.Clone(w.Queue)
	slices.SortStableFunc(next, func(a, b int) int { return rank(a) - rank(b) })
	return next
}

func without(slots []int, slot int) []int {
	return slices.DeleteFunc(slots, func(other int) bool { return other == slot })
}
