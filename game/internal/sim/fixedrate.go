package sim

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
)

// This file serves the server and client that run only at DefaultRate.
const (
	// Second is one second in ticks at DefaultRate.
	Second = entities.TickRate
	// Period is one tick at DefaultRate.
	Period = time.Second / Second
)
