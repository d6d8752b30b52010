package server

import (
	"errors"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// readyCountdown is the warm-up that is left once everybody is ready.
	readyCountdown = 5 * time.Second
	// hostCountdown follows the host's word to start or to resume.
	hostCountdown = 3 * time.Second
)

// starter holds the warm-up until the people are ready, and pauses the match.
type starter struct {
	*Server
	startState
}

// startState is what a starter passes to the next host. A new match clears it.
type startState struct {
	// forced is set once the host has started the match without waiting.
	forced bool
	paused bool
	// resumeIn is the ticks until a paused match goes on, or 0 until it is resumed.
	resumeIn int64
}

func (s *startState) wire(c *wire.Codec) {
	wire.Bits(c, &s.resumeIn, 16)
	c.Bool(&s.forced)
	c.Bool(&s.paused)
}

func (s *starter) reset() {
	if s.paused {
		s.Net.SetPaused(false)
	}
	s.startState = startState{}
}

// asksForReady reports whether the warm-up depends on the players being ready.
func (s *starter) asksForReady() bool {
	return s.settings.ReadyUp && !s.forced && s.world.Phase == entities.WarmUp
}

// waiting reports whether the warm-up must go on: a person who is to play is
// not ready or still loading, or there is no such person.
func (s *starter) waiting() bool {
	if !s.asksForReady() {
		return false
	}
	anybody := false
	for m := range s.lobby.all {
		if m.Bot || s.lobby.teamOf(m) == entities.Spectator {
			continue
		}
		if !m.ready || !m.seated {
			return true
		}
		anybody = true
	}
	return !anybody
}

func (s *starter) setReady(m *member, ready bool) error {
	switch {
	case !s.asksForReady():
		return errors.New("the match is not waiting for anybody")
	case s.lobby.wishOf(m) == entities.Spectator:
		return errors.New("the match does not wait for spectators")
	}
	m.ready = ready
	return nil
}

// force ends the warm-up without waiting for anybody.
func (s *starter) force() (string, error) {
	switch {
	case s.world.Phase != entities.WarmUp:
		return "", errors.New("the warm-up is over already; restart begins the match again")
	case !s.world.CanStart():
		return "", errors.New("there are too few players for " + s.world.Rules.Mode.Title() + "; wait for more, or add bots")
	case s.paused:
		return "", errors.New("the match is paused; resume it first")
	}
	s.forced, s.world.Waiting = true, false
	s.world.PhaseEnds = min(s.world.PhaseEnds, s.world.Tick+s.rate.Ticks(hostCountdown))
	return "The match is starting.", nil
}

func (s *starter) pause() (string, error) {
	if s.paused && s.resumeIn == 0 {
		return "", errors.New("the match is paused already; resume lets it go on")
	}
	s.paused, s.resumeIn = true, 0
	s.Net.SetPaused(true)
	return "The match is paused.", nil
}

func (s *starter) resume() (string, error) {
	if !s.paused || s.resumeIn > 0 {
		return "", errors.New("the match is not paused")
	}
	s.resumeIn = s.rate.Ticks(hostCountdown)
	return "The match goes on in 3 seconds.", nil
}

// countDown runs in every tick, also during a pause.
func (s *starter) countDown() {
	if s.resumeIn <= 0 || s.Net.Regrouping() {
		return
	}
	s.resumeIn--
	if s.resumeIn == 0 {
		s.paused = false
		s.Net.SetPaused(false)
	}
}

// wholeSeconds rounds ticks up, so that a countdown ends as it reaches 0.
func (s *Server) wholeSeconds(ticks int64) int {
	return int((max(ticks, 0) + int64(s.rate) - 1) / int64(s.rate))
}

// describeLobby is what the players are told of the arrangements.
func (s *Server) describeLobby() proto.Lobby {
	return proto.Lobby{
		ReadyUp: s.starter.asksForReady(), Locked: s.teams.locked, Voting: s.settings.Voting,
		Paused: s.starter.paused, ResumeIn: s.wholeSeconds(s.starter.resumeIn), Poll: s.polls.describe(),
	}
}

// runLobby moves on what does not stop for a pause, and tells everybody of changes.
func (s *Server) runLobby() {
	s.starter.countDown()
	s.polls.judge()
	// In a large match many vote at once, so changes are sent together.
	const tellEvery = 100 * time.Millisecond
	if s.Net.World().Tick()%s.rate.Ticks(tellEvery) != 0 {
		return
	}
	if lobby := s.describeLobby(); lobby != s.toldLobby {
		s.toldLobby = lobby
		s.tellAll(&s.toldLobby)
	}
}
