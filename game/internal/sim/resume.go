package sim

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Progress is how far a match has come, with nothing of where anybody is.
type Progress struct {
	Phase          entities.Phase
	Timed, Waiting bool
	PhaseEnds      int64
	// Round is the number of the round that is being played, or is about to be.
	Round int
	Queue []int
}

// Progress returns how far the match has come.
func (w *World) Progress() Progress {
	p := Progress{Phase: w.Phase, Timed: w.Timed, Waiting: w.Waiting, PhaseEnds: w.PhaseEnds, Round: w.Round.Number, Queue: w.Queue}
	if w.Round.Stage == entities.RoundOver {
		p.Round++
	}
	return p
}

// Wire keeps to whole bytes, because only the bytes that change are sent to an heir.
func (p *Progress) Wire(c *wire.Codec) {
	wire.Bits(c, &p.PhaseEnds, 64)
	wire.Bits(c, &p.Round, 24)
	wire.Bits(c, &p.Phase, 6)
	c.Bool(&p.Timed)
	c.Bool(&p.Waiting)
	wire.Slice(c, &p.Queue, MaxSeats, wireSlot)
	align(c)
	if p.Phase > entities.Over || p.Round < 0 {
		c.Fail(wire.ErrRange)
	}
}

// Resume puts a new World at the point where another stood, with everybody
// spawning anew. Call it before anybody joins.
func (w *World) Resume(p Progress) {
	w.enter(p.Phase)
	w.Timed, w.PhaseEnds = p.Timed, p.PhaseEnds
	w.Waiting = p.Waiting
	w.Round.Number = p.Round
	w.Queue = nil
	for _, slot := range p.Queue {
		if !slices.Contains(w.Queue, slot) {
			w.Queue = append(w.Queue, slot)
		}
	}
}

// Rejoin seats a player of a match that has been resumed, on the team that the player
// had. Unlike Join it lets a duellist back into a duel that has begun.
func (w *World) Rejoin(slot int, team entities.Team, bot bool) {
	w.take(slot, bot)
	switch {
	case !w.Rules.Spec().Queue:
		team = w.mode.admit(w, slot, team)
	case team != entities.Free || w.TeamSize(entities.Free) == duellists:
		team = entities.Spectator
	}
	w.place(slot, team)
}
