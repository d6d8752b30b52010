package sim

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
)

const (
	flagIdleTicks = 25 * Second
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
func (w *World) HasFlags() bool {
	return w.Rules.Mode == entities.CaptureTheFlag && len(w.Arena.Flags) == len(w.Flags)
}

func (w *World) sendHome(side int) {
	w.Flags[side] = Flag{Carrier: Nobody}
	if w.HasFlags() {
		w.Flags[side].Pos = w.Arena.Flags[side].Pos
	}
}

func (w *World) flagNews(kind NewsKind, slot, side int) {
	w.News = append(w.News, News{Kind: kind, Slot: slot, Team: entities.Orange + entities.Team(side)})
}

func (w *World) touchFlags(slot int) {
	if !w.HasFlags() {
		return
	}
	s := &w.Seats[slot]
	pos, side := Position(&s.Player), Side(s.Team)
	own, theirs := &w.Flags[side], &w.Flags[1-side]
	if theirs.State != entities.FlagCarried && touches(pos, theirs.Pos) {
		*theirs = Flag{State: entities.FlagCarried, Carrier: slot}
		s.Player.ShieldedUntil = min(s.Player.ShieldedUntil, s.Player.Age)
		w.flagNews(FlagTaken, slot, 1-side)
	}
	switch {
	case own.State == entities.FlagCarried || !touches(pos, own.Pos):
	case own.State == entities.FlagDropped:
		w.sendHome(side)
		w.award(slot, returnPoints)
		w.flagNews(FlagReturned, slot, side)
	case theirs.Carrier == slot:
		w.sendHome(1 - side)
		w.award(slot, capturePoints)
		w.awardTeam(s.Team, 1)
		w.flagNews(FlagCaptured, slot, 1-side)
	}
}

// dropFlag puts down the flag that a player carries, if any. One that would lie
// where nobody can fetch it goes home.
func (w *World) dropFlag(slot int) {
	for side := range w.Flags {
		if w.Flags[side].Carrier != slot {
			continue
		}
		pos := Position(&w.Seats[slot].Player)
		floor := w.Arena.Sweep(pos, geom.V(pos.X, pos.Y, min(pos.Z, w.Arena.Bounds.Min.Z)))
		lost := floor.Fraction == 1 || floor.Sky
		for _, hazard := range w.Arena.Hazards {
			lost = lost || hazard.Box.Overlaps(arena.PlayerBox.At(floor.End))
		}
		if lost {
			w.sendHome(side)
			w.flagNews(FlagReturned, Nobody, side)
		} else {
			w.Flags[side] = Flag{State: entities.FlagDropped, Carrier: Nobody, Pos: floor.End, droppedAt: w.Tick}
			w.flagNews(FlagDropped, slot, side)
		}
	}
}

func (w *World) returnIdleFlags() {
	for side, flag := range w.Flags {
		if flag.State == entities.FlagDropped && w.Tick-flag.droppedAt >= flagIdleTicks {
			w.sendHome(side)
			w.flagNews(FlagReturned, Nobody, side)
		}
	}
}
