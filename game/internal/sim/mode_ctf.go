package sim

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

const (
	// flagIdleTime is how long a dropped flag lies before it goes home.
	flagIdleTime  = 25 * time.Second
	capturePoints = 5
	returnPoints  = 1
)

// Flag is a team's flag in a World.
type Flag struct {
	State entities.FlagState
	// Carrier is Nobody unless the flag is carried, and Pos is zero if it is.
	Carrier int
	Pos     geom.Vec

	droppedAt int64
}

// HasFlags reports whether flags are in play.
func (w *World) HasFlags() bool { return w.Rules.Spec().Flags && len(w.Arena.Flags) == len(w.Flags) }

// captureTheFlag scores a team's point for bringing the other team's flag to its own.
type captureTheFlag struct{ deathmatch }

func (m captureTheFlag) entered(w *World) {
	for side := range w.Flags {
		m.sendHome(w, side)
	}
}

func (captureTheFlag) sendHome(w *World, side int) {
	w.Flags[side] = Flag{Carrier: Nobody}
	if w.HasFlags() {
		w.Flags[side].Pos = w.Arena.Flags[side].Pos
	}
}

func (captureTheFlag) announce(w *World, kind EventKind, slot, side int) {
	w.Events = append(w.Events, Event{Kind: kind, Slot: slot, Team: entities.Orange + entities.Team(side)})
}

// moved takes, returns or captures a flag that the player touches.
func (m captureTheFlag) moved(w *World, slot int) {
	if !w.HasFlags() {
		return
	}
	s := &w.Seats[slot]
	pos, side := Position(&s.Player), Side(s.Team)
	own, theirs := &w.Flags[side], &w.Flags[1-side]
	if theirs.State != entities.FlagCarried && touches(pos, theirs.Pos) {
		*theirs = Flag{State: entities.FlagCarried, Carrier: slot}
		s.Player.ShieldedUntil = min(s.Player.ShieldedUntil, s.Player.Age)
		m.announce(w, FlagTaken, slot, 1-side)
	}
	counts := w.Scoring()
	switch {
	case own.State == entities.FlagCarried || !touches(pos, own.Pos):
	case own.State == entities.FlagDropped:
		m.sendHome(w, side)
		m.announce(w, FlagReturned, slot, side)
		if counts {
			s.Points += returnPoints
		}
	case theirs.Carrier == slot:
		m.sendHome(w, 1-side)
		m.announce(w, FlagCaptured, slot, 1-side)
		if counts {
			s.Points += capturePoints
			s.Stats.Captures++
			w.TeamPoints[side]++
		}
	}
}

// lifeEnded puts down the flag that the player carries, if any. One that would
// lie where nobody can fetch it goes home.
func (m captureTheFlag) lifeEnded(w *World, slot int) {
	for side := range w.Flags {
		if w.Flags[side].Carrier != slot {
			continue
		}
		pos := Position(&w.Seats[slot].Player)
		floor := w.env.space.Sweep(pos, geom.V(pos.X, pos.Y, min(pos.Z, w.Arena.Bounds.Min.Z)))
		lost := floor.Fraction == 1 || floor.Sky
		for _, hazard := range w.Arena.Hazards {
			lost = lost || w.env.space.On(hazard.Gate) && hazard.Box.Overlaps(arena.PlayerBox.At(floor.End))
		}
		if lost {
			m.sendHome(w, side)
			m.announce(w, FlagReturned, Nobody, side)
		} else {
			w.Flags[side] = Flag{State: entities.FlagDropped, Carrier: Nobody, Pos: floor.End, droppedAt: w.Tick}
			m.announce(w, FlagDropped, slot, side)
		}
	}
}

// endTick returns the flags that have lain too long.
func (m captureTheFlag) endTick(w *World) {
	for side, flag := range w.Flags {
		if flag.State == entities.FlagDropped && w.Tick-flag.droppedAt >= w.env.Rate.Ticks(flagIdleTime) {
			m.sendHome(w, side)
			m.announce(w, FlagReturned, Nobody, side)
		}
	}
}
