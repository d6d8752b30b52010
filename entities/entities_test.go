package entities_test

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/wire"
)

type commands []entities.Command

func (cmds *commands) Wire(c *wire.Codec) {
	entities.WireCommands(c, (*[]entities.Command)(cmds), 40)
}

func TestCommandsCrossTheWireExactly(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 1))
	var got commands // reused, as a session does
	for range 3000 {
		var cmd entities.Command
		sent := make(commands, 1+chance.IntN(40))
		for i := range sent {
			if chance.IntN(3) == 0 {
				cmd.Forward, cmd.Side = int8(chance.IntN(7)-3), int8(chance.IntN(7)-3)
				cmd.Jump, cmd.Fire, cmd.Weapon = chance.IntN(2) == 0, chance.IntN(2) == 0, entities.Weapon(chance.IntN(4))
			}
			cmd.Yaw += uint16(int32(chance.Uint32()) >> (16 + chance.IntN(16)))
			cmd.Pitch = int16(chance.IntN(2*entities.MaxPitch+1)-entities.MaxPitch) >> chance.IntN(16)
			cmd.Seen = (cmd.Seen + uint16(chance.IntN(1<<chance.IntN(12)))) % entities.SeenWrap
			if !cmd.Fire {
				cmd.Seen = 0
			}
			sent[i] = cmd
		}
		data, err := wire.Marshal(&sent)
		require.NoError(t, err)
		require.NoError(t, wire.Unmarshal(data, &got))
		require.Equal(t, sent, got)
	}
}

func TestARepeatedCommandCostsThreeBits(t *testing.T) {
	data, err := wire.Marshal(&commands{{}, {}, {}, {}, {}, {}, {}, {}, {}})
	require.NoError(t, err)
	assert.Len(t, data, (7+41+8*3+7)/8)
}

func TestRecordsCrossASnapshotExactly(t *testing.T) {
	far := entities.Fixed{-33000 * entities.PosScale, 33000 * entities.PosScale, 1}
	records := []entities.Record{
		&entities.Self{
			Player: entities.Player{
				Pos: far, Vel: entities.Fixed{-12000, 12000, 2}, Turn: 65535, Age: 1 << 30, ReadyAt: 3, ShieldedUntil: 4, PowerUntil: 5,
				Health: 200, Armour: 150, Weapon: entities.Precise, Owned: 15, Ammo: [4]uint8{200, 6, 7, 8},
				OnGround: true, Status: entities.Watching, Life: 255, Warps: 9,
			},
			Command: 65535, Backlog: -1, Dealt: 65535, Taken: 10, Threat: 255,
		},
		&entities.Figure{Slot: 1023, Pos: entities.Fixed{-132000, 132000, 1}, Vel: entities.Fixed{-267, 267, 2}, Yaw: 1023, Pitch: -250, Looks: 63, Shots: 7, Wounds: 6, Jumps: 5},
		&entities.Missile{Owner: 1023, Index: 4, Flight: entities.Flight{From: far, Yaw: 65535, Pitch: -16000, Fired: 1 << 30, Range: 3600}, Tick: 65535},
		&entities.Noise{Slot: 1, Cell: entities.Fixed{-258, 258, 2}, Weapon: entities.Rocket, Shots: 7},
		&entities.Vitals{Slot: 1, Health: 200},
		&entities.Gap{Pickup: 255, Tick: 65535},
		&entities.Flag{Team: entities.Blue, State: entities.FlagDropped, Carrier: 1023, Pos: entities.Fixed{-33000, 33000, 1}},
		&entities.Score{Slot: 1, Team: entities.Spectator, Points: -5, Deaths: 100000, Ping: 4000},
		&entities.Match{Phase: entities.Over, Timed: true, Ends: 1<<32 - 1, Points: [2]int32{-3, 100000}, Votes: [4]int32{1024, 1, 2, 3}, TimeWarp: true, Filtering: true},
	}
	schema := entities.Schema()
	require.Len(t, records, len(schema))
	assert.Len(t, schema[entities.FigureKind], entities.FigureFields)
	var packer entities.Packer
	for _, sent := range records {
		world, mirror := replica.NewWorld(schema, 0), replica.NewMirror(schema, 0)
		feed := world.NewFeed()
		feed.Show(world.Add(sent.Kind(), packer.Pack(sent)), 1)
		require.NoError(t, mirror.Read(feed.Snapshot(200)))
		got := reflect.New(reflect.TypeOf(sent).Elem()).Interface().(entities.Record)
		for e := range mirror.All() {
			state, _ := e.Latest()
			packer.Unpack(state, got)
		}
		assert.Equal(t, sent, got)
	}
}
