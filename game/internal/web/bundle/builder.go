package bundle

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"runtime/debug"
	"sync"

	"github.com/lanfall-game/lanfall/game/internal/arena/store"
)

// cacheBytes holds a few builds, for whoever goes back and forth between executables.
const cacheBytes = 32 << 20

// Why there is no Game. The texts are for whoever opens the page.
var (
	ErrBuilding = errors.New("the host is building the game for browsers, which takes a minute or two the first time")
	ErrNoGo     = errors.New("the host's executable has no build for browsers in it, and the go command is not on its PATH: host from a release's archive, or install Go")
	errFailed   = errors.New("the host could not build the game for browsers: its log says why")
)

// A Builder gets the Game of this executable. It is safe for concurrent use.
type Builder struct {
	module fs.FS
	cache  store.Store

	mu sync.Mutex
	// load reads the bundle. A release's stays out of memory until a browser asks for it.
	load func() ([]byte, error)
	game *Game
}

// NewBuilder returns a Builder for the embedded module, which caches in a
// folder. It has no Game until Prepare has run.
func NewBuilder(module fs.FS, cacheDir string) *Builder {
	b := &Builder{module: module, cache: store.Store{Dir: cacheDir, Ext: extension, Limit: cacheBytes}}
	b.fail(ErrBuilding)
	return b
}

func (b *Builder) provide(load func() ([]byte, error)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.load = load
}

func (b *Builder) fail(why error) {
	b.provide(func() ([]byte, error) { return nil, why })
}

// Prepare finds the Game, or builds it. Its error is for the host, and may name paths that visitors are not shown.
func (b *Builder) Prepare(ctx context.Context) error {
	defer debug.FreeOSMemory() // or a small server looks twice its size for minutes
	source, err := ReadSource(b.module)
	if err != nil {
		b.fail(errFailed)
		return err
	}
	if _, err := fs.Stat(b.module, source.Prebuilt()); err == nil {
		b.provide(func() ([]byte, error) { return fs.ReadFile(b.module, source.Prebuilt()) })
		return nil
	}
	packed, _ := b.cache.Get(source.Hash)
	if _, err := Unpack(packed); err != nil {
		if packed, err = b.build(ctx, source); err != nil {
			return err
		}
		_ = b.cache.Put(source.Hash, packed) // without the cache, the next start builds again
	}
	b.provide(func() ([]byte, error) { return packed, nil })
	return nil
}

func (b *Builder) build(ctx context.Context, source *Source) ([]byte, error) {
	if _, err := exec.LookPath("go"); err != nil {
		b.fail(ErrNoGo)
		return nil, ErrNoGo
	}
	// Building this executable fetched every module that is needed, and hosting must not reach for the internet.
	packed, err := source.Compile(ctx, "GOPROXY=off")
	if err != nil {
		b.fail(errFailed)
		return nil, fmt.Errorf("the game cannot be built for browsers: %w", err)
	}
	return packed, nil
}

// Game returns the build, or one of this package's errors.
func (b *Builder) Game() (*Game, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.game != nil {
		return b.game, nil
	}
	packed, err := b.load()
	if err == nil {
		b.game, err = Unpack(packed)
	}
	return b.game, err
}
