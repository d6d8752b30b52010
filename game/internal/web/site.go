// Package web is a server's site: its page, the game for browsers, downloads,
// results and replays. It serves only what it names itself, never a path from a request.
package web

import (
	"context"
	"errors"
	"html/template"
	"net/http"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/game/internal/web/bundle"
	"github.com/lanfall-game/lanfall/game/internal/web/launch"
)

// boardLife is how long the scores and the results are served before they are read again.
const boardLife = 250 * time.Millisecond

// A Match is the server that a Site shows.
type Match interface {
	Status() server.Status
	// Arena is the one being played, or nil.
	Arena() *arena.Arena
	Evening() results.Evening
}

// A GameSource is a bundle.Builder.
type GameSource interface {
	Prepare(ctx context.Context) error
	Game() (*bundle.Game, error)
}

// Options say what a Site serves.
type Options struct {
	conf.Config
	Match Match
	// Port is the match's, and Socket takes its WebSockets.
	Port   uint16
	Socket http.Handler
	// Game may be nil, and then nobody can play in a browser.
	Game GameSource
	// Release is the version to show, and Executable the path of the file to offer.
	Release, Executable string
	// Licences returns the notices that go with the downloads. It may be nil.
	Licences func() ([]byte, error)
	// Cache is the folder for baked light.
	Cache string
	// OpenReplay opens the replay of a finished match by its bare name. It may be nil.
	OpenReplay func(name string) (*os.File, error)
	// Warn tells the host of a problem.
	Warn func(error)
}

// A Site is an [http.Handler] for a server with short timeouts, which it extends for downloads.
type Site struct {
	opts      Options
	mux       http.ServeMux
	lock      *lock
	downloads *downloads
	programs  *programs
	baker     *baker

	status                 *cached[server.Status]
	openBoard, lockedBoard *cached[template.HTML]
	results                *cached[results.Evening]
	resultsJSON            *cached[[]byte]

	stop    context.CancelFunc
	running sync.WaitGroup
}

// New starts a Site. It does not call the Match before it returns.
func New(opts Options) *Site {
	ctx, stop := context.WithCancel(context.Background())
	s := &Site{opts: opts, stop: stop, lock: newLock(opts.Password), programs: newPrograms(opts.Executable, opts.SecretBuiltIn)}
	s.status = &cached[server.Status]{life: 100 * time.Millisecond, make: func() server.Status { return opts.Match.Status() }}
	s.openBoard = &cached[template.HTML]{life: boardLife, make: func() template.HTML { return s.renderBoard(false) }}
	s.lockedBoard = &cached[template.HTML]{life: boardLife, make: func() template.HTML { return s.renderBoard(true) }}
	s.results = &cached[results.Evening]{life: boardLife, make: func() results.Evening { return opts.Match.Evening() }}
	s.resultsJSON = &cached[[]byte]{life: boardLife, make: s.encodeResults}
	s.downloads = newDownloads(opts.DownloadRate, s.status.get)
	s.baker = &baker{ctx: ctx, cache: opts.Cache, current: func() *arena.Arena { return opts.Match.Arena() }}

	s.mux.HandleFunc("GET /{$}", s.servePage)
	s.mux.HandleFunc("GET /board", s.serveBoard)
	s.mux.HandleFunc("GET /play", s.servePlay)
	s.mux.Handle("GET "+launch.SocketPath, opts.Socket)
	s.mux.HandleFunc("GET /game/{hash}/{file}", s.serveGame)
	s.mux.HandleFunc("GET /baked/{hash}/{part}", s.serveBaked)
	s.mux.HandleFunc("GET /static/{file}", serveStatic)
	s.mux.HandleFunc("GET /download", s.serveProgram)
	s.mux.HandleFunc("GET /download/{file}", s.serveProgram)
	s.mux.Handle("GET /unlock", s.lock.guard(http.RedirectHandler("/", http.StatusSeeOther)))
	s.mux.HandleFunc("GET /unlock/{attempt}/{$}", s.lock.serveForm)
	s.mux.HandleFunc("GET /matches", s.serveMatches)
	s.mux.HandleFunc("GET /licences", s.serveLicences)
	s.mux.Handle("GET /results", s.lock.guard(http.HandlerFunc(s.serveResults)))
	s.mux.Handle("GET /replays/{file}", s.lock.guard(http.HandlerFunc(s.serveReplay)))

	if opts.Game != nil {
		s.running.Go(func() {
			if err := opts.Game.Prepare(ctx); err != nil && ctx.Err() == nil {
				opts.Warn(err)
			}
		})
	}
	return s
}

const (
	// pagePolicy lets a page run only this site's scripts.
	pagePolicy = basePolicy + "script-src 'self'; connect-src 'self'"
	// gamePolicy allows more: Ebitengine calls eval, and the game follows the match to a new host.
	gamePolicy = basePolicy + "script-src 'self' 'unsafe-eval'; connect-src 'self' http: ws:"
	basePolicy = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
)

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")
	s.mux.ServeHTTP(w, r)
}

// Close stops the work in the background. Close the HTTP servers first.
func (s *Site) Close() {
	s.stop()
	s.running.Wait()
	s.baker.wait()
	s.programs.close()
}

// game returns the build for browsers, or why there is none.
func (s *Site) game() (*bundle.Game, error) {
	if s.opts.Game == nil {
		return nil, errors.New("this server has no build for browsers")
	}
	return s.opts.Game.Game()
}

// visitor is the IP address that a request came from.
func visitor(r *http.Request) netip.Addr {
	from, _ := netip.ParseAddrPort(r.RemoteAddr) // all that are not on TCP share the zero address
	return from.Addr().Unmap()
}

// A cached is a value that is made anew at most once in its life, so that visitors cannot keep the match's mutex busy.
type cached[T any] struct {
	life time.Duration
	make func() T

	mu    sync.Mutex
	value T
	at    time.Time
}

func (c *cached[T]) get() T {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.at) >= c.life {
		c.value, c.at = c.make(), time.Now()
	}
	return c.value
}
