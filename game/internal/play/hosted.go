package play

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

// maxRequest is the largest message that a server takes from a client.
const maxRequest = 4 << 10

// Hosted is a server running in its own goroutine.
type Hosted struct {
	*server.Server
	// Port is the match's, and StatusPort that of /status. A solo match has neither.
	Port, StatusPort uint16

	advert *advert
	library arena.Library
	cancel  context.CancelFunc
	done    chan struct{}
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
	first, err := opts.firstArena()
	if err != nil {
		return nil, err
	}
	udp, err := opts.listen()
	if err != nil {
		return nil, err
	}
	if opts.Link != (Link{}) {
		udp = opts.impair(udp)
	}
	return host(opts, opts.SessionConfig(), first, time.Now, udp, nil)
}

func (o *Options) firstArena() (*arena.Arena, error) {
	a, err := o.Library.Open(o.Arena)
	if err != nil {
		return nil, err
	}
	return a, a.Supports(o.Mode)
}

// listen opens the match's port.
func (o *Options) listen() (transport.Socket, error) {
	if !o.GamePortChosen {
		return transport.ListenUDPFrom(o.Game)
	}
	sock, err := transport.ListenUDP(fmt.Sprintf(":%d", o.Game))
	if errors.Is(err, transport.ErrInUse) {
		return nil, fmt.Errorf("UDP port %d is %w; stop what holds it, or choose another with -port or GAME_PORT", o.Game, transport.ErrInUse)
	}
	return sock, err
}

// host runs a server on a UDP socket, a socket in memory, or both.
func host(opts Options, cfg session.Config, first *arena.Arena, clock func() time.Time, udp, memory transport.Socket) (*Hosted, error) {
	h := &Hosted{library: opts.Library, done: make(chan struct{})}
	var socks []transport.Socket
	if memory != nil {
		socks = append(socks, memory)
	}
	if udp != nil {
		socks, h.Port = append(socks, udp), udp.Addr().Port()
	}
	cfg.MaxPeers, cfg.MaxMessage, cfg.Identity = opts.MaxPlayers, maxRequest, session.Identity{}
	link, err := session.Listen(cfg, socks...)
	if err != nil {
		return nil, err
	}
	h.Server = server.New(link, server.Options{
		Settings: opts.Settings, Arena: first, Library: opts.Library, Seed: rand.Uint64(), OnNews: opts.OnNews,
	})
	if udp != nil {
		if h.advert, err = advertise(opts, h.Server, h.Port); err != nil {
			return nil, errors.Join(err, link.Close(clock()))
		}
		h.StatusPort = h.advert.info.StatusPort
	}
	ctx, cancel := context.WithCancel(context.Background())
	h.cancel = cancel
	go func() {
		defer close(h.done)
		if h.advert == nil {
			h.Run(ctx, clock, nil)
		} else {
			h.Run(ctx, clock, func(now time.Time) { h.advert.refresh(now, h.Server) })
			h.advert.close()
		}
		// The clients have been told, or will time out; nothing more can be done.
		_ = link.Close(clock())
	}()
	return h, nil
}

// Stop tells the clients and ends the server.
func (h *Hosted) Stop() {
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
