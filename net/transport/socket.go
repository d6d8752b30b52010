// Package transport carries datagrams over UDP or through memory, behind one
// interface, so that a game runs the same code alone, as a host and as a guest.
//
// A socket never blocks except in Wait, and is told the time by its caller, so
// a test can run it in virtual time. One goroutine sends and receives; any
// goroutine may call Close.
package transport

import (
	"errors"
	"net/netip"
	"time"
)

// MaxDatagram is the size of the largest datagram. It crosses any IPv6 path,
// and any tunnel in common use, unfragmented. Larger arrivals are dropped.
const MaxDatagram = 1200

// ErrEmpty is what Receive returns when no datagram is waiting.
var ErrEmpty = errors.New("transport: no datagram is waiting")

var errTooLarge = errors.New("transport: a datagram holds at most 1,200 bytes")

// A Datagram is one arrival.
type Datagram struct {
	Data []byte // valid until the next Receive
	From netip.AddrPort
	At   time.Time // when it arrived, on the caller's clock
}

// A Socket sends and receives datagrams, which may be lost, repeated or reordered.
// After Close its methods return [net.ErrClosed]; no other error is final.
type Socket interface {
	// Send sends data, and keeps no reference to it.
	Send(now time.Time, data []byte, to netip.AddrPort) error
	// Receive returns the next datagram, or ErrEmpty.
	Receive(now time.Time) (Datagram, error)
	// Wait sleeps until a datagram may be waiting, for at most timeout of real time.
	Wait(timeout time.Duration)
	// Addr returns the socket's own address.
	Addr() netip.AddrPort
	Close() error
}

// arrivals bounds arrival times. They come from the kernel's or the sender's
// clock, which may step or drift. A datagram cannot have arrived before its
// queue was last seen empty, nor after now.
type arrivals struct{ emptyAt time.Time }

func (a *arrivals) clamp(at, now time.Time) time.Time {
	if at.Before(a.emptyAt) {
		at = a.emptyAt
	}
	if at.After(now) {
		return now
	}
	return at
}

// plain unmaps an IPv4-mapped address, so that a peer has one address on any kind of socket.
func plain(a netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}
