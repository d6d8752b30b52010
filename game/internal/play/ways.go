package play

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/conf"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/succession"
	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/transport"
)

// soloWarmUp is all the warm-up that is needed with nobody to wait for.
const soloWarmUp = 3 * time.Second

// Solo starts a match against bots, with no network socket. Like Host and Join
// it returns at once; a failure shows in the Match's Frame.
func Solo(opts Options) *Match {
	opts.Password, opts.WarmUp = "", min(opts.WarmUp, soloWarmUp)
	return begin(opts, true, func(_ context.Context, m *Match) (*migrate.Node, error) { return m.host(opts) })
}

// Host starts a listen server and joins it as an ordinary client, over memory.
func Host(opts Options) *Match {
	return begin(opts, false, func(_ context.Context, m *Match) (*migrate.Node, error) { return m.host(opts) })
}

func (m *Match) host(opts Options) (*migrate.Node, error) {
	opts.prepareToHost()
	first, err := opts.firstArena()
	if err != nil {
		return nil, err
	}
	var sock transport.Socket
	if m.solo {
		sock = new(transport.Memory).Open()
	} else if sock, err = opts.listen(); err != nil {
		return nil, err
	}
	host, node, err := migrate.Open(m.connection(opts), sock)
	if err != nil {
		return nil, errors.Join(err, sock.Close())
	}
	host.SetMigration(opts.Migration)
	link := succession.Begin(host, opts.serverOptions(first))
	hosted := newHosted(opts, link.Server, link, m.clock.now)
	if !m.solo {
		m.port = sock.Addr().Port()
		if err := hosted.advertise(opts, m.port); err != nil {
			return nil, errors.Join(err, link.Close(m.clock.now()), node.Close(m.clock.now()))
		}
	}
	hosted.start(link)
	m.locked(func() { m.hosted = hosted })
	return node, nil
}

// prepareToHost fills in what a player's own server needs.
func (o *Options) prepareToHost() {
	if o.Bots == conf.UsualBots {
		o.Bots = UsualBots
	}
	if proto.Clean(o.Name, proto.MaxServerName) == "" {
		o.Name = proto.CleanName(o.Player) + "'s game"
	}
	// The player's own client reports the news.
	o.OnNews = nil
}

// takeOver starts the server of a match whose host has gone. The mutex is held.
func (m *Match) takeOver(opts Options, promotion migrate.Event) {
	opts.prepareToHost()
	a := m.client.Arena()
	if a == nil {
		var err error
		if a, err = opts.Library.Open(""); err != nil {
			m.client.End(errors.Join(err, promotion.Host.Close(m.clock.now())))
			return
		}
	}
	opts.Mode, opts.StatusPortChosen = entities.Deathmatch, false
	link, err := succession.Inherit(promotion, opts.serverOptions(a))
	if err != nil {
		m.client.Note("The old match could not be taken up, so a new one begins.")
	}
	m.hosted = newHosted(opts, link.Server, link, m.clock.now)
	// Only a port that the user chose can fail, and there is none.
	_ = m.hosted.advertise(opts, m.port)
	m.hosted.start(link)
}

// Join joins the server at "host[:port]", or with no address the first
// joinable one that is found.
func Join(opts Options, address string) *Match {
	return begin(opts, false, func(ctx context.Context, m *Match) (*migrate.Node, error) {
		to, err := opts.Locate(ctx, address)
		if err != nil {
			return nil, err
		}
		sock, err := opts.guestSocket(to)
		if err != nil {
			return nil, err
		}
		m.port = sock.Addr().Port()
		return migrate.Join(m.connection(opts), sock, to)
	})
}

// guestSocket becomes the match's if the guest takes over, so it prefers the
// port that firewalls are opened for. It leaves that to a server on this machine.
func (o *Options) guestSocket(server netip.AddrPort) (transport.Socket, error) {
	if addr := server.Addr().Unmap(); addr.Is4() && !addr.IsLoopback() && !slices.Contains(discover.LocalAddrs(), addr) {
		if sock, err := listenAt(o.Game); err == nil {
			return sock, nil
		}
	}
	return listenAt(0)
}

// connection describes the player to package migrate.
func (m *Match) connection(opts Options) migrate.Config {
	cfg := opts.SessionConfig()
	cfg.Identity, cfg.MaxPeers, cfg.MaxMessage = opts.identity(), opts.MaxPlayers, maxRequest
	// Wrap runs before the client is shared, or else under the mutex.
	return migrate.Config{Session: cfg, Name: proto.CleanName(opts.Player), Wrap: func(sock transport.Socket) transport.Socket {
		m.socket = impair(sock, m.link)
		return m.socket
	}}
}
