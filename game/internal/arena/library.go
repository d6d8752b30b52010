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
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/lanfall-game/lanfall/assets"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
	"github.com/lanfall-game/lanfall/game/internal/arena/store"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

const (
	extension = ".map"
	// cacheBytes bounds the downloaded arenas that are kept.
	cacheBytes = 128 << 20
)

// Library finds arenas. Its zero value has only those in the executable.
type Library struct {
	// Folder holds the user's .map files, and Cache those that servers sent.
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

// Names lists the built-in arenas, the default first, and then the user's. A
// file that is named like a built-in arena is listed with its extension.
func (lib Library) Names() (names []string) {
	for _, b := range builtIns() {
		names = append(names, b.Name)
	}
	for _, file := range lib.files() {
		name := file[:len(file)-len(extension)]
		if slices.ContainsFunc(names, func(taken string) bool { return strings.EqualFold(taken, name) }) {
			name = file
		}
		names = append(names, name)
	}
	return names
}

// files lists the maps in the user's folder, which need not exist.
func (lib Library) files() (files []string) {
	entries, _ := os.ReadDir(lib.Folder)
	for _, e := range entries {
		if !e.IsDir() && strings.EqualFold(filepath.Ext(e.Name()), extension) && !strings.HasPrefix(e.Name(), ".") {
			files = append(files, e.Name())
		}
	}
	return files
}

// Open loads one of Names, in any letter case, or the file at a path. The
// empty name is the default arena.
func (lib Library) Open(nameOrPath string) (*Arena, error) {
	for _, b := range builtIns() {
		if nameOrPath == "" || strings.EqualFold(nameOrPath, b.Name) {
			return b.open()
		}
	}
	path := nameOrPath
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		files := lib.files()
		i := slices.IndexFunc(files, func(f string) bool { return f == path || f == path+extension })
		if i < 0 {
			i = slices.IndexFunc(files, func(f string) bool { return strings.EqualFold(f, path) || strings.EqualFold(f, path+extension) })
		}
		if i >= 0 {
			path = filepath.Join(lib.Folder, files[i])
		}
	}
	a, err := lib.openFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no arena or file called %q: give the path of a .map file, or one of %s", nameOrPath, strings.Join(lib.Names(), ", "))
	}
	return a, err
}

func (lib Library) openFile(path string) (*Arena, error) {
	version, _ := versionOf(path)
	src, err := readMap(path)
	if err != nil {
		return nil, err
	}
	return lib.checked(parse(&Arena{Name: nameOf(path), Path: path, version: version, Source: src}, path))
}

func (lib Library) checked(a *Arena, err error) (*Arena, error) {
	if err == nil && lib.Check != nil {
		err = lib.Check(a)
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// readMap reads a file, or enough of a huge one for Parse to refuse it.
func readMap(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: give the path of a .map file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, mapfile.MaxBytes+1))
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
	for _, file := range lib.files() {
		if src, err := readMap(filepath.Join(lib.Folder, file)); err == nil && sha256.Sum256(src) == hash {
			a, err := Parse(file, src)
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

// Add checks a map and copies it into the folder. If another arena has its
// name, it gets a number after it. The result's Name is the one to open it by.
func (lib Library) Add(name string, src []byte) (*Arena, error) {
	a, err := lib.checked(Parse(name, src))
	if err != nil {
		return nil, err
	}
	if lib.Folder == "" {
		return nil, errors.New("there is no arenas folder to copy the map into: start with -map and its path instead")
	}
	if err := os.MkdirAll(lib.Folder, 0o755); err != nil {
		return nil, fmt.Errorf("making the arenas folder: %w", err)
	}
	stem, taken := fileStem(a.Name), lib.Names()
	for n := 1; ; n++ {
		a.Name = stem
		if n > 1 {
			a.Name = fmt.Sprintf("%s-%d", stem, n)
		}
		path := filepath.Join(lib.Folder, a.Name+extension)
		if old, err := readMap(path); err == nil && bytes.Equal(old, src) && !slices.Contains(taken, a.Name+extension) {
			return a, nil
		}
		if slices.ContainsFunc(taken, func(t string) bool { return strings.EqualFold(t, a.Name) }) {
			continue
		}
		if err := settings.WriteFile(path, src); err != nil {
			return nil, fmt.Errorf("copying the map into the arenas folder: %w", err)
		}
		return a, nil
	}
}

// fileStem makes a name safe for a file on every system.
func fileStem(name string) string {
	stem := strings.Trim(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, name), ". ")
	if !filepath.IsLocal(stem) {
		return "arena"
	}
	return stem
}
