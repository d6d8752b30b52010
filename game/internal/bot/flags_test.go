package bot

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

var orangeBase, blueBase = geom.V(-2000, 0, 0), geom.V(2000, 0, 0)

var field = sync.OnceValue(func() *Map {
	return NewMap(testmap.Room(box(-2200, -500, 0, 2200, 500, 300)).Solid(box(-16, -300, 0, 16, 300, 300)).
		Put("item_flag_team1", orangeBase).Put("item_flag_team2", blueBase).
		Put("info_player_team1", geom.V(-1500, 300, 0)).Put("info_player_team2", geom.V(1500, 300, 0)).Arena())
})

func (g *match) comes(kind sim.EventKind, seconds int) bool {
	return g.until(seconds*second, func() bool { return g.happened[kind] > 0 })
}

func TestALoneBotCaptures(t *testing.T) {
	assert.True(t, newMatch(field(), entities.CaptureTheFlag, 1, Easy).comes(sim.FlagCaptured, 30))
}

func TestABotFindsTheThiefAndReturnsTheFlag(t *testing.T) {
	g := newMatch(field(), entities.CaptureTheFlag, 1, Hard)
	thief, _ := g.addDummy(entities.Blue, orangeBase)
	g.put(thief, blueBase.Add(geom.V(0, 200, 0)))
	require.Equal(t, thief, g.Flags[0].Carrier)
	require.True(t, g.comes(sim.FlagReturned, 20))
	assert.Equal(t, 1, g.players[0].kills)
}

func TestABotEscortsTheCarrier(t *testing.T) {
	g := newMatch(field(), entities.CaptureTheFlag, 1, Normal)
	carrier, _ := g.addDummy(entities.Orange, blueBase)
	g.put(carrier, geom.V(900, -350, 0))
	g.play(10 * second)
	near := 0
	for range 20 {
		if g.play(second); g.position(0).Dist(g.position(carrier)) < 500 {
			near++
		}
	}
	assert.GreaterOrEqual(t, near, 15)
}

func TestPartOfATeamStaysToDefend(t *testing.T) {
	const size = 24
	g := newMatch(field(), entities.CaptureTheFlag, 1, slices.Repeat([]Skill{Normal}, size)...)
	for slot := range size {
		g.SetTeam(slot, entities.Orange)
	}
	g.play(10 * second)
	home := 0
	for slot := range size {
		if g.position(slot).Dist(orangeBase) < 1200 {
			home++
		}
	}
	assert.InDelta(t, size/4, home, 4)
}

func TestGuardsDoNotStayForEver(t *testing.T) {
	g := newMatch(field(), entities.CaptureTheFlag, 1, Normal, Normal, Normal, Normal, Normal, Normal, Normal, Normal)
	for slot := range g.players {
		g.SetTeam(slot, entities.Orange)
	}
	left := map[int]bool{}
	assert.True(t, g.until(180*second, func() bool {
		for slot := range g.players {
			if g.position(slot).X > 0 {
				left[slot] = true
			}
		}
		return len(left) == len(g.players)
	}))
}
