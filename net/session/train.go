package session

import (
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/transport"
)

// maxTrain keeps a train under the 64 KiB that a kernel takes at once.
const maxTrain = 32

// A trainSender can pass several datagrams through the kernel for the price of
// one. All but the last in data have the largest size.
type trainSender interface {
	SendTrain(now time.Time, data []byte, to netip.AddrPort) error
}

// A train gathers the packets of one Flush to one address. A send that fails is a lost packet.
type train struct {
	data []byte
}

func (t *train) add(now time.Time, sock transport.Socket, packet []byte, to netip.AddrPort) {
	full := len(packet) == transport.MaxDatagram
	if _, able := sock.(trainSender); !able || !full && len(t.data) == 0 {
		_ = sock.Send(now, packet, to)
		return
	}
	if t.data = append(t.data, packet...); !full || len(t.data) == maxTrain*transport.MaxDatagram {
		t.depart(now, sock, to)
	}
}

func (t *train) depart(now time.Time, sock transport.Socket, to netip.AddrPort) {
	if len(t.data) > 0 {
		_ = sock.(trainSender).SendTrain(now, t.data, to)
		t.data = t.data[:0]
	}
}
