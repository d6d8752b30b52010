package sim

import "github.com/lanfall-game/lanfall/entities"

// enter begins a phase.
func (w *World) enter(phase entities.Phase) {
	w.Phase, w.PhaseEnds = phase, 0
	switch phase {
	case entities.WarmUp:
		w.PhaseEnds = w.Tick + max(w.Rules.WarmUp, 1)
	case entities.Playing:
		if w.Rules.TimeLimit > 0 {
			w.PhaseEnds = w.Tick + w.Rules.TimeLimit
		}
	case entities.Over:
		w.PhaseEnds = w.Tick + w.Rules.EndPause
	}
	for side := range w.Flags {
		w.sendHome(side)
	}
	clear(w.Regrows)
	for slot := range w.Seats {
		if s := &w.Seats[slot]; s.Taken && s.Team != entities.Spectator {
			w.setStatus(slot, entities.Still)
			w.defuse(slot)
			s.Player.Vel = entities.Fixed{}
		}
	}
	if phase == entities.Playing {
		for slot := range w.Seats {
			if s := &w.Seats[slot]; s.Taken && s.Team != entities.Spectator {
				w.spawn(slot)
			}
		}
	}
}

// Resume takes up a match that another server began, with left ticks to go in
// its phase. Call it before anybody joins.
func (w *World) Resume(phase entities.Phase, left int64, teamPoints [2]int) {
	w.enter(phase)
	if w.PhaseEnds != 0 {
		w.PhaseEnds = w.Tick + left
	}
	w.TeamPoints = teamPoints
}

// Finished reports whether the pause after the match has run out.
func (w *World) Finished() bool { return w.Phase == entities.Over && w.Tick >= w.PhaseEnds }

// judge moves the match on. A tie at the time limit plays on until it is broken.
func (w *World) judge() {
	timeUp := w.PhaseEnds != 0 && w.Tick >= w.PhaseEnds
	switch w.Phase {
	case entities.WarmUp:
		if !w.anyPlaying() {
			w.PhaseEnds = w.Tick + max(w.Rules.WarmUp, 1)
		} else if timeUp {
			w.enter(entities.Playing)
		}
	case entities.Playing:
		best, tied := w.lead()
		if w.Rules.ScoreLimit > 0 && best >= w.Rules.ScoreLimit || timeUp && (!tied || !w.anyPlaying()) {
			w.enter(entities.Over)
		}
	}
}

func (w *World) anyPlaying() bool {
	for i := range w.Seats {
		if w.Seats[i].Taken && w.Seats[i].Team != entities.Spectator {
			return true
		}
	}
	return false
}

// lead returns the best score, of a team or a player, and whether it is shared.
func (w *World) lead() (best int, tied bool) {
	if w.Rules.Mode.HasTeams() {
		return max(w.TeamPoints[0], w.TeamPoints[1]), w.TeamPoints[0] == w.TeamPoints[1]
	}
	first := true
	for i := range w.Seats {
		switch s := &w.Seats[i]; {
		case !s.Taken || s.Team == entities.Spectator:
		case first || s.Points > best:
			best, tied, first = s.Points, false, false
		case s.Points == best:
			tied = true
		}
	}
	return best, tied
}

// award gives a player points. Nothing counts outside the match proper.
func (w *World) award(slot, points int) {
	if w.Phase == entities.Playing {
		w.Seats[slot].Points += points
	}
}

func (w *World) awardTeam(team entities.Team, points int) {
	if w.Phase == entities.Playing {
		w.TeamPoints[Side(team)] += points
	}
}
