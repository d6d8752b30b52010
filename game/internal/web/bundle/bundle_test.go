package bundle

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func executable() ([32]byte, error) { return [32]byte{1}, nil }

// tinySource builds a module whose game is text.
func tinySource(t *testing.T, cache, text string) *Source {
	s := NewSource(cache)
	s.root = t.TempDir()
	require.NoError(t, os.CopyFS(s.root, fstest.MapFS{
		"go.mod":                            {Data: []byte("module tiny\n")},
		"game/internal/web/browser/main.go": {Data: []byte(text)},
	}))
	return s
}

func TestTheSourceIsThisModule(t *testing.T) {
	assert.DirExists(t, filepath.Join(NewSource("").root, Package))
}

func TestTheGameIsBuiltOnceAndAgainIfTheCacheIsDamaged(t *testing.T) {
	const works = "package main\nfunc main() {}\n"
	cache := t.TempDir()
	first := tinySource(t, cache, works)
	_, err := first.Game()
	require.ErrorIs(t, err, ErrBuilding)
	require.NoError(t, first.Prepare(t.Context(), executable))
	game, err := first.Game()
	require.NoError(t, err)
	assert.Contains(t, string(game.Loader), "globalThis.Go")
	assert.Greater(t, game.Size, len(game.Module))

	second := tinySource(t, cache, "this does not compile")
	require.NoError(t, second.Prepare(t.Context(), executable))
	cached, _ := second.Game()
	assert.Equal(t, game, cached)

	files, _ := filepath.Glob(filepath.Join(cache, "*.web"))
	require.NoError(t, os.Truncate(files[0], 1000))
	third := tinySource(t, cache, "this does not compile")
	assert.ErrorContains(t, third.Prepare(t.Context(), executable), "main.go", "the host is told the cause")
	_, err = third.Game()
	assert.Equal(t, ErrFailed, err, "visitors are not")
}

func TestWhatKeepsTheGameFromBeingBuiltIsNamed(t *testing.T) {
	moved := NewSource("")
	moved.root = t.TempDir()
	assert.ErrorIs(t, moved.Prepare(t.Context(), executable), ErrNoSource)

	t.Setenv("PATH", t.TempDir())
	assert.ErrorIs(t, NewSource("").Prepare(t.Context(), executable), ErrNoGo)

	release := NewSource("")
	release.embedded = fstest.MapFS{"built/game": {Data: pack([]byte("loader"), []byte("module"))}}
	require.NoError(t, release.Prepare(t.Context(), executable))
	game, err := release.Game()
	require.NoError(t, err)
	assert.Equal(t, []any{"loader", 6}, []any{string(game.Loader), game.Size})
}

func FuzzUnpack(f *testing.F) {
	f.Add(pack([]byte("loader"), []byte("module"))[sha256.Size:])
	f.Fuzz(func(t *testing.T, body []byte) {
		sum := sha256.Sum256(body)
		if game, err := Unpack(append(sum[:], body...)); err == nil {
			require.Len(t, body, 4+len(game.Loader)+len(game.Module))
		}
	})
}
