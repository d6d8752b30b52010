// Package matchtest plays whole matches in virtual time, over links as bad as a
// test wants. Minutes of play take milliseconds, with no socket and no goroutine.
//
//	rig := matchtest.New(game)
//	host, guest := rig.Host(), rig.Join(netsim.Link{Lag: 150 * time.Millisecond, Loss: 0.1})
//	guest.Input = func() Input { return Input{Forward: true} }
//	rig.Run(time.Minute)
//
// A [Rig] suits a game that uses match.Client directly. One that wraps the
// client in a type of its own builds on [Network].
package matchtest

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/transport"
)

// A Network is some machines that share a virtual clock.
type Network struct {
	// Now is the virtual time, which advances by Step.
	Now  time.Time
	Step time.Duration
	// Seed varies what the links lose and delay.
	Seed uint64

	memory   transport.Memory
	machines []*Machine
	byAddr   map[netip.AddrPort]*Machine
	opened   uint64
}

// NewNetwork returns a Network with no machines that advances 4 ms at a time.
func NewNetwork() *Network {
	return &Network{Now: time.Unix(1e9, 0), Step: 4 * time.Millisecond, byAddr: map[netip.AddrPort]*Machine{}}
}

// A Machine is one computer on a Network.
type Machine struct {
	// Socket is the machine's way to the others. Its link can be changed at any time.
	Socket *netsim.Socket
	// Program is called at every step with the machine's own time, Now, which
	// runs Speed times as fast as the Network's.
	Program func(now time.Time)
	Now     time.Time
	Speed   float64
	// Stalled stops the program while packets pile up, as in a laptop that is
	// suspended. A machine that stays so has crashed.
	Stalled bool
	// Side splits the network: only machines on the same side hear each other.
	Side int
}

// Add adds a machine behind a link.
func (n *Network) Add(link netsim.Link) *Machine {
	if link.Loss > 1 {
		panic(fmt.Sprintf("matchtest: Link.Loss is %v, but it is a share: write 0.1 for 10%%", link.Loss))
	}
	n.opened++
	m := &Machine{Now: n.Now, Speed: 1, Program: func(time.Time) {}}
	m.Socket = netsim.Wrap(&splitSocket{n.memory.Open(), n, m}, link, n.Seed<<16+n.opened)
	n.machines, n.byAddr[m.Socket.Addr()] = append(n.machines, m), m
	return m
}

// Remove takes a machine off the Network for good.
func (n *Network) Remove(m *Machine) {
	n.machines = slices.DeleteFunc(slices.Clone(n.machines), func(other *Machine) bool { return other == m })
	delete(n.byAddr, m.Socket.Addr())
}

// Options completes opts for a server or a client on this machine.
func (m *Machine) Options(opts match.Options) match.Options {
	opts.Socket, opts.Manual = m.Socket, true
	return opts
}

// Address returns what other machines give to [match.Game.Join].
func (m *Machine) Address() string { return m.Socket.Addr().String() }

// Clock returns the machine's time, for [match.Server.Update].
func (m *Machine) Clock() time.Time { return m.Now }

// Run lets time pass.
func (n *Network) Run(d time.Duration) { n.Until(d, func() bool { return false }) }

// Until lets time pass until done, for at most limit, and reports whether it is.
// done is asked after every step.
func (n *Network) Until(limit time.Duration, done func() bool) bool {
	for end := n.Now.Add(limit); n.Now.Before(end); {
		n.Now = n.Now.Add(n.Step)
		for _, m := range n.machines {
			m.Now = m.Now.Add(time.Duration(float64(n.Step) * m.Speed))
			if !m.Stalled {
				m.Program(m.Now)
			}
		}
		if done() {
			return true
		}
	}
	return false
}

// A splitSocket drops what is sent to another side of the Network.
type splitSocket struct {
	transport.Socket
	network *Network
	machine *Machine
}

func (s *splitSocket) Send(now time.Time, data []byte, to netip.AddrPort) error {
	if other := s.network.byAddr[to]; other == nil || other.Side != s.machine.Side {
		return nil
	}
	return s.Socket.Send(now, data, to)
}
