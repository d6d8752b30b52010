package match

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"time"

	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// maxMessage is what [session.Reliable] holds.
const maxMessage = 256 << 10

// A serverLink is the server's end of the network. The tick reads and writes it
// with the mutex free, so what other goroutines ask of it waits for the next tick.
type serverLink struct {
	*session.Server
	// host is nil on a dedicated server.
	host  *migrate.Host
	types *session.Types
	// borrowed is set while a goroutine other than the tick's holds the mutex.
	borrowed bool
	waiting  []func()
}

// do runs f, which uses the link, now or at the start of the next tick.
func (l *serverLink) do(f func()) {
	if l.borrowed || len(l.waiting) > 0 {
		l.waiting = append(l.waiting, f)
	} else {
		f()
	}
}

// catchUp runs what is waiting, in its order.
func (l *serverLink) catchUp() {
	for _, f := range l.waiting {
		f()
	}
	l.waiting = nil
}

// tell sends a reliable message. A peer that has stopped taking them is sent
// away, since a missed message would leave its picture of the match wrong.
func (l *serverLink) tell(msg wire.Message, peers ...session.Peer) error {
	if l.borrowed || len(l.waiting) > 0 {
		copied, err := l.clone(msg)
		if err == nil {
			peers := append([]session.Peer(nil), peers...)
			l.do(func() { _ = l.tellNow(copied, peers) }) // the clone has shown that it can be sent
		}
		return err
	}
	return l.tellNow(msg, peers)
}

func (l *serverLink) tellNow(msg wire.Message, peers []session.Peer) error {
	for _, peer := range peers {
		switch err := l.Send(peer, session.Reliable, msg); {
		case err == nil, errors.Is(err, session.ErrNotConnected):
		case errors.Is(err, session.ErrQueueFull):
			l.Kick(peer, "the link is too slow to keep up")
		default:
			return err
		}
	}
	return nil
}

func errUnregistered(msg wire.Message) error {
	return fmt.Errorf("match: %T is not registered: add it in Game.Messages", msg)
}

// clone copies a message that has to wait, and fails now if sending it later would.
func (l *serverLink) clone(msg wire.Message) (wire.Message, error) {
	if !l.types.Has(msg) {
		return nil, errUnregistered(msg)
	}
	b, err := wire.Marshal(msg)
	if err != nil {
		return nil, fmt.Errorf("match: cannot encode %T: %w", msg, err)
	}
	if len(b) > maxMessage {
		return nil, fmt.Errorf("match: %T has %d bytes and the limit is %d: %w", msg, len(b), maxMessage, session.ErrTooLarge)
	}
	copied := newLike(msg)
	return copied, wire.Unmarshal(b, copied)
}

func (l *serverLink) poll(now time.Time) iter.Seq[migrate.Event] {
	if l.host != nil {
		return l.host.Poll(now)
	}
	return func(yield func(migrate.Event) bool) {
		for ev := range l.Poll(now) {
			if !isMigrationNote(ev.Message) && !yield(migrate.Event{Event: ev}) {
				return
			}
		}
	}
}

// isMigrationNote reports whether a message is one that only a migrate.Host has a use for.
func isMigrationNote(msg wire.Message) bool {
	return msg != nil && reflect.TypeOf(msg).Elem().PkgPath() == reflect.TypeFor[migrate.Host]().PkgPath()
}

func (l *serverLink) flush(now time.Time) {
	if l.host != nil {
		l.host.Flush(now)
	} else {
		l.Flush(now)
	}
}

func (l *serverLink) close(now time.Time, handOver bool) error {
	switch {
	case l.host == nil:
		return l.Close(now)
	case handOver:
		return l.host.HandOver(now)
	}
	return l.host.Close(now)
}
