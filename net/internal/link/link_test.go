package link

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanfall-game/lanfall/net/transport"
)

func TestReplayWindowAgreesWithASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var w replayWindow
		seen := map[uint64]bool{}
		mask := rapid.SampledFrom([]uint16{MaxID, math.MaxUint16}).Draw(t, "mask")
		for _, jump := range rapid.SliceOf(rapid.OneOf(rapid.Int64Range(-70, 70), rapid.Int64Range(-replaySpan, int64(mask)-replaySpan))).Draw(t, "jumps") {
			counter := uint64(max(int64(w.next)+jump, 0))
			require.Equal(t, counter, w.expand(uint16(counter)&mask, mask))
			require.Equal(t, seen[counter], w.has(counter))
			if !seen[counter] {
				w.add(counter)
				seen[counter] = true
			}
			require.Equal(t, w.next-uint64(len(seen)), w.lost)
			require.True(t, w.recentLoss() >= 0 && w.recentLoss() <= 1)
		}
	})
}

func FuzzHeader(f *testing.F) {
	for _, from := range []Side{Client, Server} {
		for _, short := range []bool{false, true} {
			packet := append(appendHeader(nil, from, short, 7, 1<<20-1), make([]byte, 17)...)
			h, ok := parseHeader(packet, from)
			require.True(f, ok && h.short == short && h.counter == h.counterMask)
			f.Add(packet, from == Server)
		}
	}
	f.Fuzz(func(t *testing.T, packet []byte, fromServer bool) {
		from := Client
		if fromServer {
			from = Server
		}
		if h, ok := parseHeader(packet, from); ok {
			require.Equal(t, packet[:h.size], appendHeader(nil, from, h.short, h.id, uint64(h.counter)))
			require.Greater(t, len(packet), h.size+tagSize)
		}
	})
}

// FuzzFrames plays a peer that has the keys, and sends what it likes in several packets.
func FuzzFrames(f *testing.F) {
	const limit = 5000
	f.Add([]byte{16, 0, 0, 0, 0, 0, 0x00, 5, 0, 0, 2, 1, 7, 0x10, 2, 1, 1})
	f.Add([]byte{11, 0, 9, 0, 1, 80, 0x08, 4, 3, 255, 1, 1, 10, 0, 0, 0, 0, 0, 0x18, 3, 0, 1, 5, 8, 0, 0, 0, 0, 0, 0x28, 1, 1})
	f.Fuzz(func(t *testing.T, input []byte) {
		c, peer := New(Server, limit), newCipherPair([32]byte{2}, [32]byte{1})
		c.Start(0, [32]byte{1}, [32]byte{2})
		var in, out [transport.MaxDatagram]byte
		for now := time.Millisecond; len(input) > 0 && c.Fault == nil; now += 30 * time.Millisecond {
			_, _ = c.Send(Reliable, in[:100]), c.Send(Bulk, in[:]) // something to acknowledge
			c.Flush(now, 8, out[:], func(p []byte) { require.LessOrEqual(t, len(p), transport.MaxDatagram) })
			size := min(int(input[0]), len(input)-1)
			packet := peer.seal(slices.Concat(appendHeader(nil, Client, false, 1, peer.counter), input[1:1+size]), clearSize)
			input = input[1+size:]
			if !receives(c, now, packet, in[:]) {
				continue
			}
			for ch := range Unreliable + 1 {
				for msg := c.Next(ch); msg != nil; msg = c.Next(ch) {
					require.True(t, len(msg) >= 1 && len(msg) <= limit+1)
				}
			}
			for _, o := range c.out {
				require.True(t, o.inFlight >= 0 && o.lost >= 0 && o.repeating >= 0 && o.cut <= o.data.len())
			}
			require.True(t, c.window.size >= minWindow && c.window.size <= maxWindow && c.Stats(now).RTT >= 0)
		}
		require.LessOrEqual(t, len(c.Farewell(time.Hour, make([]byte, 201), out[:])), transport.MaxDatagram)
	})
}

func receives(c *Conn, now time.Duration, packet, scratch []byte) (authentic bool) {
	if _, ok := PacketID(packet, Client); ok {
		authentic, _ = c.Receive(now, now, packet, scratch)
	}
	return authentic
}
