package server

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Inspect calls f with the present match and the mutex held, for tests and
// benchmarks that compare what players see with the truth.
func (s *Server) Inspect(f func(*sim.World)) { s.Net.Do(func() { f(s.world) }) }

// Kick sends a player away, and with ban keeps that player out for good. who is
// a name, or a slot's number as in "#3" or "3". If only writing the ban to its
// file fails, it returns both the name and an error.
func (s *Server) Kick(who string, ban bool) (name string, err error) {
	var banned []Ban
	s.Net.Do(func() {
		var m *member
		m, err = s.lobby.find(who)
		switch {
		case err != nil:
		case !ban || m.Host:
			err = s.kick(m, "")
		case m.Bot:
			err = errors.New("a bot cannot be banned; kick it to have one bot fewer")
		case !m.Connected():
			err = errors.New(m.Name + " is reconnecting; try again in a moment")
		default:
			banned = append(banned, s.bans.add(m))
		}
		if err == nil {
			name = m.Name
		}
	})
	if banned != nil {
		if err := s.options.Bans.update(banned, nil); err != nil {
			return name, fmt.Errorf("%s is banned only until the server stops: %w", name, err)
		}
	}
	return name, err
}

func (s *Server) kick(m *member, why string) error {
	switch bots := s.lobby.count - s.lobby.people; {
	case m.Host:
		return errors.New("the host cannot be sent away; leave the match instead")
	case m.Bot && s.settings.Fill > 0:
		s.settings.Bots, s.settings.Fill = 0, s.lobby.playing()+bots-1
	case m.Bot:
		s.settings.Bots = bots - 1
	}
	s.Net.Kick(m.Player, why)
	return nil
}

// find reads "#3" as a slot. It refuses a "3" that is one player's name and another's slot.
func (l *lobby) find(who string) (*member, error) {
	var numbered, named *member
	who = unquote(who)
	if who == "" {
		return nil, errors.New("the player is missing; give a name, or a number from the list of players as in #0")
	}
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
	return nil, fmt.Errorf("nobody here is called %.40q; give a name, or a number from the list of players as in #0", who)
}

// Restart begins a new match. A nil arena means the present one. It refuses a
// mode that the arena cannot carry.
func (s *Server) Restart(a *arena.Arena, mode entities.Mode) (err error) {
	s.Net.Do(func() {
		a = cmp.Or(a, s.arena.Arena)
		err = a.Supports(mode)
		if err != nil {
			return
		}
		if mode != s.settings.Mode {
			s.settings.Mode, s.rotation.usualMode = mode, mode
		}
		s.beginMatch(a)
	})
	return err
}

// Say sends a line of chat from the server itself.
func (s *Server) Say(text string) {
	line := proto.Chat{Slot: sim.Nobody, Text: wire.Clean(text, proto.MaxChat)}
	s.Net.Do(func() {
		s.tellAll(&line)
		s.log(proto.News{Kind: proto.Talk, Player: proto.ServerVoice, Text: line.Text})
	})
}

// SetBots sets how many bots there are, room permitting.
func (s *Server) SetBots(n int) { s.Configure(func(to *Settings) { to.Bots, to.Fill = n, 0 }) }

// Configure changes the settings. The bots and the switches follow at once, and
// the rules from the next match. Use Restart for another mode.
func (s *Server) Configure(change func(*Settings)) {
	s.Net.Do(func() {
		skill := s.settings.Skill
		change(&s.settings)
		s.settings.Name = wire.Clean(s.settings.Name, proto.MaxServerName)
		s.applySwitches()
		for m := range s.lobby.all {
			if s.settings.Skill != skill {
				m.brain = nil
			}
		}
	})
}

// SetPaused stops the match, or lets it go on.
func (s *Server) SetPaused(paused bool) { s.Net.Do(func() { s.Net.SetPaused(paused) }) }

// SetSwitches turns the server's latency techniques on and off.
func (s *Server) SetSwitches(to Switches) { s.Configure(func(all *Settings) { all.Switches = to }) }
