// Package succession joins Lanfall's server and client to package migrate, so
// that a match outlives its host. It reads no clock and starts no goroutine.
package succession

import (
	"iter"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/session"
)

const carryEvery = 100 * time.Millisecond

// Host is a server.Link whose match can go on under another player. It belongs
// to the goroutine that ticks its Server.
type Host struct {
	*migrate.Host
	Server *server.Server
	// Deposed is set once the match has gone on elsewhere; the Server should stop.
	Deposed bool

	carried time.Time
}

// Begin starts a new match's server on host.
func Begin(host *migrate.Host, opts server.Options) *Host {
	h := &Host{Host: host}
	opts.IsHost = host.Local
	h.Server = server.New(h, opts)
	return h
}

// Inherit starts the server of a player who was promoted; see server.Resume.
func Inherit(promotion migrate.Event, opts server.Options) (h *Host, err error) {
	h = &Host{Host: promotion.Host}
	opts.IsHost = h.Local
	h.Server, err = server.Resume(h, opts, promotion.State)
	return h, err
}

// Poll yields the session's events and deals with the rest.
func (h *Host) Poll(now time.Time) iter.Seq[session.Event] {
	return func(yield func(session.Event) bool) {
		for ev := range h.Host.Poll(now) {
			switch {
			case ev.Kind == migrate.Deposed:
				h.Deposed = true
			case ev.Kind == migrate.Recovered && !ev.Rival:
				// A state that cannot be read has nothing to add.
				_ = h.Server.Recover(ev.State)
			case !yield(ev.Event):
				return
			}
		}
	}
}

// Flush keeps the heirs' copy of the match fresh, and writes the network.
func (h *Host) Flush(now time.Time) {
	if now.Sub(h.carried) >= carryEvery {
		h.carry(now)
	}
	h.Host.Flush(now)
}

// carry leaves the heirs with the last state that fitted, should one not.
func (h *Host) carry(now time.Time) {
	h.carried = now
	if state, err := h.Server.Legacy(); err == nil {
		_ = h.Carry(state)
	}
}

// HandOver stops the server and passes the match, as it stands, to the first heir.
func (h *Host) HandOver(now time.Time) error {
	h.carry(now)
	return h.Host.HandOver(now)
}
