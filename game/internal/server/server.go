// Package server is Lanfall's side of a match.Server: it runs the rules of
// package sim, and decides who plays, on which team, and who is sent what.
//
// A [Server] is made of parts, a file each. Every part works on what they have
// in common (common.go) and holds only the other parts that it uses; [New] shows
// which. The Server itself runs them in turn in each tick.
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
	"github.com/lanfall-game/lanfall/game/internal/server/bans"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/session"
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
	// Key is the one that locks the server, and HasAdmin is set if it takes an admin password.
	Key      session.Key
	HasAdmin bool
	// Evening is the one to go on with, or zero for a new one. Earlier is what "evening resume" goes back to.
	Evening, Earlier results.Evening
	// Saver, if set, is given each result before anybody is told of it.
	Saver *results.Saver
	// Banned are kept out from the start, and Bans is where changes are written.
	Banned []bans.Ban
	Bans   bans.File
	// Reload reads config.txt again, and OnQuit has the server stopped, without blocking. Both may be nil.
	Reload func() (Reloaded, error)
	OnQuit func()
	// StatusPort is announced on the LAN, if not zero. HasPage is set if the web page is served there.
	StatusPort uint16
	HasPage    bool
	// OnLog and OnClose, if set, are called with the mutex free. They must not block.
	OnLog   func(proto.LogEntry)
	OnClose func()
}

// Server is a running match and those that follow it.
type Server struct {
	// Net stops the server, and tells whether it still runs.
	Net *match.Server

	*common
	options Options
	// matches counts those begun here, which varies their seeds.
	matches uint64
	// toldLobby is what the players were last told.
	toldLobby proto.Lobby

	publisher *publisher
	recording *recording
	evening   *evening
	scorer    *scorer
	clock     *clock
	organiser *organiser
	schedule  *schedule
	teams     *teams
	presence  *presence
	lesson    *lesson
	bots      *bots
	sanctions *sanctions
	polls     *polls
	chat      *chat
	heir      *heir
	console   *console.Console
}

// New returns the game's side of net. Call it from the Game's Rules, and return its Rules.
func New(net *match.Server, opts Options) *Server {
	c := &common{net: net, settings: opts.Settings, rate: sim.Rate(net.Round().TickRate), seed: opts.Seed, solo: opts.Solo, onLog: opts.OnLog}
	c.settings.Name = wire.Clean(c.settings.Name, proto.MaxServerName)
	c.settings.MaxPlayers = min(c.settings.MaxPlayers, sim.MaxSeats)
	c.settings.TickRate = c.rate

	s := &Server{Net: net, common: c, options: opts}
	s.publisher = newPublisher(c)
	s.evening = &evening{common: c, Evening: opts.Evening, earlier: opts.Earlier, key: opts.Key, saver: opts.Saver, onEnd: s.showFinale}
	s.recording = &recording{common: c, evening: s.evening}
	s.scorer = &scorer{common: c}
	s.clock = &clock{common: c, evening: s.evening}
	s.organiser = newOrganiser(c, s.evening, s.beginMatch)
	s.schedule = newSchedule(c, opts.Library, s.organiser, s.beginMatch)
	s.teams = &teams{common: c, scorer: s.scorer, evening: s.evening, organiser: s.organiser, begin: s.beginMatch}
	s.presence = &presence{common: c, teams: s.teams, organiser: s.organiser}
	s.lesson = newLesson(c, s.publisher)
	s.bots = &bots{common: c, practice: s.lesson.practice, dedicated: opts.Dedicated}
	s.sanctions = &sanctions{common: c, file: opts.Bans}
	s.sanctions.bans.SetStored(opts.Banned)
	s.polls = &polls{common: c, clock: s.clock, teams: s.teams, schedule: s.schedule, organiser: s.organiser, sanctions: s.sanctions, execute: s.Execute}
	s.chat = &chat{common: c, clock: s.clock, teams: s.teams, polls: s.polls, sanctions: s.sanctions, execute: s.Execute}
	s.heir = &heir{common: c, schedule: s.schedule}
	s.console = &console.Console{
		Do: net.Do, Announce: c.announceChange, Server: s,
		Clock: s.clock, Matches: s.schedule, Bots: s.bots, Teams: s.teams, Polls: s.polls,
		Sanctions: s.sanctions, Tournament: s.organiser, Evening: s.evening,
	}
	return s
}

// Rules are how package match runs the server.
func (s *Server) Rules() proto.Rules {
	return proto.Rules{
		Start: s.start, Admin: s.runRemote, AdminRefused: s.refuseRemote,
		Admit: s.admit, Joined: s.joined, Left: s.left, Dropped: s.dropped, Returned: s.returned,
		Spawn: s.spawn, Message: s.receive,
		Autopilot: s.bots.command, Run: s.run, Update: s.update, Publish: s.publish, Filter: s.publisher.review,
		Save: s.save, SavePrivate: s.savePrivate, Restore: s.restore,
		RebuildsEntities: true,
		Describe:         s.describe,
		Closed:           s.options.OnClose,
	}
}

func (s *Server) describe(info *discover.Info) {
	info.Name = s.settings.Name
	info.Map, info.Mode = s.arena.name, s.settings.Mode.String()
	info.Players, info.MaxPlayers = s.playing(), s.settings.MaxPlayers
	info.StatusPort = s.options.StatusPort
}

func (s *Server) start() {
	s.sanctions.enforce()
	_, mode := words.SplitEntry(s.options.Entry, s.settings.Mode)
	first := rotation.ChoiceOf(s.options.Arena, mode)
	first.At = slices.Index(s.settings.Rotation, s.options.Entry)
	s.beginMatch(first)
	if s.evening.ID == 0 {
		s.evening.begin()
	}
}

// run carries out one command, of a person or a bot.
func (s *Server) run(p *match.Player, tick match.Tick, cmd entities.Command) {
	var past sim.Past
	if cmd.Fire && s.settings.LagCompensation && p.Feed() != nil {
		past = s.publisher.rewind.to(s.net.SeenBy(p), tick.Number)
	}
	s.world.Run(tick.Number, p.ID, cmd, past)
}

// update ends a tick of the match. It does not run during a pause.
func (s *Server) update() {
	if s.scorer.abandoned {
		s.announce("The duel has no result: the other player may be playing on, out of reach.")
		s.beginMatch(s.current())
	}
	s.organiser.callDuellists()
	s.world.Held = s.net.Regrouping() || s.clock.holdsWarmUp()
	s.world.Waiting = s.clock.waiting()
	if s.every(time.Second) {
		s.teams.balance()
	}
	before := s.world.Phase
	s.world.EndTick()
	s.reportEvents()
	if s.world.Phase == entities.Over && !s.scorer.finished {
		s.finishMatch()
	}
	if s.world.Phase != before {
		s.enterPhase()
	}
	s.recording.endTick(before)
	if s.world.Finished() && !s.world.Waiting {
		s.schedule.playWinner()
	}
}

func (s *Server) enterPhase() {
	switch s.world.Phase {
	case entities.Playing:
		s.scorer.playedFrom = s.world.Tick
	case entities.Over:
		s.schedule.openBallot()
	}
	s.checkpoint()
}

func (s *Server) finishMatch() {
	result := s.scorer.finish(s.recording.fileName())
	s.organiser.record(result)
	s.evening.add(result)
	s.recording.addResult(result)
	for m := range s.all {
		m.ready = false
	}
}

// publish runs in every tick, also during a pause, before the snapshots are made.
func (s *Server) publish() {
	s.presence.update()
	s.clock.update()
	s.polls.update()
	s.organiser.update()
	s.evening.update()
	s.sanctions.update()
	s.heir.update()
	s.bots.fill()
	s.lesson.update()
	s.recording.update()
	s.tellPlayers()
	// A change of team between two ticks, or during a pause, may have been a death.
	s.reportEvents()
	s.publisher.publish(s.schedule.votes())
}

// beginMatch starts a match, with the same players at zero points.
func (s *Server) beginMatch(next rotation.Choice) {
	tick := s.net.Tick()
	var queue []int
	if s.world != nil {
		tick, queue = s.world.Tick, s.world.NextQueue()
	}
	s.unseatAll()
	s.schedule.moveTo(next)
	s.clock.reset()
	s.scorer.reset()
	s.evening.forgetAnnounced()
	s.organiser.reset()
	s.settings.Mode = next.Mode
	s.load(next.Arena, next.Name)
	s.matches++
	s.world = sim.NewWorld(next.Arena.In(next.Mode), s.settings.rules(), tick, s.seed+s.matches)
	if s.world.Rules.Spec().Queue {
		s.world.Queue = queue
	}
	setup, _ := wire.Marshal(&proto.Setup{Server: s.settings.Name, Arena: s.arena.name, Rules: s.world.Rules}) // the settings were checked as they came in
	s.net.NewRound(setup, s.arena.content())
	s.publisher.reset()
	s.recording.begin()
	s.applySwitches()
	s.log(proto.LogEntry{Kind: proto.Began, Text: s.matchTitle()})
}

// showFinale clears the arena for the end of the evening.
func (s *Server) showFinale() {
	s.organiser.stopIfRunning()
	s.beginMatch(s.current())
}

// reportEvents passes on what the rules have decided since the last call.
func (s *Server) reportEvents() {
	saved := false
	for _, n := range s.world.Events {
		if n.Kind == sim.Launched || n.Kind == sim.Burst || n.Kind == sim.Took {
			s.publisher.addTransient(n)
			continue
		}
		if !saved {
			s.checkpoint()
			saved = true
		}
		event := proto.GameEvent{Kind: n.Kind, Slot: n.Slot, Other: n.Other, Weapon: n.Weapon, Team: n.Team, Cause: n.Cause, Health: n.Health}
		s.tellAll(&event)
		if event.IsFrag() && s.publisher.phase == entities.Playing {
			s.recording.markHighlight()
		}
		if event.IsLogged() {
			s.log(event.LogEntry(s.who))
		}
	}
	s.world.Events = s.world.Events[:0]
}
