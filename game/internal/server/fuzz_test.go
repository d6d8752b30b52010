package server_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

// FuzzRequests has four people and the host do anything in any order, two bytes an action.
func FuzzRequests(f *testing.F) {
	f.Add([]byte{0, 0, 1, 0, 2, 1, 28, 60, 4, 255, 5, 127, 28, 9, 8, 3, 12, 0, 28, 200, 16, 1, 20, 2, 24, 3, 1, 1, 28, 99})
	pit := testmap.Room(testmap.Box(-99, -99, 0, 99, 99, 99)).Spawn(-50, 0, 0).Spawn(50, 0, 0).
		Put("item_flag_team1", geom.V(-50, 20, 0)).Put("item_flag_team2", geom.V(50, 20, 0)).Put("weapon_rocketlauncher", geom.Vec{}).Arena()
	require.NoError(f, pit.Supports(entities.CaptureTheFlag))

	f.Fuzz(func(t *testing.T, actions []byte) {
		settings := lab.Settings()
		settings.MaxPlayers, settings.FragLimit, settings.WarmUp, settings.TimeLimit, settings.Rotation = 4, 1, time.Second, 3*time.Second, []string{"?"}
		l := lab.New(server.Options{Settings: settings, Arena: pit})
		l.Step = l.Rate.Period()
		var people [4]*lab.Participant
		var commands [4]entities.Command
		for action := range slices.Chunk(actions[:min(len(actions), 200)&^1], 2) {
			who, arg := action[0]%4, action[1]
			p := people[who]
			switch kind := action[0] / 4 % 8; {
			case kind == 0 && p == nil:
				pilot := func(*client.Client) entities.Command { return commands[who] }
				people[who] = l.Join(client.Options{Name: string(rune(arg % 4 * 40)), Pilot: pilot}, netsim.Link{}, session.Identity{who%3 + 1})
			case kind == 0:
				l.Remove(p, arg%2 == 0)
				people[who] = nil
			case kind == 1:
				commands[who] = entities.Command{Forward: int8(arg%8) - 4, Fire: arg > 99, Weapon: entities.Weapon(arg % 8), Yaw: uint16(arg) << 11, Pitch: int16(int8(arg)) << 7}
			case kind == 2 && p != nil:
				_ = p.Net.Send(&proto.JoinTeam{Team: entities.Team(arg % 4)}) // it may not be connected yet
			case kind == 3 && p != nil:
				_ = p.Net.Send(&proto.Chat{Team: arg%2 == 0, Text: string(action)})
			case kind == 4 && p != nil:
				_ = p.Net.Send(&proto.Vote{Choice: arg % 4})
			case kind == 5:
				require.NoError(t, l.Server.Restart(nil, entities.Mode(arg)%entities.AllModes))
			case kind == 6:
				l.Server.Configure(func(s *server.Settings) { s.Bots = int(arg % 5) })
			case kind == 7:
				l.Run(time.Duration(arg)*l.Step, nil)
			}
		}
		l.Run(2*l.Step, nil)
		names := map[string]bool{}
		for _, p := range l.Server.Status().Players {
			require.False(t, names[p.Name], "two are called %q", p.Name)
			names[p.Name] = true
		}
		require.LessOrEqual(t, l.Server.Status().PlacesTaken, settings.MaxPlayers)
	})
}
