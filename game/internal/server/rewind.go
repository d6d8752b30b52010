package server

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// rewind is lag compensation: it tells where players were on a shooter's screen,
// from the entities that have been published.
type rewind struct {
	*common
	// The present shot is meant for shotTick, and judged against moment.
	shotTick int64
	moment   float64
	// past is seenAt, kept so that a shot does not allocate.
	past sim.Past
	// trails is indexed by slot.
	trails []trail
}

// to returns the past against which a shot is judged. It holds until the next call.
func (r *rewind) to(moment float64, shotTick int64) sim.Past {
	r.moment, r.shotTick = moment, shotTick
	return r.past
}

// ticks is how far back the present shot is judged.
func (r *rewind) ticks() float64 { return float64(r.uptime()) - r.moment }

// seenAt is where the present shooter saw a slot's player. A client draws other
// players in the past but movers in its predicted present, and keeps a rider on
// its lift. The rewound place is carried along in the same way.
func (r *rewind) seenAt(slot int) (geom.Vec, bool) {
	pos, there := r.positionAt(slot)
	if !there || len(r.world.Arena.Movers) == 0 {
		return pos, there
	}
	// The last frame before the shot showed the movers between one and two ticks before its own.
	space := r.world.Space()
	behind := float64(space.Tick-r.shotTick) + 1.5
	return space.Earlier(behind).Carried(pos, r.ticks()-behind), true
}

// positionAt rewinds a living member within this life, as clients drew it then.
func (r *rewind) positionAt(slot int) (geom.Vec, bool) {
	e := &r.members[slot].entities
	if math.Floor(r.moment) < float64(e.bornAt) || e.life != r.world.Seats[slot].Player.Life {
		return geom.Vec{}, false
	}
	figure, existed := entities.Figures.At(r.net.World(), e.figure, r.moment)
	return figure.Pos, existed
}

// A trail bounds where a player has lately been.
type trail struct {
	pos geom.Vec
	// longest holds the longest move of one tick in this stretch of maxRewind, and in the one before.
	longest [2]float64
}

// extend starts the trail anew for a player who is reborn, since no shot is judged against an earlier life.
func (t *trail) extend(pos geom.Vec, reborn, newStretch bool) {
	if reborn {
		*t = trail{pos: pos}
	}
	if newStretch {
		t.longest = [2]float64{0, t.longest[0]}
	}
	t.longest[0] = max(t.longest[0], pos.Dist(t.pos))
	t.pos = pos
}

// pastBounds is sim.World.PastBounds for the present shot.
func (r *rewind) pastBounds(slot int) (centre geom.Vec, radius float64) {
	// The margin covers rounding, and the way that a lift carries a rewound rider.
	const margin, liftMargin = 1, 512
	t := &r.trails[slot]
	radius = max(t.longest[0], t.longest[1])*r.ticks() + margin
	if len(r.world.Arena.Movers) > 0 {
		radius += liftMargin
	}
	return t.pos, radius
}
