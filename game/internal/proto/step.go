package proto

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
)

// A Level is what a client gives step as the match.Tick's Level.
type Level struct {
	sim.Env
	// Events are those of the latest step, for the client to play.
	Events sim.StepEvents
	// moverIDs is working memory: the entity of each mover that has one.
	moverIDs [entities.MaxMovers]replica.ID
}

// step predicts one command. The doors and the enemies who are in the way are
// predicted entities, so package match rolls them back with the player.
func step(t match.Tick, self entities.Self, cmd entities.Command) entities.Self {
	level, loaded := t.Level.(*Level)
	if !loaded {
		return self
	}
	level.Others = level.Others[:0]
	for _, figure := range entities.Figures.All(t.World) {
		level.Others = append(level.Others, figure.Pos)
	}
	clear(level.Movers)
	ids := level.moverIDs[:len(level.Movers)]
	clear(ids)
	for id, mover := range entities.Movers.All(t.World) {
		if mover.Index < len(level.Movers) {
			level.Movers[mover.Index], ids[mover.Index] = mover.MoverState, id
		}
	}

	level.Events = level.Step(t.Number, &self.Player, cmd)

	for index, state := range level.Movers {
		if mover := (entities.Mover{Index: index, MoverState: state}); ids[index] != 0 {
			entities.Movers.Set(t.World, ids[index], mover)
		} else if state != (entities.MoverState{}) {
			entities.Movers.Add(t.World, mover)
		}
	}
	return self
}

// simulate carries the enemies on at their speeds. The server runs a command
// against their places a round trip after the newest snapshot.
func simulate(t match.Tick, w *replica.World) {
	// A longer guess is wrong more often than it is right.
	const longestGuess = 250 * time.Millisecond
	if t.Ahead > t.Ticks(longestGuess) {
		return
	}
	for id, figure := range entities.Figures.All(w) {
		figure.Pos = figure.Pos.Along(figure.Vel, t.Seconds())
		entities.Figures.Set(w, id, figure)
	}
}
