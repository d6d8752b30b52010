package server_test

import (
	"iter"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/lab"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// script is a link that hands over whatever the test likes, and checks that
// what the server sends can be encoded.
type script struct {
	t      *testing.T
	events []session.Event
	epoch  proto.Epoch
}

func (s *script) Poll(time.Time) iter.Seq[session.Event] {
	events := s.events
	s.events = nil
	return slices.Values(events)
}

func (s *script) Send(_ session.Peer, _ session.Channel, msg wire.Message) error {
	if setup, ok := msg.(*proto.Setup); ok {
		s.epoch = setup.Epoch
	}
	_, err := wire.Marshal(msg)
	require.NoError(s.t, err)
	return nil
}

func (*script) Flush(time.Time)                            {}
func (*script) Stats(session.Peer) session.Stats           { return session.Stats{Silence: time.Second} }
func (*script) Identity(of session.Peer) session.PublicKey { return session.PublicKey{byte(of % 3), 1} }
func (*script) Kick(session.Peer, string)                  {}
func (*script) Ban(session.Peer, string)                   {}

// FuzzRequests has four peers and the host do anything in any order, two bytes a deed.
func FuzzRequests(f *testing.F) {
	f.Add([]byte{0, 0, 4, 0, 8, 0, 1, 0, 5, 1, 9, 0, 12, 255, 13, 127, 44, 9, 16, 3, 20, 0, 44, 200, 24, 1, 32, 2, 28, 0, 36, 1, 40, 0, 44, 99})
	pit := testmap.Room(testmap.Box(-99, -99, 0, 99, 99, 99)).Spawn(-50, 0, 0).Spawn(50, 0, 0).
		Put("item_flag_team1", geom.V(-50, 20, 0)).Put("item_flag_team2", geom.V(50, 20, 0)).Put("weapon_rocketlauncher", geom.Vec{}).Arena()
	require.NoError(f, pit.Supports(entities.CaptureTheFlag))

	f.Fuzz(func(t *testing.T, deeds []byte) {
		link, now, settings := &script{t: t}, time.Unix(1, 0), lab.Settings()
		settings.MaxPlayers, settings.FragLimit, settings.WarmUp, settings.TimeLimit, settings.Rotation = 4, 1, time.Second, 3*time.Second, []string{"?"}
		s := server.New(link, server.Options{Settings: settings, Arena: pit, Background: func(job func()) { job() }})
		var sent [4]predict.Seq
		for deed := range slices.Chunk(deeds[:min(len(deeds), 200)&^1], 2) {
			peer, arg := deed[0]%4, deed[1]
			ev := session.Event{Kind: session.Message, Peer: session.Peer(peer + 1)}
			switch deed[0] / 4 % 12 {
			case 0:
				ev.Kind = session.Joined
			case 1:
				ev.Message = &proto.Hello{Name: string(rune(arg % 4 * 40))}
			case 2:
				ev.Message = &proto.Ready{Epoch: link.epoch}
			case 3:
				cmd := entities.Command{Forward: int8(arg%8) - 4, Fire: arg > 99, Weapon: entities.Weapon(arg % 4), Yaw: uint16(arg) << 11, Pitch: int16(int8(arg)) << 7, Seen: uint16(arg)}
				ev.Message = &proto.Input{Stamp: link.epoch.Stamp(), First: sent[peer] + 1, Commands: slices.Repeat([]entities.Command{cmd}, 20)}
				sent[peer] += 20
			case 4:
				ev.Message = &proto.JoinTeam{Team: entities.Team(arg % 4)}
			case 5:
				ev.Message = &proto.Chat{Team: arg%2 == 0, Text: string(deed)}
			case 6:
				ev.Message = &proto.Vote{Choice: arg % 4}
			case 7:
				ev.Kind = session.Left
			case 8:
				require.NoError(t, s.Restart(nil, entities.Mode(arg%3)))
			case 9:
				s.SetBots(int(arg % 5))
			case 10:
				ev.Message = &proto.WantArena{Epoch: link.epoch}
			case 11:
				for range arg {
					now = now.Add(sim.Period)
					s.Tick(func() time.Time { return now })
				}
			}
			link.events = append(link.events, ev)
		}
		s.Tick(func() time.Time { return now })
		names := map[string]bool{}
		for _, p := range s.Status().Players {
			require.False(t, names[p.Name], "two are called %q", p.Name)
			names[p.Name] = true
		}
		require.LessOrEqual(t, len(names), settings.MaxPlayers)
	})
}
