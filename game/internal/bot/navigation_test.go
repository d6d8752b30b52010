package bot

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

var box = testmap.Box

// course is a long room with a spawn at its west end, on a floor at some height.
// A teleporter at the far end leads back, so that nothing in it is a trap.
func course(start, finish float64) *testmap.Map {
	return testmap.Room(box(-256, -256, 0, 1280, 256, 640)).Spawn(-128, -150, start).
		Put("weapon_launcher", geom.V(1024, 130, finish)).
		Teleporter(box(1270, -256, finish, 1280, 256, finish+64), geom.V(-128, 0, start), 0)
}

// across is a box from wall to wall of a course.
func across(x0, x1, z0, z1 float64) geom.Box { return box(x0, -256, z0, x1, 256, z1) }

// chasm is a course with lava between two platforms.
func chasm(width float64) *testmap.Map {
	return course(128, 128).Solid(across(-256, 300, 0, 128), across(300+width, 1280, 0, 128)).Fill("*lava", across(300, 300+width, 0, 64))
}

// door fills the gap in the wall across a doorway course.
var door = box(508, -48, 0, 524, 48, 112)

func doorway() *testmap.Map {
	return course(0, 0).Solid(box(500, -256, 0, 532, -48, 640), box(500, 48, 0, 532, 256, 640), across(500, 532, 112, 640))
}

func TestBotsFindTheWayUnhurt(t *testing.T) {
	for name, m := range map[string]*testmap.Map{
		"stairs":             course(0, 192).Stairs(box(200, 128, 0, 584, 256, 192), 12).Solid(across(584, 1280, 0, 192)),
		"steep ramp":         course(0, 192).Ramp(box(384, 128, 0, 584, 256, 192)).Solid(across(584, 1280, 0, 192)),
		"jumps up":           course(0, 120).Solid(across(300, 1280, 0, 40), across(400, 1280, 0, 80), across(500, 1280, 0, 120)),
		"hurdle":             course(0, 0).Solid(across(300, 316, 0, 36)),
		"drop":               course(400, 0).Solid(across(-256, 200, 0, 400)),
		"tight drop":         course(400, 32).Solid(across(-256, 200, 0, 400), across(200, 290, 0, 32), box(290, 160, 0, 900, 256, 32), across(900, 1280, 0, 32)).Fill("*lava", across(290, 900, 0, 16)),
		"gap":                chasm(190),
		"stones":             chasm(460).Solid(box(420, -40, 0, 490, 40, 128), box(600, -40, 0, 670, 40, 128)),
		"bent plank":         chasm(600).Solid(box(300, 100, 0, 600, 124, 128), box(576, -200, 0, 600, 124, 128), box(576, -200, 0, 900, -176, 128)),
		"pad":                course(0, 300).Solid(across(700, 1280, 0, 300)).Pad(box(200, 0, 0, 264, 64, 8), geom.V(850, 0, 300)),
		"upright pad":        course(0, 300).Solid(across(700, 1280, 0, 300)).Trigger("trigger_push", box(600, 0, 0, 664, 64, 8), "angle", "-1", "speed", "80"),
		"pad to a far ledge": course(0, 260).Solid(across(700, 1280, 0, 260)).Trigger("trigger_push", box(400, 0, 0, 464, 64, 8), "angle", "-1", "speed", "72"),
		"pad across a gap":   course(128, 380).Solid(across(-256, 300, 0, 128), box(380, -64, 0, 508, 64, 64), across(560, 1280, 0, 380)).Fill("*lava", across(300, 560, 0, 32)).Trigger("trigger_push", box(380, -64, 64, 508, 64, 72), "angle", "-1", "speed", "80"),
		"sunken pad":         course(16, 300).Solid(across(-256, 560, 0, 16), across(690, 700, 0, 16), box(560, -256, 0, 690, -64, 16), box(560, 64, 0, 690, 256, 16), across(700, 1280, 0, 300)).Trigger("trigger_push", box(560, -64, 0, 690, 64, 4), "angle", "-1", "speed", "80"),
		"ladder":             course(0, 300).Solid(across(700, 1280, 0, 300)).Trigger("func_ladder", box(696, 0, 0, 700, 32, 300)),
		"solid ladder":       course(0, 300).Solid(across(700, 1280, 0, 300)).Fill("common/ladderclip", box(692, 0, 0, 700, 32, 300)),
		"lift":               course(0, 200).Solid(across(700, 1280, 0, 200)).Mover("func_plat", box(600, 0, 192, 700, 100, 200), "height", "192"),
		"door":               doorway().Mover("func_door", door, "angle", "-1"),
		"door with a button": doorway().Mover("func_door", door, "angle", "90", "targetname", "d").Mover("func_button", box(200, 244, 16, 232, 256, 48), "angle", "90", "target", "d"),
		"bridge":             chasm(400).Mover("func_door", box(300, -64, 112, 700, 64, 124), "angle", "180", "spawnflags", "1", "targetname", "d", "speed", "400", "wait", "-1").Mover("func_button", box(100, 244, 144, 132, 256, 176), "angle", "90", "target", "d"),
		"door to shoot":      doorway().Mover("func_door_secret", door, "angle", "90"),
		"lift with a button": course(0, 200).Solid(across(700, 1280, 0, 200)).Mover("func_door", box(600, 156, -192, 700, 256, 8), "angle", "-1", "targetname", "d", "speed", "150").Mover("func_button", box(634, 250, 16, 666, 262, 48), "angle", "90", "target", "d"),
		"teleporter":         course(0, 0).Solid(across(500, 532, 0, 640)).Teleporter(box(480, 100, 0, 500, 164, 96), geom.V(700, 0, 0), 180),
		"narrow door":        course(0, 0).Solid(box(500, -256, 0, 564, 0, 640), box(500, 48, 0, 564, 256, 640), across(500, 564, 64, 640)),
		"dive":               course(300, 300).Solid(across(-256, 200, 0, 300), across(450, 550, 100, 640), across(800, 1280, 0, 300)).Fill("*water", across(200, 800, 0, 284)),
		"round slime":        course(0, 0).Fill("*slime", box(200, -256, 0, 700, 150, 8)),
	} {
		t.Run(name, func(t *testing.T) {
			nav := NewMap(m.Arena())
			for seed := range uint64(9) {
				g := newMatch(nav, entities.Deathmatch, seed, Skill(seed%3))
				g.players[0].rocketJumps = false // they hurt
				p := &g.Seats[0].Player
				require.True(t, g.until(12*second, func() bool { return p.Owns(entities.Rocket) }), "seed %d is at %v", seed, sim.Position(p))
				g.play(20 * second)
				require.Zero(t, g.Seats[0].Suffered, "seed %d", seed)
				if testing.Short() {
					break
				}
			}
		})
	}
}

func TestBotsWadeThroughSlimeWhenTheyMust(t *testing.T) {
	g := newMatch(NewMap(course(0, 0).Fill("*slime", across(200, 700, 0, 8)).Arena()), entities.Deathmatch, 1, Normal)
	assert.True(t, g.until(10*second, func() bool { return g.Seats[0].Player.Owns(entities.Rocket) }))
}

func TestBotsResistBait(t *testing.T) {
	for name, m := range map[string]*testmap.Map{
		"beyond a jump": chasm(400),
		"in a pit":      testmap.Room(box(-900, -256, 0, 500, 256, 400)).Solid(across(-900, 300, 0, 128)).Spawn(0, 0, 128).Put("weapon_launcher", geom.V(400, 0, 0)),
		"over the void": new(testmap.Map).Solid(across(-400, 300, -16, 0), across(700, 800, -16, 0)).Spawn(0, 0, 0).Put("weapon_launcher", geom.V(750, 0, 0)),
	} {
		g := newMatch(NewMap(m.Arena()), entities.Deathmatch, 1, Hard)
		g.play(60 * second)
		assert.Empty(t, g.happened, name)
		assert.Less(t, g.players[0].stay, int64(5*second), name)
	}
}

func TestABotClimbsOutOfLava(t *testing.T) {
	for _, depth := range []float64{12, 36, 100} {
		m := testmap.Room(box(-400, -256, -depth, 400, 256, 400)).Solid(across(-400, 200, -depth, 0)).Fill("*lava", across(200, 400, -depth, -8))
		g := newMatch(NewMap(m.Spawn(0, 0, 0).Arena()), entities.Deathmatch, 1, Normal)
		g.put(0, geom.V(290, 0, -depth))
		g.play(5 * second)
		assert.Empty(t, g.happened, depth)
		assert.Less(t, g.position(0).X, 216.0, depth)
	}
}

func TestAHugeArenaGetsACoarseMap(t *testing.T) {
	skipIfShort(t)
	const far = arena.MaxExtent - 64
	m := NewMap(testmap.Room(box(-far, -far, 0, far, far, 500)).Spawn(far-100, far-100, 0).Put("weapon_launcher", geom.V(far-3000, far-2000, 0)).Arena())
	assert.LessOrEqual(t, len(m.nodes), maxNodes)
	assert.LessOrEqual(t, len(m.landmarks)*len(m.nodes), maxCosts)
	assert.True(t, m.sensible(m.locate(geom.V(-far, -far, 24)), m.pickups[0]))
	g := newMatch(m, entities.Deathmatch, 1, Hard)
	assert.True(t, g.until(30*second, func() bool { return g.Seats[0].Player.Owns(entities.Rocket) }))
}

func TestArenasWithNowhereToGo(t *testing.T) {
	for name, m := range map[string]*testmap.Map{
		"no floor": new(testmap.Map).Solid(box(500, 0, 0, 600, 100, 16)).Spawn(0, 0, 0),
		"a cell":   testmap.Room(box(-20, -20, 0, 20, 20, 64)).Spawn(0, 0, 0),
		"all lava": testmap.Room(box(-200, -200, 0, 200, 200, 200)).Fill("*lava", box(-200, -200, 0, 200, 200, 8)).Spawn(0, 0, 0),
	} {
		a := m.Put("item_flag_team1", geom.V(550, 50, 16)).Put("item_flag_team2", geom.V(520, 50, 16)).Arena()
		g := newMatch(NewMap(a), entities.CaptureTheFlag, 1, Hard, Hard)
		g.play(30 * second)
		assert.Greater(t, g.happened[sim.Killed], 1, name)
	}
}
