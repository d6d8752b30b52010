package server

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// Status is a copy of what a host wants to know.
type Status struct {
	Settings
	Arena string
	Phase entities.Phase
	// Left is the time left in the phase, or 0 if it has no limit.
	Left       time.Duration
	TeamPoints [2]int
	// Players is in the order of the scoreboard.
	Players []PlayerStatus
	// HasHeir is set if the match could go on under another host.
	HasHeir bool
}

// PlayerStatus is one member's line in a Status.
type PlayerStatus struct {
	Slot           int
	Name           string
	Bot            bool
	Team           entities.Team
	Points, Deaths int
	Ping           time.Duration
	// In and Out are the bytes a second that the server gets from the player and sends.
	In, Out float64
}

// Status describes the server as it is now.
func (s *Server) Status() (status Status) {
	s.Net.Do(func() {
		status.Settings = s.settings
		if s.world == nil {
			return
		}
		status.Arena, status.Phase, status.TeamPoints = s.arena.name, s.world.Phase, s.world.TeamPoints
		status.Left, status.HasHeir = s.rate.Duration(max(s.world.Left(), 0)), s.Net.HasHeir()
		for m := range s.lobby.all {
			counts, link := s.handover.countsOf(m), m.Stats()
			status.Players = append(status.Players, PlayerStatus{
				Slot: m.ID, Name: m.Name, Bot: m.Bot, Team: s.lobby.teamOf(m), Points: int(counts[0]), Deaths: int(counts[1]),
				Ping: link.RTT, In: link.InRate, Out: link.OutRate,
			})
		}
	})
	slices.SortStableFunc(status.Players, func(a, b PlayerStatus) int { return cmp.Compare(b.Points, a.Points) })
	return status
}

// Inspect calls f with the present match and the mutex held, for tests and
// benchmarks that compare what players see with the truth.
func (s *Server) Inspect(f func(*sim.World)) { s.Net.Do(func() { f(s.world) }) }

// Kick sends a player away, and with ban keeps that player out while the server
// runs. who is a name, or a slot's number as in "#3" or "3".
func (s *Server) Kick(who string, ban bool) (name string, err error) {
	s.Net.Do(func() {
		var m *member
		m, err = s.lobby.find(who)
		switch {
		case err != nil:
			return
		case m.Host:
			err = errors.New("the host cannot be sent away; leave the match instead")
		case m.Bot && ban:
			err = errors.New("a bot cannot be banned; kick it to have one bot fewer")
		case m.Bot:
			s.settings.Bots = s.lobby.count - s.lobby.people - 1
			s.Net.Kick(m.Player, "")
		case ban:
			s.Net.Ban(m.Player, "")
		default:
			s.Net.Kick(m.Player, "")
		}
		name = m.Name
	})
	return name, err
}

// find reads "#3" as a slot. It refuses a "3" that is one player's name and another's slot.
func (l *lobby) find(who string) (*member, error) {
	var numbered, named *member
	number, marked := strings.CutPrefix(who, "#")
	if slot, err := strconv.Atoi(number); err == nil && slot >= 0 && slot < len(l.members) {
		numbered = l.members[slot]
	}
	for m := range l.all {
		if strings.EqualFold(m.Name, who) || named == nil && proto.SameName(m.Name, who) {
			named = m
		}
	}
	switch {
	case numbered != nil && (marked || named == nil || named == numbered):
		return numbered, nil
	case numbered != nil:
		return nil, fmt.Errorf("which do you mean? Write #%d for %s, or #%d for the player called %q", numbered.ID, numbered.Name, named.ID, named.Name)
	case named != nil:
		return named, nil
	}
	return nil, fmt.Errorf("nobody here is called %q; give a name, or a number from the list of players as in #0", who)
}

// Restart begins a new match. A nil arena means the present one. It refuses a
// mode that the arena cannot carry.
func (s *Server) Restart(a *arena.Arena, mode entities.Mode) (err error) {
	s.Net.Do(func() {
		a = cmp.Or(a, s.arena.Arena)
		err = a.Supports(mode)
		if err == nil {
			s.settings.Mode = mode
			s.beginMatch(a)
		}
	})
	return err
}

// Say sends a line of chat from the server itself.
func (s *Server) Say(text string) {
	line := proto.Chat{Slot: sim.Nobody, Text: proto.Clean(text, proto.MaxChat)}
	s.Net.Do(func() {
		s.tellAll(&line)
		s.log(proto.News{Kind: proto.Talk, Player: proto.ServerVoice, Text: line.Text})
	})
}

// SetBots sets how many bots there are, room permitting.
func (s *Server) SetBots(n int) { s.Net.Do(func() { s.settings.Bots = n }) }

// SetPaused stops the match, or lets it go on.
func (s *Server) SetPaused(paused bool) { s.Net.Do(func() { s.Net.SetPaused(paused) }) }

// SetSwitches turns the server's latency techniques on and off.
func (s *Server) SetSwitches(to Switches) {
	s.Net.Do(func() {
		s.settings.Switches = to
		s.applySwitches()
	})
}
