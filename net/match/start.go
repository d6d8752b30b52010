package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime"
	"time"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/ws"
)

// findWithin is how long Find looks for a server.
const findWithin = 8 * time.Second

// Solo starts a match for one player, with no network socket.
func (g Game[P, C]) Solo(opts Options) (*Client[P, C], error) {
	opts.Socket, opts.NoMigration, opts.Key = new(transport.Memory).Open(), true, session.Key{}
	return g.host(opts, false)
}

// Host starts a server that others on the LAN can find, and joins it.
func (g Game[P, C]) Host(opts Options) (*Client[P, C], error) { return g.host(opts, true) }

func (g *Game[P, C]) host(opts Options, listed bool) (*Client[P, C], error) {
	if err := g.open(&opts, opts.Port, true); err != nil {
		return nil, err
	}
	c := newClient(g, opts)
	host, node, err := migrate.Open(c.nodeConfig(), opts.Socket)
	if err != nil {
		return nil, errors.Join(err, opts.Socket.Close())
	}
	if listed {
		c.port = opts.Socket.Addr().Port()
	}
	c.node, c.server = node, g.newServer(opts, serverLink{Server: host.Server, host: host}, c.port)
	c.server.Do(c.server.rules.start)
	c.server.runner.start(g.discovery(opts))
	return c, nil
}

// Serve starts a dedicated server, which others on the LAN can find.
func (g Game[P, C]) Serve(opts Options) (*Server, error) {
	if err := g.open(&opts, opts.Port, false); err != nil {
		return nil, err
	}
	sock := opts.Socket
	if opts.Link != (netsim.Link{}) {
		sock = netsim.Wrap(sock, opts.Link, rand.Uint64())
	}
	link, err := session.Listen(g.sessionConfig(opts), sock)
	if err != nil {
		return nil, errors.Join(err, sock.Close())
	}
	s := g.newServer(opts, serverLink{Server: link}, sock.Addr().Port())
	s.Do(s.rules.start)
	s.runner.start(g.discovery(opts))
	return s, nil
}

// Join joins the server that Find gives for an address. Whether that works
// shows later, in the Client's Stage.
func (g Game[P, C]) Join(ctx context.Context, address string, opts Options) (*Client[P, C], error) {
	addr, err := g.Find(ctx, address, opts)
	if err != nil && opts.Socket != nil {
		err = errors.Join(err, opts.Socket.Close())
	}
	if err != nil {
		return nil, err
	}
	if err := g.open(&opts, 0, true); err != nil {
		return nil, err
	}
	c := newClient(&g, opts)
	c.port = opts.Socket.Addr().Port()
	c.node, err = migrate.Join(c.nodeConfig(), opts.Socket, addr)
	if err != nil {
		return nil, errors.Join(err, opts.Socket.Close())
	}
	c.node.SetReady(false)
	return c, nil
}

// open checks the game, and sees to it that opts has a socket.
func (g *Game[P, C]) open(opts *Options, port uint16, hasClient bool) (err error) {
	if err := g.check(*opts, hasClient); err != nil {
		if opts.Socket != nil {
			err = errors.Join(err, opts.Socket.Close())
		}
		return err
	}
	opts.ServerName = cmp.Or(opts.ServerName, g.Name)
	if opts.Socket == nil {
		opts.Socket, err = openSocket(port, !opts.NeverHost || port != 0)
	}
	return err
}

// openSocket opens a UDP socket with WebSockets beside it. In a browser there are only those.
func openSocket(port uint16, mayHost bool) (transport.Socket, error) {
	if runtime.GOOS == "js" {
		return ws.New(nil), nil
	}
	udp, err := transport.ListenUDP(fmt.Sprintf(":%d", port))
	if err != nil {
		return nil, err
	}
	sock := ws.New(udp)
	if mayHost {
		_ = sock.Listen() // if another program has the TCP port, the match is played over UDP alone
	}
	return sock, nil
}

// newServer returns a server whose match has yet to be started or restored.
func (g *Game[P, C]) newServer(opts Options, link serverLink, port uint16) *Server {
	s := &Server{options: opts, rate: g.rate(opts), registry: g.Player.Registry(), link: link, admins: admins{}, maxRewind: 250 * time.Millisecond}
	s.runner = runner{server: s, port: port, pacer: predict.NewPacer(s.rate.period()), clock: time.Now, done: make(chan struct{})}
	s.roster = roster{server: s, byPeer: map[session.Peer]*Player{}, strangers: map[session.Peer]time.Time{}}
	s.rounds = rounds{server: s, world: s.registry.NewWorld(int(s.rate), max(opts.FirstTick, 0))}
	s.clock = gameClock{opts.FirstTick, clockNews{snapshotTick: s.rounds.world.Tick(), gameTick: opts.FirstTick}}
	s.snapshots.server, s.migration.server = s, s
	s.recorder.init(s, g.replayCodec())
	s.rounds.begin(nil, Content{})
	s.link.types = g.sessionConfig(opts).Types
	s.Do(func() { s.rules = g.serverRules(s) })
	if link.host != nil {
		s.migration.enabled = s.rules.restore != nil && !opts.NoMigration
		link.host.SetMigration(s.migration.enabled)
	}
	return s
}

// takeOver starts the server of a player who has been promoted. If the match
// cannot be taken up, it returns the reason together with a server of a new match.
func (g *Game[P, C]) takeOver(opts Options, promotion migrate.Event, port uint16, content Content) (s *Server, err error) {
	link := serverLink{Server: promotion.Host.Server, host: promotion.Host}
	opts.NoMigration = false
	match, hidden, err := readSaved(promotion.State, promotion.Private)
	if err == nil {
		opts.TickRate, opts.FirstTick = match.round.TickRate, match.gameTick
		opts.ServerName, opts.MaxPeople = match.serverName, int(match.maxPeople)
		s = g.newServer(opts, link, port)
		s.Do(func() { err = s.migration.resume(match, hidden, content) })
		if err != nil {
			s.rules.closed()
		}
	}
	if err != nil {
		s = g.newServer(opts, link, port)
		s.Do(s.rules.start)
	}
	s.runner.start(g.discovery(opts))
	return s, err
}

// Browse starts a live list of this game's servers on the LAN.
func (g Game[P, C]) Browse(opts Options) (*discover.Browser, error) {
	return discover.Browse(g.discovery(opts))
}

// Find turns "host:port" into an address; the port may be left out if opts has
// one. Given no address, it returns the first server on the LAN that can be joined.
func (g Game[P, C]) Find(ctx context.Context, address string, opts Options) (netip.AddrPort, error) {
	if address != "" {
		addr, err := transport.Resolve(ctx, address, opts.Port)
		if err == nil && addr.Port() == 0 {
			err = fmt.Errorf("%q has no port: write it like 192.168.1.20:6172", address)
		}
		return addr, err
	}
	browser, err := g.Browse(opts)
	if err != nil {
		return netip.AddrPort{}, err
	}
	defer browser.Close()
	poll, giveUp := time.NewTicker(20*time.Millisecond), time.After(findWithin)
	defer poll.Stop()
	for {
		obstacle := errors.New("no server was found on the LAN. " + browser.Hint())
		for _, s := range browser.Servers() {
			obstacle = g.obstacle(s, opts)
			if obstacle == nil {
				return s.Addr, nil
			}
		}
		select {
		case <-ctx.Done():
			return netip.AddrPort{}, ctx.Err()
		case <-giveUp:
			return netip.AddrPort{}, obstacle
		case <-poll.C:
		}
	}
}

// obstacle is why a listed server cannot be joined, or nil.
func (g *Game[P, C]) obstacle(s discover.Server, opts Options) error {
	switch hasPassword := opts.Key != (session.Key{}); {
	case !s.Compatible && s.Version == g.Version:
		return fmt.Errorf("%q runs an older release, whose network version differs; use the same release on both", s.Name)
	case !s.Compatible:
		return fmt.Errorf("%q runs protocol version %d and this game %d; use the same release on both", s.Name, s.Version, g.Version)
	case s.Players >= s.MaxPlayers:
		return fmt.Errorf("%q is full; try again when somebody has left", s.Name)
	case s.Locked && !hasPassword:
		return fmt.Errorf("%q %w", s.Name, ErrNeedsPassword)
	case !s.Locked && hasPassword:
		return fmt.Errorf("%q has no password; join it without one", s.Name)
	}
	return nil
}

// ErrNeedsPassword is what Find wraps when the server that it found is locked and the Options have no Key.
var ErrNeedsPassword = errors.New("needs a password")
