package main

import (
	"math"
	"testing"
	"time"

	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
)

func TestAGuestOnABadLinkScoresWithoutACorrection(t *testing.T) {
	toward := func(distance float64) int { return int(max(min(math.Round(distance), 1), -1)) }
	for _, rate := range []int{20, 60, 128} {
		rig := matchtest.New(game)
		rig.Options.TickRate = rate
		host, guest := rig.Host(), rig.Join(netsim.Link{Lag: 150 * time.Millisecond, Loss: 0.1})
		guest.Input = func() (m Move) {
			me, _ := guest.State()
			for _, coin := range coins.Drawn(guest.View()) {
				m = Move{toward(coin.X - me.X), toward(coin.Y - me.Y)}
			}
			return m
		}
		rig.Run(time.Minute)

		var seenByHost Player
		for _, p := range host.Others() {
			seenByHost = p
		}
		if corrections := guest.Totals().Corrections; seenByHost.Score < 15 || corrections > 0 {
			t.Errorf("%d Hz: %d coins and %d corrections", rate, seenByHost.Score, corrections)
		}
	}
}
