package play_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

// These tests run the real goroutines in a synctest bubble, whose clock is
// virtual and which fails if any goroutine outlives it.

func options(t *testing.T) play.Options {
	t.Helper()
	builtIn, err := os.ReadFile("../../../config.txt")
	require.NoError(t, err)
	cfg, _, err := conf.Load(builtIn, "")
	require.NoError(t, err)
	cfg.Bots, cfg.WarmUp, cfg.Arena = 0, 0, filepath.Join(t.TempDir(), "hall.map")
	hall := testmap.Room(testmap.Box(-9000, -9000, 0, 9000, 9000, 300)).Spawn(0, 0, 0).Arena()
	require.NoError(t, os.WriteFile(cfg.Arena, hall.Source, 0o600))
	return play.Options{Config: cfg, Player: "Ada"}
}

// draw acts as a window for a while, and returns its last frame.
func draw(m *play.Match, d time.Duration, controls client.Controls) (f play.Frame) {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		if f = *m.Frame(controls); f.Arena != nil {
			m.Prepared(f.Arena)
		}
	}
	return f
}

func TestASoloMatchCanBePausedForLongerThanAnyTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := play.Solo(options(t))
		defer m.Leave(false)
		require.Equal(t, client.Playing, draw(m, 2*time.Second, client.Controls{Forward: 1}).Stage)

		m.Pause(true)
		before := draw(m, time.Second, client.Controls{})
		during := draw(m, time.Minute, client.Controls{Forward: 1})
		assert.True(t, during.Paused)
		assert.Equal(t, []any{before.Left, before.Me.Pos, before.Scene.Time}, []any{during.Left, during.Me.Pos, during.Scene.Time})

		m.Pause(false)
		after := draw(m, time.Second, client.Controls{Forward: 1})
		assert.InDelta(t, time.Second, before.Left-after.Left, float64(50*time.Millisecond))
		assert.NotEqual(t, before.Me.Pos, after.Me.Pos)
	})
}

func TestTheServerKeepsItsRateWhileTheWindowIsBlocked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := play.Solo(options(t))
		defer m.Leave(false)
		before := draw(m, 2*time.Second, client.Controls{Forward: 1})
		time.Sleep(30 * time.Second)
		after := draw(m, time.Millisecond, client.Controls{})
		assert.Equal(t, client.Playing, after.Stage)
		assert.InDelta(t, 30*60, after.Network.Snapshots-before.Network.Snapshots, 2)
		assert.Less(t, after.Scene.Camera.Pos.Dist(before.Scene.Camera.Pos), 200.0, "the held key was let go")
	})
}

func TestALinkCanBeSpoiledInASoloMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts := options(t)
		opts.Link = play.Link{Lag: 80 * time.Millisecond}
		m := play.Solo(opts)
		defer m.Leave(false)
		rtt := func() time.Duration {
			history := draw(m, 5*time.Second, client.Controls{}).Network.History
			return history[len(history)-1].RTT
		}
		assert.InEpsilon(t, 80*time.Millisecond, rtt(), 0.1)
		m.SetLink(play.Link{Lag: 200 * time.Millisecond})
		assert.InEpsilon(t, 200*time.Millisecond, rtt(), 0.1)
	})
}

func TestAMatchThatCannotStartSaysWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts := options(t)
		opts.Mode = entities.CaptureTheFlag
		m := play.Solo(opts)
		defer m.Leave(false)
		f := draw(m, time.Second, client.Controls{})
		assert.Equal(t, client.Ended, f.Stage)
		assert.ErrorContains(t, f.Err, "flag")
	})
}

func TestLeavingWhileLoadingStopsEverything(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := play.Solo(options(t))
		m.Leave(false)
		assert.ErrorIs(t, m.Frame(client.Controls{}).Err, context.Canceled)
	})
}
