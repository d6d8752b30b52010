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
	s.locked(func(w *world) {
		status = Status{Settings: w.settings, Arena: w.venue.name, Phase: w.match.Phase, TeamPoints: w.match.TeamPoints}
		status.Left = time.Duration(max(w.match.PhaseEnds-w.match.Tick, 0)) * sim.Period
		for _, m := range w.members {
			if m == nil {
				continue
			}
			at := w.standingOf(m)
			line := PlayerStatus{Slot: m.Slot, Name: m.Name, Bot: m.Bot, Team: at.Team, Points: at.Points, Deaths: at.Deaths}
			if m.person != nil {
				line.Ping, line.In, line.Out = m.stats.RTT, m.stats.InRate, m.stats.OutRate
			}
			status.Players = append(status.Players, line)
		}
	})
	slices.SortStableFunc(status.Players, func(a, b PlayerStatus) int { return cmp.Compare(b.Points, a.Points) })
	return status
}

// Kick sends a player away, and with ban keeps that player out while the server
// runs. who is a name, or a slot's number.
func (s *Server) Kick(who string, ban bool) (name string, err error) {
	var m *member
	s.locked(func(w *world) { m = w.find(who) })
	switch {
	case m == nil:
		return "", fmt.Errorf("nobody here is called %q; give a name or a number from the list of players", who)
	case m.Host:
		return "", errors.New("the host cannot be sent away; leave the match instead")
	case m.Bot && ban:
		return "", errors.New("a bot cannot be banned; kick it to have one bot fewer")
	}
	s.order(func(w *world) {
		switch {
		case w.members[m.Slot] != m:
		case m.Bot:
			w.settings.Bots = w.count() - len(w.people) - 1
			w.remove(m, "kicked")
		case ban:
			w.link.Ban(m.peer, "")
		default:
			w.link.Kick(m.peer, "")
		}
	})
	return m.Name, nil
}

// find prefers "#3" as a slot, then a name, then "3" as a slot.
func (w *world) find(who string) *member {
	number, marked := strings.CutPrefix(who, "#")
	slot, err := strconv.Atoi(number)
	numbered := err == nil && slot >= 0 && slot < len(w.members)
	for _, m := range w.members {
		if m != nil && strings.EqualFold(m.Name, who) && (!marked || !numbered) {
			return m
		}
	}
	if numbered {
		return w.members[slot]
	}
	return nil
}

// Restart begins a new match. A nil arena means the present one. It refuses a
// mode that the arena cannot carry.
func (s *Server) Restart(a *arena.Arena, mode entities.Mode) error {
	if a == nil {
		s.locked(func(w *world) { a = w.venue.Arena })
	}
	if err := a.Supports(mode); err != nil {
		return err
	}
	s.order(func(w *world) {
		w.settings.Mode = mode
		w.beginMatch(a, w.match.Tick)
	})
	return nil
}

// Say sends a line of chat from the server itself.
func (s *Server) Say(text string) {
	line := proto.Chat{Slot: sim.Nobody, Text: proto.Clean(text, proto.MaxChat)}
	s.order(func(w *world) {
		w.tellAll(&line)
		w.news = append(w.news, proto.News{Kind: proto.Talk, Player: proto.ServerVoice, Text: line.Text})
	})
}

// SetBots sets how many bots there are, room permitting.
func (s *Server) SetBots(n int) { s.locked(func(w *world) { w.settings.Bots = n }) }

// SetSwitches turns the server's latency techniques on and off.
func (s *Server) SetSwitches(to Switches) { s.locked(func(w *world) { w.settings.Switches = to }) }
