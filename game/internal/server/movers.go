package server

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// moverEntities are the entities of the arena's movers, by their index.
type moverEntities struct {
	ids []replica.ID
	// states are as last published, and sum is their checksum.
	states []arena.MoverState
	sum    uint32
}

func newMoverEntities(count int) moverEntities {
	return moverEntities{ids: make([]replica.ID, count), states: make([]arena.MoverState, count)}
}

func (m *moverEntities) publish(entityWorld *replica.World, states []arena.MoverState) {
	for i, state := range states {
		switch {
		case state == m.states[i]:
		case m.ids[i] == 0:
			m.ids[i] = entities.Movers.Add(entityWorld, entities.Mover{Index: i, MoverState: state})
		default:
			entities.Movers.Set(entityWorld, m.ids[i], entities.Mover{Index: i, MoverState: state})
		}
	}
	copy(m.states, states)
	m.sum = entities.MoverSum(states)
}

// shutDoors tells interest management which doors hide players in this tick.
// A client predicts the doors that its player opens, so a door counts as open
// from when somebody could reach it within a slow link's round trip.
func (s *Server) shutDoors() {
	const ahead = 500 * time.Millisecond
	s.arena.walls.ShutDoors(s.world.Space(), s.rate.Ticks(ahead), s.world.Living, sim.RunSpeed*ahead.Seconds())
}

// seenAt is where the present shooter saw a slot's player. A client draws other
// players in the past but movers in its predicted present, and keeps a rider on
// its lift. The rewound place is carried along in the same way.
func (s *Server) seenAt(slot int) (geom.Vec, bool) {
	pos, there := s.publisher.positionAt(slot, s.rewoundTo)
	if !there || len(s.world.Arena.Movers) == 0 {
		return pos, there
	}
	// The last frame before the shot showed the movers between one and two ticks before its own.
	space := s.world.Space()
	rewound := float64(s.Net.World().Tick()) - s.rewoundTo
	behind := float64(space.Tick-s.shotTick) + 1.5
	return space.Earlier(behind).Carried(pos, rewound-behind), true
}
