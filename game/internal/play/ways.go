package play

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
	"github.com/lanfall-game/lanfall/net/ws"
)

// soloWarmUp is all the warm-up that is needed with nobody to wait for.
const soloWarmUp = 3 * time.Second

// Solo starts a match against bots, with no network socket. Like Host and Join
// it returns at once; a failure shows in the Match's Frame.
func Solo(opts Options) *Match {
	opts.Password = ""
	opts.AdminPassword = ""
	opts.WarmUp = min(opts.WarmUp, soloWarmUp)
	return begin(opts, true, func(_ context.Context, m *Match) (*client.Client, error) {
		return m.host(opts, proto.Game.Solo)
	})
}

// Host starts a listen server and joins it as an ordinary client, over memory.
func Host(opts Options) *Match {
	return begin(opts, false, func(_ context.Context, m *Match) (*client.Client, error) {
		return m.host(opts, func(game proto.Game, matchOptions match.Options) (_ *proto.Client, err error) {
			matchOptions.Socket, err = opts.listen()
			if err != nil {
				return nil, err
			}
			return game.Host(matchOptions)
		})
	})
}

// Join joins the server at "host[:port]", or with no address the first
// joinable one that is found.
func Join(opts Options, address string) *Match {
	return begin(opts, false, func(ctx context.Context, m *Match) (*client.Client, error) {
		to, err := opts.Locate(ctx, address)
		if err != nil {
			return nil, err
		}
		return m.connect(opts, opts.MatchOptions(), server.Options{}, func(game proto.Game, matchOptions match.Options) (_ *proto.Client, err error) {
			matchOptions.Socket, err = opts.guestSocket(to)
			if err != nil {
				return nil, err
			}
			return game.Join(ctx, to.String(), matchOptions)
		})
	})
}

// A starter is one of a Game's ways to start.
type starter func(proto.Game, match.Options) (*proto.Client, error)

func (m *Match) host(opts Options, start starter) (*client.Client, error) {
	shared := opts.MatchOptions()
	first, warnings, err := opts.startingPoint(m.solo, shared.Key)
	if err != nil {
		return nil, err
	}
	c, err := m.connect(opts, shared, first, start)
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		c.Note(warning)
	}
	return c, nil
}

// connect starts the player's client. A host gives what its server starts from.
func (m *Match) connect(opts Options, shared match.Options, first server.Options, start starter) (c *client.Client, err error) {
	player := client.Options{Name: opts.Player, Colour: uint8(opts.Colour), Spectator: opts.Spectate, Arenas: opts.Library, AwaitPrepared: true}
	m.saver = opts.newSaver(func(text string) { m.withClient(func(c *client.Client) { c.Note(text) }) })
	player.OnResult, player.OnEvening = m.saver.Save, m.saver.SaveHeader
	matchOptions := player.Complete(shared)
	matchOptions.Identity = opts.Identity()
	opts.prepareToHost()
	game := opts.NewGame()
	matchOptions.NeverHost = !canHost
	game.Rules = func(net *match.Server) proto.Rules {
		if !canHost {
			return proto.Rules{}
		}
		// Once the client runs, a new server follows another, even if it must start the match anew.
		if c != nil {
			first = opts.takingOver(c, shared.Key)
			opts.Mode, opts.StatusPortChosen = entities.Deathmatch, false
		}
		first.Saver = m.saver
		h, rules := newHosted(net, opts, first)
		m.hosted.Store(h)
		return rules
	}
	c, err = client.Connect(game, player, func(game proto.Game) (*proto.Client, error) { return start(game, matchOptions) })
	return c, err
}

// prepareToHost fills in what a player's own server needs.
func (o *Options) prepareToHost() {
	if o.Bots == conf.UsualBots {
		o.Bots = UsualBots
	}
	if wire.Clean(o.Name, proto.MaxServerName) == "" {
		o.Name = proto.CleanName(o.Player) + "'s game"
	}
	// The player's own client reports what happens.
	o.OnLog, o.onWarning = nil, o.OnLog
}

// guestSocket becomes the match's if the guest takes over, so it prefers the
// port that firewalls are opened for. It leaves that to a server on this machine.
func (o *Options) guestSocket(host netip.AddrPort) (transport.Socket, error) {
	if !canHost {
		return o.browserSocket(), nil
	}
	sock, err := o.guestPort(host)
	if err != nil {
		return nil, err
	}
	// Browsers ask the heirs where the match is. If the TCP port is taken, they cannot follow it here.
	_ = sock.Listen()
	return sock, nil
}

func (o *Options) browserSocket() *ws.Socket {
	sock := ws.New(nil)
	sock.SetURL(o.PageMatch, o.SocketURL)
	return sock
}

func (o *Options) guestPort(host netip.AddrPort) (*ws.Socket, error) {
	if addr := host.Addr().Unmap(); addr.Is4() && !addr.IsLoopback() && !slices.Contains(discover.LocalAddrs(), addr) {
		if sock, err := listenAt(o.Game); err == nil {
			return sock, nil
		}
	}
	return listenAt(0)
}
