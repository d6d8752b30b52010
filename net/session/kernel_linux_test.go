package session_test

import (
	"bytes"
	"encoding/json"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/discover/testlan"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

// newLANRig runs the server on one machine and its clients on another.
func newLANRig(t *testing.T, address string) (r *rig, host, guest *testlan.Host) {
	host, guest = testlan.NewHost(t), testlan.NewHost(t)
	testlan.Cable(host, guest, "eth0", "10.1.0")
	at := func(h *testlan.Host, address string) func() transport.Socket {
		return func() (sock transport.Socket) {
			var err error
			h.Do(func() { sock, err = transport.ListenUDP(address) })
			require.NoError(t, err)
			t.Cleanup(func() { sock.Close() })
			return sock
		}
	}
	r = &rig{t: t, start: time.Now(), period: tick, real: true, open: at(host, address)}
	r.listen(config())
	r.open = at(guest, ":0")
	return r, host, guest
}

func TestByteCountsMatchTheKernels(t *testing.T) {
	r, host, _ := newLANRig(t, "10.1.0.1:6172")
	p := r.join(perfect)
	kernel := func() (in, out float64) {
		var links []struct {
			Stats64 struct {
				Rx, Tx struct{ Bytes, Packets float64 }
			}
		}
		require.NoError(t, json.Unmarshal([]byte(host.Run("ip -json -stats link show eth0")), &links))
		const headers = 14 + 20 + 8 // Ethernet, IPv4 and UDP
		s := links[0].Stats64
		return s.Rx.Bytes - headers*s.Rx.Packets, s.Tx.Bytes - headers*s.Tx.Packets
	}
	r.chatter(p, 500, 100)
	in0, out0 := kernel()
	r.run(10 * time.Second)
	in1, out1 := kernel()
	stats := r.srv.Stats(p.peer())
	assert.InEpsilon(t, (in1-in0)/10, stats.InRate, 0.05)
	assert.InEpsilon(t, (out1-out0)/10, stats.OutRate, 0.05)
}

func TestLargeMessagesCrossAnMTUOf1280WithFragmentsDropped(t *testing.T) {
	testlan.Need(t, "nft")
	r, host, guest := newLANRig(t, "10.1.0.1:6172")
	for _, h := range []*testlan.Host{host, guest} {
		h.Run("ip link set eth0 mtu 1280", "nft add table ip wall",
			"nft add chain ip wall in { type filter hook prerouting priority -450 ; }",
			"nft add rule ip wall in ip frag-off & 0x3fff != 0 drop")
	}
	r.listenBare()
	p := r.dialBare()
	r.until(20*time.Second, func() bool { return p.has(session.Joined) })
	data, arrived := noise(3, 1<<20), 0
	p.onMessage = func(ev session.Event) {
		if bytes.HasPrefix(data, ev.Message.(*Blob).Data) {
			arrived++
		}
	}
	require.NoError(t, r.srv.Send(p.peer(), session.Unreliable, &Blob{data[:1172]}))
	require.NoError(t, r.srv.Send(p.peer(), session.Bulk, &Blob{data}))
	r.until(time.Minute, func() bool { return arrived == 2 })
}

func TestDatagramsOfAnySizeReachBothEndsAndTheMatchGoesOn(t *testing.T) {
	r := newUDPRig(t, config(), "127.0.0.1:0")
	p := r.join(perfect)
	for _, to := range []transport.Socket{r.tap, p.tap} {
		conn, err := net.Dial("udp", to.Addr().String())
		require.NoError(t, err)
		defer conn.Close()
		for _, size := range []int{0, 1, 1500, 65507} {
			_, err := conn.Write(noise(0, size))
			require.NoError(t, err)
		}
	}
	r.converse(p)
}
