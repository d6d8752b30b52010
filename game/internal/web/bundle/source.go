package bundle

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/lanfall-game/lanfall/game/internal/arena/store"
)

//go:embed built
var built embed.FS

// cacheBytes holds a few builds, for whoever goes back and forth between executables.
const cacheBytes = 24 << 20

// Why there is no Game. The texts are for whoever opens the page.
var (
	ErrBuilding = errors.New("the host is building the game for browsers, which takes a minute or two the first time")
	ErrNoSource = errors.New("the host's executable has no build for browsers in it, and its source is not on the host's machine: host from a release's archive, or from a clone")
	ErrNoGo     = errors.New("the host's executable has no build for browsers in it, and the go command is not on its PATH: host from a release's archive, or install Go")
	ErrFailed   = errors.New("the host could not build the game for browsers: its log says why")
)

// A Source gets the Game of this executable. It is safe for concurrent use.
type Source struct {
	embedded fs.FS
	// root is the module that this executable was built from.
	root  string
	cache store.Store

	mu sync.Mutex
	// load reads the bundle, which stays out of memory until a browser asks for it.
	load func() ([]byte, error)
	game *Game
}

// NewSource returns a Source that caches in a folder. It has no Game until Prepare has run.
func NewSource(cacheDir string) *Source {
	// With -trimpath the file's name is no path, and the source will not be found.
	_, file, _, _ := runtime.Caller(0)
	s := &Source{embedded: built, root: filepath.Join(file, "..", "..", "..", "..", ".."), cache: store.Store{Dir: cacheDir, Ext: ".web", Limit: cacheBytes}}
	_ = s.fail(ErrBuilding) // it returns what it is given
	return s
}

func (s *Source) provide(load func() ([]byte, error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.load = load
}

func (s *Source) fail(why error) error {
	s.provide(func() ([]byte, error) { return nil, why })
	return why
}

// Prepare finds the Game, or builds it. Executable gives the checksum that names it in the cache.
func (s *Source) Prepare(ctx context.Context, executable func() ([32]byte, error)) error {
	const name = "built/game"
	if _, err := fs.Stat(s.embedded, name); err == nil {
		s.provide(func() ([]byte, error) { return fs.ReadFile(s.embedded, name) })
		return nil
	}
	key, err := executable()
	if err != nil {
		return errors.Join(s.fail(ErrFailed), err)
	}
	defer debug.FreeOSMemory() // or a small server looks twice its size for minutes
	packed, _ := s.cache.Get(key)
	if _, err := Unpack(packed); err != nil {
		if packed, err = s.build(ctx); err != nil {
			return err
		}
		_ = s.cache.Put(key, packed) // without the cache, the next start builds again
	}
	s.provide(func() ([]byte, error) { return packed, nil })
	return nil
}

func (s *Source) build(ctx context.Context) ([]byte, error) {
	if _, err := os.Stat(filepath.Join(s.root, Package)); err != nil || !filepath.IsAbs(s.root) {
		return nil, s.fail(ErrNoSource)
	}
	if _, err := exec.LookPath("go"); err != nil {
		return nil, s.fail(ErrNoGo)
	}
	// Building this executable fetched every module that is needed, and hosting must not reach for the internet.
	// The low priority keeps the match beside it from stuttering.
	packed, err := compile(ctx, s.root, startInBackground, "GOPROXY=off")
	if err != nil {
		_ = s.fail(ErrFailed) // the page does not show paths of this machine
		return nil, fmt.Errorf("the game cannot be built for browsers: %w", err)
	}
	return packed, nil
}

// Game returns the build, or one of this package's errors.
func (s *Source) Game() (*Game, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.game != nil {
		return s.game, nil
	}
	packed, err := s.load()
	if err == nil {
		s.game, err = Unpack(packed)
	}
	return s.game, err
}
