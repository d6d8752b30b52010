package session_test

import (
	"net/netip"
	"slices"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

func TestWindowsReadErrorsEndNothing(t *testing.T) {
	r := newRig(t, config())
	p := r.join(perfect)
	calls := 0
	failOften := func() error {
		calls++
		return []error{syscall.Errno(10054), syscall.Errno(10052), syscall.Errno(10040), nil}[calls%4] // WSAECONNRESET, WSAENETRESET, WSAEMSGSIZE
	}
	r.tap.onReceive, p.tap.onReceive = failOften, failOften
	r.run(10 * time.Second)
	r.converse(p)
}

// twoFaced answers from another address than the one that it listens at.
type twoFaced struct {
	transport.Socket
	mouth transport.Socket
}

func (s twoFaced) Send(now time.Time, data []byte, to netip.AddrPort) error {
	return s.mouth.Send(now, data, to)
}

func TestServerMayAnswerFromAnotherAddress(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		r.tap.Socket = twoFaced{r.tap.Socket, r.open()}
		r.converse(r.join(perfect))
	})
}

func TestConnectionSurvivesAChangeOfAddress(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		p := r.join(perfect)
		var late transport.Datagram
		p.tap.onSend = func(data []byte) bool {
			late = transport.Datagram{Data: slices.Clone(data), From: p.tap.Addr()}
			return false
		}
		r.run(200 * ms)
		p.tap.Socket, p.tap.onSend = r.open(), nil
		r.converse(p)
		r.tap.injected = append(r.tap.injected, late)
		p.frozen = true
		r.step()
		assert.Equal(t, p.tap.Addr(), r.srv.Addr(p.peer()), "a late packet does not turn it back")
		assert.Len(t, r.of(session.Joined), 1)
	})
}

func TestPlayResumesAfterThreeSecondsOfFailingSends(t *testing.T) {
	r := newRig(t, config())
	p := r.join(netsim.Link{Lag: 50 * ms})
	percentile := r.delays(p, session.Reliable, nil)
	p.link.SetLink(netsim.Link{Down: true})
	r.run(3 * time.Second)
	p.link.SetLink(netsim.Link{Lag: 50 * ms})
	r.run(500 * ms)
	assert.Less(t, percentile(0), 50*ms, "it has caught up")
	r.converse(p)
}

func TestEveryCounterWrapsThreeTimes(t *testing.T) {
	r := newRig(t, config())
	r.period = 4 * ms
	p := r.join(netsim.Link{Lag: 20 * ms, Loss: 0.1, Reorder: 0.1, Duplicate: 0.05})
	messages := trimmed(3, 1)<<16 + 1000
	var sent Probe
	got := 0
	r.onMessage = func(ev session.Event) {
		if ev.Message.(*Probe).Number == got {
			got++
		}
	}
	for ; sent.Number < messages; sent.Number++ { // one packet and one segment each
		require.NoError(t, p.Send(session.Reliable, &sent))
		r.step()
	}
	r.until(time.Second, func() bool { return got == messages })
	assert.Greater(t, p.Stats().PacketsOut, int64(messages-1000))
}

func TestReliableMessageFollowsFortyThousandPacketsWithoutOne(t *testing.T) {
	r := newRig(t, config())
	p := r.join(netsim.Link{Lag: 20 * ms, Loss: 0.1, Reorder: 0.1})
	r.converse(p)
	r.chatter(p, 1, 1)
	r.run(40_000 * tick)
	r.converse(p)
}

// stepped moves the wall reading of t and leaves its monotonic one, as setting the clock does.
func stepped(t time.Time, seconds int64) time.Time {
	*(*int64)(unsafe.Pointer(&t)) += seconds << 30
	return t
}

func TestWallClocksHaveNoEffect(t *testing.T) {
	const day = 24 * 60 * 60
	now := time.Now()
	require.Equal(t, now.Unix()+day, stepped(now, day).Unix(), "the layout of time.Time has changed")

	overBoth(t, config(), func(t *testing.T, r *rig) {
		p := r.dial(config(), perfect)
		for _, step := range []int64{0, day, -day} {
			p.clock = func(now time.Time) time.Time { return stepped(now.Add(day*time.Second), step) }
			r.run(2 * time.Second)
			r.converse(p)
			assert.Less(t, p.Stats().RTT, 100*ms)
		}
	})
}

func TestThirtyDaysOfUptimeChangeNothing(t *testing.T) {
	r := newRig(t, config())
	r.step()
	r.elapsed += 30 * 24 * time.Hour
	p := r.join(netsim.Link{Lag: 100 * ms})
	r.run(3 * time.Second)
	r.converse(p)
	assert.InEpsilon(t, 100*ms, r.srv.Stats(p.peer()).RTT, 0.1)
}

func TestLatencyRecoversFromWiFiThatHoldsAndBursts(t *testing.T) {
	r := newRig(t, config())
	p := r.join(netsim.Link{Lag: 10 * ms, Hold: 200 * ms, HoldEvery: 2 * time.Second})
	percentile := r.delays(p, session.Reliable, nil)
	r.run(time.Minute)
	assert.Less(t, percentile(85), 20*ms)
	assert.Less(t, percentile(100), 230*ms)
	assert.Zero(t, p.Stats().PacketsLost)
}
