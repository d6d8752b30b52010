package server

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/wire"
)

func TestTheLargestLegacyCanBeCarried(t *testing.T) {
	l := legacy{Settings: Settings{MaxPlayers: 1}, players: make([]absence, maxLegacyPlayers)}
	for i := range l.players {
		l.players[i].who.Name = strings.Repeat("𝕏", proto.MaxName)
	}
	state, err := wire.Marshal(&l)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(state), migrate.MaxState)
}

func TestAnHeirOpensNoFileThatTheOldHostNames(t *testing.T) {
	state, err := wire.Marshal(&legacy{Settings: Settings{MaxPlayers: 1, Rotation: []string{"/home/ada/secret.map", "foundry"}}})
	require.NoError(t, err)
	s, err := Resume(nil, Options{Arena: testmap.Room(testmap.Box(0, 0, 0, 99, 99, 99)).Spawn(50, 50, 0).Arena()}, state)
	require.NoError(t, err)
	assert.Equal(t, []string{"foundry"}, s.Status().Rotation)
}

// FuzzResume checks that any state gives a server that can say what it holds.
func FuzzResume(f *testing.F) {
	state, err := wire.Marshal(&legacy{Settings: Settings{MaxPlayers: 4, Bots: 1}, players: []absence{{who: identity{Name: "Bolt"}}}})
	require.NoError(f, err)
	f.Add(state)
	room := testmap.Room(testmap.Box(0, 0, 0, 99, 99, 99)).Spawn(50, 50, 0).Arena()
	f.Fuzz(func(t *testing.T, state []byte) {
		s, _ := Resume(nil, Options{Settings: Settings{MaxPlayers: 1}, Arena: room}, state)
		again, err := s.Legacy()
		require.NoError(t, err)
		_, err = readLegacy(again)
		require.NoError(t, err)
	})
}
