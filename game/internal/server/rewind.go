package server

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

// positionAt rewinds a living member to a moment of this life, as clients drew it then.
func (p *publisher) positionAt(slot int, moment float64) (geom.Vec, bool) {
	e := &p.lobby.members[slot].entities
	if math.Floor(moment) < float64(e.bornAt) || e.life != p.world.Seats[slot].Player.Life {
		return geom.Vec{}, false
	}
	figure, existed := entities.Figures.At(p.Net.World(), e.figure, moment)
	return figure.Pos, existed
}

// A trail bounds where a player has lately been.
type trail struct {
	pos geom.Vec
	// longest holds the longest move of one tick in this stretch of maxRewind, and in the one before.
	longest [2]float64
}

func (t *trail) extend(pos geom.Vec, newStretch bool) {
	if newStretch {
		t.longest = [2]float64{0, t.longest[0]}
	}
	t.pos, t.longest[0] = pos, max(t.longest[0], pos.Dist(t.pos))
}

// pastBounds is sim.World.PastBounds for the present shot.
func (p *publisher) pastBounds(slot int) (centre geom.Vec, radius float64) {
	// The margin covers rounding, and the way that a lift carries a rewound rider.
	const margin, liftMargin = 1, 512
	t := &p.trails[slot]
	radius = max(t.longest[0], t.longest[1])*(float64(p.Net.World().Tick())-p.rewoundTo) + margin
	if len(p.world.Arena.Movers) > 0 {
		radius += liftMargin
	}
	return t.pos, radius
}
