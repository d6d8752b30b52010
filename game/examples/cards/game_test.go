package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
)

type (
	rig    = matchtest.Rig[match.None, match.None]
	player = matchtest.Player[match.None, match.None]
)

func sitDown(t *testing.T, guests int) *rig {
	r := matchtest.New(game)
	r.Host()
	for range guests {
		r.Join(netsim.Link{Lag: 100 * time.Millisecond, Loss: 0.05})
	}
	require.True(t, r.Settle(5*time.Second))
	r.Run(2 * time.Second)
	return r
}

func handOf(p *player) []Card {
	_, hand := describe(p.Client)
	return hand
}

func tableOf(p *player) (table Table) {
	for _, table = range tables.Drawn(p.View()) {
	}
	return table
}

func await(t *testing.T, r *rig, pending *match.Pending[Move]) error {
	require.True(t, r.Until(30*time.Second, pending.Done))
	_, err := pending.Result()
	return err
}

func TestEachPlayerIsSentOnlyTheirOwnHand(t *testing.T) {
	r := sitDown(t, 2)
	for _, p := range r.Players {
		var sizes []int
		for _, seat := range seats.Drawn(p.View()) {
			assert.Equal(t, firstHand, seat.Count)
			sizes = append(sizes, len(seat.Hand))
		}
		assert.ElementsMatch(t, []int{0, 0, firstHand}, sizes)
		assert.Len(t, handOf(p), firstHand)
	}
}

func TestAGameIsPlayedToItsEnd(t *testing.T) {
	r := sitDown(t, 2)
	assert.Equal(t, match.CallError("it is not your turn"), await(t, r, move.Start(r.Players[1].Client, Move{Draw: true})))
	for turn := 0; !strings.Contains(tableOf(r.Players[0]).News, "wins"); turn++ {
		require.Less(t, turn, 2000)
		r.Run(time.Second / 2)
		p := r.Players[slices.IndexFunc(r.Players, func(p *player) bool { self, _ := p.Self(); return self.Key == tableOf(r.Players[0]).Turn })]
		r.Until(5*time.Second, func() bool { return tableOf(p) == tableOf(r.Players[0]) })
		next, hand := Move{Draw: true}, handOf(p)
		if i := slices.IndexFunc(hand, func(c Card) bool { return c.fits(tableOf(p).Top) }); i >= 0 {
			next = Move{Card: hand[i]}
		}
		require.NoError(t, await(t, r, move.Start(p.Client, next)))
	}
}

func TestAMoveMadeAsTheHostCrashesRunsOnce(t *testing.T) {
	for _, guests := range []int{1, 2} {
		for _, after := range []time.Duration{0, 60 * time.Millisecond, 110 * time.Millisecond, time.Second} {
			r := sitDown(t, guests)
			require.NoError(t, await(t, r, move.Start(r.Players[0].Client, Move{Draw: true})))
			r.Run(time.Second)
			p := r.Players[slices.IndexFunc(r.Players, func(p *player) bool { self, _ := p.Self(); return self.Key == tableOf(p).Turn })]
			before, pending := handOf(p), move.Start(p.Client, Move{Draw: true})
			r.Run(after)
			r.Players[0].Stalled = true
			err := await(t, r, pending)
			r.Run(5 * time.Second)
			require.NotNil(t, r.Server())
			assert.Equal(t, before, handOf(p)[:firstHand])
			// A guest who is left alone cannot always know whether the move was made.
			if guests == 2 || err == nil {
				assert.NotErrorIs(t, err, match.ErrUndelivered)
				assert.Len(t, handOf(p), firstHand+1, "%d guests, after %v: %v", guests, after, err)
			}
		}
	}
}

func TestAnIdleTableCostsUnder200BytesASecond(t *testing.T) {
	r := matchtest.New(game)
	r.Host()
	guest := r.Join(netsim.Link{Lag: 20 * time.Millisecond})
	r.Run(5 * time.Second)
	before := guest.Stats()
	r.Run(time.Minute)
	down, up := (guest.Stats().BytesIn-before.BytesIn)/60, (guest.Stats().BytesOut-before.BytesOut)/60
	t.Logf("%d B/s down and %d up", down, up)
	assert.Less(t, max(down, up), int64(200))
	assert.Len(t, handOf(guest), firstHand)
}
