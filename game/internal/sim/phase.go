package sim

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
)

// Clock is where a match stands in time.
type Clock struct {
	Tick  int64
	Phase entities.Phase
	// PhaseEnds is the tick at which the phase ends, if it is Timed. In overtime
	// it lies in the past.
	Timed     bool
	PhaseEnds int64
	// Waiting keeps the warm-up going. The server sets it until its players are
	// ready, and the warm-up's whole time runs from when it is cleared.
	Waiting bool
	// Held stops the clock of the phase and the round, and no limit is judged.
	// The server sets it while players are coming back after a change of host.
	Held bool
	// Unscored holds the match as Held does, and nothing that is done meanwhile counts. The server sets it during a lesson.
	Unscored bool
}

// Scoring reports whether frags, captures and shots count.
func (c *Clock) Scoring() bool { return c.Phase == entities.Playing && !c.Unscored }

// Left is how many ticks the phase has to go; 0 if it is not Timed.
func (c *Clock) Left() int64 {
	if !c.Timed {
		return 0
	}
	return max(c.PhaseEnds-c.Tick, 0)
}

// Overtime reports whether the match is past a limit, waiting for a tie to be broken.
func (c *Clock) Overtime() bool { return c.Phase == entities.Playing && c.timeUp() }

// Finished reports whether the pause after the match has run out.
func (c *Clock) Finished() bool { return c.Phase == entities.Over && c.timeUp() && !c.Held }

func (c *Clock) timeUp() bool { return c.Timed && c.Tick >= c.PhaseEnds }

// start sets the clock for a phase.
func (c *Clock) start(phase entities.Phase, rules *Rules) {
	length := [...]time.Duration{entities.WarmUp: rules.WarmUp, entities.Playing: rules.TimeLimit, entities.Over: rules.EndPause}[phase]
	c.Phase, c.Timed, c.PhaseEnds = phase, phase != entities.Playing || length > 0, c.Tick+rules.Rate().Ticks(length)
	if phase == entities.WarmUp {
		c.PhaseEnds = max(c.PhaseEnds, c.Tick+1)
	}
}

// enter begins a phase.
func (w *World) enter(phase entities.Phase) {
	w.start(phase, &w.Rules)
	clear(w.Regrows)
	// The mode goes first, so that stopping a flag's carrier drops nothing.
	w.mode.entered(w)
	w.stopAll()
	if phase != entities.Over {
		w.spawnAll()
	}
}

// stopAll ends every life, with no death, and clears the air.
func (w *World) stopAll() {
	w.Projectiles = w.Projectiles[:0]
	for slot := range w.Seats {
		if s := &w.Seats[slot]; s.Playing() {
			w.setStatus(slot, entities.Still)
			s.Player.Vel, s.Player.Rockets = entities.Fixed{}, [entities.MaxRockets]entities.Flight{}
		}
	}
}

func (w *World) spawnAll() {
	for slot := range w.Seats {
		if w.Seats[slot].Playing() {
			w.spawn(slot)
		}
	}
}

// Restart clears the scores and goes back to the warm-up, with the same players and teams.
func (w *World) Restart() {
	w.TeamPoints = [2]int{}
	for i := range w.Seats {
		s := &w.Seats[i]
		s.Points = 0
		s.Deaths = 0
		s.Stats = Stats{}
		s.quickFrags = 0
	}
	w.enter(entities.WarmUp)
}

// judge moves the match on. A tie at either limit plays on until it is broken.
func (w *World) judge() {
	switch w.Phase {
	case entities.WarmUp:
		if w.Waiting || !w.mode.canStart(w) {
			w.start(entities.WarmUp, &w.Rules)
		} else if w.timeUp() {
			w.enter(entities.Playing)
		}
	case entities.Playing:
		best, tied := max(w.TeamPoints[0], w.TeamPoints[1]), w.TeamPoints[0] == w.TeamPoints[1]
		if !w.Rules.Mode.HasTeams() {
			var slot int
			if slot, tied = w.Seats.best(); slot != Nobody {
				best = w.Seats[slot].Points
			}
		}
		reached := w.Rules.ScoreLimit > 0 && best >= w.Rules.ScoreLimit
		if reached && !w.timeUp() {
			w.Timed, w.PhaseEnds = true, w.Tick
		}
		if w.timeUp() && (!tied || !w.Seats.anyPlaying()) {
			w.enter(entities.Over)
		}
	}
}

// CanStart reports whether enough players are there for the warm-up to end.
func (w *World) CanStart() bool { return w.mode.canStart(w) }

// Leader is who is winning, or has won: a team in a team mode, and otherwise a
// slot. The other result is Nobody or Free, and in a tie both are.
func (w *World) Leader() (slot int, team entities.Team) {
	switch {
	case !w.Rules.Mode.HasTeams():
		if best, tied := w.Seats.best(); !tied {
			return best, entities.Free
		}
	case w.TeamPoints[0] > w.TeamPoints[1]:
		return Nobody, entities.Orange
	case w.TeamPoints[1] > w.TeamPoints[0]:
		return Nobody, entities.Blue
	}
	return Nobody, entities.Free
}
