package server

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
)

// Arena returns the one being played, or nil before the first match.
func (s *Server) Arena() (a *arena.Arena) {
	s.Net.Do(func() {
		if s.arena != nil {
			a = s.arena.Arena
		}
	})
	return a
}

// Reload carries the match on in a new version of its arena, with the same
// clock, teams and scores, and everybody where they stand. It does nothing if
// the match has left the arena old meanwhile.
func (s *Server) Reload(old, saved *arena.Arena) (err error) {
	s.Net.Do(func() {
		if s.arena.Arena != old || old.Hash == saved.Hash {
			return
		}
		err = saved.Supports(s.settings.Mode)
		switch {
		case err != nil:
		case s.world.Phase == entities.Over:
			s.beginMatch(saved)
		default:
			s.moveMatchTo(saved)
			s.announce("The arena was saved and has been reloaded.")
		}
	})
	return err
}

func (s *Server) moveMatchTo(a *arena.Arena) {
	type kept struct {
		*member
		team   entities.Team
		counts match.Counts
	}
	var members []kept
	for m := range s.lobby.seated {
		members = append(members, kept{m, s.lobby.wishOf(m), s.handover.countsOf(m)})
	}
	was, start, scorer := s.world, s.starter.startState, s.scorer.scorerState
	s.beginMatch(a)
	s.starter.forced, s.scorer.scorerState = start.forced, scorer
	s.world.Resume(was.Clock)
	s.world.Queue, s.world.TeamPoints = slices.Clone(was.Queue), was.TeamPoints
	// The members are seated again as each one's program has loaded the arena.
	for _, m := range members {
		m.wish = m.team
		s.Net.Tally().Set(m.Key, m.counts)
		if body := was.Seats[m.ID].Player; body.Status == entities.Alive && liftClear(s.world, &body) {
			m.body = &body
		}
	}
}

// liftClear raises a player out of a floor that has been raised, and reports whether the player is clear.
func liftClear(w *sim.World, p *entities.Player) bool {
	const most = 128
	pos := sim.Position(p)
	for rise := 0.0; rise <= most; rise += 4 {
		if raised := pos.Up(rise); !w.Arena.Sweep(raised, raised).StartSolid {
			p.Pos = sim.Fix(raised, entities.PosScale)
			return true
		}
	}
	return false
}
