package lab

import (
	"errors"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// Migration is what a change of host cost.
type Migration struct {
	// Resumed is the time until the game runs again for everybody, and Undone the play that was lost.
	Resumed, Undone time.Duration
	// TakeOver is the real time that the new host took to start its server, which virtual time leaves out.
	TakeOver time.Duration
}

// LoseHost has the host of a match from NewHosted hand over, or crash, and runs until play goes on.
func (l *Lab) LoseHost(polite bool) (m Migration, err error) {
	var lastTick, firstTick int64
	old, began := l.Server, l.Now
	old.Inspect(func(w *sim.World) { lastTick = w.Tick })
	for _, p := range l.Players {
		if p.Hosted() == old {
			l.Remove(p, polite)
			break
		}
	}
	stepBegan := time.Now()
	resumed := l.Until(time.Minute, func() bool {
		if l.Server != old && firstTick == 0 {
			m.TakeOver = time.Since(stepBegan)
			l.Server.Inspect(func(w *sim.World) { firstTick = w.Tick })
		}
		stepBegan = time.Now()
		for _, p := range l.Players {
			if firstTick == 0 || p.Net.Timing().Tick < firstTick || p.Net.Stats().Silence > time.Second/4 {
				return false
			}
		}
		return true
	})
	if !resumed {
		return m, errors.New("play did not go on within a minute")
	}
	m.Resumed, m.Undone = l.Now.Sub(began), l.Rate.Duration(lastTick-firstTick)
	return m, nil
}
