package sim

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

// This file serves the server and client that run only at DefaultRate.
const (
	// Second is one second in ticks at DefaultRate.
	Second = entities.TickRate
	// Period is one tick at DefaultRate.
	Period = time.Second / Second

	// weaponsInPlay is how many weapons their wire can carry.
	weaponsInPlay = entities.Weapons
)

// Step is [Env.Step] at DefaultRate.
func Step(a *arena.Arena, p *entities.Player, cmd entities.Command) Events {
	env := Env{Arena: a, Rate: DefaultRate}
	return env.Step(int64(p.Age), p, cmd)
}
