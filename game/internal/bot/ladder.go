package bot

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// scaleLadder links a node to the top of the ladder, if there is one on the wall
// that stopped a walk. Bots come down by dropping.
func (s *mapper) scaleLadder(id nodeID, stopped, forward geom.Vec) {
	const grip, rung = 2, 16
	if !s.arena.OnLadder(stopped.Along(forward, stairRun+grip)) {
		return
	}
	foot := s.probe.sweep(stopped, stopped.Along(forward, stairRun)).End
	for at := foot; s.arena.OnLadder(at.Along(forward, grip)); {
		up := s.probe.sweep(at, at.Up(rung))
		at = up.End
		over := s.probe.sweep(at, at.Along(forward, fineCell))
		if aim, ok := s.probe.floor(over.End, 2*rung); ok && over.Fraction == 1 && aim.Z > foot.Z+jumpHeight {
			s.attempt(id, leap{kind: ladder, from: s.nodes[id].pos, via: foot.Along(forward, fineCell), aim: aim, speed: sim.RunSpeed}, aim.Z-sameFloor)
			return
		}
		if up.Fraction < 1 {
			return
		}
	}
}

// climbLadder is the next move of a leap up a ladder. Jumping climbs wherever the view points up or down.
func (l *leaper) climbLadder(pos geom.Vec, onGround bool) (move, bool) {
	below := pos.Z < l.aim.Z-1
	arrived := onGround && pos.Z > l.aim.Z-sim.StepHeight
	missed := l.elapsed > maxRunUp && pos.Z < l.from.Z+jumpHeight+1
	return move{push: l.aim.Sub(pos).Flat().Unit(), jump: below, exact: true}, !arrived && !missed && l.elapsed < maxLeap
}

// climbing reports whether the view is needed for facing a ladder.
func (n *navigator) climbing() bool { return n.leaper.leap != nil && n.leaper.kind == ladder }
