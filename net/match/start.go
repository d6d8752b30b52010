package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"runtime"
	"time"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/internal/predict"
	"github.com/lanfall-game/lanfall/net/internal/stream"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/ws"
)

// findWithin is how long Find looks for a server.
const findWithin = 8 * time.Second

// Solo starts a match for one player, with no network socket.
func (g Game[P, C]) Solo(opts Options) (*Client[P, C], error) {
	opts.Socket = new(transport.Memory).Open()
	opts.NoMigration = true
	opts.Key = session.Key{}
	return g.host(opts, false)
}

// Host starts a server that others on the LAN can find, and joins it.
func (g Game[P, C]) Host(opts Options) (*Client[P, C], error) {
	if runtime.GOOS == "js" {
		return nil, errors.New("a browser cannot host: join a match, or play alone")
	}
	return g.host(opts, true)
}

func (g *Game[P, C]) host(opts Options, listed bool) (*Client[P, C], error) {
	if err := g.open(&opts, opts.Port, true); err != nil {
		return nil, err
	}
	saved, err := g.prepare(&opts)
	if err != nil {
		return nil, errors.Join(err, opts.Socket.Close())
	}
	c := newClient(g, opts)
	host, node, err := migrate.Open(c.nodeConfig(), opts.Socket)
	if err != nil {
		return nil, errors.Join(err, opts.Socket.Close())
	}
	if listed {
		c.port = opts.Socket.Addr().Port()
	}
	c.node = node
	c.server, err = g.startServer(opts, network{Server: host.Server, host: host}, c.port, saved)
	if err != nil {
		return nil, errors.Join(err, node.Close(time.Now()))
	}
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
	saved, err := g.prepare(&opts)
	if err != nil {
		return nil, errors.Join(err, sock.Close())
	}
	listener, err := session.Listen(g.sessionConfig(opts), sock)
	if err != nil {
		return nil, errors.Join(err, sock.Close())
	}
	return g.startServer(opts, network{Server: listener}, sock.Addr().Port(), saved)
}

// prepare reads the saved game that a server is to go on from, if any, and sees to it that opts has an Identity.
func (g *Game[P, C]) prepare(opts *Options) (saved *savedGame, err error) {
	if opts.Resume != nil {
		saved, err = g.readSavedGame(opts)
	}
	if opts.Identity == (session.Identity{}) {
		opts.Identity, opts.madeIdentity = session.NewIdentity(), true
	}
	return saved, err
}

// startServer starts a new match or a saved one. If it fails, it closes the network.
func (g *Game[P, C]) startServer(opts Options, net network, port uint16, saved *savedGame) (*Server, error) {
	origin := Started
	if saved != nil {
		origin = Loaded
	}
	s, err := g.newServer(opts, net, port, origin)
	switch {
	case err != nil:
	case saved == nil:
		s.Do(s.rules.start)
	default:
		if s.Do(func() { err = s.load(saved) }); err != nil {
			s.runner.finish()
		}
	}
	if err != nil {
		return nil, errors.Join(err, net.close(time.Now(), false))
	}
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
	if sock, ok := stream.Of(opts.Socket).(*ws.Socket); ok && address == "" {
		if page, url, inPage := ws.PageServer(); inPage {
			sock.SetURL(page, url)
		}
	}
	c := newClient(&g, opts)
	c.port = opts.Socket.Addr().Port()
	c.node, err = migrate.Join(c.nodeConfig(), opts.Socket, addr)
	if err != nil {
		return nil, errors.Join(err, opts.Socket.Close())
	}
	c.node.SetReadiness(migrate.Unable)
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
	opts.NeverHost = opts.NeverHost || runtime.GOOS == "js"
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
func (g *Game[P, C]) newServer(opts Options, net network, port uint16, origin Origin) (s *Server, err error) {
	s = &Server{
		options: opts, rate: g.rate(opts), registry: g.registry(), messages: g.messageTypes(), origin: origin, term: rand.Uint64() | 1,
		network: net, handlers: map[reflect.Type]handler{}, admins: admins{}, maxRewind: 350 * time.Millisecond,
	}
	s.runner = runner{server: s, port: port, pacer: predict.NewPacer(s.rate.period()), clock: time.Now, done: make(chan struct{})}
	s.roster = roster{server: s, byPeer: map[session.Peer]*Player{}, strangers: map[session.Peer]time.Time{}}
	s.rounds = rounds{server: s, world: s.registry.NewWorld(int(s.rate), max(opts.FirstTick, 0))}
	s.clock = gameClock{opts.FirstTick, clockState{snapshotTick: s.rounds.world.Tick(), gameTick: opts.FirstTick}}
	s.snapshots.server = s
	s.checkpoints.server = s
	s.quorum.server = s
	s.quorum.foreign = map[uint64]int64{}
	if sock := s.WebSockets(); sock != nil && opts.Page != nil {
		sock.ServeFiles(opts.Page)
	}
	s.recorder.init(s, g.replayCodec())
	s.rounds.begin(nil, Content{})
	if s.Do(func() { err = g.openRules(s) }); err != nil {
		s.runner.finish()
		return nil, err
	}
	if host := net.host; host != nil {
		s.checkpoints.enabled = s.rules.restore != nil && !opts.NoMigration
		host.SetMigration(s.checkpoints.enabled)
		if s.rules.trustsGuests {
			host.TrustHeirs()
		}
	}
	return s, nil
}

// Browse starts a live list of this game's servers on the LAN.
func (g Game[P, C]) Browse(opts Options) (*discover.Browser, error) {
	return discover.Browse(g.discovery(opts))
}

// Find turns "host:port" into an address; the port may be left out if opts has
// one. Given no address, it returns the first server on the LAN that can be joined,
// or in a browser the one that has served the page.
func (g Game[P, C]) Find(ctx context.Context, address string, opts Options) (netip.AddrPort, error) {
	if address != "" {
		addr, err := transport.Resolve(ctx, address, opts.Port)
		if err == nil && addr.Port() == 0 {
			err = fmt.Errorf("%q has no port: write it like 192.168.1.20:6172", address)
		}
		return addr, err
	}
	if page, _, inPage := ws.PageServer(); inPage {
		return page, nil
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
