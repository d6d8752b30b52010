package matchtest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
)

// A Rig is one game on a Network. It panics if the game cannot be started.
type Rig[P comparable, C any] struct {
	*Network
	// Game and Options are used for the servers and players that are added from now on.
	Game    match.Game[P, C]
	Options match.Options
	Players []*Player[P, C]

	dedicated *match.Server
	first     *Machine
}

// A Player is a client on a machine of its own.
type Player[P comparable, C any] struct {
	*match.Client[P, C]
	*Machine
	// Input, if set, gives each tick's command, and OnEvent is given each event.
	Input   func() C
	OnEvent func(match.Event)
}

// New returns a Rig with no server yet.
func New[P comparable, C any](game match.Game[P, C]) *Rig[P, C] {
	return &Rig[P, C]{Network: NewNetwork(), Game: game}
}

// Serve starts a dedicated server.
func (r *Rig[P, C]) Serve() *match.Server {
	m := r.Add(netsim.Link{})
	s := must(r.Game.Serve(m.Options(r.Options)))
	r.dedicated = s
	r.first = m
	m.Program = func(time.Time) { s.Update(m.Clock) }
	return s
}

// Host starts a listen server, and returns its own player.
func (r *Rig[P, C]) Host() *Player[P, C] {
	r.first = r.Add(netsim.Link{})
	return r.addPlayer(r.first, must(r.Game.Host(r.playerOptions(r.first))))
}

// Join adds a player behind a link, who joins the present server.
func (r *Rig[P, C]) Join(link netsim.Link) *Player[P, C] {
	target := r.first
	for _, p := range r.Players {
		if !p.Stalled && p.Server() != nil {
			target = p.Machine
		}
	}
	m := r.Add(link)
	return r.addPlayer(m, must(r.Game.Join(context.Background(), target.Address(), r.playerOptions(m))))
}

func (r *Rig[P, C]) playerOptions(m *Machine) match.Options {
	opts := m.Options(r.Options)
	if opts.Player == "" {
		opts.Player = fmt.Sprint("Player ", len(r.Players))
	}
	return opts
}

func (r *Rig[P, C]) addPlayer(m *Machine, c *match.Client[P, C]) *Player[P, C] {
	p := &Player[P, C]{Client: c, Machine: m}
	m.Program = func(now time.Time) {
		if s := c.Server(); s != nil {
			s.Update(m.Clock)
		}
		for ev := range c.Update(now, p.Input) {
			if p.OnEvent != nil {
				p.OnEvent(ev)
			}
		}
	}
	r.Players = append(r.Players, p)
	return p
}

// Server returns the match's server, or nil unless exactly one is running.
func (r *Rig[P, C]) Server() *match.Server {
	server := r.dedicated
	for _, p := range r.Players {
		if s := p.Server(); s != nil && !p.Stalled {
			if server != nil {
				return nil
			}
			server = s
		}
	}
	return server
}

// Settle lets time pass until there is one server and everybody who is neither
// stalled nor gone plays on it, for at most limit. It reports whether that came about.
func (r *Rig[P, C]) Settle(limit time.Duration) bool {
	return r.Until(limit, func() bool {
		return r.Server() != nil && !slices.ContainsFunc(r.Players, func(p *Player[P, C]) bool {
			heard := p.Stage() == match.Playing && p.Stats().Silence < time.Second/4
			return !heard && !p.Stalled && p.Stage() != match.Ended
		})
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
