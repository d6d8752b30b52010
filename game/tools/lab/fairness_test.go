package lab_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

// hitShare is the share of shots that hit.
func hitShare(t *testing.T, link netsim.Link, lagCompensation bool, aim lab.Aim, shots int) float64 {
	t.Helper()
	hits, fired := lab.HitRate(link, lagCompensation, aim, shots)
	require.GreaterOrEqual(t, fired, shots)
	t.Logf("%v: %d of %d hit", link.Lag, hits, fired)
	return float64(hits) / float64(fired)
}

// Two units are less than half of what the target moves in a tick, so a rewind
// that is one tick wrong turns hits into misses on one side, and misses into hits on the other.
func TestWhatYouAimAtIsWhatYouHit(t *testing.T) {
	shots := 60
	if testing.Short() {
		shots = 10
	}
	for _, lag := range []time.Duration{0, 100 * time.Millisecond, 180 * time.Millisecond} {
		t.Run(lag.String(), func(t *testing.T) {
			t.Parallel()
			link := netsim.Link{Lag: lag, Loss: 0.05}
			assert.GreaterOrEqual(t, hitShare(t, link, true, lab.AtTheMiddle, shots), 0.99)
			assert.GreaterOrEqual(t, hitShare(t, link, true, lab.InsideTheEdge(2), shots), 0.95)
			assert.LessOrEqual(t, hitShare(t, link, true, lab.InsideTheEdge(-2), shots), 0.05)
			if lag > 0 {
				assert.Less(t, hitShare(t, link, false, lab.AtTheMiddle, 20), 0.6, "the test must be one that needs lag compensation")
			}
		})
	}
}

// A shot is rewound by the round trip, and about 60 ms for interpolation, the frame and the server's queue.
func TestLagCompensationStopsAt350ms(t *testing.T) {
	t.Parallel()
	edge := lab.InsideTheEdge(2)
	assert.InDelta(t, 1, hitShare(t, netsim.Link{Lag: 284 * time.Millisecond}, true, edge, 20), 0, "just within the limit")
	assert.Less(t, hitShare(t, netsim.Link{Lag: 316 * time.Millisecond}, true, edge, 20), 0.8, "just past it")
	assert.Less(t, hitShare(t, netsim.Link{Lag: 550 * time.Millisecond}, true, lab.AtTheMiddle, 20), 0.5)
}

func TestLagCompensationGoesNoFurtherThanTheLinkExplains(t *testing.T) {
	// The shooter draws one frame, waits 200 ms, and fires at what it drew.
	hitsAfterWaiting := func(wait time.Duration) bool {
		l := start(hall().Arena(), armed)
		shooter := join(t, l, "Cheat", perfect)
		joinPilot(t, l, perfect, func(*client.Client) entities.Command { return entities.Command{Side: entities.FullMove} })
		hold(l, shooter, 1200*time.Millisecond, client.Controls{Select: int(entities.Precise) + 1})
		f := shooter.Frame(shooter.Now)
		aim := lab.LookAt(f.Scene.Camera, f.Scene.Players[0].Pos)
		l.Run(wait, nil)
		aim.Fire = true
		shooter.Control(shooter.Now, aim)
		l.Run(2*l.Rate.Period(), nil)
		return hold(l, shooter, 300*time.Millisecond, client.Controls{})[scene.HitConfirmed] > 0
	}
	assert.True(t, hitsAfterWaiting(30*time.Millisecond), "a slow frame is believable")
	assert.False(t, hitsAfterWaiting(200*time.Millisecond))
}

func TestAFastClockGainsAtMostEightTicks(t *testing.T) {
	l := start(hall().Arena(), armed)
	cheating := false
	cheat := joinPilot(t, l, perfect, func(*client.Client) entities.Command { return entities.Command{Fire: cheating} })
	cheat.Switches.Prediction = false
	// A pause first fills the bank as far as it goes.
	cheat.Stalled = true
	l.Run(400*time.Millisecond, nil)
	before := cheat.Frame(cheat.Now).Me.Player

	cheating, cheat.Stalled, cheat.Speed = true, false, 10
	const ticks = 10 * entities.TickRate
	l.Run(ticks*l.Rate.Period(), nil)
	after := cheat.Frame(cheat.Now).Me.Player
	assert.InDelta(t, ticks+4, after.Age-before.Age, 5, "the server's count of commands run")
	assert.LessOrEqual(t, after.Age-before.Age, int32(ticks+8+1), "one tick of the count is the snapshot's age")
	assert.LessOrEqual(t, int32(before.Ammo[entities.Rapid]-after.Ammo[entities.Rapid]), (ticks+8)/int32(sim.DefaultRate.Ticks(sim.Specs[entities.Rapid].Reload))+1)
}

// echo is how long the server takes to show a player its own jump.
func echo(t *testing.T, l *lab.Lab, p *lab.Participant) time.Duration {
	t.Helper()
	p.Switches.Prediction = false
	began := l.Now
	p.Control(p.Now, client.Controls{Jump: true})
	p.Control(p.Now, client.Controls{})
	require.True(t, l.Until(time.Second, func() bool { return !p.Frame(p.Now).Me.OnGround }))
	return l.Now.Sub(began)
}

func TestInputDelayEvensTheMatchByUpTo100ms(t *testing.T) {
	for _, c := range []struct {
		on        bool
		lag, held time.Duration
	}{{false, 80 * time.Millisecond, 0}, {true, 80 * time.Millisecond, 80 * time.Millisecond}, {true, 300 * time.Millisecond, 100 * time.Millisecond}} {
		l := start(hall().Arena(), nil)
		near, far := join(t, l, "Near", perfect), join(t, l, "Far", netsim.Link{Lag: c.lag})
		nearBefore, farBefore := echo(t, l, near), echo(t, l, far)
		l.Server.SetSwitches(server.Switches{InputDelay: c.on})
		l.Run(8*time.Second, nil)
		tick := float64(l.Rate.Period())
		assert.InDelta(t, c.held, echo(t, l, near)-nearBefore, 1.5*tick, c)
		assert.InDelta(t, 0, echo(t, l, far)-farBefore, 1.5*tick, c)
		assert.Equal(t, c.on, near.Frame(near.Now).Network.InputDelay)
	}
}

// twoRooms has a spawn on each side of a thin wall.
func twoRooms() *testmap.Map {
	return testmap.Room(testmap.Box(-500, -500, 0, 500, 500, 300)).Solid(testmap.Box(-8, -500, 0, 8, 500, 300)).Spawn(-30, 0, 0).Spawn(30, 0, 0)
}

func TestAnEnemyBehindAWallIsHeardButNotSent(t *testing.T) {
	l := start(twoRooms().Arena(), nil)
	p := join(t, l, "Listener", poor)
	enemy := join(t, l, "Enemy", perfect)
	self, other := p.Self(), enemy.Self()
	require.Negative(t, self.Pos[0]*other.Pos[0], "they must be in different rooms")

	heard := 0
	l.Frames(2*time.Second, 60, func() {
		enemy.Control(enemy.Now, client.Controls{Fire: true})
		s := p.Frame(p.Now).Scene
		require.Empty(t, s.Players)
		for _, effect := range s.Effects {
			if effect.Kind == scene.Gunfire {
				heard++
			}
		}
	})
	assert.Greater(t, heard, 10)

	l.Server.SetSwitches(server.Switches{InterestManagement: false})
	l.Run(time.Second, nil)
	assert.Len(t, p.Frame(p.Now).Scene.Players, 1)
}

func TestACrowdThatSpawnsAtOnceSeesItsOwnRoomOnly(t *testing.T) {
	const crowd = 48
	l := start(twoRooms().Arena(), nil)
	for range crowd {
		l.Join(client.Options{Name: "Player"}, perfect, session.Identity{})
	}
	require.True(t, l.Settle())
	seen := make([]int, crowd)
	west := map[bool]int{}
	l.Frames(time.Second, 60, func() {
		clear(west)
		for i, p := range l.Players {
			self, others := p.Self(), p.Frame(p.Now).Scene.Players
			for _, other := range others {
				require.Equal(t, self.Pos[0] < 0, other.Pos.X < 0)
			}
			seen[i] = len(others)
			west[self.Pos[0] < 0]++
		}
	})
	require.Len(t, west, 2)
	for i, p := range l.Players {
		assert.Equal(t, west[p.Self().Pos[0] < 0]-1, seen[i])
	}
}

func TestTeamMatesAreAlwaysSentWithTheirHealth(t *testing.T) {
	l := start(twoRooms().Arena(), func(o *server.Options) { o.Mode = entities.TeamDeathmatch })
	var players []*lab.Participant
	for range 8 {
		players = append(players, join(t, l, "Player", perfect))
	}
	hiddenEnemies := 0
	for _, p := range players {
		mates, enemies := 0, 0
		for _, other := range p.Frame(p.Now).Scene.Players {
			if other.Mate {
				mates++
				assert.Equal(t, sim.FullHealth, other.Health)
			} else {
				enemies++
				assert.Zero(t, other.Health, "an enemy's health is not on the wire")
			}
		}
		assert.Equal(t, 3, mates)
		hiddenEnemies += 4 - enemies
	}
	assert.Positive(t, hiddenEnemies)
}

// Sight is sampled, so a narrow slit between brushes can be missed for a moment.
// This holds that to a small share, without giving up on filtering.
func TestEnemiesAreSentBeforeTheyComeIntoSightAt150ms(t *testing.T) {
	long(t)
	arrivals, late := 0, 0
	for _, name := range []string{"citadel", "foundry", "canyon"} {
		s := lab.MeasureSight(builtIn(t, name), 8, netsim.Link{Lag: 150 * time.Millisecond}, 100*time.Second)
		t.Logf("%s: %+v", name, s)
		assert.Less(t, s.Sent, s.Hidden/2, name)
		arrivals, late = arrivals+s.Arrivals, late+s.Late
	}
	require.Greater(t, arrivals, 1000)
	assert.LessOrEqual(t, late, arrivals/500)
}

func TestACrowdIsSentEnemiesBeforeTheyComeIntoSight(t *testing.T) {
	long(t)
	s := lab.MeasureSight(builtIn(t, "foundry"), 28, netsim.Link{Lag: 150 * time.Millisecond}, 20*time.Second)
	t.Logf("%+v", s)
	require.Greater(t, s.Arrivals, 500)
	assert.LessOrEqual(t, s.Late, s.Arrivals/250)
	assert.Less(t, s.Sent, s.Hidden*3/4)
}

func TestAnEnemyRoundACornerIsSentBeforeItIsSeen(t *testing.T) {
	// The wall ends at y = 0. The watcher runs out past its end.
	corner := testmap.Room(testmap.Box(-1000, -1000, 0, 1000, 1000, 300)).Solid(testmap.Box(-16, -1000, 0, 16, 0, 300)).
		Spawn(-300, -700, 0).Spawn(300, -700, 0).Arena()
	l := start(corner, nil)
	watcher, enemy := join(t, l, "Watcher", netsim.Link{Lag: 150 * time.Millisecond}), join(t, l, "Enemy", perfect)
	require.Empty(t, watcher.Frame(watcher.Now).Scene.Players)

	sightings := 0
	l.Frames(4*time.Second, 60, func() {
		watcher.Control(watcher.Now, client.Controls{Side: -1})
		enemy.Control(enemy.Now, client.Controls{Side: -1})
		s, other := watcher.Frame(watcher.Now).Scene, enemy.Self()
		if !corner.Blocked(s.Camera.Pos, sim.Eye(&other), nil) {
			sightings++
			require.Len(t, s.Players, 1)
		}
	})
	assert.Positive(t, sightings)
}
