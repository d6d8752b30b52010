package server_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/tools/lab"
)

func TestTheHostsPathsAreNotSentToItsPlayers(t *testing.T) {
	saved := func(rotation ...string) []byte {
		opts := server.Options{Settings: lab.Settings(), Arena: testmap.Room(testmap.Box(-99, -99, 0, 99, 99, 99)).Spawn(0, 0, 0).Arena()}
		opts.Rotation = rotation
		return lab.New(opts).Server.SavedState()
	}
	assert.Equal(t, saved("canyon"), saved("canyon", filepath.Join("home", "ada", "secret.map")))
	assert.NotEqual(t, saved("canyon"), saved("canyon", "foundry"))
}
