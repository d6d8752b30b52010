// Package stream lets sessions and migration find out whether a socket reaches
// an address over TCP, through any sockets that are wrapped round it.
package stream

import (
	"net/netip"

	"github.com/lanfall-game/lanfall/net/transport"
)

// A Socket can carry datagrams over TCP. Package ws has the one that does, and describes the methods.
type Socket interface {
	Stream(to netip.AddrPort) (open, behind bool)
	FallBack(to netip.AddrPort)
	SetPass(pass string)
}

// Of returns the Socket that sock is or wraps. If there is none, the result does nothing.
func Of(sock transport.Socket) Socket {
	for {
		switch s := sock.(type) {
		case Socket:
			return s
		case interface{ Unwrap() transport.Socket }:
			sock = s.Unwrap()
		default:
			return none{}
		}
	}
}

type none struct{}

func (none) Stream(netip.AddrPort) (open, behind bool) { return false, false }
func (none) FallBack(netip.AddrPort)                   {}
func (none) SetPass(string)                            {}
