package spectate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

var room = testmap.Room(testmap.Box(-500, -500, 0, 500, 500, 300)).Spawn(0, 0, 0).Arena()

// A viewer watches three players who stand still.
type viewer struct {
	spectate.Camera
	spectate.Frame
	players []scene.Figure
	scene   scene.Scene
}

func newViewer() *viewer {
	return &viewer{
		Camera: spectate.NewCamera(), Frame: spectate.Frame{Walls: room, Seconds: 0.1},
		players: []scene.Figure{
			{ID: 7, Pos: geom.V(-470, 0, 24)}, {ID: 2, Pos: geom.V(0, 100, 24), Weapon: entities.Rocket, Mate: true}, {ID: 4, Pos: geom.V(0, 200, 24), Mate: true},
		},
	}
}

// watch shows frames for some seconds, each with the same effects, and returns who is followed then.
func (v *viewer) watch(seconds float64, effects ...scene.Effect) (followed int) {
	for range max(int(seconds*10), 1) {
		v.scene = scene.Scene{
			Time: v.scene.Time + 0.1, Camera: scene.Camera{Pos: geom.V(0, 0, 50)},
			Players: append([]scene.Figure(nil), v.players...), Effects: append([]scene.Effect(nil), effects...),
		}
		_, followed = v.Apply(&v.scene, v.Frame)
	}
	return followed
}

func TestNextAndPreviousGoRoundThePlayers(t *testing.T) {
	v := newViewer()
	var seen []int
	for _, by := range []int{1, 1, 1, 1, -1, -1} {
		v.Step(by)
		seen = append(seen, v.watch(0))
	}
	assert.Equal(t, []int{2, 4, 7, 2, 7, 4}, seen)
	v.players = v.players[:2]
	assert.Equal(t, 7, v.watch(2), "the followed player has left")
}

func TestEyesShowThePlayersGunInPlaceOfTheirRobot(t *testing.T) {
	v := newViewer()
	v.View, v.Followed = spectate.Eyes, 2
	v.watch(0, scene.Effect{Kind: scene.Fire, Player: 2}, scene.Effect{Kind: scene.Fire, Player: 4})
	assert.Equal(t, geom.V(0, 100, 24+sim.EyeHeight), v.scene.Camera.Pos)
	assert.Equal(t, scene.Gun{Shown: true, Weapon: entities.Rocket}, v.scene.Gun)
	assert.Len(t, v.scene.Players, 2)
	assert.Equal(t, []bool{true, false}, []bool{v.scene.Effects[0].Own, v.scene.Effects[1].Own})
}

func TestNoCameraLeavesTheArena(t *testing.T) {
	v := newViewer()
	v.View, v.Followed = spectate.Chase, 7
	v.watch(2)
	assert.InDelta(t, -488, v.scene.Camera.Pos.X, 1, "between the player and the wall behind them")

	v.View, v.Steering = spectate.Free, spectate.Steering{Forward: 1, Side: 1}
	assert.Equal(t, sim.Nobody, v.watch(10))
	assert.InDelta(t, 0, v.scene.Camera.Pos.Dist(geom.V(488, -488, 12)), 1, "it slides into the corner")
}

func TestTheAutomaticCameraFindsTheFightAndDoesNotFlicker(t *testing.T) {
	v := newViewer()
	assert.Equal(t, 4, v.watch(1, scene.Effect{Kind: scene.Fire, Player: 4}))
	assert.Equal(t, 4, v.watch(2, scene.Effect{Kind: scene.Fire, Player: 7}), "too soon to cut")
	assert.Equal(t, 7, v.watch(2, scene.Effect{Kind: scene.Fire, Player: 7}))
	v.players[0].Dead = true
	assert.Equal(t, 7, v.watch(1, scene.Effect{Kind: scene.Fire, Player: 2}), "the death is shown")
	assert.Equal(t, 2, v.watch(0.5))
}

func TestWhoIsOutSeesOnlyLivingTeamMates(t *testing.T) {
	v := newViewer()
	v.MatesOnly, v.View, v.Followed = true, spectate.Free, 7
	assert.Equal(t, 2, v.watch(0))
	v.Step(-1)
	assert.Equal(t, 4, v.watch(0))
	v.players[2].Dead = true
	assert.Equal(t, 2, v.watch(0))
	v.players[1].Dead, v.View, v.Forward = true, spectate.Free, 1
	assert.Equal(t, sim.Nobody, v.watch(1))
	assert.Equal(t, geom.V(0, 0, 50), v.scene.Camera.Pos, "the camera stays at the body")
}
