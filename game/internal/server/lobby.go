package server

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

func (s *Server) admit(r *match.JoinRequest) error {
	if err := s.sanctions.bans.Check(r.Identity, r.Addr.Addr(), s.net.Now()); err != nil {
		return err
	}
	profile, playing := proto.ReadProfile(r.Data), s.playing()
	switch {
	case profile.Spectator && s.people-playing >= maxSpectators:
		return fmt.Errorf("%d spectators are watching already", maxSpectators)
	case !profile.Spectator && playing >= s.settings.MaxPlayers, s.people >= sim.MaxSeats:
		return match.ErrFull
	}
	for !profile.Spectator && playing+s.count-s.people >= s.settings.MaxPlayers || s.count >= sim.MaxSeats {
		s.bots.removeOne()
	}
	r.Name, r.Info = s.names.Unique(proto.CleanName(r.Name)), profile.Bytes()
	return nil
}

func (s *Server) joined(p *match.Player) {
	if p.Restored {
		return // restoring the match has made it a member
	}
	m := s.add(p)
	if p.Bot {
		return
	}
	if m.idling.idle {
		m.wish, m.idling = m.idling.team, idling{}
	}
	switch {
	case proto.ReadProfile(p.Info).Spectator:
		m.wish = entities.Spectator
	case s.teams.locked && !m.returning:
		m.wish = entities.Spectator
		s.notify(m, "The teams are locked, so you are watching.")
	case !s.net.Regrouping() && !s.teams.locked && !s.teams.hasRoom(m, m.wish):
		// Whoever comes back keeps their team only if that leaves the teams even.
		m.wish = entities.Free
	}
	s.recording.explainTo(m)
	s.sanctions.noteVisitor(m)
	s.log(proto.LogEntry{Kind: proto.Joined, Player: m.Name})
}

// add makes a member of a player, from its Memo if it has been here before.
func (s *Server) add(p *match.Player) *member {
	m := &member{
		Player: p, vote: noVote, watcher: watcher{wanted: sim.Nobody, following: sim.Nobody},
		chatLimit:    rate.NewLimiter(1, 5),
		commandLimit: rate.NewLimiter(2, 8),
		teamLimit:    rate.NewLimiter(rate.Every(3*time.Second), 2),
		nameLimit:    rate.NewLimiter(rate.Every(10*time.Second), 3),
		arenaLimit:   rate.NewLimiter(2, 16),
	}
	s.readMemo(m)
	s.insert(m)
	return m
}

// spawn gives a player a seat, unless it has one already, and its entities.
func (s *Server) spawn(p *match.Player) entities.Self {
	m := s.members[p.ID]
	switch {
	case m.seated:
		s.presence.bringBack(m)
	case m.Bot:
		s.world.JoinBot(m.ID, m.wish)
		s.fillSeat(m)
	default:
		s.world.Join(m.ID, m.wish)
		s.seatOf(m).ExpectCommandYaw(m.commandYaw)
		s.fillSeat(m)
		s.presence.restoreBody(m)
	}
	s.publisher.addPlayer(m)
	return s.publisher.selfOf(m)
}

// fillSeat gives the seat that a member has just taken the member's score and handicap.
func (s *Server) fillSeat(m *member) {
	m.seated = true
	s.seatOf(m).Handicap = m.handicap
	s.readScore(m)
}

// unseatAll readies the members for the next match, on the same teams.
func (s *Server) unseatAll() {
	for m := range s.all {
		m.wish = s.wishOf(m)
		if m.Bot {
			m.wish = entities.Free
		}
		if m.seated {
			m.commandYaw = s.seatOf(m).CommandYaw()
		}
		m.seated = false
		// Whoever got ready on the end screen is not asked again.
		m.ready = m.ready && s.world.Phase == entities.Over
		m.vote = noVote
		m.brain = nil
		m.body = keptBody{}
		m.watcher.following = sim.Nobody
	}
}

// dropped and returned keep the log true of who is connected, although the place is held in between.
func (s *Server) dropped(p *match.Player) {
	s.log(proto.LogEntry{Kind: proto.Left, Player: p.Name, Text: session.TimedOut.String()})
}

func (s *Server) returned(p *match.Player) {
	s.log(proto.LogEntry{Kind: proto.Joined, Player: p.Name})
}

func (s *Server) left(p *match.Player, why session.Reason) {
	m := s.members[p.ID]
	s.presence.keepBody(m)
	s.writeScore(m)
	s.writeMemo(m)
	s.scorer.noteDeparture(m)
	if why.Code == session.TimedOut {
		s.scorer.noteTimeout(m)
	}
	if !m.Bot {
		s.sanctions.noteVisitor(m)
	}
	if !m.Bot && !m.Dropped {
		s.log(proto.LogEntry{Kind: proto.Left, Player: m.Name, Text: why.Text})
	}
	s.world.Leave(m.ID)
	// A flag that the member dropped is an event that needs the name.
	s.reportEvents()
	s.publisher.removePlayer(m)
	s.remove(m)
	m.seated = false
}

// receive answers a member. What makes no sense now is ignored, since it may
// have made sense when it was sent.
func (s *Server) receive(from *match.Player, message wire.Message) {
	m := s.members[from.ID]
	switch msg := message.(type) {
	case *proto.Active:
		s.presence.noteInput(m)
	case *proto.Chat:
		s.presence.noteInput(m)
		s.chat.receive(m, msg)
	case *proto.JoinTeam:
		s.presence.noteInput(m)
		if err := s.teams.change(m, msg.Team); err != nil {
			s.refuse(m, err)
		}
	case *proto.Vote:
		s.presence.noteInput(m)
		s.schedule.vote(m, int(msg.Choice))
	case *proto.Watch:
		m.watcher.wanted = msg.Slot
	case *proto.Study:
		s.lesson.subscribe(m, *msg)
	case *proto.CatchUp:
		s.sanctions.noteVisitor(m)
		s.schedule.offerArenas(m)
		m.backlog = slices.Insert(s.evening.missing(msg.Has), 1, wire.Message(&s.organiser.told))
	case *proto.AskCard:
		s.schedule.sendCard(m, msg.Name)
	case *proto.ArenaKept:
		s.heir.kept(m, msg.Hash)
	}
}

// tellPlayers tells everybody of changes to the arrangements, and somebody who has just connected all of them.
func (s *Server) tellPlayers() {
	// In a large match many vote at once, so changes are sent together.
	const tellEvery = 100 * time.Millisecond
	due := s.every(tellEvery)
	if due {
		if lobby := s.describeLobby(); lobby != s.toldLobby {
			s.toldLobby = lobby
			s.tellAll(&s.toldLobby)
		}
	}
	for m := range s.all {
		if len(m.backlog) > 0 {
			s.sendBacklog(m)
		}
		feed := m.Feed()
		if feed == nil {
			continue
		}
		connected := feed != m.toldOn
		if connected {
			m.toldOn = feed
			s.tell(m, &s.toldLobby)
			s.schedule.showBallot(m)
			s.lesson.showRoom(m)
		}
		if connected || due {
			s.tellPersonal(m, connected)
		}
	}
}

func (s *Server) describeLobby() proto.Lobby {
	lobby := proto.Lobby{
		ReadyUp: s.clock.asksForReady(), Locked: s.teams.locked, Voting: s.settings.Voting, HasAdmin: s.options.HasAdmin,
		Pause: s.clock.pause, ResumeIn: s.wholeSeconds(s.clock.resumeIn), Awaited: s.clock.missingDuellists(),
		IdleSeconds: s.wholeSeconds(s.presence.idleTicks()), Poll: s.polls.describe(),
	}
	if s.options.HasPage {
		lobby.PagePort = s.options.StatusPort
	}
	if names, ticksLeft := s.organiser.awaited(); names != "" {
		lobby.Awaited, lobby.WalkoverIn = names, s.wholeSeconds(ticksLeft)
	}
	return lobby
}

func (s *Server) tellPersonal(m *member, always bool) {
	now := proto.Personal{IdleIn: s.presence.warningFor(m), Idle: m.idling.idle, Ignored: m.ignored, Muted: s.sanctions.mutedKeys}
	told := &m.toldPersonal
	if always || now.IdleIn != told.IdleIn || now.Idle != told.Idle || !slices.Equal(now.Ignored, told.Ignored) || !slices.Equal(now.Muted, told.Muted) {
		*told = now
		s.tell(m, told)
	}
}

// sendBacklog sends one message a tick, and none while the connection is behind, so that its queue cannot overflow.
func (s *Server) sendBacklog(m *member) {
	if m.Stats().Queued < maxQueued {
		s.tell(m, m.backlog[0])
		m.backlog = m.backlog[1:]
	}
}

// maxQueued is how many bytes may wait on a connection before what is not urgent is held back.
const maxQueued = 64 << 10
