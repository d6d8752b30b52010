package session_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

func noise(seed uint64, size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(b)
	return b
}

func TestReliableMessagesArriveOnceAndInOrder(t *testing.T) {
	for seed := range uint64(trimmed(100, 10)) {
		random := rand.New(rand.NewPCG(seed, 0))
		link := netsim.Link{
			Lag: time.Duration(random.IntN(300)) * ms, Jitter: time.Duration(random.IntN(60)) * ms,
			Loss: min(random.Float64()*0.4, 0.3), Duplicate: random.Float64() * 0.3, Reorder: random.Float64() * 0.3,
		}
		r := newRig(t, config())
		r.seed = seed << 8
		p := r.join(link)
		var sent, got [2][2][][]byte // by direction and channel
		unreliable := map[int]bool{}
		collect := func(direction int) func(session.Event) {
			return func(ev session.Event) {
				if m := ev.Message.(*Probe); m.Number < 2 {
					got[direction][m.Number] = append(got[direction][m.Number], append([]byte{}, m.Padding...))
				} else {
					require.False(t, unreliable[m.Number], "seed %d: a duplicate", seed)
					unreliable[m.Number] = true
				}
			}
		}
		r.onMessage, p.onMessage = collect(0), collect(1)
		for i := range 150 {
			direction, ch := random.IntN(2), session.Channel(random.IntN(2))
			m := &Probe{Number: int(ch), Padding: noise(uint64(i), random.IntN(1<<random.IntN(15)))}
			sent[direction][ch] = append(sent[direction][ch], m.Padding)
			if direction == 0 {
				require.NoError(t, p.Send(ch, m))
			} else {
				require.NoError(t, r.srv.Send(p.peer(), ch, m))
			}
			require.NoError(t, p.Send(session.Unreliable, &Probe{Number: i + 2}))
			r.run(time.Duration(random.IntN(3)) * tick)
		}
		r.until(time.Minute, func() bool { return p.Stats().Queued+r.srv.Stats(p.peer()).Queued == 0 })
		require.False(t, p.has(session.Left), "seed %d: %+v %+v", seed, link, p.events)
		require.Equal(t, sent, got, "seed %d", seed)
	}
}

// delays has the server send a 64-byte Probe every step, and returns a function that sums up their delays.
func (r *rig) delays(p *player, ch session.Channel, onBlob func(*Blob)) (percentile func(int) time.Duration) {
	var delays []time.Duration
	probe := &Probe{Padding: make([]byte, 48)}
	r.onStep = func() {
		probe.SentAt = r.elapsed
		require.NoError(r.t, r.srv.Send(p.peer(), ch, probe))
	}
	p.onMessage = func(ev session.Event) {
		if m, ok := ev.Message.(*Probe); ok {
			delays = append(delays, r.elapsed-m.SentAt)
		} else {
			onBlob(ev.Message.(*Blob))
		}
	}
	return func(n int) time.Duration { return slices.Sorted(slices.Values(delays))[(len(delays)-1)*n/100] }
}

func TestLossDelaysSmallMessagesLittleAndCostsFewBytes(t *testing.T) {
	for _, c := range []struct {
		loss  float64
		p99   time.Duration
		bytes int64
	}{{0, 60 * ms, 110}, {0.1, 150 * ms, 300}, {0.2, 300 * ms, 300}} {
		r := newRig(t, config())
		p := r.join(netsim.Link{Lag: 100 * ms, Loss: c.loss})
		percentile := r.delays(p, session.Reliable, nil)
		r.run(time.Minute)
		cost := r.srv.Stats(p.peer()).BytesOut / 3600
		t.Logf("loss %v: p99 %v, %d bytes a message", c.loss, percentile(99), cost)
		assert.LessOrEqual(t, percentile(99), c.p99)
		assert.LessOrEqual(t, cost, c.bytes)
	}
}

func TestBulkUsesWhatTheLinkHasAndDelaysNothingElse(t *testing.T) {
	for name, c := range map[string]struct {
		link     netsim.Link
		size     int
		minRate  float64       // bytes a second
		maxDelay time.Duration // of 95% of small messages
		maxWaste float64       // bytes sent for each one needed
	}{
		"clean":           {netsim.Link{}, 8 << 20, 3e6, 20 * ms, 1.05},
		"far":             {netsim.Link{Lag: 100 * ms}, 8 << 20, 2e6, 70 * ms, 1.05},
		"jittery":         {netsim.Link{Lag: 60 * ms, Jitter: 40 * ms}, 8 << 20, 1.5e6, 80 * ms, 1.1},
		"random loss":     {netsim.Link{Lag: 40 * ms, Loss: 0.1}, 8 << 20, 1e6, 100 * ms, 1.25},
		"heavy loss":      {netsim.Link{Lag: 40 * ms, Loss: 0.3}, 8 << 20, 0.5e6, 300 * ms, 1.7},
		"terrible loss":   {netsim.Link{Lag: 100 * ms, Loss: 0.4}, 1 << 20, 50e3, 900 * ms, 2.2},
		"narrow":          {netsim.Link{Lag: 40 * ms, Bandwidth: 200_000, Buffer: 2 * time.Second}, 4 << 20, 150e3, 90 * ms, 1.1},
		"narrow, lossy":   {netsim.Link{Lag: 40 * ms, Bandwidth: 500_000, Buffer: time.Second, Loss: 0.05}, 4 << 20, 300e3, 100 * ms, 1.25},
		"narrow LAN":      {netsim.Link{Lag: 2 * ms, Bandwidth: 1_000_000, Buffer: time.Second}, 8 << 20, 600e3, 70 * ms, 1.1},
		"narrow, shallow": {netsim.Link{Lag: 40 * ms, Bandwidth: 300_000, Buffer: 10 * ms}, 4 << 20, 120e3, 80 * ms, 1.6},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && c.size > 4<<20 {
				t.Skip("8 MiB is slow under the race detector")
			}
			r := newRig(t, config())
			p := r.join(c.link)
			data, arrived, progress := noise(1, c.size), false, 0
			percentile := r.delays(p, session.Reliable, func(b *Blob) { arrived = bytes.Equal(data, b.Data) })
			require.NoError(t, r.srv.Send(p.peer(), session.Bulk, &Blob{data}))
			took := r.until(2*time.Minute, func() bool {
				if stats := p.Stats(); stats.BulkSize > 0 {
					require.True(t, stats.BulkSize == c.size+1 && stats.BulkReceived >= progress)
					progress = stats.BulkReceived
				}
				return arrived
			})
			rate, waste := float64(c.size)/took.Seconds(), float64(r.srv.Stats(p.peer()).BytesOut)/float64(c.size)
			t.Logf("%.0f B/s, p95 %v, max %v, waste %.2f", rate, percentile(95), percentile(100), waste)
			assert.Greater(t, progress, c.size/2)
			assert.Greater(t, rate, c.minRate)
			assert.Less(t, percentile(95), c.maxDelay)
			assert.Less(t, waste, c.maxWaste)
		})
	}
}

func TestLargeMessageCrossesRealUDPBothWays(t *testing.T) {
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			skipWithout(t, address)
			r := newUDPRig(t, config(), address)
			r.listenBare()
			p := r.dialBare()
			data, echoed := noise(2, 3<<20), false
			r.onMessage = func(ev session.Event) { require.NoError(t, r.srv.Send(ev.Peer, session.Bulk, ev.Message)) }
			p.onMessage = func(ev session.Event) { echoed = bytes.Equal(data, ev.Message.(*Blob).Data) }
			require.NoError(t, p.Send(session.Bulk, &Blob{data}))
			r.until(2*time.Minute, func() bool { return echoed })
		})
	}
}

func TestSendRefusesWhatItCannotCarry(t *testing.T) {
	r := newRig(t, config())
	p := r.join(perfect)
	for ch, limit := range map[session.Channel]int{session.Unreliable: 1172, session.Reliable: 256 << 10, session.Bulk: 8<<20 + 1<<10} {
		assert.ErrorIs(t, p.Send(ch, &Blob{make([]byte, limit+1)}), session.ErrTooLarge)
		var err error
		for i, largest := 0, (&Blob{make([]byte, limit)}); i < 100 && err == nil; i++ {
			err = p.Send(ch, largest)
			require.True(t, err == nil || i > 0)
		}
		assert.ErrorIs(t, err, session.ErrQueueFull)
	}
	assert.ErrorContains(t, p.Send(session.Reliable, &struct{ Chat }{}), "not registered")
	assert.ErrorContains(t, p.Send(session.Reliable, nil), "not registered")
	assert.ErrorContains(t, p.Send(session.Reliable, &Chat{string(make([]byte, 201))}), "over the limit of 200")
	assert.ErrorContains(t, p.Send(9, &Chat{}), "no channel 9")
}

func TestBreakingOutOfPollLosesNothing(t *testing.T) {
	r := newRig(t, config())
	p := r.join(perfect)
	want := []string{"a", "b", "c", "d"}
	for i, text := range want {
		require.NoError(t, p.Send([]session.Channel{session.Reliable, session.Unreliable}[i/2], &Chat{text}))
	}
	p.Flush(r.now())
	for range want {
		for ev := range r.srv.Poll(r.now()) {
			r.add(ev)
			break
		}
	}
	assert.Equal(t, want, r.chats())
}
