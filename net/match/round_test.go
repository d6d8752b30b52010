package match_test

import (
	"bytes"
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
)

func level(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return data
}

func serveLevel(content match.Content) (*rig, *match.Server) {
	r := newRig(func(s *match.Server, r *rules) { r.Start = func() { s.NewRound([]byte("first"), content) } })
	return r, r.Serve()
}

func hasContent(p *player, want []byte) bool {
	data, _ := p.Content()
	return bytes.Equal(data, want)
}

func TestContentArrivesWithProgressBeforeThePlayerEnters(t *testing.T) {
	data := level(500_000)
	r, s := serveLevel(match.NewContent(data))
	p := r.Join(bad)
	var progress []float64
	require.True(t, r.Until(30*time.Second, func() bool {
		if _, share := p.Content(); p.Stage() == match.Downloading {
			progress = append(progress, share)
			assert.Zero(t, self(p).Entity)
		}
		return p.Stage() == match.Playing
	}))
	assert.True(t, slices.IsSorted(progress))
	assert.Greater(t, len(slices.Compact(progress)), 5)
	assert.True(t, hasContent(p, data))
	assert.Equal(t, "first", string(p.Round().Setup))
	assert.Equal(t, sha256.Sum256(data), p.Round().Hash)

	before := p.Stats().BytesIn
	s.Do(func() { s.NewRound([]byte("second"), match.NewContent(data)) })
	r.Run(2 * time.Second)
	assert.Equal(t, match.Playing, p.Stage())
	assert.Equal(t, "second", string(p.Round().Setup))
	assert.Less(t, p.Stats().BytesIn-before, int64(20_000), "the same content is not sent again")
}

func TestContentThatDoesNotMatchItsHashIsRejected(t *testing.T) {
	data := level(1000)
	r, _ := serveLevel(match.NewContent(data))
	data[500]++
	p := r.Join(perfect)
	r.Run(time.Second)
	assert.ErrorContains(t, p.Err(), "does not match its hash")
}

func TestEmptyContentIsNone(t *testing.T) {
	r, _ := serveLevel(match.NewContent(nil))
	join(t, r, perfect)
}

func TestContentOverTheLimitIsRefusedWithItsSize(t *testing.T) {
	r, _ := serveLevel(match.LazyContent([32]byte{1}, func() []byte { return make([]byte, 64<<20+1) }))
	assert.Contains(t, refusal(t, r).Text, "67108865 bytes; the limit is 67108864")
}

func TestANewRoundCancelsADownload(t *testing.T) {
	r, s := serveLevel(match.NewContent(level(6 << 20)))
	p := r.Join(netsim.Link{Bandwidth: 100_000})
	r.Run(3 * time.Second)
	require.Equal(t, match.Downloading, p.Stage())
	s.Do(func() { s.NewRound(nil, match.NewContent(level(100))) })
	require.True(t, r.Settle(2*time.Second))
	assert.True(t, hasContent(p, level(100)))
}

func TestAGameThatLoadsContentItselfEntersWhenItIsReady(t *testing.T) {
	data, loads := level(20_000), 0
	r, _ := serveLevel(match.LazyContent([32]byte{1}, func() []byte { loads++; return data }))
	r.Game.LoadsContent = true
	owner := r.Join(perfect)
	r.Run(time.Second)
	assert.Equal(t, match.Loading, owner.Stage())
	owner.Ready()
	settle(t, r)
	assert.Zero(t, loads, "nobody has asked for the content")

	for range 2 {
		p := r.Join(bad)
		p.OnEvent = func(ev match.Event) {
			switch ev.Kind {
			case match.RoundBegan:
				p.Download()
			case match.Downloaded:
				assert.True(t, hasContent(p, data))
				p.Ready()
			}
		}
		settle(t, r)
	}
	assert.Equal(t, 1, loads)
}

func TestRoundsInQuickSuccessionLeaveNothingBehind(t *testing.T) {
	r := newRig(func(s *match.Server, r *rules) {
		r.Spawn = func(*match.Player) unit { return unit{Y: float64(len(s.Round().Setup))} }
	})
	s := r.Serve()
	p := join(t, r, netsim.Link{Lag: 150 * ms, Loss: 0.1, Reorder: 0.2, Duplicate: 0.1})
	other := join(t, r, perfect)
	p.Input = always(order{DX: 1})
	const rounds = 30
	for round := 1; round <= rounds; round++ {
		s.Do(func() {
			s.NewRound(make([]byte, round), match.Content{})
			markers.Add(s.World(), marker{int32(round)})
		})
		watch(r, time.Duration(round)*15*ms, func() {
			for _, m := range markers.Drawn(p.View()) {
				require.Len(t, p.Round().Setup, int(m.Value), "an entity of another round")
			}
		})
	}
	r.Run(2 * time.Second)
	assert.EqualValues(t, rounds, p.Me().Y)
	assert.InDelta(t, 2*speed, p.Me().X, speed/2)
	assert.True(t, sees(p, other))
}

func TestSlowDownloadsDoNotHoldUpAFastOne(t *testing.T) {
	r, _ := serveLevel(match.NewContent(level(6 << 20)))
	var slow []*player
	for range 4 {
		slow = append(slow, r.Join(netsim.Link{Lag: 100 * ms, Loss: 0.2, Bandwidth: 50_000}))
	}
	r.Run(2 * time.Second)
	wired := r.Join(perfect)
	assert.True(t, r.Until(3*time.Second, func() bool { return wired.Stage() == match.Playing }))
	for _, p := range slow {
		_, share := p.Content()
		assert.Equal(t, match.Downloading, p.Stage())
		assert.Positive(t, share)
	}
}

func TestAMegabyteArrivesAtFortyPercentLoss(t *testing.T) {
	for seed := range uint64(3) {
		data := level(1 << 20)
		r, _ := serveLevel(match.NewContent(data))
		r.Seed = seed
		p, began := r.Join(netsim.Link{Lag: 100 * ms, Loss: 0.4}), r.Now
		tenths := map[int]bool{}
		require.True(t, r.Until(30*time.Second, func() bool {
			_, share := p.Content()
			tenths[int(share*10)] = true
			return p.Stage() == match.Playing
		}), "%v", p.Err())
		t.Log(r.Now.Sub(began))
		assert.True(t, hasContent(p, data))
		assert.Greater(t, len(tenths), 5, "the progress shows")
	}
}
