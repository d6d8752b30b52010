// Package batch sends several datagrams to one address in one system call,
// through sockets that can. In a batch all datagrams but the last have the largest size.
package batch

import (
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/transport"
)

// A Sender is a socket that takes a whole batch.
type Sender interface {
	SendBatch(now time.Time, data []byte, to netip.AddrPort) error
}

// Send sends a batch through any socket.
func Send(sock transport.Socket, now time.Time, data []byte, to netip.AddrPort) error {
	if sender, ok := sock.(Sender); ok {
		return sender.SendBatch(now, data, to)
	}
	return SendEach(sock, now, data, to)
}

// SendEach sends a batch one datagram at a time, and returns the last one's error.
func SendEach(sock transport.Socket, now time.Time, data []byte, to netip.AddrPort) (err error) {
	for datagram := range slices.Chunk(data, transport.MaxDatagram) {
		err = sock.Send(now, datagram, to)
	}
	return err
}
