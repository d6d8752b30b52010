package client_test

import (
	"iter"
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
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// script is a link and a library that hand over whatever the test likes.
type script struct {
	arena  *arena.Arena
	events []session.Event
}

func (s *script) Poll(time.Time) iter.Seq[session.Event] {
	events := s.events
	s.events = nil
	return slices.Values(events)
}

func (*script) Send(session.Channel, wire.Message) error { return nil }
func (*script) Flush(time.Time)                          {}
func (*script) Stats() session.Stats                     { return session.Stats{} }

func (s *script) Find([32]byte) (*arena.Arena, bool)                  { return s.arena, true }
func (s *script) Keep(string, [32]byte, []byte) (*arena.Arena, error) { return s.arena, nil }

// FuzzSnapshots checks that a server can put any values into its entities
// without breaking the client or the frames that it hands to the window.
func FuzzSnapshots(f *testing.F) {
	world := replica.NewWorld(entities.Schema(), 0)
	feed := world.NewFeed()
	var packer entities.Packer
	for _, r := range []entities.Record{
		&entities.Self{Player: entities.Player{Life: 1, Status: entities.Alive, Owned: 15}}, &entities.Figure{Slot: 1}, &entities.Noise{},
		&entities.Missile{Flight: entities.Flight{Range: 500}}, &entities.Vitals{}, &entities.Gap{}, &entities.Flag{}, &entities.Score{}, &entities.Match{},
	} {
		feed.Show(world.Add(r.Kind(), packer.Pack(r)), 1)
	}
	first := slices.Clone(feed.Snapshot(1000))
	world.Advance()
	f.Add(first, slices.Clone(feed.Snapshot(1000)))
	room := testmap.Room(testmap.Box(-99, -99, -30, 99, 99, 99)).Spawn(0, 0, -30).Arena()

	f.Fuzz(func(t *testing.T, a, b []byte) {
		link, now := &script{arena: room}, time.Unix(1, 0)
		c := client.New(link, client.Options{Arenas: link, Background: func(job func()) { job() }})
		for _, msg := range []wire.Message{
			&proto.Roster{Members: []proto.Member{{Slot: 1}, {Slot: 0}}}, &proto.Setup{Mode: entities.CaptureTheFlag}, &proto.Start{},
			&proto.Snapshot{Data: a}, &proto.Snapshot{Data: b}, &proto.Ballot{Arenas: []string{"a", "b", "c", "d"}},
		} {
			link.events, now = []session.Event{{Kind: session.Message, Message: msg}}, now.Add(3*sim.Period)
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
	})
}
