// Package ws carries datagrams over WebSockets, so that a match can be joined
// from a browser, and from a network that blocks UDP.
//
// A [Socket] adds WebSockets to a UDP socket, and is used in its place. The same
// encrypted session runs over either, so a game sees no difference between the
// players. Package match makes one by itself; a game that opens its own socket writes
//
//	sock := ws.New(udp)
//	err := sock.Listen() // TCP, at the same port number as udp
//
// In a browser there is no UDP, and a game writes ws.New(nil).
//
// Each WebSocket message is binary, and holds one datagram:
//
//	read:2  datagram
//
// where read counts the messages that its sender has read, modulo 65,536. From
// that a sender learns that the other end has fallen behind, even while the
// buffers between them still have room. Package session then drops unreliable
// messages, so that stale snapshots do not queue up.
package ws

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/batch"
	"github.com/lanfall-game/lanfall/net/transport"
)

// Path is where a server takes WebSockets.
const Path = "/socket"

const (
	// inboxSize is how many arrivals wait for Receive. Readers pause while it is full.
	inboxSize = 4096
	// closeGrace is how long Close waits for the last datagrams, such as goodbyes, to leave.
	closeGrace = 500 * time.Millisecond
)

var errTooLarge = errors.New("ws: a datagram holds at most 1,200 bytes")

// A Socket is a [transport.Socket] that reaches each address over a WebSocket
// if it has one to it, and otherwise over UDP. Sending never blocks.
type Socket struct {
	udp transport.Socket // nil in a browser
	// ctx ends when the connections must stop at once.
	ctx     context.Context
	abort   context.CancelFunc
	running sync.WaitGroup

	inbox chan transport.Datagram
	// peeked is an arrival that Wait has taken from the inbox.
	peeked *transport.Datagram

	// inUse is set once there has been a WebSocket. Until then UDP takes no lock.
	inUse    atomic.Bool
	mu       sync.Mutex
	closed   bool
	accepted map[netip.AddrPort]*conn
	targets  map[netip.AddrPort]*target
	urls     map[netip.AddrPort]string
	pass     string
	listener listener
}

// New returns a Socket that adds WebSockets to udp, and that will close it.
// With a nil udp it opens a WebSocket to every address that it sends to.
func New(udp transport.Socket) *Socket {
	s := &Socket{
		udp: udp, inbox: make(chan transport.Datagram, inboxSize),
		accepted: map[netip.AddrPort]*conn{}, targets: map[netip.AddrPort]*target{}, urls: map[netip.AddrPort]string{},
	}
	s.ctx, s.abort = context.WithCancel(context.Background())
	s.inUse.Store(udp == nil)
	return s
}

// Addr returns the UDP socket's address, or zero if there is none.
func (s *Socket) Addr() netip.AddrPort {
	if s.udp == nil {
		return netip.AddrPort{}
	}
	return s.udp.Addr()
}

// Send sends data. Like UDP it drops what finds no room or no connection.
func (s *Socket) Send(now time.Time, data []byte, to netip.AddrPort) error {
	if len(data) > transport.MaxDatagram {
		return errTooLarge
	}
	if s.inUse.Load() {
		if done, err := s.sendOverTCP(data, to); done || s.udp == nil {
			return err
		}
	}
	return s.udp.Send(now, data, to)
}

// sendOverTCP reports whether data needs no sending over UDP.
func (s *Socket) sendOverTCP(data []byte, to netip.AddrPort) (done bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return true, net.ErrClosed
	}
	if c := s.accepted[to]; c != nil {
		c.send(data)
		return true, nil
	}
	if s.udp == nil {
		s.addTarget(to)
	}
	t := s.targets[to]
	return t != nil && s.sendToTarget(t, data), nil
}

// SendBatch sends a batch of datagrams, all but the last of the largest size.
// Package session looks for this method.
func (s *Socket) SendBatch(now time.Time, data []byte, to netip.AddrPort) error {
	if open, _ := s.Stream(to); open || s.udp == nil {
		return batch.SendEach(s, now, data, to)
	}
	return batch.Send(s.udp, now, data, to)
}

// Stream reports whether a WebSocket to an address is open, and whether the
// other end has fallen behind in reading it. Package session looks for this method.
func (s *Socket) Stream(to netip.AddrPort) (open, behind bool) {
	if !s.inUse.Load() {
		return false, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.accepted[to]
	if t := s.targets[to]; c == nil && t != nil && t.open {
		c = t.conn
	}
	return c != nil, c != nil && c.behind(time.Now())
}

// Receive returns the next datagram, or [transport.ErrEmpty].
func (s *Socket) Receive(now time.Time) (transport.Datagram, error) {
	if s.udp != nil {
		d, err := s.udp.Receive(now)
		if err == nil && s.inUse.Load() {
			s.preferUDP(d.From)
		}
		if !errors.Is(err, transport.ErrEmpty) {
			return d, err
		}
	}
	if s.ctx.Err() != nil {
		return transport.Datagram{}, net.ErrClosed
	}
	var d transport.Datagram
	if s.peeked != nil {
		d, s.peeked = *s.peeked, nil
	} else {
		select {
		case d = <-s.inbox:
		default:
			return d, transport.ErrEmpty
		}
	}
	d.At = now.Add(-time.Since(d.At))
	return d, nil
}

// preferUDP ends the WebSocket to an address from which a UDP datagram has come.
// If an accepted one merely shares that port number, its client dials again from another.
func (s *Socket) preferUDP(from netip.AddrPort) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.accepted[from]; c != nil {
		c.stop()
		delete(s.accepted, from)
	}
	s.removeTarget(from)
}

// Wait sleeps until a datagram may be waiting, for at most timeout. While both
// UDP and WebSockets are in use it returns within a millisecond.
func (s *Socket) Wait(timeout time.Duration) {
	switch {
	case s.peeked != nil || len(s.inbox) > 0:
	case s.udp != nil && s.inUse.Load():
		s.udp.Wait(min(timeout, time.Millisecond))
	case s.udp != nil:
		s.udp.Wait(timeout)
	default:
		select {
		case d := <-s.inbox:
			s.peeked = &d
		case <-time.After(timeout):
		case <-s.ctx.Done():
		}
	}
}

// Close sends what is queued, for up to half a second, and closes everything.
func (s *Socket) Close() (err error) {
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return net.ErrClosed
	}
	s.closed = true
	for _, c := range s.accepted {
		c.stop()
	}
	for addr := range s.targets {
		s.removeTarget(addr)
	}
	listener := s.listener
	s.mu.Unlock()

	err = listener.close()
	if s.udp != nil {
		err = errors.Join(err, s.udp.Close())
	}
	go func() {
		s.running.Wait()
		s.abort()
	}()
	select {
	case <-s.ctx.Done():
	case <-time.After(closeGrace):
		s.abort()
	}
	return err
}
