package session

import (
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/batch"
	"github.com/lanfall-game/lanfall/net/transport"
)

// maxBatch keeps a batch under the 64 KiB that a kernel takes at once.
const maxBatch = 32

// A sendBatch gathers the packets of one Flush to one address. A send that fails is a lost packet.
type sendBatch struct {
	data []byte
}

func (b *sendBatch) add(now time.Time, sock transport.Socket, packet []byte, to netip.AddrPort) {
	full := len(packet) == transport.MaxDatagram
	if _, able := sock.(batch.Sender); !able || !full && len(b.data) == 0 {
		_ = sock.Send(now, packet, to)
		return
	}
	if b.data = append(b.data, packet...); !full || len(b.data) == maxBatch*transport.MaxDatagram {
		b.send(now, sock, to)
	}
}

func (b *sendBatch) send(now time.Time, sock transport.Socket, to netip.AddrPort) {
	if len(b.data) > 0 {
		_ = batch.Send(sock, now, b.data, to)
		b.data = b.data[:0]
	}
}
