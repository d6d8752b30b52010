package lab_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
)

// corridor runs along +X from a spawn at the origin.
func corridor() *testmap.Map {
	return testmap.Room(testmap.Box(-900, -128, 0, 1400, 128, 700)).Spawn(0, 0, 0)
}

// doorAcross fills the corridor.
var doorAcross = testmap.Box(400, -128, 0, 416, 128, 700)

// lift rises from the corridor's floor to 500 units.
var lift = testmap.Box(100, -128, 484, 300, 128, 500)

// put moves a player on the server to a place on a floor.
func put(l *lab.Lab, p *lab.Participant, floor geom.Vec) {
	self, _ := p.Net.Self()
	l.Server.Inspect(func(w *sim.World) {
		player := &w.Seats[self.ID].Player
		player.Pos, player.Vel, player.ShieldedUntil = sim.Fix(floor.Up(24.125), entities.PosScale), entities.Fixed{}, 0
		player.Warps++
	})
}

func placeOf(p *lab.Participant) geom.Vec {
	self := p.Self()
	return sim.Position(&self)
}

var slowLinks = map[string]netsim.Link{
	"150 ms":                      {Lag: 150 * time.Millisecond},
	"150 ms with jitter and loss": {Lag: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05},
}

// onSlowLinks runs a test on each of slowLinks, at the lowest, the usual and the highest tick rate.
func onSlowLinks(t *testing.T, m *testmap.Map, test func(*testing.T, *lab.Lab, *lab.Participant)) {
	for name, link := range slowLinks {
		for _, rate := range []sim.Rate{sim.MinRate, sim.DefaultRate, sim.MaxRate} {
			t.Run(fmt.Sprintf("%s at %d Hz", name, rate), func(t *testing.T) {
				l := start(m.Arena(), func(o *server.Options) { o.TickRate = rate })
				p := join(t, l, "Rider", link)
				l.Run(3*time.Second, nil)
				test(t, l, p)
			})
		}
	}
}

func TestRidingALiftNeedsNoCorrectionAndDoesNotJitter(t *testing.T) {
	onSlowLinks(t, corridor().Mover("func_plat", lift, "height", "492"), func(t *testing.T, l *lab.Lab, p *lab.Participant) {
		heard := hold(l, p, 500*time.Millisecond, client.Controls{Forward: 1})
		lowest, highest := math.Inf(1), math.Inf(-1)
		l.Frames(400*time.Millisecond, 60, func() { p.Control(p.Now, client.Controls{}); p.Frame(p.Now) })
		l.Frames(4*time.Second, 144, func() {
			s := &p.Frame(p.Now).Scene
			eyeAboveLift := s.Camera.Pos.Z - s.Movers[0].Offset.Z
			lowest, highest = min(lowest, eyeAboveLift), max(highest, eyeAboveLift)
			for _, effect := range s.Effects {
				heard[effect.Kind]++
			}
		})
		assert.InDelta(t, lift.Max.Z+24, placeOf(p).Z, 1)
		assert.Zero(t, p.Totals().Corrections)
		assert.Less(t, highest-lowest, 0.25, "the eye moves against the lift")
		assert.Equal(t, [2]int{1, 1}, [2]int{heard[scene.MoverStart], heard[scene.MoverStop]})
	})
}

func TestRunningThroughDoorsNeedsNoCorrection(t *testing.T) {
	m := corridor().Mover("func_door", doorAcross, "angle", "-1", "speed", "200", "wait", "1").
		Mover("func_door", doorAcross.At(geom.V(500, 0, 0)), "angle", "90", "speed", "400", "targetname", "far").
		Trigger("trigger_multiple", testmap.Box(700, -128, 0, 1100, 128, 64), "target", "far")
	onSlowLinks(t, m, func(t *testing.T, l *lab.Lab, p *lab.Participant) {
		for range 2 {
			hold(l, p, 8*time.Second, client.Controls{Forward: 1})
			require.Greater(t, placeOf(p).X, 1300.0)
			hold(l, p, 8*time.Second, client.Controls{Forward: -1})
			require.Less(t, placeOf(p).X, 0.0)
		}
		assert.Zero(t, p.Totals().Corrections)
	})
}

// ferry is a train that goes to and fro across a hall, with its deck at 116 units.
func ferry() *testmap.Map {
	return hall().Mover("func_train", testmap.Box(0, 0, 100, 128, 128, 116), "target", "a", "speed", "300").
		Put("path_corner", geom.V(600, -2000, 76), "targetname", "a", "target", "b").
		Put("path_corner", geom.V(600, 2000, 76), "targetname", "b", "target", "a")
}

// board puts a player on the deck of the ferry.
func board(l *lab.Lab, p *lab.Participant) {
	var deck geom.Vec
	l.Server.Inspect(func(w *sim.World) {
		space := w.Space()
		deck = geom.V(64, 64, 116).Add(space.Offset(0))
	})
	put(l, p, deck)
	l.Run(time.Second, nil)
}

func TestRidingATrainNeedsNoCorrection(t *testing.T) {
	onSlowLinks(t, ferry(), func(t *testing.T, l *lab.Lab, p *lab.Participant) {
		board(l, p)
		before := p.Totals().Corrections
		hold(l, p, 30*time.Second, client.Controls{})
		assert.InDelta(t, 140, placeOf(p).Z, 1)
		assert.Equal(t, before, p.Totals().Corrections)
	})
}

func TestARiderIsDrawnOnItsTrainAndHitThere(t *testing.T) {
	l := start(ferry().Arena(), armed)
	shooter, rider := join(t, l, "Shooter", netsim.Link{Lag: 150 * time.Millisecond}), join(t, l, "Rider", perfect)
	hold(l, shooter, time.Second, client.Controls{Select: int(entities.Precise) + 1})
	// A shot 4 units inside either edge hits, and one 4 units outside misses. The train moves 5 in a tick.
	for _, aside := range []float64{-20, -12, 12, 20} {
		board(l, rider)
		hits, fire := 0, 30
		l.Server.Inspect(func(w *sim.World) { w.Seats[1].Player.Health = sim.MaxHealth })
		l.Frames(1500*time.Millisecond, 60, func() {
			s := &shooter.Frame(shooter.Now).Scene
			require.Len(t, s.Players, 1)
			target := s.Players[0].Pos
			if fire > 0 {
				require.InDelta(t, 64, target.Y-s.Movers[0].Offset.Y, 6, "the rider slides on the deck")
			}
			// The aim passes the corner of the rider's box that is outermost from here.
			corner := math.Copysign(16, (target.Y-s.Camera.Pos.Y)*-aside)
			controls := lab.LookAt(s.Camera, target.Add(geom.V(corner, aside, 0)))
			fire--
			controls.Fire = fire == 0
			shooter.Control(shooter.Now, controls)
			for _, effect := range s.Effects {
				if effect.Kind == scene.HitConfirmed {
					hits++
				}
			}
		})
		assert.Equal(t, math.Abs(aside) < 16, hits == 1, "%v units aside", aside)
	}
}

func TestADoorThatAnotherPlayerOpensIsSeenAndWalkedThrough(t *testing.T) {
	m := corridor().Mover("func_door", doorAcross, "angle", "-1", "speed", "700", "wait", "-1", "targetname", "door").
		Trigger("trigger_once", testmap.Box(1200, -128, 0, 1400, 128, 64), "target", "door")
	l := start(m.Arena(), nil)
	p, opener := join(t, l, "Waiting", poor), join(t, l, "Opener", perfect)
	put(l, opener, geom.V(900, 0, 0))
	l.Run(2*time.Second, nil)
	assert.Empty(t, p.Frame(p.Now).Scene.Players, "an enemy behind a shut door is sent")

	hold(l, opener, 3*time.Second, client.Controls{Forward: 1})
	s := &p.Frame(p.Now).Scene
	assert.Greater(t, s.Movers[0].Offset.Z, 600.0)
	assert.Len(t, s.Players, 1)
	hold(l, p, 2*time.Second, client.Controls{Forward: 1})
	assert.Greater(t, placeOf(p).X, 500.0)
	assert.Zero(t, p.Totals().Corrections)

	late := join(t, l, "Late", poor)
	assert.Greater(t, late.Frame(late.Now).Scene.Movers[0].Offset.Z, 600.0)
}

func TestAnEnemyBehindADoorIsSentBeforeThePlayerOpensIt(t *testing.T) {
	l := start(corridor().Mover("func_door", doorAcross, "angle", "-1", "speed", "2000").Arena(), nil)
	p, enemy := join(t, l, "Runner", netsim.Link{Lag: 200 * time.Millisecond}), join(t, l, "Enemy", perfect)
	put(l, enemy, geom.V(900, 0, 0))
	l.Run(2*time.Second, nil)
	require.Empty(t, p.Frame(p.Now).Scene.Players)
	opened := false
	l.Frames(2*time.Second, 60, func() {
		p.Control(p.Now, client.Controls{Forward: 1})
		if s := &p.Frame(p.Now).Scene; s.Movers[0].Offset.Z > 0 {
			opened = true
			require.Len(t, s.Players, 1)
		}
	})
	assert.True(t, opened)
}

func TestMoversKeepTheirPlaceUnderANewHost(t *testing.T) {
	m := ferry().Mover("func_door", testmap.Box(0, 900, 0, 64, 916, 100), "angle", "-1", "wait", "-1")
	l := lab.NewHosted(server.Options{Settings: lab.Settings(), Arena: m.Arena()})
	host, heir, rider := join(t, l, "Host", perfect), join(t, l, "Heir", perfect), join(t, l, "Rider", perfect)
	put(l, host, geom.V(32, 860, 0))
	board(l, rider)
	l.Remove(host, true)
	l.Run(time.Second, nil)
	require.True(t, l.Unite(5*time.Second))
	l.Run(2*time.Second, nil)
	assert.InDelta(t, 140, placeOf(rider).Z, 1, "the rider fell off")
	assert.InDelta(t, 64, placeOf(rider).Y-rider.Frame(rider.Now).Scene.Movers[0].Offset.Y, 32)
	assert.Equal(t, 92.0, heir.Frame(heir.Now).Scene.Movers[1].Offset.Z, "the door that the old host opened")
}
