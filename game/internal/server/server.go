// Package server runs a match for its clients: it alone decides the game's
// state, and trusts nothing from them but commands.
//
// One goroutine calls [Server.Tick], or [Server.Run] to have it called. Any
// goroutine may call the host's commands and [Server.Status]. A mutex guards
// the world between them, and nothing does I/O while holding it.
package server

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Settings are what a host chooses.
type Settings struct {
	Name string
	Mode entities.Mode
	// MaxPlayers bounds people and bots together; bots give way to people.
	MaxPlayers, Bots int
	Skill            bot.Skill
	// The limits end a match; 0 is none. FragLimit is for a player in a
	// deathmatch, TeamFragLimit for a team, and CaptureLimit for flags.
	FragLimit, TeamFragLimit, CaptureLimit int
	TimeLimit, WarmUp, EndPause            time.Duration
	// Rotation lists the arenas to offer after a match; empty means all.
	Rotation []string
	Switches
}

// Switches turn the server's latency techniques on.
type Switches struct {
	// TimeWarp judges a shot against what the shooter saw.
	TimeWarp bool
	// TimeDelay holds back the players with the best links.
	TimeDelay bool
	// Filtering sends a client only what it could soon see or hear.
	Filtering bool
}

func (s *Settings) rules() sim.Rules {
	limits := [entities.Modes]int{s.FragLimit, s.TeamFragLimit, s.CaptureLimit}
	return sim.Rules{
		Mode: s.Mode, ScoreLimit: limits[s.Mode],
		TimeLimit: s.TimeLimit, WarmUp: s.WarmUp, EndPause: s.EndPause,
	}
}

func ticks(d time.Duration) int64 { return int64((d + sim.Period/2) / sim.Period) }

// Options are what a Server starts from.
type Options struct {
	Settings
	// Arena is the first one, and must support the mode. Library has the others.
	Arena   *arena.Arena
	Library arena.Library
	Seed    uint64
	// FirstTick is where the count of ticks starts.
	FirstTick int64
	// IsHost, if set, tells the host's own player from the others.
	IsHost func(session.Peer) bool
	// OnNews, if set, is called by Tick with the mutex free. It must not block.
	OnNews func(proto.News)
	// Background runs slow work, such as loading an arena. If nil, that
	// happens in a new goroutine.
	Background func(job func())
}

// Link is the server's end of the network: a session.Server, or a layer over one.
type Link interface {
	Poll(now time.Time) iter.Seq[session.Event]
	Send(to session.Peer, ch session.Channel, msg wire.Message) error
	Flush(now time.Time)
	Stats(of session.Peer) session.Stats
	Identity(of session.Peer) session.PublicKey
	Kick(who session.Peer, why string)
	Ban(who session.Peer, why string)
}

// Server is a running match and those that follow it.
type Server struct {
	link       Link
	onNews     func(proto.News)
	background func(func())

	mu    sync.Mutex
	world world
	// orders wait for the tick, which alone may touch the link.
	orders []func(*world)
}

// New returns a Server that plays over link. The caller closes the link after
// the last Tick.
func New(link Link, opts Options) *Server {
	s := &Server{link: link, onNews: opts.OnNews, background: opts.Background}
	if s.background == nil {
		s.background = func(job func()) { go job() }
	}
	s.world.init(link, opts)
	return s
}

// Run ticks 60 times a second by clock until ctx ends. after, if not nil, runs
// in the same goroutine each time that it wakes.
func (s *Server) Run(ctx context.Context, clock func() time.Time, after func(now time.Time)) {
	pacer := predict.NewPacer(sim.Period)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		}
		for range pacer.Due(clock()) {
			s.Tick(clock)
		}
		if after != nil {
			after(clock())
		}
		timer.Reset(max(pacer.Next().Sub(clock()), time.Millisecond/2))
	}
}

// Tick reads the network, steps the world once and writes the network. It
// returns how long, by clock, the snapshots took to choose, encode and send.
func (s *Server) Tick(clock func() time.Time) (snapshots time.Duration) {
	now := clock()
	s.locked(func(w *world) {
		w.beginTick(now)
		for _, order := range s.orders {
			order(w)
		}
		s.orders = nil
	})
	for ev := range s.link.Poll(now) {
		s.locked(func(w *world) { w.handle(ev) })
	}
	var news []proto.News
	var jobs []job
	var stepped time.Time
	s.locked(func(w *world) {
		w.step()
		stepped = clock()
		w.replicate()
		w.followMatch()
		news, w.news = w.news, nil
		jobs, w.jobs = w.jobs, nil
	})
	s.link.Flush(clock())
	snapshots = clock().Sub(stepped)

	for _, work := range jobs {
		s.background(func() { s.order(work()) })
	}
	if s.onNews != nil {
		for _, n := range news {
			s.onNews(n)
		}
	}
	return snapshots
}

// A job is slow work for the background. It returns what to do with its result.
type job func() func(*world)

func (s *Server) locked(f func(*world)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f(&s.world)
}

// order has the next tick run f.
func (s *Server) order(f func(*world)) {
	s.locked(func(*world) { s.orders = append(s.orders, f) })
}
