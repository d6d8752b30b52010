package client_test

import (
	"bytes"
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/wire"
)

// oneArena is a library that answers with the same arena whatever it is asked.
type oneArena struct{ *arena.Arena }

func (a oneArena) Find([32]byte) (*arena.Arena, bool)                  { return a.Arena, true }
func (a oneArena) Keep(string, [32]byte, []byte) (*arena.Arena, error) { return a.Arena, nil }

// noise is a server's world that takes its values from the fuzzer's bytes.
type noise struct {
	server *match.Server
	player *match.Player
	data   []byte
	added  map[replica.ID]replica.ID
}

// scramble gives the entity of one type a state made of the next bytes.
func scramble[T any](n *noise, number replica.ID, layout *replica.Type[T]) {
	world := n.server.World()
	id, ok := n.added[number]
	if !ok {
		id = layout.Add(world, *new(T))
		n.added[number] = id
		n.player.Feed().Show(id, 1)
	}
	slot, _ := world.Slot(id)
	state := slices.Clone(slot.State)
	for i := range state {
		if len(n.data) >= 2 {
			// The shift reaches small numbers and huge ones alike.
			state[i], n.data = int32(int8(n.data[0]))<<(n.data[1]%32), n.data[2:]
		}
	}
	scratch := layout.Registry().NewWorld(60, 0)
	slot = replica.Slot{Generation: 1, Kind: slot.Kind, State: state}
	_ = scratch.Put(slices.Values([]replica.Slot{slot})) // an empty World has room
	value, _ := layout.Get(scratch, slot.ID())
	layout.Set(world, id, value)
}

func (n *noise) update() {
	if n.player == nil || n.player.Feed() == nil {
		return
	}
	n.added[0] = n.player.Entity
	scramble(n, 0, entities.Selves)
	scramble(n, 1, entities.Figures)
	scramble(n, 2, entities.Projectiles)
	scramble(n, 3, entities.Noises)
	scramble(n, 4, entities.TeamVitals)
	scramble(n, 5, entities.TakenPickups)
	scramble(n, 6, entities.FlagStates)
	scramble(n, 7, entities.Scores)
	scramble(n, 8, entities.MatchStates)
	scramble(n, 9, entities.Movers)
}

// FuzzSnapshots checks that a server can put any values into its entities
// without breaking the client or the frames that it hands to the window.
func FuzzSnapshots(f *testing.F) {
	f.Add([]byte{})
	f.Add(bytes.Repeat([]byte{1, 0}, 400))
	f.Add(bytes.Repeat([]byte{255, 0, 127, 9, 3, 0}, 400))
	room := testmap.Room(testmap.Box(-99, -99, -30, 99, 99, 99)).Spawn(0, 0, -30).
		Mover("func_plat", testmap.Box(40, -99, -30, 99, 0, 30)).Mover("func_bobbing", testmap.Box(40, 0, 0, 99, 99, 8)).Arena()
	setup, err := wire.Marshal(&proto.Setup{Rules: sim.Rules{Mode: entities.CaptureTheFlag, Blocking: true}})
	require.NoError(f, err)

	f.Fuzz(func(t *testing.T, data []byte) {
		network, game := matchtest.NewNetwork(), proto.NewGame("fuzz", 1)
		game.Rules = func(s *match.Server) proto.Rules {
			n := &noise{server: s, data: data, added: map[replica.ID]replica.ID{}}
			return proto.Rules{
				Start:  func() { s.NewRound(setup, match.LazyContent(room.Hash, room.Pack)) },
				Joined: func(p *match.Player) { n.player = p },
				Run:    func(*match.Player, match.Tick, entities.Command) {},
				Update: n.update,
			}
		}
		host, guest := network.Add(netsim.Link{}), network.Add(netsim.Link{})
		server, err := game.Serve(host.Options(match.Options{}))
		require.NoError(t, err)
		host.Program = func(time.Time) { server.Update(host.Clock) }
		c, err := client.Connect(game, client.Options{Arenas: oneArena{room}, Background: func(job func()) { job() }}, func(game proto.Game) (*proto.Client, error) {
			return game.Join(context.Background(), host.Address(), guest.Options(match.Options{}))
		})
		require.NoError(t, err)
		guest.Program = func(now time.Time) {
			c.Control(now, client.Controls{Fire: true, Forward: 1})
			c.Update(now)
			if frame := c.Frame(now); frame.Stage == client.Playing {
				c.Observe(new(bot.View))
				require.LessOrEqual(t, frame.Phase, entities.Over)
				for _, flag := range frame.Flags {
					require.LessOrEqual(t, flag.State, entities.FlagDropped)
				}
			}
		}
		network.Run(time.Second / 2)
		require.Positive(t, c.Totals().Snapshots, c.Err())
	})
}
