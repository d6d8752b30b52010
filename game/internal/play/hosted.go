package play

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/succession"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

const (
	// maxRequest is the largest message that a server takes from a client.
	maxRequest = 4 << 10
	// portsTried is how far a default port moves on.
	portsTried = 64
)

// Hosted is a server running in its own goroutine.
type Hosted struct {
	*server.Server
	// Port is the match's, and StatusPort that of /status. A solo match has neither.
	Port, StatusPort uint16

	link    closer
	clock   func() time.Time
	advert  *advert
	library arena.Library
	cancel  context.CancelFunc
	done    chan struct{}

	hasHeir, handOver atomic.Bool
}

type closer interface{ Close(now time.Time) error }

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
	first, err := opts.firstArena()
	if err != nil {
		return nil, err
	}
	sock, err := opts.listen()
	if err != nil {
		return nil, err
	}
	if opts.Link != (Link{}) {
		sock = impair(sock, opts.Link)
	}
	cfg := opts.SessionConfig()
	cfg.MaxPeers, cfg.MaxMessage = opts.MaxPlayers, maxRequest
	link, err := session.Listen(cfg, sock)
	if err != nil {
		return nil, errors.Join(err, sock.Close())
	}
	h := newHosted(opts, server.New(link, opts.serverOptions(first)), link, time.Now)
	if err := h.advertise(opts, sock.Addr().Port()); err != nil {
		return nil, errors.Join(err, link.Close(time.Now()))
	}
	h.start(nil)
	return h, nil
}

func (o *Options) firstArena() (*arena.Arena, error) {
	name := o.Arena
	if name == "" && len(o.Rotation) > 0 {
		name = o.Rotation[0]
	}
	a, err := o.Library.Open(name)
	if err != nil {
		return nil, err
	}
	return a, a.Supports(o.Mode)
}

func (o *Options) serverOptions(first *arena.Arena) server.Options {
	return server.Options{Settings: o.Settings, Arena: first, Library: o.Library, Seed: rand.Uint64(), OnNews: o.OnNews}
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

func newHosted(opts Options, srv *server.Server, link closer, clock func() time.Time) *Hosted {
	return &Hosted{Server: srv, link: link, clock: clock, library: opts.Library, done: make(chan struct{})}
}

// start runs the server. heirs is its link if the match can outlive it, or else nil.
func (h *Hosted) start(heirs *succession.Host) {
	ctx, cancel := context.WithCancel(context.Background())
	h.cancel = cancel
	go func() {
		defer close(h.done)
		h.Run(ctx, h.clock, func(now time.Time) {
			h.advert.refresh(now, h.Server)
			if heirs == nil {
				return
			}
			_, hasHeir := heirs.Heir()
			if h.hasHeir.Store(hasHeir); heirs.Deposed {
				cancel()
			}
		})
		h.advert.close()
		// The clients have been told, or will time out; nothing more can be done.
		if heirs != nil && h.handOver.Load() {
			_ = heirs.HandOver(h.clock())
		} else {
			_ = h.link.Close(h.clock())
		}
	}()
}

func (h *Hosted) running() bool {
	select {
	case <-h.done:
		return false
	default:
		return true
	}
}

// Stop tells the clients and ends the server.
func (h *Hosted) Stop() { h.stop(false) }

func (h *Hosted) stop(handOver bool) {
	h.handOver.Store(handOver)
	h.cancel()
	<-h.done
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
