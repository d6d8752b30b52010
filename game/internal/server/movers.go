package server

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/net/replica"
)

// moverEntities are the entities of the arena's movers, by their index.
type moverEntities struct {
	ids []replica.ID
	// states are as last published.
	states []arena.MoverState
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
}
