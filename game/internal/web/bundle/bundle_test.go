package bundle

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const mainFile = "game/internal/web/browser/main.go"

// tinyModule is a module whose game is a program's text.
func tinyModule(program string) fstest.MapFS {
	return fstest.MapFS{
		"go.mod": {Data: []byte("module tiny\n")}, "go.sum": {}, "assets/a": {}, "entities/a": {}, "net/a": {},
		mainFile: {Data: []byte(program)},
	}
}

func TestTheGameIsBuiltOnceForEachSource(t *testing.T) {
	const works = "package main\nfunc main() {}\n"
	cache := t.TempDir()
	first := NewBuilder(tinyModule(works), cache)
	_, err := first.Game()
	require.ErrorIs(t, err, ErrBuilding)
	require.NoError(t, first.Prepare(t.Context()))
	game, err := first.Game()
	require.NoError(t, err)
	assert.Contains(t, string(game.Loader), "globalThis.Go")
	assert.Greater(t, game.Size, len(game.Module))

	edited := NewBuilder(tinyModule("this does not compile"), cache)
	assert.ErrorContains(t, edited.Prepare(t.Context()), "main.go", "the host is told the cause")
	_, err = edited.Game()
	assert.Equal(t, errFailed, err, "visitors are not, and never get the build of another source")

	t.Setenv("PATH", t.TempDir())
	withATest := tinyModule(works)
	withATest["net/a_test.go"] = new(fstest.MapFile)
	second := NewBuilder(withATest, cache)
	require.NoError(t, second.Prepare(t.Context()))
	cached, _ := second.Game()
	assert.Equal(t, game, cached)

	files, _ := filepath.Glob(filepath.Join(cache, "*.web"))
	require.NoError(t, os.Truncate(files[0], 1000))
	assert.ErrorIs(t, NewBuilder(withATest, cache).Prepare(t.Context()), ErrNoGo, "a damaged build is made again")
}

func TestAReleasesBuildServesOnlyItsOwnSource(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	module := tinyModule("released")
	source, err := ReadSource(module)
	require.NoError(t, err)
	module[source.Prebuilt()] = &fstest.MapFile{Data: pack([]byte("loader"), []byte("module"))}
	release := NewBuilder(module, "")
	require.NoError(t, release.Prepare(t.Context()))
	game, err := release.Game()
	require.NoError(t, err)
	assert.Equal(t, "loader", string(game.Loader))
	assert.Equal(t, len("module"), game.Size)

	module[mainFile].Data = []byte("edited")
	assert.ErrorIs(t, NewBuilder(module, "").Prepare(t.Context()), ErrNoGo)
}

func TestPackageMainEmbedsTheRoots(t *testing.T) {
	text, err := os.ReadFile("../../../../main.go")
	require.NoError(t, err)
	assert.Contains(t, string(text), " "+strings.Join(roots, " ")+"\nvar source embed.FS")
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
