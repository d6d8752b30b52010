package arena

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/lanfall-game/lanfall/assets"
	"github.com/lanfall-game/lanfall/game/internal/arena/store"
)

// cacheBytes bounds the downloaded arenas that are kept.
const cacheBytes = 128 << 20

// Library finds arenas. Its zero value has only those in the executable.
type Library struct {
	// Folder holds the user's maps and packs, and Cache those that servers sent.
	Folder, Cache string
	// Check, if set, may refuse a map that Open or Add has read from a file.
	Check func(*Arena) error
}

// builtIn is an arena in the executable. It is parsed once, when first opened.
type builtIn struct {
	assets.Arena
	open func() (*Arena, error)
}

var builtIns = sync.OnceValue(func() (all []builtIn) {
	// A browser gets the one arena that it needs from its server, and is spared the download of all.
	if runtime.GOOS == "js" {
		return nil
	}
	for _, a := range assets.Arenas() {
		all = append(all, builtIn{a, sync.OnceValues(func() (*Arena, error) { return Parse(a.Name, a.Source) })})
	}
	return all
})

// Names lists the built-in arenas, the default first, and then the user's. One
// whose name is taken is listed with its extension, or with that of its pack.
func (lib Library) Names() (names []string) {
	for _, b := range builtIns() {
		names = append(names, b.Name)
	}
	for _, e := range lib.entries() {
		names = append(names, e.name)
	}
	return names
}

// Open loads one of Names, in any letter case, or the file at a path. A map in a
// pack is FILE.pk3:NAME. The empty name is the default arena.
func (lib Library) Open(nameOrPath string) (*Arena, error) {
	for _, b := range builtIns() {
		if nameOrPath == "" || strings.EqualFold(nameOrPath, b.Name) {
			return b.open()
		}
	}
	a, err := lib.openFile(lib.locate(nameOrPath))
	if errors.Is(err, fs.ErrNotExist) {
		const mostNamed = 20
		names := lib.Names()
		return nil, fmt.Errorf("there is no arena or file called %q: give the path of a .map, .bsp or .pk3 file, or one of %s", nameOrPath, someOf(names, mostNamed))
	}
	return a, err
}

// someOf lists at most limit names.
func someOf(names []string, limit int) string {
	if len(names) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
	}
	return strings.Join(names, ", ")
}

func (lib Library) cache() store.Store {
	return store.Store{Dir: lib.Cache, Ext: ".map.gz", Limit: cacheBytes}
}

// Find looks for the arena with a hash in the executable, the cache and the folder.
func (lib Library) Find(hash [32]byte) (*Arena, bool) {
	for _, b := range builtIns() {
		if sha256.Sum256(b.Source) == hash {
			a, err := b.open()
			return a, err == nil
		}
	}
	if packed, ok := lib.cache().Get(hash); ok {
		if a, err := unpack(hex.EncodeToString(hash[:4]), hash, packed); err == nil {
			return a, true
		}
	}
	// Of other files, the hash is known only once they are loaded.
	for _, e := range lib.entries() {
		if !strings.EqualFold(filepath.Ext(e.path), ".map") {
			continue
		}
		if src, err := readMap(e.path); err == nil && sha256.Sum256(src) == hash {
			a, err := Parse(e.path, src)
			return a, err == nil
		}
	}
	return nil, false
}

// Keep checks and loads what a server made with [Arena.Pack], and caches it
// under its hash. The name is only for showing.
func (lib Library) Keep(name string, hash [32]byte, packed []byte) (*Arena, error) {
	a, err := unpack(printable(name), hash, packed)
	if err != nil {
		return nil, err
	}
	// A cache that cannot be written costs another download, not this match.
	_ = lib.cache().Put(hash, packed)
	return a, nil
}

func unpack(name string, hash [32]byte, packed []byte) (*Arena, error) {
	if len(packed) > MaxPacked {
		return nil, fmt.Errorf("the arena %s is past the limit of 8 MiB for a download", name)
	}
	var src []byte
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		src, err = io.ReadAll(io.LimitReader(r, MaxSource+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the arena %s arrived damaged (%w): join again", name, err)
	case len(src) <= MaxSource && sha256.Sum256(src) != hash:
		return nil, fmt.Errorf("the arena %s does not match its hash: join again", name)
	}
	return Parse(name, src)
}
