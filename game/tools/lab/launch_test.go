package lab_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/session"
)

func TestBotsWaitForTheHostsPicture(t *testing.T) {
	for _, spectator := range []bool{false, true} {
		opts := server.Options{Settings: lab.Settings(), Arena: hall().Arena()}
		opts.Bots = 1
		l := lab.NewHosted(opts)
		host := l.Join(client.Options{Name: "Host", Spectator: spectator, AwaitPrepared: true}, perfect, session.Identity{})
		botMoves := func() (moves bool) {
			host.Hosted().Inspect(func(w *sim.World) {
				for i := range w.Seats {
					moves = moves || sim.Velocity(&w.Seats[i].Player).Flat().Len() > 0
				}
			})
			return moves
		}
		require.False(t, l.Until(2*time.Second, botMoves))
		host.Prepared(host.Arena())
		assert.True(t, l.Until(2*time.Second, botMoves), "spectator: %v", spectator)
	}
}
