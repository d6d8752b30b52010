package matchtest

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// Chaos throws faults at a match at random ticks: joins, leaves, crashes, stalls,
// sleep, splits of the network, pauses and new rounds. The same Seed of the
// Network gives the same faults.
type Chaos struct {
	*Network
	// Players lists the machines of those who are in the match.
	Players func() []*Machine
	// Join adds a player. Remove takes one out: as by Close, or else as by a crash.
	Join   func()
	Remove func(m *Machine, crash bool)
	// TogglePause and NextRound act on the server that a machine runs, if it runs one.
	TogglePause, NextRound func(m *Machine)
	// Check is called after every step.
	Check func()

	// Log lists the faults so far, for a failing test to print.
	Log []string

	random         *rand.Rand
	began, faultAt time.Time
	// wakeAt holds when each stalled machine goes on.
	wakeAt map[*Machine]time.Time
}

// The players that Chaos keeps a match between.
const minPlayers, maxPlayers = 2, 8

// Throw lets faults happen about every two seconds, and then ends all splits and stalls.
func (c *Chaos) Throw(faults int) {
	c.random = rand.New(rand.NewPCG(c.Seed, 1))
	c.wakeAt = map[*Machine]time.Time{}
	for range faults {
		// Short gaps put one fault into the recovery from another.
		gap := []time.Duration{100 * time.Millisecond, time.Second, 4 * time.Second, 8 * time.Second}[c.random.IntN(4)]
		c.pass(c.within(gap))
		c.fault()
	}
	c.pass(c.within(8 * time.Second))
	c.Note("all is mended")
	for _, m := range c.Players() {
		m.Side, m.Stalled = 0, false
	}
}

func (c *Chaos) within(d time.Duration) time.Duration {
	return time.Duration(c.random.Int64N(int64(d)))
}

func (c *Chaos) pass(d time.Duration) {
	c.Until(d, func() bool {
		for m, at := range c.wakeAt {
			if !c.Now.Before(at) {
				m.Stalled = false
				delete(c.wakeAt, m)
			}
		}
		c.Check()
		return false
	})
}

// Note adds a line to the Log.
func (c *Chaos) Note(format string, args ...any) {
	if c.began.IsZero() {
		c.began = c.Now
	}
	c.Log = append(c.Log, fmt.Sprintf("%.2f s: ", c.Now.Sub(c.began).Seconds())+fmt.Sprintf(format, args...))
}

// SinceFault returns the time since the latest fault.
func (c *Chaos) SinceFault() time.Duration { return c.Now.Sub(c.faultAt) }

func (c *Chaos) fault() {
	c.faultAt = c.Now
	players := c.Players()
	// The earliest players are picked more often, since one of them is the host.
	m := players[min(c.random.IntN(len(players)), c.random.IntN(len(players)))]
	switch kind := c.random.IntN(10); {
	case kind == 0 && len(players) < maxPlayers:
		c.Note("somebody joins")
		c.Join()
	case kind <= 2 && len(players) > minPlayers:
		crash := kind == 1 || m.Stalled
		c.Note("%s goes (crash: %t)", m.Address(), crash)
		delete(c.wakeAt, m)
		c.Remove(m, crash)
	case kind <= 4:
		d := c.within([]time.Duration{2 * time.Second, 12 * time.Second}[kind%2])
		c.Note("%s stands still for %v", m.Address(), d)
		m.Stalled, c.wakeAt[m] = true, c.Now.Add(d)
	case kind <= 7:
		var sides []int
		for _, m := range players {
			m.Side = c.random.IntN(kind - 4)
			sides = append(sides, m.Side)
		}
		c.Note("the sides are %v", sides)
	default:
		action, name := c.TogglePause, "a pause begins or ends"
		if kind == 9 {
			action, name = c.NextRound, "a new round"
		}
		c.Note("%s", name)
		for _, m := range players {
			if !m.Stalled {
				action(m)
			}
		}
	}
}
