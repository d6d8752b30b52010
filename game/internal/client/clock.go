package client

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
)

// maxSetBack is the most that a change of host is taken to have put the match's clock back.
const maxSetBack = 15 * time.Second

// A matchClock shows the time left in a phase. A new host goes on from a state that
// is a little older, so the clock then stands still until the match has caught up.
type matchClock struct {
	round uint64
	phase entities.Phase
	left  time.Duration
	// reconnected is set from the loss of a server until the clock runs again.
	reconnected bool
}

func (c *matchClock) show(round uint64, phase entities.Phase, left time.Duration) time.Duration {
	if c.reconnected && round == c.round && phase == c.phase && left >= c.left && left-c.left < maxSetBack {
		return c.left
	}
	*c = matchClock{round: round, phase: phase, left: left}
	return left
}
