package render

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

func TestEveryArenaHasRoomForThePodium(t *testing.T) {
	for _, name := range builtIns {
		w := builtIn(t, name)
		stage, found := FindStage(w.arena)
		require.True(t, found, name)
		sc := stage.Scene([]Winner{{Won: true}, {ID: 1, Rank: 1}, {ID: 2, Rank: 2}}, 5, 0, 100)
		c := w.composer()
		c.Compose(&sc, 100, 160, 90)
		require.Len(t, sc.Players, 3)
		for i, p := range sc.Players {
			assert.False(t, w.arena.Sweep(p.Pos, p.Pos).StartSolid, "%s: robot %d is in a wall", name, i)
			assert.False(t, w.arena.Blocked(sc.Camera.Pos, p.Pos, nil), "%s: robot %d is hidden", name, i)
			x, y, ok := c.Project(p.Pos)
			assert.True(t, ok && x > 30 && x < 130 && y > 15 && y < 60, "%s: robot %d is at %.0f, %.0f", name, i, x, y)
		}
		assert.Greater(t, sc.Players[0].Pos.Z, sc.Players[1].Pos.Z)
	}
}

func TestACorridorHasNoRoomForThePodium(t *testing.T) {
	_, found := FindStage(testmap.Room(box(0, 0, 0, 1024, 96, 128)).Spawn(512, 48, 0).Arena())
	assert.False(t, found)
}

func TestARobotThatIsHitKeepsItsTeamsColour(t *testing.T) {
	w := builtIn(t, "canyon")
	sc := quiet(w.arena, 0)
	pos := sc.Camera.Pos.Along(geom.Facing(geom.Angle(sc.Camera.Yaw), 0), 70).Up(-14)
	sc.Players = []scene.Figure{{Pos: pos, Yaw: sc.Camera.Yaw + 1.5, Team: entities.Blue, Colour: scene.TeamColour(entities.Blue), OnGround: true}}
	sc.Effects = []scene.Effect{{Kind: scene.Wound, Own: true}}
	c := w.composer()
	c.Compose(sc, 100, 320, 180)
	x, y, _ := c.Project(pos.Up(27))
	head := w.picture(c.Frame).RGBAAt(int(x), int(y))
	assert.Greater(t, int(head.B), 2*int(head.R), head)
}
