// Package lab runs a real server and real clients in virtual time, for tests
// and benchmarks. An hour of play takes seconds.
package lab

import (
	"context"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play/swarm"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/match/matchtest"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/session"
)

// Lab is a match and its players. It panics where only a bug could fail.
type Lab struct {
	*matchtest.Network
	// Server is the dedicated one, or the one that a player has started last.
	Server  *server.Server
	Players []*Participant
	// Rate is the match's tick rate.
	Rate sim.Rate
	// OnLog, if set, hears the servers' logs, and OnTick what each tick cost in real time.
	OnLog  func(proto.LogEntry)
	OnTick func(match.TickCost)

	// Options are what each server starts from, also one that takes over later.
	Options server.Options

	shared    match.Options
	dedicated bool
	// host is the machine that runs Server.
	host   *matchtest.Machine
	arenas known
	atlas  *swarm.Atlas
	joined uint64
}

// Participant is one client in a Lab, on a machine of its own.
type Participant struct {
	*client.Client
	*matchtest.Machine
	hosted *server.Server
}

// Hosted returns the server that the player's program runs, or nil.
func (p *Participant) Hosted() *server.Server {
	if p.Net.Server() == nil {
		return nil
	}
	return p.hosted
}

// Settings are those of an endless deathmatch with the usual techniques on.
func Settings() server.Settings {
	return server.Settings{
		Name: "Lab", MaxPlayers: sim.MaxSeats, Skill: bot.Normal, EndPause: time.Second, Voting: true,
		Switches: server.Switches{LagCompensation: true, InterestManagement: true},
	}
}

func inline(job func()) { job() }

func newLab(opts server.Options, shared []match.Options) *Lab {
	rules := sim.Rules{TickRate: opts.TickRate}
	l := &Lab{Network: matchtest.NewNetwork(), Rate: rules.Rate(), Options: opts, arenas: known{opts.Library, opts.Arena}}
	if len(shared) > 0 {
		l.shared = shared[0]
	}
	l.Step, l.atlas = l.Rate.Period()/4, &swarm.Atlas{Arenas: l.arenas}
	l.shared.MaxPeople, l.shared.TickRate = opts.MaxPeople(), int(l.Rate)
	l.shared.OnTick = func(cost match.TickCost) {
		if l.OnTick != nil {
			l.OnTick(cost)
		}
	}
	l.Options.OnLog = func(n proto.LogEntry) {
		if l.OnLog != nil {
			l.OnLog(n)
		}
	}
	return l
}

// New starts a dedicated server. It and all players start from shared, if that is given.
func New(opts server.Options, shared ...match.Options) *Lab {
	l := newLab(opts, shared)
	l.Options.Dedicated = true
	l.dedicated, l.host = true, l.Add(netsim.Link{})
	game := proto.NewGame("lab", 1)
	game.Rules = func(net *match.Server) proto.Rules {
		l.Server = server.New(net, l.Options)
		return l.Server.Rules()
	}
	net, clock := must(game.Serve(l.host.Options(l.shared))), l.host.Clock
	l.host.Program = func(time.Time) { net.Update(clock) }
	return l
}

// NewHosted is New for a match that the first player to join hosts, and that can change hosts.
func NewHosted(opts server.Options, shared ...match.Options) *Lab { return newLab(opts, shared) }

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
func (l *Lab) Join(opts client.Options, link netsim.Link, identity session.Identity) *Participant {
	l.joined++
	opts.Background, opts.Impatient = inline, l.dedicated
	if opts.Arenas == nil {
		opts.Arenas = l.arenas
	}
	p := &Participant{Machine: l.Add(link)}
	matchOptions := opts.Complete(p.Options(l.shared))
	matchOptions.Identity = identity
	game := proto.NewGame("lab", 1)
	game.Rules = func(net *match.Server) proto.Rules {
		serverOptions := l.Options
		if p.Client != nil {
			serverOptions.Arena, serverOptions.Evening = p.HostableArena(), p.Evening()
		}
		p.hosted = server.New(net, serverOptions)
		l.Server, l.host = p.hosted, p.Machine
		return p.hosted.Rules()
	}
	p.Client = must(client.Connect(game, opts, func(game proto.Game) (*proto.Client, error) {
		if l.host == nil {
			return game.Host(matchOptions)
		}
		return game.Join(context.Background(), l.host.Address(), matchOptions)
	}))
	clock := p.Clock
	p.Program = func(now time.Time) {
		if net := p.Net.Server(); net != nil {
			net.Update(clock)
		}
		p.Update(now)
	}
	l.Players = append(l.Players, p)
	return p
}

// Address is where Server is reached.
func (l *Lab) Address() string { return l.host.Address() }

// JoinBot adds a player that a bot flies.
func (l *Lab) JoinBot(link netsim.Link) *Participant {
	return l.Join(l.Piloted(bot.Name(int(l.joined)), bot.Normal), link, session.Identity{})
}

// Piloted returns the options of a player that a bot flies.
func (l *Lab) Piloted(name string, skill bot.Skill) client.Options {
	return client.Options{Name: name, Arenas: l.atlas, Pilot: l.atlas.Pilot(skill, l.Seed<<16+l.joined)}
}

// Remove takes a player out. If polite it says goodbye first, or as a host hands over.
func (l *Lab) Remove(p *Participant, polite bool) {
	if !polite {
		p.Socket.SetLink(netsim.Link{Down: true})
	}
	_ = p.Close() // a socket in memory always closes
	l.Network.Remove(p.Machine)
	l.Players = slices.DeleteFunc(l.Players, func(other *Participant) bool { return other == p })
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

// Settle runs until every player plays, and a second more, and reports whether
// that came about.
func (l *Lab) Settle() bool {
	playing := l.Until(time.Minute, func() bool {
		return !slices.ContainsFunc(l.Players, func(p *Participant) bool { return p.Stage() != client.Playing })
	})
	l.Run(time.Second, nil)
	return playing
}

// Unite runs until the players are United, for at most limit, and reports whether they are.
func (l *Lab) Unite(limit time.Duration) bool { return l.Until(limit, l.United) }

// United reports whether all who are not stalled play on one host. If so, Server is that host's.
func (l *Lab) United() bool {
	var host *Participant
	for _, p := range l.Players {
		switch {
		case p.Stalled:
		case p.Stage() != client.Playing || p.Net.Stats().Silence > time.Second/4 || p.Hosted() != nil && host != nil:
			return false
		case p.Hosted() != nil:
			host = p
		}
	}
	if host != nil {
		l.Server, l.host = host.hosted, host.Machine
	}
	return host != nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
