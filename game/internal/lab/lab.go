// Package lab runs a real server and real clients over memory buffers in
// virtual time, for tests and benchmarks. An hour of play takes seconds.
package lab

import (
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/swarm"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

// Lab is a server and its players. It panics where only a bug could fail.
type Lab struct {
	Server  *server.Server
	Link    *session.Server
	Players []*Player
	// Now is the virtual time, which advances by Step.
	Now  time.Time
	Step time.Duration
	// OnNews, if set, hears the server's news, and OnTick how long each tick
	// took in real time.
	OnNews func(proto.News)
	OnTick func(time.Duration)

	config session.Config
	memory transport.Memory
	socket transport.Socket
	pacer  *predict.Pacer
	arenas known
	atlas  *swarm.Atlas
	joined uint64
}

// Player is one client in a Lab.
type Player struct {
	*client.Client
	Link   *session.Client
	Socket *netsim.Socket
	// Now is the player's own clock, which runs Speed times as fast as the Lab's.
	Now   time.Time
	Speed float64
	// Stalled stops the player's program, as a suspended laptop would.
	Stalled bool
}

// Settings are those of an endless deathmatch with the usual techniques on.
func Settings() server.Settings {
	return server.Settings{
		Name: "Lab", MaxPlayers: sim.MaxSeats, Skill: bot.Normal, EndPause: time.Second,
		Switches: server.Switches{TimeWarp: true, Filtering: true},
	}
}

func inline(job func()) { job() }

// New starts a server.
func New(opts server.Options) *Lab {
	l := &Lab{
		Now: time.Unix(1e9, 0), Step: sim.Period / 4, pacer: predict.NewPacer(sim.Period),
		config: session.Config{Name: "lab", Types: proto.Types(), MaxPeers: opts.MaxPlayers},
		arenas: known{opts.Library, opts.Arena},
	}
	l.atlas = &swarm.Atlas{Arenas: l.arenas}
	l.socket = l.memory.Open()
	l.Link = must(session.Listen(l.config, l.socket))
	opts.Background, opts.OnNews = inline, func(n proto.News) {
		if l.OnNews != nil {
			l.OnNews(n)
		}
	}
	l.Server = server.New(l.Link, opts)
	return l
}

// known is a library that also has the Lab's first arena.
type known struct {
	arena.Library
	first *arena.Arena
}

func (k known) Find(hash [32]byte) (*arena.Arena, bool) {
	if hash == k.first.Hash {
		return k.first, true
	}
	return k.Library.Find(hash)
}

// Join adds a player behind a link. A zero identity is a new one.
func (l *Lab) Join(opts client.Options, link netsim.Link, identity session.Identity) *Player {
	l.joined++
	if opts.Background = inline; opts.Arenas == nil {
		opts.Arenas = l.arenas
	}
	cfg := l.config
	cfg.Identity = identity
	p := &Player{Now: l.Now, Speed: 1, Socket: netsim.Wrap(l.memory.Open(), link, l.joined)}
	p.Link = must(session.Dial(cfg, p.Socket, l.socket.Addr()))
	p.Client = client.New(p.Link, opts)
	l.Players = append(l.Players, p)
	return p
}

// JoinBot adds a player that a bot flies.
func (l *Lab) JoinBot(link netsim.Link) *Player {
	opts := client.Options{Name: bot.Name(int(l.joined)), Arenas: l.atlas, Pilot: l.atlas.Pilot(bot.Normal, l.joined)}
	return l.Join(opts, link, session.Identity{})
}

// Remove takes a player out, who says goodbye first if polite.
func (l *Lab) Remove(p *Player, polite bool) {
	if !polite {
		p.Socket.SetLink(netsim.Link{Down: true})
	}
	_ = p.Link.Close(p.Now)
	l.Players = slices.DeleteFunc(l.Players, func(other *Player) bool { return other == p })
}

// Run lets time pass. each, if not nil, runs after every Step.
func (l *Lab) Run(d time.Duration, each func()) {
	l.Until(d, func() bool {
		if each != nil {
			each()
		}
		return false
	})
}

// Until lets time pass until done, for at most limit, and reports whether it is.
func (l *Lab) Until(limit time.Duration, done func() bool) bool {
	clock := func() time.Time { return l.Now }
	for end := l.Now.Add(limit); l.Now.Before(end); {
		l.Now = l.Now.Add(l.Step)
		for range l.pacer.Due(l.Now) {
			began := time.Now()
			if l.Server.Tick(clock); l.OnTick != nil {
				l.OnTick(time.Since(began))
			}
		}
		for _, p := range l.Players {
			if p.Now = p.Now.Add(time.Duration(float64(l.Step) * p.Speed)); !p.Stalled {
				p.Update(p.Now)
			}
		}
		if done() {
			return true
		}
	}
	return false
}

// Settle runs until every player plays, and a second more, and reports whether
// that came about.
func (l *Lab) Settle() bool {
	playing := l.Until(time.Minute, func() bool {
		return !slices.ContainsFunc(l.Players, func(p *Player) bool { return p.Stage() != client.Playing })
	})
	l.Run(time.Second, nil)
	return playing
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
