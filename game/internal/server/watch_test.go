package server_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/session"
)

// The arena of these tests is two rooms with a thick wall between them.
var west, east = geom.V(-1500, 0, 25), geom.V(1500, 0, 25)

func twoRooms(o *server.Options) {
	o.Arena = testmap.Room(testmap.Box(-2000, -400, 0, 2000, 400, 200)).Solid(testmap.Box(-500, -400, 0, 500, 400, 200)).Spawn(-1500, 0, 0).Spawn(1500, 0, 0).Arena()
}

// put moves the players, by slot, a little apart.
func (p *party) put(places ...geom.Vec) {
	p.Server.Inspect(func(w *sim.World) {
		for slot, pos := range places {
			player := &w.Seats[slot].Player
			player.Pos = sim.Fix(pos.Add(geom.V(0, 80*float64(slot), 0)), entities.PosScale)
			player.Warps++
		}
	})
}

// view draws a player's frames for a while, and returns the last.
func (p *party) view(player *lab.Participant, d time.Duration, controls client.Controls) (f *client.Frame) {
	p.Frames(d, 30, func() {
		player.Control(player.Now, controls)
		f = frame(player)
	})
	return f
}

func TestANewMatchBeginsWithThePlayerFacingAsTheSpawnDoes(t *testing.T) {
	p := dedicated(t, func(*server.Options) {})
	ada := p.try(client.Options{Name: "Ada"}, identityOf("Ada"))
	p.pass(time.Second)
	p.view(ada, time.Second/2, client.Controls{Turn: 0.07})
	p.view(ada, time.Second/2, client.Controls{})
	p.command("restart")
	f := p.view(ada, time.Second, client.Controls{})
	i := slices.IndexFunc(f.Arena.Spawns, func(s arena.Spawn) bool { return s.Pos.Dist(sim.Position(&f.Me.Player)) < 16 })
	require.NotEqual(t, -1, i)
	assert.InDelta(t, 0, math.Remainder(f.Scene.Camera.Yaw-geom.Radians(f.Arena.Spawns[i].Yaw), 2*math.Pi), 0.001)
}

// sent lists the slots of the living figures, and of the loadouts, in a player's newest snapshot.
func sent(player *lab.Participant) (figures, loadouts []int) {
	view := player.Net.View()
	for e := range entities.Figures.Newest(view) {
		if f := entities.Figures.Latest(e); !f.Dead {
			figures = append(figures, f.Slot)
		}
	}
	for e := range entities.Loadouts.Newest(view) {
		loadouts = append(loadouts, entities.Loadouts.Latest(e).Slot)
	}
	slices.Sort(figures)
	return figures, loadouts
}

func TestASpectatorFollowsAnybodyWithTheirHUD(t *testing.T) {
	p := dedicated(t, twoRooms)
	people := p.join("Ada", "Bo")
	projector := p.try(client.Options{Name: "Projector", Spectator: true}, session.Identity{})
	p.put(west, east)
	p.Server.Inspect(func(w *sim.World) { w.Seats[0].Player.Armour, w.Seats[1].Player.Armour = 10, 11 })
	p.view(projector, time.Second, client.Controls{})
	seen := map[int]bool{}
	for range 2 {
		p.view(projector, time.Second/10, client.Controls{Fire: true})
		f := p.view(projector, time.Second/2, client.Controls{})
		followed := f.Watching.Followed
		seen[followed.Slot] = true
		assert.Equal(t, []any{spectate.Eyes, entities.Alive, uint8(10 + followed.Slot)}, []any{f.Watching.View, followed.Status, followed.Armour})
		assert.InDelta(t, 0, f.Scene.Camera.Pos.Dist(frame(people[followed.Slot]).Scene.Camera.Pos), 1)
	}
	assert.Len(t, seen, 2)

	require.NoError(t, people[0].Net.Send(&proto.Watch{Slot: 1}))
	p.pass(time.Second)
	figures, loadouts := sent(people[0])
	assert.Empty(t, append(figures, loadouts...), "a living player cannot ask to watch")
}

func TestTheDeadInEliminationAreSentOnlyWhatTheirTeamSees(t *testing.T) {
	p := dedicated(t, func(o *server.Options) {
		twoRooms(o)
		o.Mode, o.Instagib, o.WarmUp = entities.Elimination, true, 2*time.Second
	})
	people := p.join("Ada", "Killer", "Mate", "Lurker")
	ada, killer := people[0], people[1]
	require.Equal(t, []string{"Ada", "Mate"}, p.on(entities.Orange))
	p.until("the round", 10*time.Second, func() bool { return frame(ada).Round.Stage == entities.RoundFight })
	p.put(west, west, east, west)
	p.until("a kill", 10*time.Second, func() bool {
		controls := lab.LookAt(frame(killer).Scene.Camera, west)
		controls.Fire = true
		killer.Control(killer.Now, controls)
		return frame(ada).Me.Status == entities.Dead
	})
	killer.Control(killer.Now, client.Controls{})

	f := p.view(ada, 3*time.Second, client.Controls{})
	assert.Equal(t, []any{true, 2}, []any{f.Watching.Active, f.Watching.Followed.Slot})
	require.NoError(t, ada.Net.Send(&proto.Watch{Slot: 3}))
	p.pass(time.Second)
	figures, loadouts := sent(ada)
	assert.Equal(t, []int{2}, figures, "the two enemies who stand by her body are not sent")
	assert.Equal(t, []int{2}, loadouts)

	p.put(west, west, east, east)
	p.pass(time.Second)
	figures, _ = sent(ada)
	assert.Equal(t, []int{2, 3}, figures, "the one whom her team-mate sees is")
}
