package transport

import (
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkSockets compares the socket of ListenUDP with one on the standard
// library alone. They differ only on Linux, and this is why.
func BenchmarkSockets(b *testing.B) {
	for _, load := range []struct {
		name        string
		count, size int
	}{{"tick of 256 players", 256, 100}, {"48 KB of a download", 40, MaxDatagram}} {
		for _, kind := range []string{"ListenUDP", "standard"} {
			b.Run(load.name+"/"+kind, func(b *testing.B) {
				from, to := openKind(b, kind), openKind(b, kind)
				batcher, canBatch := from.(interface {
					SendBatch(time.Time, []byte, netip.AddrPort) error
				})
				data := make([]byte, load.count*load.size)
				for b.Loop() {
					if canBatch && load.size == MaxDatagram {
						_ = batcher.SendBatch(time.Now(), data, to.Addr())
					} else {
						for range load.count {
							_ = from.Send(time.Now(), data[:load.size], to.Addr())
						}
					}
					for range load.count {
						await(b, to) // it fails if a send did
					}
				}
			})
		}
	}
}

func openKind(b *testing.B, kind string) Socket {
	if kind == "ListenUDP" {
		return listen(b, "127.0.0.1:0")
	}
	conn := loopbackConn(b)
	require.NoError(b, conn.SetReadBuffer(1<<20))
	s := newPortableSocket(conn)
	b.Cleanup(func() { s.Close() })
	return s
}
