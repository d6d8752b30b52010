package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

// run holds a player's keys towards a heading.
func (g *game) run(slot int, heading float64) {
	g.held[slot] = entities.Command{Forward: entities.FullMove, Yaw: degrees(heading) - g.player(slot).Turn}
}

func TestEnemiesBlockAndSlidePast(t *testing.T) {
	a := hall().Arena()
	for _, c := range []struct {
		name        string
		rules       Rules
		y           float64
		least, most float64
	}{
		{"head on", Rules{Blocking: true}, 0, 167, 169},
		{"head on at 30 Hz", Rules{Blocking: true, TickRate: MinRate}, 0, 167, 169},
		{"half off centre", Rules{Blocking: true}, 16, 560, 620},
		{"brushing", Rules{Blocking: true}, 30, 612, 622},
		{"turned off", Rules{}, 0, 620, 625},
		{"a team-mate", Rules{Blocking: true, Mode: entities.TeamDeathmatch}, 0, 620, 625},
	} {
		g := newGameIn(a, c.rules, 3)
		g.put(1, -900, 0)
		g.put(2, 200, c.y)
		g.wait(1)
		g.put(0, 0, 0)
		g.run(0, 0)
		g.wait(2 * int(c.rules.Rate()))
		assert.InDelta(t, (c.least+c.most)/2, Position(g.player(0)).X, (c.most-c.least)/2+2, c.name)
		assert.InDelta(t, 200, Position(g.player(2)).X, 0.01, "%s: nobody is pushed", c.name)
	}
}

func TestACrowdOnOneSpawnSurvivesAndGetsOut(t *testing.T) {
	const players = 24
	g := newGame(hall(), Rules{Blocking: true}, players)
	// One at a time, each a little way, so that the later ones are hemmed in.
	for slot := range players {
		g.run(slot, float64(slot*137))
		g.wait(slot % 9)
		g.held[slot] = idle
	}
	g.wait(second)
	for slot := range players {
		from := Position(g.player(slot))
		for heading := 0.0; heading < 360 && Position(g.player(slot)).Dist(from) < 150; heading += 90 {
			g.run(slot, heading)
			g.wait(second)
		}
		g.held[slot] = idle
		require.Greater(t, Position(g.player(slot)).Dist(from), 150.0, "slot %d is stuck", slot)
	}
	assert.Empty(t, g.told(Killed))
}

func TestTeleportingIntoAnEnemyFragsThem(t *testing.T) {
	m := func() *testmap.Map { return hall().Teleporter(box(100, -50, 0, 120, 50, 90), geom.V(-800, 0, 0), 0) }
	for _, c := range []struct {
		rules    Rules
		shielded bool
		dies     bool
	}{
		{Rules{Blocking: true}, false, true},
		{Rules{Blocking: true}, true, false},
		{Rules{Blocking: true, Mode: entities.TeamDeathmatch}, false, false},
		{Rules{}, false, false},
	} {
		g := newGame(m(), c.rules, 3)
		g.put(1, 0, 900)
		g.put(2, -790, 10)
		g.player(2).Health, g.player(2).Armour = MaxHealth, MaxArmour
		if !c.shielded {
			g.player(2).ShieldedUntil = 0
		}
		g.run(0, 0)
		g.wait(second)
		if c.dies {
			assert.Equal(t, []Event{{Kind: Killed, Other: 2, Cause: ByTelefrag, Health: FullHealth}}, g.told(Killed))
		} else {
			assert.Empty(t, g.told(Killed), "%+v", c)
		}
	}
}

func TestAsManyPlayersAsSpawnsGetOneEach(t *testing.T) {
	m := testmap.Room(testmap.Box(-200, -200, 0, 5000, 200, 200))
	const players = 12
	for i := range players {
		m.Spawn(float64(400*i), 0, 0)
	}
	for seed := range uint64(10) {
		w, taken := NewWorld(m.Arena(), Rules{}, 0, seed), map[entities.Fixed]bool{}
		for slot := range players {
			w.Join(slot, entities.Free)
			taken[w.Seats[slot].Player.Pos] = true
		}
		assert.Len(t, taken, players)
	}
}
