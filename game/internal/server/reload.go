package server

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
)

// Arena returns the one being played, or nil before the first match.
func (s *Server) Arena() (a *arena.Arena) {
	s.net.Do(func() {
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
	s.net.Do(func() {
		if s.arena.Arena != old || old.Hash == saved.Hash {
			return
		}
		err = saved.Supports(s.settings.Mode)
		switch {
		case err != nil:
		case s.world.Phase == entities.Over:
			s.beginMatch(rotation.ChoiceOf(saved, s.settings.Mode))
		default:
			s.moveMatchTo(saved)
			s.announce("The arena was saved and has been reloaded.")
		}
	})
	return err
}

// moveMatchTo seats everybody at once, so that nobody's score depends on how soon
// their program has loaded the arena. Each stays out of it until then.
func (s *Server) moveMatchTo(a *arena.Arena) {
	counts := map[uint64]match.Counts{}
	for _, p := range s.scorer.departed {
		counts[p.key] = p.counts
	}
	for m := range s.all {
		counts[m.Key] = s.countsOf(m)
	}
	seated := slices.Collect(s.seated)
	was, forced := s.world, s.clock.forced
	scorer, duel := s.scorer.scorerState, s.organiser.Current
	s.beginMatch(rotation.ChoiceOf(a, s.settings.Mode))
	s.clock.forced = forced
	s.scorer.scorerState = scorer
	s.organiser.Current = duel
	s.world.Resume(was.Progress())
	s.world.TeamPoints = was.TeamPoints
	for key, row := range counts {
		s.net.Tally().Set(key, row)
	}
	for _, m := range seated {
		seat := &was.Seats[m.ID]
		s.world.Rejoin(m.ID, seat.Team, m.Bot)
		s.fillSeat(m)
		s.world.SetAway(m.ID, true)
		if body := seat.Player; body.Status == entities.Alive && liftClear(s.world, &body) {
			m.body = keptBody{body, s.world.Tick + s.rate.Ticks(keepBodyFor)}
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
