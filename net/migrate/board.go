package migrate

import (
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	maxSightings = 256
	maxSkipped   = 4096 // probes and answers in one Receive
	// A standing older than this is from before a stall, and is not given out.
	standingLife = 500 * time.Millisecond
	answerLife   = 2 * time.Second
)

// A board is a player's one network socket, switched between the Node and its
// Host. So the address that a host sees a player at is where the others find
// them when they take over. It answers probes for whichever side is reading.
type board struct {
	mu      sync.Mutex
	sock    transport.Socket
	hosting bool // the Host has the socket
	retired bool // the Node is closed

	secret     [32]byte
	standing   standing
	standingAt time.Time
	sightings  []sighting
	epoch      time.Time
	tokenBase  uint64
}

func newBoard(sock transport.Socket) *board { return &board{sock: sock, tokenBase: rand.Uint64()} }

// A line is one side's view of a board. Closing it leaves the socket open.
type line struct {
	*board
	ofHost bool
}

func (l line) Addr() netip.AddrPort       { return l.sock.Addr() }
func (l line) Wait(timeout time.Duration) { l.sock.Wait(timeout) }
func (l line) Close() error               { return nil }

func (l line) Send(now time.Time, data []byte, to netip.AddrPort) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.hosting != l.ofHost {
		return net.ErrClosed
	}
	return l.sock.Send(now, data, to)
}

func (l line) Receive(now time.Time) (transport.Datagram, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := 0; i < maxSkipped && l.hosting == l.ofHost; i++ {
		d, err := l.sock.Receive(now)
		if err != nil || len(d.Data) == 0 || d.Data[0] != kindProbe && d.Data[0] != kindAnswer {
			return d, err
		}
		l.hear(now, d)
	}
	return transport.Datagram{}, transport.ErrEmpty
}

func (b *board) hear(now time.Time, d transport.Datagram) {
	token, body, ok := unseal(&b.secret, d.Data)
	if !ok || b.secret == [32]byte{} {
		return
	}
	s := sighting{from: d.From, at: now, answered: d.Data[0] == kindAnswer}
	if s.answered {
		age := time.Duration(b.token(now) - token)
		ok = age >= 0 && age < answerLife && wire.Unmarshal(body, &s.standing) == nil && s.node != b.standing.node
	} else if ok = len(body) >= probePadding; ok && now.Sub(b.standingAt) < standingLife {
		if answer, err := wire.Marshal(&b.standing); err == nil {
			_ = b.sock.Send(now, seal(&b.secret, kindAnswer, token, answer), d.From) // the prober asks again
		}
	}
	if ok && len(b.sightings) < maxSightings {
		b.sightings = append(b.sightings, s)
	}
}

// token holds the time, so that an answer shows its age and an old one cannot be replayed.
func (b *board) token(now time.Time) uint64 {
	if b.epoch.IsZero() {
		b.epoch = now
	}
	return b.tokenBase + uint64(now.Sub(b.epoch))
}

func (l line) probe(now time.Time, to netip.AddrPort) {
	l.mu.Lock()
	probe := seal(&l.secret, kindProbe, l.token(now), make([]byte, probePadding))
	l.mu.Unlock()
	_ = l.Send(now, probe, to) // probes repeat
}

// exchange sets what probes are told, and returns what has been seen since the last call.
func (l line) exchange(now time.Time, secret [32]byte, s standing) (seen []sighting) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.hosting == l.ofHost {
		l.secret, l.standing, l.standingAt = secret, s, now
		seen, l.sightings = l.sightings, nil
	}
	return seen
}

func (b *board) isHosting() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.hosting
}

// setHosting passes the socket to the Host or back. The last side to let go closes it.
func (b *board) setHosting(hosting bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.hosting, b.standingAt, b.sightings = hosting, time.Time{}, nil
	return b.closeIfUnused()
}

func (b *board) retire() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.retired = true
	return b.closeIfUnused()
}

func (b *board) closeIfUnused() error {
	if b.retired && !b.hosting {
		return b.sock.Close()
	}
	return nil
}
