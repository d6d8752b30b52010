package migrate

import (
	"encoding/hex"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/batch"
	"github.com/lanfall-game/lanfall/net/internal/stream"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	maxSightings = 256
	maxSkipped   = 4096 // probes and answers in one Receive
	// A status older than this is from before a stall, and is not given out.
	statusLife = 500 * time.Millisecond
	answerLife = 2 * time.Second
)

// A sharedSocket is a player's one network socket, switched between the Node and its
// Host. So the address that a host sees a player at is where the others find
// them when they take over. It answers probes for whichever side is reading.
type sharedSocket struct {
	mu      sync.Mutex
	sock    transport.Socket
	hosting bool // the Host has the socket
	retired bool // the Node is closed

	secret    [32]byte
	status    status
	statusAt  time.Time
	sightings []sighting
	epoch     time.Time
	tokenBase uint64
}

func newSharedSocket(sock transport.Socket) *sharedSocket {
	return &sharedSocket{sock: sock, tokenBase: rand.Uint64()}
}

// A socketView is one side's view of a sharedSocket. Closing it leaves the socket open.
type socketView struct {
	*sharedSocket
	ofHost bool
}

func (v socketView) Addr() netip.AddrPort       { return v.sock.Addr() }
func (v socketView) Wait(timeout time.Duration) { v.sock.Wait(timeout) }
func (v socketView) Close() error               { return nil }
func (v socketView) Unwrap() transport.Socket   { return v.sock }

func (v socketView) Send(now time.Time, data []byte, to netip.AddrPort) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.hosting != v.ofHost {
		return net.ErrClosed
	}
	return v.sock.Send(now, data, to)
}

// SendBatch passes a batch of datagrams on. Package session looks for this method.
func (v socketView) SendBatch(now time.Time, data []byte, to netip.AddrPort) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.hosting != v.ofHost {
		return net.ErrClosed
	}
	return batch.Send(v.sock, now, data, to)
}

func (v socketView) Receive(now time.Time) (transport.Datagram, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for i := 0; i < maxSkipped && v.hosting == v.ofHost; i++ {
		d, err := v.sock.Receive(now)
		if err != nil || len(d.Data) == 0 || d.Data[0] != kindProbe && d.Data[0] != kindAnswer {
			return d, err
		}
		v.hear(now, d)
	}
	return transport.Datagram{}, transport.ErrEmpty
}

func (b *sharedSocket) hear(now time.Time, d transport.Datagram) {
	token, body, ok := unseal(&b.secret, d.Data)
	if !ok || b.secret == [32]byte{} {
		return
	}
	s := sighting{from: d.From, at: now, answered: d.Data[0] == kindAnswer}
	if s.answered {
		age := time.Duration(b.token(now) - token)
		ok = age >= 0 && age < answerLife && wire.Unmarshal(body, &s.status) == nil && s.node != b.status.node
	} else if ok = len(body) >= probePadding; ok && now.Sub(b.statusAt) < statusLife {
		if answer, err := wire.Marshal(&b.status); err == nil {
			_ = b.sock.Send(now, seal(&b.secret, kindAnswer, token, answer), d.From) // the prober asks again
		}
	}
	if ok && len(b.sightings) < maxSightings {
		b.sightings = append(b.sightings, s)
	}
}

// token holds the time, so that an answer shows its age and an old one cannot be replayed.
func (b *sharedSocket) token(now time.Time) uint64 {
	if b.epoch.IsZero() {
		b.epoch = now
	}
	return b.tokenBase + uint64(now.Sub(b.epoch))
}

func (v socketView) probe(now time.Time, to netip.AddrPort) {
	v.mu.Lock()
	probe := seal(&v.secret, kindProbe, v.token(now), make([]byte, probePadding))
	v.mu.Unlock()
	_ = v.Send(now, probe, to) // probes repeat
}

// overTCP reports whether addr is reached over a WebSocket.
func (b *sharedSocket) overTCP(addr netip.AddrPort) bool {
	open, _ := stream.Of(b.sock).Stream(addr)
	return open
}

// exchange sets what probes are told, and returns what has been seen since the last call.
func (v socketView) exchange(now time.Time, secret [32]byte, s status) (seen []sighting) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.hosting == v.ofHost {
		if secret != v.secret {
			stream.Of(v.sock).SetPass(hex.EncodeToString(mac(&secret, []byte("WebSocket pass"))))
		}
		v.secret, v.status, v.statusAt = secret, s, now
		seen, v.sightings = v.sightings, nil
	}
	return seen
}

func (b *sharedSocket) isHosting() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.hosting
}

// setHosting passes the socket to the Host or back. The last side to let go closes it.
func (b *sharedSocket) setHosting(hosting bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.hosting = hosting
	b.statusAt = time.Time{}
	b.sightings = nil
	return b.closeIfUnused()
}

func (b *sharedSocket) retire() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.retired = true
	return b.closeIfUnused()
}

func (b *sharedSocket) closeIfUnused() error {
	if b.retired && !b.hosting {
		return b.sock.Close()
	}
	return nil
}
