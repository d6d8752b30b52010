package play

import (
	"sync"
	"time"
)

// clock is real time less the pauses. A solo match's server and client share
// one, so that pausing it stops both and no timeout runs.
type clock struct {
	mu       sync.Mutex
	lost     time.Duration
	pausedAt time.Time
}

func (c *clock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pausedAt.IsZero() {
		return time.Now().Add(-c.lost)
	}
	return c.pausedAt.Add(-c.lost)
}

func (c *clock) pause(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch paused := !c.pausedAt.IsZero(); {
	case on && !paused:
		c.pausedAt = time.Now()
	case paused && !on:
		c.lost += time.Since(c.pausedAt)
		c.pausedAt = time.Time{}
	}
}

func (c *clock) paused() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.pausedAt.IsZero()
}
