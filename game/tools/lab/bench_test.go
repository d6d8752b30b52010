package lab_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/match"
)

// BenchmarkTick times one tick of a server and all its clients, and reports the server's share.
func BenchmarkTick(b *testing.B) {
	a, err := arena.Library{}.Open("")
	if err != nil {
		b.Fatal(err)
	}
	for _, players := range []int{64, 256} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			l := lab.New(server.Options{Settings: lab.Settings(), Arena: a})
			l.Step = l.Rate.Period()
			for range players {
				l.JoinBot(perfect)
			}
			l.Settle()
			l.Run(2*time.Second, nil)
			var spent time.Duration
			l.OnTick = func(cost match.TickCost) { spent += cost.Total }
			b.ReportAllocs()
			for b.Loop() {
				l.Run(l.Step, nil)
			}
			b.ReportMetric(float64(spent.Microseconds())/float64(b.N*players), "server-µs/player")
		})
	}
}
