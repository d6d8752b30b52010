package session_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

func TestStatsMatchTheSimulator(t *testing.T) {
	for _, link := range []netsim.Link{
		{Lag: 40 * ms, Jitter: 10 * ms, Loss: 0.05},
		{Lag: 150 * ms, Jitter: 40 * ms, Loss: 0.1},
		{Lag: 300 * ms, Jitter: 20 * ms, Loss: 0.3},
	} {
		r := newRig(t, config())
		r.period = ms // the simulator can release a datagram only when it is called
		p := r.join(link)
		r.chatter(p, 10, 10)
		r.run(time.Second)
		var rtt, jitter, loss float64
		const samples = 100
		for range samples {
			r.run(300 * ms)
			s := r.srv.Stats(p.peer())
			rtt, jitter, loss = rtt+float64(s.RTT)/samples, jitter+float64(s.Jitter)/samples, loss+s.Loss/samples
		}
		t.Log(time.Duration(rtt), time.Duration(jitter), loss)
		assert.InEpsilon(t, link.Lag, rtt, 0.1)
		assert.InEpsilon(t, link.Loss, loss, 0.1)
		// Each direction adds an even spread, and two such sums differ by 7/15 of it on average.
		assert.InEpsilon(t, link.Jitter*7/15, jitter, 0.1)
		s := r.srv.Stats(p.peer())
		assert.InEpsilon(t, link.Loss, float64(s.PacketsLost)/float64(s.PacketsLost+s.PacketsIn), 0.1)
	}
}

func TestRoundTripLeavesOutTheWaitForAPoll(t *testing.T) {
	for _, lag := range []time.Duration{0, 50 * ms, 100 * ms} {
		r := newRig(t, config())
		p := r.join(netsim.Link{Lag: lag})
		r.chatter(p, 10, 10)
		r.run(3 * time.Second)
		assert.InDelta(t, lag, r.srv.Stats(p.peer()).RTT, float64(ms))
		assert.InDelta(t, lag, p.Stats().RTT, float64(ms))
	}
}

func TestATickCostsOnePacketWithAShortHeaderAndEveryFourthWithAFullOne(t *testing.T) {
	r := newRig(t, config())
	p := r.join(perfect)
	r.run(time.Second)
	r.chatter(p, 1100, 17)
	up, down := p.tap.record(), r.tap.record()
	r.run(10 * tick)
	overheads := func(packets [][]byte, payload int) (sizes []int) {
		for _, packet := range packets[4:8] {
			sizes = append(sizes, len(packet)-payload)
		}
		return sizes
	}
	assert.ElementsMatch(t, []int{17, 17, 17, 24}, overheads(*up, 17))
	assert.ElementsMatch(t, []int{15, 15, 15, 24}, overheads(*down, 1100))
	for range 10 {
		r.converse(p)
	}
	assert.Len(t, *up, len(*down), "acknowledgements ride along")
	assert.InDelta(t, (r.elapsed-time.Second)/tick-4, len(*down), 2)
}

func TestFlushingBetweenTicksCostsNoPacketsForAcknowledgements(t *testing.T) {
	const flushes, ticks = 4, 60
	r := newRig(t, config())
	r.period = tick / flushes
	p := r.join(perfect)
	r.run(time.Second)
	up := p.tap.record()
	for range ticks {
		require.NoError(t, p.Send(session.Unreliable, &Probe{}))
		r.run(r.period)
		require.NoError(t, r.srv.Send(p.peer(), session.Reliable, &Chat{"a kill"}))
		r.run((flushes - 1) * r.period)
	}
	assert.Len(t, *up, ticks)
	r.run(tick)
	assert.Len(t, *up, ticks+1, "with no ride, the last acknowledgement goes by itself")
	assert.Len(t, p.chats(), ticks)
}

func TestSteadyTrafficDoesNotAllocate(t *testing.T) {
	overBoth(t, config(), func(t *testing.T, r *rig) {
		p := r.join(netsim.Link{Lag: 50 * ms, Loss: 0.1})
		small, large := &Blob{make([]byte, 300)}, &Blob{make([]byte, 3000)}
		play := func() {
			for range 60 {
				_, _, _ = r.srv.Send(p.peer(), session.Unreliable, small), p.Send(session.Reliable, small), p.Send(session.Bulk, large)
				r.step()
			}
		}
		for range 10 {
			play()
		}
		assert.LessOrEqual(t, testing.AllocsPerRun(10, play), 6.0, "in some 300 packets; buffers still grow now and then")
		assert.False(t, p.has(session.Left))
	})
}

func crowd(t require.TestingT, r *rig, n int) {
	for range n {
		r.dialBare()
	}
	r.until(10*time.Second, func() bool { return len(r.events) == n })
	r.run(time.Second)
	require.True(t, r.players[n-1].has(session.Joined))
}

func TestIdlePeerIsSmallEvenAfterADownload(t *testing.T) {
	const peers = 32
	r := newRig(t, config())
	crowd(t, r, peers)
	require.NoError(t, r.srv.Broadcast(session.Bulk, &Blob{make([]byte, 500_000)}))
	r.run(5 * time.Second)
	with := liveHeap()
	r.srv = nil
	size := (with - liveHeap()) / peers
	runtime.KeepAlive(r)
	t.Logf("%d bytes a peer", size)
	assert.Less(t, size, 20_000)
}

// BenchmarkSnapshots times Send and Flush of 300 bytes to each of 256 peers.
func BenchmarkSnapshots(b *testing.B) {
	for name, r := range map[string]*rig{"memory": newRig(b, locked(0)), "UDP": newUDPRig(b, locked(0), "127.0.0.1:0")} {
		crowd(b, r, 256)
		b.Run(name, func(b *testing.B) {
			snapshot := &Blob{make([]byte, 300)}
			b.ReportAllocs()
			for b.Loop() {
				for peer := range r.srv.Peers() {
					_ = r.srv.Send(peer, session.Unreliable, snapshot)
				}
				r.srv.Flush(r.now())
				b.StopTimer()
				r.step()
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/256, "ns/peer")
		})
	}
}

// BenchmarkHandshakeBurst reports the mean time of a server's Poll while 256 clients join at once.
func BenchmarkHandshakeBurst(b *testing.B) {
	var spent time.Duration
	polls := 0
	for b.Loop() {
		r := newRig(b, locked(0))
		for range 256 {
			r.dialBare()
		}
		for ; len(r.events) < 256; polls++ {
			r.elapsed += tick
			start := time.Now()
			for ev := range r.srv.Poll(r.now()) {
				r.add(ev)
			}
			spent += time.Since(start)
			r.srv.Flush(r.now())
			r.stepPlayers()
		}
	}
	b.ReportMetric(spent.Seconds()*1000/float64(polls), "ms/poll")
}
