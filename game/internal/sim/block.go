package sim

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

// To each other players are upright cylinders, so that they slide past one
// another and never catch on a corner.
const (
	// blockDistance is how close two origins can come, and blockHeight how far
	// apart in height they must be to pass.
	blockDistance = 32
	blockHeight   = 56
	// mergedDistance is where blocking ends again. Players who are this close,
	// after a spawn or a landing, walk out of each other in any direction.
	mergedDistance = 18
	// BlockReach is how near another player must be to matter to one Step.
	BlockReach = blockDistance + maxSpeed/float64(MinRate)
)

// avoid takes from the body's velocity whatever would carry it into another
// player in this tick. Nobody is pushed, so nobody's prediction depends on being
// bumped, and nobody is shoved off a ledge.
func (b *body) avoid() {
	for _, other := range b.others {
		away := b.pos.Sub(other)
		distance := away.Flat().Len()
		if math.Abs(away.Z) >= blockHeight || distance < mergedDistance {
			continue
		}
		away = away.Flat().Unit()
		allowed := max(distance-blockDistance, 0) / b.dt
		if excess := -b.vel.Dot(away) - allowed; excess > 0 {
			b.vel = b.vel.Along(away, excess)
		}
	}
}

// bodies holds where the living stood when the tick began, which is what the
// last snapshot told the clients.
type bodies struct {
	// byX is sorted from west to east. It is empty until the tick's first command.
	byX  []target
	near []geom.Vec
}

// around returns the enemies that could block a player in this tick.
func (b *bodies) around(w *World, slot int) []geom.Vec {
	if len(b.byX) == 0 {
		for _, t := range w.targets {
			// Rounded as in a snapshot, so that a player who stands still is predicted exactly.
			b.byX = append(b.byX, target{Unfix(Fix(t.pos, entities.FigureScale), entities.FigureScale), t.slot})
		}
		slices.SortFunc(b.byX, func(s, t target) int { return cmp.Or(cmp.Compare(s.pos.X, t.pos.X), s.slot-t.slot) })
	}
	p := &w.Seats[slot].Player
	pos := Position(p)
	reach := blockDistance + w.env.Rate.Seconds(Velocity(p).Len()+RunSpeed)
	first, _ := slices.BinarySearchFunc(b.byX, pos.X-reach, func(t target, x float64) int { return cmp.Compare(t.pos.X, x) })
	b.near = b.near[:0]
	for _, t := range b.byX[first:] {
		if t.pos.X > pos.X+reach {
			break
		}
		if math.Abs(t.pos.Y-pos.Y) < reach && t.slot != slot && w.Seats[t.slot].Player.Status == entities.Alive && !w.Mates(slot, t.slot) {
			b.near = append(b.near, t.pos)
		}
	}
	return b.near
}
