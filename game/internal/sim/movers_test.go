package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

// works is one player among movers, who starts at the origin and faces +X.
type works struct {
	*World
	t *testing.T
}

var (
	between = testmap.Box
	walking = entities.Command{Forward: entities.FullMove}
	waiting = entities.Command{}
	// gate spans the shed, 200 units ahead of the player.
	gate = between(200, -256, 0, 216, 256, 128)
)

func shed() *testmap.Map { return testmap.Room(between(-512, -256, 0, 768, 256, 640)).Spawn(0, 0, 0) }

func newWorks(t *testing.T, m *testmap.Map, rate Rate) works {
	// The low 32 bits of the tick wrap during the test.
	w := works{NewWorld(m.Arena(), Rules{TickRate: rate}, 1<<31-100, 1), t}
	w.Join(0, entities.Free)
	w.EndTick()
	return w
}

func (w works) player() *entities.Player { return &w.Seats[0].Player }

func (w works) pos() geom.Vec { return Position(w.player()) }

func (w works) put(x, y, z float64) {
	w.player().Pos = Fix(geom.V(x, y, z+24.125), entities.PosScale)
}

func (w works) offset(i int) geom.Vec {
	space := w.Space()
	return space.Offset(i)
}

// play holds a command for some seconds. A living player must never be inside anything.
func (w works) play(seconds float64, cmd entities.Command) {
	w.t.Helper()
	for range int(seconds*float64(w.Rules.Rate()) + 0.5) {
		w.Run(w.Tick, 0, cmd, nil)
		if space := w.Space(); w.player().Status == entities.Alive {
			require.False(w.t, space.Sweep(w.pos(), w.pos()).StartSolid, "inside something at %v", w.pos())
		}
		w.EndTick()
	}
}

func atEachRate(t *testing.T, test func(*testing.T, Rate)) {
	for _, rate := range []Rate{30, 60, 128} {
		t.Run(fmt.Sprint(rate), func(t *testing.T) { test(t, rate) })
	}
}

func TestADoorOpensForWhoComesNearAndShutsBehind(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate Rate) {
		w := newWorks(t, shed().Mover("func_door", gate, "angle", "-1"), rate)
		w.play(1, waiting)
		assert.Zero(t, w.offset(0))
		w.put(140, 0, 0)
		w.play(0.6, waiting)
		assert.InDelta(t, 60, w.offset(0).Z, 4, "100 units a second")
		w.play(10, waiting)
		assert.Equal(t, 120.0, w.offset(0).Z, "its height less a lip of 8, for as long as the player stays")
		w.play(1, walking)
		assert.Greater(t, w.pos().X, 400.0)
		w.play(4.5, waiting)
		assert.Zero(t, w.offset(0))
	})
}

func TestDoorsThatTouchMoveTogether(t *testing.T) {
	w := newWorks(t, shed().Mover("func_door", between(200, -256, 0, 216, 0, 128), "angle", "270", "targetname", "d").
		Mover("func_door", between(200, 0, 0, 216, 256, 128), "angle", "90").
		Trigger("trigger_once", between(-300, -256, 0, -200, 256, 64), "target", "d", "delay", "1"), 60)
	w.play(2, walking)
	assert.Less(t, w.pos().X, 200.0, "a door that waits for a trigger stays shut")
	w.put(-250, 0, 0)
	w.play(0.95, waiting)
	assert.Zero(t, w.offset(1))
	w.play(1.05, waiting)
	assert.InDelta(t, -100, w.offset(0).Y, 2)
	assert.InDelta(t, 100, w.offset(1).Y, 2)
	w.play(12, waiting)
	assert.Zero(t, w.offset(0), "the trigger works once")
}

func TestLiftsCarryAPlayerUpAndComeBack(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate Rate) {
		for _, height := range []float64{64, 160, 512} {
			for name, m := range map[string]*testmap.Map{
				"platform":    shed().Mover("func_plat", between(64, -48, height-16, 160, 48, height), "height", fmt.Sprint(height-8)),
				"piston":      shed().Mover("func_plat", between(64, -48, 0, 160, 48, height)),
				"rising door": shed().Mover("func_door", between(64, -48, 8-height, 160, 48, 8), "angle", "-1"),
			} {
				w := newWorks(t, m.Solid(between(160, -256, 0, 768, 256, height)), rate)
				rest := w.offset(0)
				w.put(112, 0, 8)
				w.play(0.1, waiting)
				for last := w.pos().Z; last < height+24; last = w.pos().Z {
					w.play(1/float64(rate), waiting)
					require.True(t, w.player().OnGround && w.pos().Z > last, "%s of %v stops at %v", name, height, last)
				}
				w.play(1, walking)
				assert.InDelta(t, height+24, w.pos().Z, 1, "%s of %v", name, height)
				w.play(9, waiting)
				assert.Equal(t, rest, w.offset(0))
			}
		}
	})
}

func TestATrainCarriesItsRiderRoundItsPath(t *testing.T) {
	corner := func(m *testmap.Map, name, next string, x, y float64, keys ...string) {
		m.Put("path_corner", geom.V(x, y, 76), append(keys, "targetname", name, "target", next)...)
	}
	m := shed().Mover("func_train", between(0, 0, 400, 96, 96, 416), "target", "a")
	corner(m, "a", "b", 0, 0)
	corner(m, "b", "c", 200, 0, "wait", "1")
	corner(m, "c", "a", 200, 150)
	atEachRate(t, func(t *testing.T, rate Rate) {
		w := newWorks(t, m, rate)
		w.put(48, 48, 116)
		for _, leg := range [][3]float64{{2.5, 248, 48}, {2, 248, 198}, {2.5, 48, 48}, {7, 48, 48}} {
			w.play(leg[0], waiting)
			assert.Less(t, w.pos().Dist(geom.V(leg[1], leg[2], 140)), 9.0, "at %v", w.pos())
		}
	})
}

func TestATrainWaitsForItsTriggerAtEachStop(t *testing.T) {
	w := newWorks(t, shed().Mover("func_train", between(300, 0, 100, 332, 32, 116), "target", "a", "targetname", "go").
		Put("path_corner", geom.V(300, 0, 76), "targetname", "a", "target", "b", "wait", "-1").
		Put("path_corner", geom.V(400, 0, 76), "targetname", "b", "target", "a", "wait", "-1").
		Trigger("trigger_multiple", between(-300, -256, 0, -200, 256, 64), "target", "go"), 60)
	for _, want := range []float64{0, 100, 0, 100} {
		w.put(0, 0, 0)
		w.play(3, waiting)
		assert.InDelta(t, want, w.offset(0).X, 1e-6)
		w.put(-250, 0, 0)
		w.play(0.1, waiting)
	}
}

func TestABlockedDoorTurnsBackAndACrusherKills(t *testing.T) {
	press := func(wait string) *testmap.Map {
		return shed().Mover("func_door", between(-64, -64, 100, 64, 64, 208), "angle", "-2", "targetname", "d", "wait", wait, "dmg", "20").
			Trigger("trigger_once", between(-8, -8, 0, 8, 8, 8), "target", "d")
	}
	atEachRate(t, func(t *testing.T, rate Rate) {
		w := newWorks(t, press("3"), rate)
		w.play(2, waiting)
		assert.Zero(t, w.offset(0))
		assert.EqualValues(t, 20, w.Seats[0].Suffered)

		w = newWorks(t, press("-1"), rate)
		w.play(0.7, waiting)
		assert.InDelta(t, -44, w.offset(0).Z, 4, "the player holds it up")
		w.play(0.7, waiting)
		assert.Equal(t, entities.Dead, w.player().Status)
		w.play(0.6, waiting)
		assert.Equal(t, -100.0, w.offset(0).Z)
	})
}

func TestADoorPushesAPlayerAside(t *testing.T) {
	w := newWorks(t, shed().Mover("func_door", between(-240, -64, 0, -32, 64, 128), "angle", "0", "wait", "-1"), 60)
	w.play(3, waiting)
	assert.InDelta(t, 168+16, w.pos().X, 1)
	assert.Zero(t, w.Seats[0].Suffered)
}

func TestMoversStopShotsAndSomeAreOpenedByThem(t *testing.T) {
	for _, weapon := range []entities.Weapon{entities.Precise, entities.Rocket} {
		for keys, opens := range map[[2]string]bool{{"targetname", "none"}: false, {"health", "1"}: true} {
			w := newWorks(t, shed().Mover("func_door", gate, "angle", "-1", keys[0], keys[1]), 60)
			w.Join(1, entities.Free)
			w.Seats[1].Player.Pos, w.Seats[1].Player.ShieldedUntil = Fix(geom.V(260, 0, 24.125), entities.PosScale), 0
			w.Run(w.Tick, 1, waiting, nil)
			p := w.player()
			p.Owned, p.Weapon, p.Ammo[weapon], p.ReadyAt = 0xf, weapon, 1, 0
			w.play(0.5, entities.Command{Fire: true, Weapon: weapon})
			require.Zero(t, p.Ammo[weapon])
			assert.Zero(t, w.Seats[1].Suffered, "%v", weapon)
			assert.Equal(t, opens, w.offset(0).Z > 0, "%v", weapon)
		}
	}
}

func TestButtonsCountersAndKilltargets(t *testing.T) {
	w := newWorks(t, shed().Mover("func_wall", gate, "targetname", "wall").
		Mover("func_button", between(60, -16, 16, 76, 16, 48), "angle", "0", "target", "twice").
		Put("trigger_counter", geom.Vec{}, "targetname", "twice", "target", "loop").
		Put("trigger_relay", geom.Vec{}, "targetname", "loop", "target", "loop", "killtarget", "wall"), 60)
	present := func() bool { space := w.Space(); return space.Present(0) }
	w.play(0.8, walking)
	assert.Equal(t, 12.0, w.offset(1).X)
	assert.True(t, present())
	w.play(1, walking)
	assert.False(t, present(), "a held button works again when it has waited")
}

func TestATeleporterWithANameWaitsForIt(t *testing.T) {
	w := newWorks(t, shed().Trigger("trigger_teleport", between(-32, -32, 0, 100, 32, 64), "target", "far", "targetname", "now").
		Put("misc_teleporter_dest", geom.V(600, 0, 1), "targetname", "far").
		Trigger("trigger_multiple", between(80, -32, 0, 100, 32, 64), "target", "now"), 60)
	w.play(1, waiting)
	assert.Zero(t, w.player().Warps)
	w.play(0.5, walking)
	assert.Greater(t, w.pos().X, 590.0)
}

func TestWhatStandsOnAShutFloorStaysThere(t *testing.T) {
	a := shed().Mover("func_door", between(200, -64, 100, 328, 64, 116), "angle", "0", "targetname", "d").Put("item_armour", geom.V(264, 0, 130)).Arena()
	assert.InDelta(t, 140, a.Pickups[0].Pos.Z, 1)
	assert.Contains(t, a.Warnings[0], `func_door waits for "d", which no button or trigger targets`)
}

func TestAPlayerWhoAppearsInsideAMoverGetsOut(t *testing.T) {
	w := newWorks(t, shed().Mover("func_door", gate, "angle", "-1", "targetname", "none"), 60)
	w.put(204, 0, 0)
	w.play(0.1, waiting)
	assert.InDelta(t, 184, w.pos().X, 1)
}

// A client that starts from any tick's states, and a server that takes over with a
// saved World, must both go on exactly as the first server does.
func TestMoversArePredictedAndSaved(t *testing.T) {
	m := shed().Mover("func_door", gate, "angle", "-1", "wait", "0.3").Mover("func_plat", between(-200, -64, 100, -72, 64, 116), "height", "108").
		Mover("func_train", between(0, 0, 0, 64, 200, 40), "target", "a").
		Put("path_corner", geom.V(-400, 56, -24), "targetname", "a", "target", "b").Put("path_corner", geom.V(100, 56, -24), "targetname", "b", "target", "a")
	w, random := newWorks(t, m, 60), rand.New(rand.NewPCG(1, 2))
	for range 120 {
		cmd := entities.Command{Forward: entities.FullMove, Yaw: uint16(random.Uint32()), Jump: random.IntN(3) == 0}
		saved, err := w.Save()
		require.NoError(t, err)
		heir, err := Restore(w.Arena, saved)
		require.NoError(t, err)
		env, predicted := w.Rules.Env(w.Arena), *w.player()
		env.Movers = slices.Clone(w.Movers())
		for tick := range int64(30) {
			env.Step(w.Tick+tick, &predicted, cmd)
		}
		w.play(0.5, cmd)
		works{heir, t}.play(0.5, cmd)
		require.Equal(t, w.Movers(), heir.Movers())
		if w.player().Life == predicted.Life {
			require.Equal(t, w.player().Pos, predicted.Pos)
			require.Equal(t, w.Movers(), env.Movers)
		}
	}
	assert.NotContains(t, w.Movers(), arena.MoverState{}, "the walk met every mover")
}
