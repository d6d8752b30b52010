package proto_test

import (
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/wire"
)

func FuzzClean(f *testing.F) {
	f.Add("a\x1b\u202e \u0301\xff b")
	f.Fuzz(func(t *testing.T, text string) {
		name := proto.CleanName(text)
		require.NotEmpty(t, name)
		require.True(t, utf8.ValidString(name))
		require.LessOrEqual(t, utf8.RuneCountInString(name), proto.MaxName)
		require.False(t, strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) }))
		require.LessOrEqual(t, len(name), match.MaxName)
	})
}

// specimen is a message, and a way to make an empty one of its type.
type specimen struct {
	message wire.Message
	empty   func() wire.Message
}

var samples = []specimen{
	sample(proto.Profile{Colour: 255}),
	sample(proto.Setup{Server: "Friday", Arena: "citadel", Rules: sim.Rules{Mode: entities.CaptureTheFlag, TickRate: 128, ScoreLimit: 5, TimeLimit: 10 * time.Minute}}),
	sample(proto.GameEvent{Kind: sim.FlagCaptured, Slot: sim.Nobody, Other: sim.MaxSeats - 1, Weapon: entities.Precise, Team: entities.Blue}),
	sample(proto.Chat{Slot: sim.Nobody, Team: true, Text: "你好"}),
	sample(proto.Notice{Text: "hello"}),
	sample(proto.JoinTeam{Team: entities.Spectator}),
	sample(proto.Arenas{Names: []string{"a", "b"}}),
	sample(proto.Vote{Choice: 3}),
}

func sample[T any, P interface {
	*T
	wire.Message
}](message T) specimen {
	return specimen{P(&message), func() wire.Message { return P(new(T)) }}
}

func TestMessagesCrossTheWireExactly(t *testing.T) {
	for _, s := range samples {
		data, err := wire.Marshal(s.message)
		require.NoError(t, err)
		got := s.empty()
		require.NoError(t, wire.Unmarshal(data, got))
		assert.Equal(t, s.message, got)
	}
}

// FuzzMessages checks that whatever is read can be written and read again.
func FuzzMessages(f *testing.F) {
	for i, s := range samples {
		data, err := wire.Marshal(s.message)
		require.NoError(f, err)
		f.Add(uint8(i), data)
	}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		empty := samples[int(kind)%len(samples)].empty
		first, second := empty(), empty()
		if wire.Unmarshal(data, first) != nil {
			return
		}
		data, err := wire.Marshal(first)
		require.NoError(t, err)
		require.NoError(t, wire.Unmarshal(data, second))
		require.Equal(t, first, second)
	})
}
