package arena_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

func library(t *testing.T) arena.Library {
	return arena.Library{Folder: filepath.Join(t.TempDir(), "arenas"), Cache: filepath.Join(t.TempDir(), "cache")}
}

// saved is the path of a new file in a folder of its own.
func saved(t *testing.T, name, content string) string {
	return filepath.Join(folderOf(t, map[string]string{name: content}), name)
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

func TestEveryListedNameOpensItsOwnArena(t *testing.T) {
	lib := arena.Library{Folder: t.TempDir()}
	for _, file := range []string{"Yard.MAP", "citadel.map", "notes.txt", "._Yard.map"} {
		require.NoError(t, os.WriteFile(filepath.Join(lib.Folder, file), []byte(plain), 0o644))
	}
	require.Equal(t, []string{"citadel", "foundry", "canyon", "cistern", "aerie", "Yard", "citadel.map"}, lib.Names())
	for name, title := range map[string]string{
		"": "Citadel", "FOUNDRY": "Foundry", "citadel": "Citadel", "citadel.map": "Café", "yard": "Café", filepath.Join(lib.Folder, "Yard.MAP"): "Café",
	} {
		a, err := lib.Open(name)
		require.NoError(t, err)
		assert.Equal(t, title, a.Title)
	}
	_, err := lib.Open("moat")
	assert.ErrorContains(t, err, "one of citadel, foundry, canyon, cistern, aerie, Yard")
	_, err = lib.Open(lib.Folder)
	assert.ErrorContains(t, err, "is a folder")
}

func TestAddNeverOverwrites(t *testing.T) {
	lib := library(t)
	for _, c := range []struct{ file, src, want string }{
		{"yard.map", plain, "yard"},
		{"elsewhere/yard.map", plain, "yard"},
		{"Yard.map", plain + "\n", "Yard-2"},
		{"citadel.map", plain, "citadel-2"},
		{"notes.txt", plain, "notes.txt"},
		{"...map", plain, "arena"},
	} {
		names, err := lib.Add(saved(t, c.file, c.src))
		require.NoError(t, err)
		require.Equal(t, []string{c.want}, names)
		opened, err := lib.Open(c.want)
		require.NoError(t, err)
		assert.Equal(t, c.src, string(opened.Source))
	}
	_, err := lib.Add(saved(t, "broken.map", "{"))
	assert.ErrorContains(t, err, "broken.map:1:")
	assert.Len(t, lib.Names(), 5+5)
}

func TestADownloadIsCachedUnderItsHash(t *testing.T) {
	lib, sent := library(t), parse(t, plain)
	_, found := lib.Find(sent.Hash)
	require.False(t, found)
	_, err := lib.Keep("../../escape", sent.Hash, sent.Pack())
	require.NoError(t, err)
	files, _ := filepath.Glob(filepath.Join(lib.Cache, "*"))
	require.Equal(t, []string{filepath.Join(lib.Cache, fmt.Sprintf("%x.map.gz", sent.Hash))}, files)
	a, found := lib.Find(sent.Hash)
	require.True(t, found)
	assert.Equal(t, sent.Source, a.Source)

	require.NoError(t, os.WriteFile(files[0], parse(t, plain+"\n").Pack(), 0o644))
	_, found = lib.Find(sent.Hash)
	assert.False(t, found, "the cached file was changed")
	_, err = lib.Add(saved(t, "yard.map", plain))
	require.NoError(t, err)
	_, found = lib.Find(sent.Hash)
	assert.True(t, found, "in the folder")
	_, found = lib.Find(builtIn(t, "foundry").Hash)
	assert.True(t, found, "in the executable")
}

func TestBadDownloadsAreRefusedAndNotKept(t *testing.T) {
	lib, sent := library(t), parse(t, plain)
	huge := make([]byte, 2*mapfile.MaxBytes)
	var bomb bytes.Buffer
	w, _ := gzip.NewWriterLevel(&bomb, gzip.BestSpeed)
	_, _ = w.Write(huge)
	require.NoError(t, w.Close())
	for want, packed := range map[string][]byte{
		"arrived damaged":         sent.Pack()[:40],
		"does not match its hash": sent.Pack(),
		"limit of 32 MiB":         bomb.Bytes(),
		"limit of 8 MiB":          huge,
	} {
		_, err := lib.Keep("yard", sha256.Sum256(nil), packed)
		assert.ErrorContains(t, err, want)
	}
	assert.NoDirExists(t, lib.Cache)
}

func TestAWatcherReportsEachSaveOnceItIsComplete(t *testing.T) {
	path := filepath.Join(t.TempDir(), "yard.map")
	save := func(text string) { require.NoError(t, os.WriteFile(path, []byte(text), 0o644)) }
	save(plain)
	first, err := arena.Library{}.Open(path)
	require.NoError(t, err)
	w := arena.Library{}.Watch(first)
	quiet := func() {
		t.Helper()
		a, err := w.Poll()
		require.NoError(t, err)
		require.Nil(t, a)
	}
	quiet()
	require.NoError(t, os.Remove(path))
	quiet()
	quiet()
	save(plain[:40])
	quiet()
	save(plain + "{")
	quiet()
	_, err = w.Poll()
	assert.ErrorContains(t, err, "yard.map:17: the file ends")
	quiet()
	save(plain + thing("item_medkit", "", "origin", "0 0 24"))
	quiet()
	second, err := w.Poll()
	require.NoError(t, err)
	assert.Len(t, second.Pickups, 1)
	quiet()
	assert.Nil(t, arena.Library{}.Watch(builtIn(t, "citadel")))
}
