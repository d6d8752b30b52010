package play

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/transport"
)

// portsTried is how far a default port moves on.
const portsTried = 64

// Hosted is a server that this program runs.
type Hosted struct {
	*server.Server
	// Port is the match's, and StatusPort that of /status. A solo match has neither.
	Port, StatusPort uint16

	library arena.Library
	status  *discover.StatusServer
	// started is closed once Server is set.
	started chan struct{}
	// err is why the server must not go on.
	err error
}

// newHosted is the body of a Game's Rules: it makes the game's side of net, which starts in an arena.
func newHosted(net *match.Server, opts Options, first *arena.Arena) *Hosted {
	h := &Hosted{Port: net.Port(), library: opts.Library, started: make(chan struct{})}
	defer close(h.started)
	if h.Port != 0 {
		h.err = h.serveStatus(opts)
	}
	h.Server = server.New(net, server.Options{
		Settings: opts.Settings, Arena: first, Library: opts.Library, Seed: rand.Uint64(),
		StatusPort: h.StatusPort, OnNews: opts.OnNews, OnClose: h.closeStatus,
	})
	return h
}

// Serve starts a dedicated server.
func Serve(opts Options) (*Hosted, error) {
	opts.Bots = max(opts.Bots, 0)
	if proto.Clean(opts.Name, proto.MaxServerName) == "" {
		opts.Name = "Lanfall server"
		if machine, err := os.Hostname(); err == nil {
			opts.Name = "Lanfall on " + machine
		}
	}
	// Nobody watches a dedicated server, so a mistake is best found now.
	for _, name := range opts.Rotation {
		if _, err := opts.Library.Open(name); err != nil {
			return nil, fmt.Errorf("ARENA_ROTATION: %w", err)
		}
	}
	first, warnings, err := opts.firstArena()
	if err != nil {
		return nil, err
	}
	var h *Hosted
	game, matchOptions := opts.NewGame(), opts.MatchOptions()
	game.Rules = func(net *match.Server) proto.Rules {
		h = newHosted(net, opts, first)
		for _, warning := range warnings {
			net.Defer(func() { opts.report(proto.News{Kind: proto.Info, Text: warning}) })
		}
		return h.Rules()
	}
	matchOptions.Socket, err = opts.listen()
	if err != nil {
		return nil, err
	}
	if _, err := game.Serve(matchOptions); err != nil {
		return nil, err
	}
	if h.err != nil {
		return nil, errors.Join(h.err, h.Net.Close())
	}
	return h, nil
}

func (o *Options) report(news proto.News) {
	if o.OnNews != nil {
		o.OnNews(news)
	}
}

// firstArena opens the arena that was asked for, or else the first of the
// rotation that can carry the mode, with a warning for each that cannot.
func (o *Options) firstArena() (first *arena.Arena, warnings []string, err error) {
	names := []string{o.Arena}
	if o.Arena == "" && len(o.Rotation) > 0 {
		names = o.Rotation
	}
	var unfit error
	for _, name := range names {
		a, err := o.Library.Open(name)
		if err != nil {
			return nil, nil, err
		}
		unfit = a.Supports(o.Mode)
		if unfit == nil {
			return a, warnings, nil
		}
		warnings = append(warnings, fmt.Sprintf("Warning: ARENA_ROTATION skips %s, which cannot carry %v.", proto.Clean(a.Name, proto.MaxServerName), o.Mode))
	}
	return nil, nil, unfit
}

// listen opens the match's port. A default one that is taken moves on, past
// the ports of discovery.
func (o *Options) listen() (transport.Socket, error) {
	for port := o.Game; ; port++ {
		if port == o.ServerBroadcast || port == o.ClientBroadcast {
			continue
		}
		sock, err := listenAt(port)
		if !errors.Is(err, transport.ErrInUse) {
			return sock, err
		}
		if o.GamePortChosen || port-o.Game >= portsTried || port == math.MaxUint16 {
			return nil, fmt.Errorf("UDP port %d is %w; stop what holds it, or choose another with -port or GAME_PORT", o.Game, transport.ErrInUse)
		}
	}
}

func listenAt(port uint16) (transport.Socket, error) {
	return transport.ListenUDP(fmt.Sprintf(":%d", port))
}

// Stop tells the clients and ends the server.
func (h *Hosted) Stop() {
	_ = h.Net.Close() // the clients have been told, or will time out
}

// Change begins a new match in an arena, given as for Library.Open. The empty
// name keeps the present arena.
func (h *Hosted) Change(arenaName string, mode entities.Mode) error {
	if arenaName == "" {
		return h.Restart(nil, mode)
	}
	a, err := h.library.Open(arenaName)
	if err != nil {
		return err
	}
	return h.Restart(a, mode)
}
