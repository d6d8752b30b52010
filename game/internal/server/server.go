// Package server is Lanfall's side of a match.Server: it runs the rules of
// package sim, and decides who plays, on which team, and who is sent what.
//
// Package match does the netcode, owns the goroutine and holds the mutex while
// it calls the [Server.Rules]. The other exported methods take that mutex
// themselves, so any goroutine may call them.
package server

import (
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Options are what a Server starts from.
type Options struct {
	Settings
	// Arena is the first one, and must support the mode. On a server that takes a
	// match over it should be that match's. Library has the others.
	Arena   *arena.Arena
	Library arena.Library
	// Entry is that of the rotation which Arena came from, if any.
	Entry string
	Seed  uint64
	// Dedicated and Solo say how the server is run. With neither, a player hosts for others.
	Dedicated, Solo bool
	// Evening holds the results of the matches before this one, oldest first.
	Evening []*results.Match
	// Banned are kept out from the start, and Bans is where changes are written.
	Banned []Ban
	Bans   BanFile
	// Reload reads config.txt again, and OnQuit has the server stopped, without blocking. Both may be nil.
	Reload func() (Reloaded, error)
	OnQuit func()
	// StatusPort is announced on the LAN, if not zero.
	StatusPort uint16
	// OnNews and OnClose, if set, are called with the mutex free. They must not block.
	OnNews  func(proto.News)
	OnClose func()
}

// Server is a running match and those that follow it.
type Server struct {
	// Net stops the server, and tells whether it still runs.
	Net *match.Server

	options  Options
	settings Settings
	rate     sim.Rate
	// arena and world are nil until the first match has begun.
	arena *loadedArena
	world *sim.World
	// matches counts those begun here, which varies their seeds.
	matches uint64

	lobby     lobby
	teams     teams
	bots      bots
	rotation  rotation
	publisher publisher
	sight     sight
	handover  handover
	starter   starter
	polls     polls
	bans      bans
	scorer    scorer
	lesson    lesson
	// toldLobby is what the players were last told.
	toldLobby proto.Lobby
	// notRecorded tells joiners why the present match has no replay, or is empty.
	notRecorded string

	// The present shot is meant for shotTick and judged against the moment rewoundTo. past reads both.
	shotTick  int64
	rewoundTo float64
	past      sim.Past
}

// New returns the game's side of net. Call it from the Game's Rules, and return its Rules.
func New(net *match.Server, opts Options) *Server {
	s := &Server{Net: net, options: opts, settings: opts.Settings, rate: sim.Rate(net.Round().TickRate)}
	s.settings.Name = wire.Clean(s.settings.Name, proto.MaxServerName)
	s.settings.MaxPlayers, s.settings.TickRate = min(s.settings.MaxPlayers, sim.MaxSeats), s.rate
	s.lobby.Server, s.teams.Server, s.bots.Server, s.rotation.Server = s, s, s, s
	s.publisher.Server, s.sight.Server, s.handover.Server = s, s, s
	s.starter.Server, s.polls.Server, s.bans.Server, s.scorer.Server = s, s, s, s
	s.rotation.at, s.rotation.usualMode, s.scorer.evening = -1, opts.Mode, opts.Evening
	s.lesson.Server, s.past = s, s.seenAt
	return s
}

// Rules are how package match runs the server.
func (s *Server) Rules() proto.Rules {
	return proto.Rules{
		Start: s.start, Admin: remote{s}.run, AdminRefused: remote{s}.refused,
		Admit: s.lobby.admit, Joined: s.lobby.joined, Left: s.lobby.left, Spawn: s.lobby.spawn, Message: s.lobby.receive,
		Autopilot: s.bots.command, Run: s.run, Update: s.update,
		Publish: func() {
			s.runLobby()
			s.bots.fill()
			s.lesson.update()
			s.publisher.publish()
			s.sight.review()
		},
		Save: s.handover.save, SavePrivate: s.handover.saveWorld, Restore: s.handover.restore, Merged: s.handover.readScores,
		RebuildsEntities: true,
		Describe: func(info *discover.Info) {
			info.Name, info.Map, info.Mode = s.settings.Name, s.arena.name, s.settings.Mode.String()
			info.Players, info.MaxPlayers, info.StatusPort = s.lobby.playing(), s.settings.MaxPlayers, s.options.StatusPort
		},
		Closed: s.options.OnClose,
	}
}

func (s *Server) start() {
	s.bans.set(s.options.Banned)
	s.rotation.at = slices.Index(s.settings.Rotation, s.options.Entry)
	_, s.settings.Mode = SplitEntry(s.options.Entry, s.settings.Mode)
	s.beginMatch(s.options.Arena)
}

// run carries out one command, of a person or a bot.
func (s *Server) run(p *match.Player, tick match.Tick, cmd entities.Command) {
	var past sim.Past
	if cmd.Fire && s.settings.LagCompensation && p.Feed() != nil {
		s.shotTick, s.rewoundTo, past = tick.Number, s.Net.SeenBy(p), s.past
	}
	s.lesson.run(tick.Number, s.lobby.members[p.ID], cmd, past)
}

// update ends a tick.
func (s *Server) update() {
	s.world.Held, s.world.Waiting = s.Net.Regrouping(), s.starter.waiting()
	if s.every(time.Second) {
		s.teams.balance()
	}
	phase := s.world.Phase
	s.world.EndTick()
	s.reportEvents()
	recording{s}.endTick(phase)
	if s.world.Phase != phase {
		if s.world.Phase == entities.Playing {
			s.scorer.playedFrom = s.world.Tick
		}
		s.handover.checkpoint()
	}
	if s.world.Phase == entities.Over && !s.scorer.finished {
		s.scorer.finish()
	}
	if s.world.Phase == entities.Over && phase != entities.Over {
		s.rotation.openBallot()
	}
	if s.world.Finished() {
		s.rotation.playWinner()
	}
}

// every reports whether this tick is one of those that lie d apart.
func (s *Server) every(d time.Duration) bool { return s.world.Tick%s.rate.Ticks(d) == 0 }

// beginMatch starts a match, with the same players at zero points.
func (s *Server) beginMatch(a *arena.Arena) {
	tick, queue := s.Net.Tick(), []int(nil)
	if s.world != nil {
		tick, queue = s.world.Tick, s.world.NextQueue()
	}
	s.lobby.unseatAll()
	s.rotation.ballot = nil
	s.rotation.locate(a)
	s.starter.reset()
	s.scorer.scorerState, s.scorer.finished = scorerState{}, false
	s.load(a, s.arena.nameFor(a))
	s.matches++
	s.world = sim.NewWorld(a.In(s.settings.Mode), s.settings.rules(), tick, s.options.Seed+s.matches)
	if s.world.Rules.Spec().Queue {
		s.world.Queue = queue
	}
	setup, _ := wire.Marshal(&proto.Setup{Server: s.settings.Name, Arena: s.arena.name, Rules: s.world.Rules}) // the settings were checked as they came in
	s.Net.NewRound(setup, s.arena.content())
	s.publisher.reset()
	s.applySwitches()
	s.log(proto.News{Kind: proto.Began, Text: s.billing()})
}

// billing names the match's mode and arena.
func (s *Server) billing() string {
	if s.world.Rules.Instagib {
		return s.world.Rules.Mode.Title() + " with instagib in " + s.arena.name
	}
	return s.world.Rules.Mode.Title() + " in " + s.arena.name
}

func (s *Server) applySwitches() {
	var rewind, delay time.Duration
	if s.settings.LagCompensation {
		rewind = maxRewind
	}
	if s.settings.InputDelay {
		delay = maxInputDelay
	}
	s.Net.SetMaxRewind(rewind)
	s.Net.SetMaxInputDelay(delay)
}

// reportEvents passes on what the rules have decided since the last call.
func (s *Server) reportEvents() {
	saved := false
	for _, n := range s.world.News {
		if n.Kind == sim.Launched || n.Kind == sim.Burst || n.Kind == sim.Took {
			s.publisher.addTransient(n)
			continue
		}
		if !saved {
			s.handover.checkpoint()
			saved = true
		}
		event := proto.GameEvent{Kind: n.Kind, Slot: n.Slot, Other: n.Other, Weapon: n.Weapon, Team: n.Team, Cause: n.Cause, Health: n.Health}
		s.tellAll(&event)
		recording{s}.witness(&event)
		if event.IsNews() {
			s.log(event.News(s.lobby.who))
		}
	}
	s.world.News = s.world.News[:0]
}

// tell and tellAll send one of package proto's messages, whose limits the server keeps to.
func (s *Server) tell(m *member, msg wire.Message) { _ = s.Net.Send(m.Player, msg) }
func (s *Server) tellAll(msg wire.Message)         { _ = s.Net.Broadcast(msg) }

// announce tells everybody, and the server's own log.
func (s *Server) announce(text string) {
	text = wire.Clean(text, proto.MaxChat)
	s.tellAll(&proto.Notice{Text: text})
	s.log(proto.News{Kind: proto.Info, Text: text})
}

func (s *Server) log(news proto.News) {
	if s.options.OnNews != nil {
		s.Net.Defer(func() { s.options.OnNews(news) })
	}
}
