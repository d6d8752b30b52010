package netbench

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/net/transport"
)

// A relay forwards between the sender and the receiver. It is plainer than
// package netsim, which makes up for its own lateness where ENet's relay does not.
type relay struct {
	sock  transport.Socket
	lossy atomic.Bool
	held  []heldDatagram // the delay is constant, so one queue serves both directions
}

type heldDatagram struct {
	due  time.Time
	to   netip.AddrPort
	data []byte
}

func (p *pair) startRelay(loss float64, seed uint64) (*relay, error) {
	sock, err := transport.ListenUDP(loopback)
	if err != nil {
		return nil, err
	}
	r, random := &relay{sock: sock}, rand.New(rand.NewPCG(seed, 0))
	p.running.Go(func() {
		defer sock.Close()
		var sender netip.AddrPort
		for ; !p.stop.Load(); sock.Wait(r.release()) {
			for d, err := sock.Receive(time.Now()); err == nil; d, err = sock.Receive(time.Now()) {
				to := sender
				if d.From != p.address {
					sender, to = d.From, p.address
				}
				if !r.lossy.Load() || random.Float64() >= loss {
					r.held = append(r.held, heldDatagram{time.Now().Add(oneWay), to, slices.Clone(d.Data)})
				}
			}
		}
	})
	return r, nil
}

// release sends what is due, and returns how long the relay may sleep.
func (r *relay) release() time.Duration {
	for ; len(r.held) > 0; r.held = r.held[1:] {
		d := r.held[0]
		if wait := time.Until(d.due); wait > 0 {
			return wait
		}
		_ = r.sock.Send(time.Now(), d.data, d.to) // a failure is one more loss
	}
	return 10 * time.Millisecond
}
