package match

import (
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A network is the server's end of all connections. The tick reads and writes it
// with the mutex free, so what other goroutines ask of it waits for the next tick.
type network struct {
	*session.Server
	// host is nil on a dedicated server.
	host *migrate.Host
	// borrowed is set while a goroutine other than the tick's holds the mutex.
	borrowed bool
	waiting  []func()
}

// do runs f, which uses the network, now or at the start of the next tick.
func (n *network) do(f func()) {
	if n.borrowed || len(n.waiting) > 0 {
		n.waiting = append(n.waiting, f)
	} else {
		f()
	}
}

// catchUp runs what is waiting, in its order.
func (n *network) catchUp() {
	for _, f := range n.waiting {
		f()
	}
	n.waiting = nil
}

// tell sends one of this package's messages reliably. It may have to wait, so
// the caller must not change it afterwards.
func (n *network) tell(msg wire.Message, peers ...session.Peer) {
	if n.borrowed || len(n.waiting) > 0 {
		peers := slices.Clone(peers)
		n.waiting = append(n.waiting, func() { n.tellNow(msg, peers) })
	} else {
		n.tellNow(msg, peers)
	}
}

// tellNow sends away a peer that has stopped taking messages, since a missed one
// would leave its picture of the match wrong.
func (n *network) tellNow(msg wire.Message, peers []session.Peer) {
	for _, peer := range peers {
		if errors.Is(n.Send(peer, session.Reliable, msg), session.ErrQueueFull) {
			n.Kick(peer, "the connection is too slow to keep up")
		}
	}
}

func (n *network) poll(now time.Time) iter.Seq[migrate.Event] {
	if n.host != nil {
		return n.host.Poll(now)
	}
	return func(yield func(migrate.Event) bool) {
		for ev := range n.Poll(now) {
			if !migrate.IsNote(ev.Message) && !yield(migrate.Event{Event: ev}) {
				return
			}
		}
	}
}

func (n *network) flush(now time.Time) {
	if n.host != nil {
		n.host.Flush(now)
	} else {
		n.Flush(now)
	}
}

func (n *network) close(now time.Time, handOver bool) error {
	switch {
	case n.host == nil:
		return n.Close(now)
	case handOver:
		return n.host.HandOver(now)
	}
	return n.host.Close(now)
}
