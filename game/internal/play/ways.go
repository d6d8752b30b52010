package play

import (
	"context"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/conf"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

// soloWarmUp is all the warm-up that is needed with nobody to wait for.
const soloWarmUp = 3 * time.Second

// Solo starts a match against bots, with no network socket. Like Host and Join
// it returns at once; a failure shows in the Match's Frame.
func Solo(opts Options) *Match {
	opts.Password, opts.WarmUp = "", min(opts.WarmUp, soloWarmUp)
	return begin(opts, true, func(_ context.Context, m *Match) (*session.Client, error) { return m.host(opts) })
}

// Host starts a listen server and joins it as an ordinary client, over memory.
func Host(opts Options) *Match {
	return begin(opts, false, func(_ context.Context, m *Match) (*session.Client, error) { return m.host(opts) })
}

func (m *Match) host(opts Options) (*session.Client, error) {
	if opts.Bots == conf.UsualBots {
		opts.Bots = UsualBots
	}
	if proto.Clean(opts.Name, proto.MaxServerName) == "" {
		opts.Name = proto.CleanName(opts.Player) + "'s game"
	}
	first, err := opts.firstArena()
	if err != nil {
		return nil, err
	}
	var udp transport.Socket
	if !m.solo {
		if udp, err = opts.listen(); err != nil {
			return nil, err
		}
	}
	var memory transport.Memory
	inside, cfg := memory.Open(), opts.SessionConfig()
	// The player's own client reports the news.
	opts.OnNews = nil
	hosted, err := host(opts, cfg, first, m.clock.now, udp, inside)
	if err != nil {
		return nil, err
	}
	m.locked(func() { m.hosted = hosted })
	return m.dial(opts, cfg, memory.Open(), inside.Addr())
}

// Join joins the server at "host[:port]", or with no address the first
// joinable one that is found.
func Join(opts Options, address string) *Match {
	return begin(opts, false, func(ctx context.Context, m *Match) (*session.Client, error) {
		to, err := opts.Locate(ctx, address)
		if err != nil {
			return nil, err
		}
		udp, err := transport.ListenUDP(":0")
		if err != nil {
			return nil, err
		}
		return m.dial(opts, opts.SessionConfig(), udp, to)
	})
}

func (m *Match) dial(opts Options, cfg session.Config, sock transport.Socket, to netip.AddrPort) (*session.Client, error) {
	cfg.Identity = opts.identity()
	m.socket = opts.impair(sock)
	return session.Dial(cfg, m.socket, to)
}
