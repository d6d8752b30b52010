package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

func TestGive(t *testing.T) {
	p := entities.Player{Health: 90}
	assert.True(t, give(&p, entities.Health))
	assert.EqualValues(t, 100, p.Health)
	assert.False(t, give(&p, entities.Health))
	assert.True(t, give(&p, entities.MegaHealth))
	assert.EqualValues(t, 200, p.Health)

	p.Armour = 100
	assert.True(t, give(&p, entities.HeavyArmour))
	assert.EqualValues(t, 150, p.Armour)
	assert.False(t, give(&p, entities.Armour))

	for give(&p, entities.AmmoRocket) {
		assert.False(t, p.CanFire(entities.Rocket))
	}
	assert.EqualValues(t, 25, p.Ammo[entities.Rocket])
	assert.True(t, give(&p, entities.GunRocket), "a new weapon is of use even with full pockets")
	assert.False(t, give(&p, entities.GunRocket))
}

func TestPickupsGoToOnePlayerAndReturnOnTime(t *testing.T) {
	for class, seconds := range map[string]int{"weapon_lance": 5, "ammo_lance": 20, "item_armour": 30, "item_megahealth": 30, "item_overdrive": 90} {
		g := newGame(hall().Put(class, geom.V(500, 0, 0)), Rules{}, 2)
		g.put(0, 480, 0)
		g.put(1, 520, 0)
		g.wait(seconds * second)
		assert.Equal(t, []Event{{Kind: Took}}, g.told(Took), class)
		assert.Zero(t, g.Regrows[0], class)
		g.wait(1)
		assert.Len(t, g.told(Took), 2, class)
	}
}

func TestHealthIsLeftForTheHurtAndAnExcessWearsOff(t *testing.T) {
	g := newGame(hall().Put("item_medkit", geom.V(0, 0, 0)), Rules{}, 1)
	g.player(0).Health = 105
	g.wait(3 * second)
	assert.EqualValues(t, 102, g.player(0).Health)
	g.wait(5 * second)
	assert.EqualValues(t, 100, g.player(0).Health)
	assert.Empty(t, g.told(Took))
}

func TestRespawn(t *testing.T) {
	m := testmap.Room(box(-500, -500, 0, 500, 500, 200)).Put("info_player_deathmatch", geom.V(100, 0, 0), "angle", "90")
	for want, cmd := range map[int]entities.Command{ticks(RespawnDelay): {Yaw: 1234, Fire: true}, ticks(autoRespawn): {Yaw: 40000}} {
		g := lineUp(m, entities.Deathmatch, -300)
		g.held[0] = cmd
		g.slay(0, Nobody)
		p, life := g.player(0), g.player(0).Life
		g.wait(want)
		require.Equal(t, entities.Dead, p.Status)
		g.wait(1)
		require.Equal(t, entities.Alive, p.Status)
		assert.NotEqual(t, life, p.Life)
		assert.Equal(t, degrees(90), cmd.Yaw+p.Turn, "faces the way of the spawn, wherever the mouse is")
		assert.InDelta(t, 100, Position(p).X, 0.01)
		assert.EqualValues(t, FullHealth, p.Health)
		assert.False(t, p.Owns(entities.Rocket))
		assert.True(t, p.Shielded())
	}
}

func TestSpawnsAreSafeAndVaried(t *testing.T) {
	// Slot 0 stands on the spawn at the origin.
	choices := func(m *testmap.Map, mode entities.Mode) map[float64]bool {
		g, xs := lineUp(m, mode, 0, 0), map[float64]bool{}
		for range 300 {
			g.Move(1, g.Seats[1].Team)
			xs[Position(g.player(1)).X] = true
		}
		return xs
	}
	assert.Equal(t, map[float64]bool{900: true}, choices(hall().Spawn(900, 0, 0), entities.Deathmatch), "far from an enemy")
	assert.Equal(t, map[float64]bool{-600: true}, choices(hall().Spawn(900, 0, 0).Spawn(-600, 0, 0).Solid(box(-300, -200, 0, -280, 200, 200)), entities.Deathmatch), "out of sight")
	far := hall().Solid(box(300, -900, 0, 320, 900, 300)).Spawn(1500, 0, 0).Spawn(1600, 0, 0).Spawn(1700, 0, 0)
	assert.Len(t, choices(far, entities.Deathmatch), 3, "not always the same one")
	bases := field().Put("info_player_team1", geom.V(-1500, 0, 0)).Put("info_player_team2", geom.V(100, 0, 0))
	assert.Equal(t, map[float64]bool{100: true}, choices(bases, entities.CaptureTheFlag), "at the team's base")
}

// field has Orange's flag in the west and Blue's in the east.
func field() *testmap.Map {
	return hall().Put("item_flag_team1", geom.V(-1000, 0, 0)).Put("item_flag_team2", geom.V(1000, 0, 0))
}

func (g *game) visit(slot int, x, y float64) {
	g.put(slot, x, y)
	g.wait(1)
}

func TestCaptureNeedsTheOwnFlagAtHome(t *testing.T) {
	g := newGame(field(), Rules{Mode: entities.CaptureTheFlag}, 3)
	g.visit(0, 1000, 0)
	assert.Equal(t, Flag{State: entities.FlagCarried, Carrier: 0}, g.Flags[1])
	assert.False(t, g.player(0).Shielded())
	g.visit(1, -1000, 0)
	g.visit(1, 0, 500)
	g.visit(0, -1000, 0)
	assert.Zero(t, g.TeamPoints)

	g.slay(1, 2)
	assert.Equal(t, entities.FlagDropped, g.Flags[0].State)
	g.visit(2, 0, 500)
	g.wait(1)
	assert.Equal(t, []Event{{Kind: FlagReturned, Slot: 2, Team: entities.Orange}}, g.told(FlagReturned))
	assert.Equal(t, []Event{{Kind: FlagCaptured, Slot: 0, Team: entities.Blue}}, g.told(FlagCaptured))
	assert.Equal(t, [2]int{1, 0}, g.TeamPoints, "a frag is no point for the team")
	assert.Equal(t, capturePoints, g.Seats[0].Points)
	assert.Equal(t, Flag{Carrier: Nobody, Pos: g.Arena.Flags[1].Pos}, g.Flags[1])
}

func TestAFlagIsNeverLost(t *testing.T) {
	carried := func(x float64) *game {
		g := newGame(field().Fill("*lava", box(400, 400, 0, 600, 600, 8)), Rules{Mode: entities.CaptureTheFlag}, 3)
		g.visit(0, 1000, 0)
		g.visit(0, x, 500)
		return g
	}
	for name, lose := range map[string]func(*game){
		"dies":      func(g *game) { g.slay(0, 1) },
		"leaves":    func(g *game) { g.Leave(0) },
		"spectates": func(g *game) { g.SetTeam(0, entities.Spectator) },
		"defects":   func(g *game) { g.SetTeam(0, entities.Blue) },
	} {
		g := carried(0)
		lose(g)
		g.wait(ticks(flagIdleTime) - 1)
		assert.Equal(t, entities.FlagDropped, g.Flags[1].State, name)
		g.wait(1)
		assert.Equal(t, entities.FlagHome, g.Flags[1].State, name)

		g = carried(500)
		lose(g)
		assert.Equal(t, entities.FlagHome, g.Flags[1].State, "%s in lava", name)
	}
	g := carried(0)
	g.slay(0, 1)
	g.visit(2, 0, 500)
	assert.Equal(t, 2, g.Flags[1].Carrier, "a team-mate carries on")
}

func TestNoFlagsInOtherModes(t *testing.T) {
	g := newGame(field(), Rules{Mode: entities.TeamDeathmatch}, 1)
	g.visit(0, 1000, 0)
	assert.Empty(t, g.Events)
}

func TestPhases(t *testing.T) {
	g := newGame(hall(), Rules{WarmUp: lasting(100), TimeLimit: lasting(1000), EndPause: lasting(50)}, 0)
	g.wait(500)
	require.Equal(t, entities.WarmUp, g.Phase, "waits for a player")
	g.Join(0, entities.Free)
	g.Join(1, entities.Free)
	g.held = make([]entities.Command, 2)
	assert.True(t, g.player(0).CanFire(entities.Precise), "every weapon, to try")
	g.slay(1, 0)
	g.wait(99)
	require.Equal(t, entities.WarmUp, g.Phase)

	g.wait(1)
	require.Equal(t, entities.Playing, g.Phase)
	assert.Zero(t, g.Seats[0].Points+g.Seats[1].Deaths)
	assert.False(t, g.player(0).Owns(entities.Precise))
	assert.Equal(t, entities.Alive, g.player(1).Status)
	g.slay(1, 0)
	g.wait(999)
	require.Equal(t, entities.Playing, g.Phase)

	g.wait(1)
	require.Equal(t, entities.Over, g.Phase)
	g.Join(2, entities.Free)
	for slot := range 3 {
		assert.Equal(t, entities.Still, g.player(slot).Status)
	}
	g.wait(49)
	assert.False(t, g.Finished())
	g.wait(1)
	assert.True(t, g.Finished())
}

func TestScoreLimit(t *testing.T) {
	for mode, want := range map[entities.Mode]entities.Phase{entities.Deathmatch: entities.Playing, entities.TeamDeathmatch: entities.Over} {
		g := newGame(hall(), Rules{Mode: mode, ScoreLimit: 2}, 6)
		g.slay(1, 0)
		g.slay(3, 2)
		g.wait(1)
		require.Equal(t, want, g.Phase, "a frag each for two of a team, in %v", mode)
		if g.Phase == entities.Playing {
			g.slay(5, 0)
			g.wait(1)
			assert.Equal(t, entities.Over, g.Phase)
		}
	}
}

func TestATieGoesToOvertime(t *testing.T) {
	for _, mode := range []entities.Mode{entities.Deathmatch, entities.TeamDeathmatch} {
		g := newGame(hall(), Rules{Mode: mode, TimeLimit: lasting(100)}, 2)
		g.wait(1000)
		require.Equal(t, entities.Playing, g.Phase)
		g.slay(0, 0)
		g.wait(1)
		assert.Equal(t, entities.Over, g.Phase)

		g = newGame(hall(), Rules{Mode: mode, TimeLimit: lasting(100)}, 1)
		g.Leave(0)
		g.wait(100)
		assert.Equal(t, entities.Over, g.Phase, "but not with nobody there")
	}
}

func TestResume(t *testing.T) {
	w := NewWorld(hall().Arena(), Rules{Mode: entities.TeamDeathmatch, TimeLimit: lasting(9000)}, 70, 1)
	w.Resume(Progress{Phase: entities.Playing, Timed: true, PhaseEnds: 100})
	w.TeamPoints = [2]int{4, 2}
	w.Join(0, entities.Free)
	assert.Equal(t, entities.Playing, w.Phase)
	assert.EqualValues(t, 100, w.PhaseEnds)
	assert.Equal(t, entities.Blue, w.Seats[0].Team, "a newcomer helps those behind")
}

func TestTeamChoice(t *testing.T) {
	g := newGame(hall(), Rules{Mode: entities.TeamDeathmatch}, 5)
	assert.Equal(t, [2]int{3, 2}, [2]int{g.TeamSize(entities.Orange), g.TeamSize(entities.Blue)})
	g.SetTeam(1, entities.Orange)
	g.Move(0, entities.Free)
	assert.Equal(t, [2]entities.Team{entities.Blue, entities.Orange}, [2]entities.Team{g.Seats[0].Team, g.Seats[1].Team})

	g = lineUp(hall(), entities.Deathmatch, 0, 300)
	g.SetTeam(0, entities.Blue)
	assert.Equal(t, entities.Free, g.Seats[0].Team)
	g.SetTeam(1, entities.Spectator)
	g.put(1, 300, 0)
	g.held[1].Fire = true
	g.wait(ticks(shieldTime))
	g.fire(0, entities.Rapid, g.chest(1))
	assert.Zero(t, g.damage(1), "a spectator cannot be hit")
	assert.Zero(t, g.Seats[1].Shots)
}

func TestALeaverGetsNoFragForWhoeverTakesItsSlot(t *testing.T) {
	g := lineUp(hall(), entities.Deathmatch, 0, 300)
	g.fire(0, entities.Rapid, g.chest(1))
	g.Leave(0)
	g.Join(0, entities.Free)
	g.slay(1, Nobody)
	assert.Zero(t, g.Seats[0].Points)
}
