package play_test

import (
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

func TestSavingTheMapReloadsItAndKeepsThePlayerInPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts := options(t)
		opts.Mode = entities.TeamDeathmatch
		hall := func() *testmap.Map {
			return testmap.Room(testmap.Box(-900, -900, 0, 900, 900, 300)).Spawn(0, 0, 0)
		}
		m := play.Solo(opts)
		defer m.Leave(false)
		save := func(text []byte) play.Frame {
			require.NoError(t, os.WriteFile(opts.Arena, text, 0o600))
			return draw(m, 2*time.Second, client.Controls{})
		}
		draw(m, time.Second, client.Controls{})
		m.JoinTeam(entities.Blue)
		draw(m, 6*time.Second, client.Controls{})
		draw(m, time.Second, client.Controls{Forward: 1, Turn: 0.01, Tilt: 0.003}).Hosted.Inspect(func(w *sim.World) {
			w.Seats[0].Points, w.TeamPoints, w.Seats[0].Player.Armour = 7, [2]int{3, 7}, 55
		})
		before := draw(m, time.Second, client.Controls{})

		after := save(hall().Solid(testmap.Box(800, 800, 0, 900, 900, 300)).Arena().Source)
		require.Equal(t, client.Playing, after.Stage)
		assert.Len(t, after.Arena.Brushes, 7)
		assert.Equal(t, before.Scene.Camera, after.Scene.Camera)
		assert.InDelta(t, 2*time.Second, before.Left-after.Left, float64(100*time.Millisecond))
		assert.Equal(t, []any{7, [2]int{3, 7}, entities.Blue, uint8(55)}, []any{after.Rows[0].Points, after.TeamPoints, after.Me.Team, after.Me.Armour})

		broken := save([]byte("{\n\"classname\" \"worldspawn\"\n{\n( 1 2 oops\n"))
		assert.Regexp(t, `^hall\.map:4: `, broken.SaveFault)
		assert.Same(t, after.Arena, broken.Arena)
		assert.Equal(t, before.Scene.Camera, broken.Scene.Camera)

		raised := save(hall().Solid(testmap.Box(-900, -900, 0, 900, 900, 64)).Spawn(0, 0, 64).Arena().Source)
		assert.Empty(t, raised.SaveFault)
		assert.Less(t, raised.Scene.Camera.Pos.Dist(before.Scene.Camera.Pos.Up(64)), 1.0, "the player stands on the raised floor")
	})
}
