package lab_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/net/session"
)

func TestTheMapMakersTexturesTravelToAJoinerAlsoAfterASave(t *testing.T) {
	open := func(side int) *arena.Arena {
		var picture bytes.Buffer
		require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, side, side))))
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, fstest.MapFS{
			"yard.map":                {Data: hall().Fill("yard/mural", testmap.Box(0, 500, 0, 64, 564, 64)).Arena().Source},
			"textures/yard/mural.png": {Data: picture.Bytes()},
		}))
		a, err := arena.Library{}.Open(dir + "/yard.map")
		require.NoError(t, err)
		require.Len(t, a.Pictures, 1)
		return a
	}
	first, saved := open(32), open(64)
	l := start(first, nil)
	joiner := l.Join(client.Options{Arenas: arena.Library{}}, poor, session.Identity{})
	require.True(t, l.Settle())
	assert.Equal(t, first.Pictures, joiner.Arena().Pictures)

	require.NoError(t, l.Server.Reload(first, saved))
	l.Run(time.Second, nil)
	require.True(t, l.Settle())
	assert.Equal(t, saved.Pictures, joiner.Arena().Pictures)
}
