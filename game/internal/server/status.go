package server

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/console"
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
	// PlacesTaken counts the Players other than spectators.
	PlacesTaken int
	// Paused, Waiting and Locked are as the host has arranged.
	Paused, Waiting, Locked bool
	// HasHeir is set if the match could go on under another host.
	HasHeir bool
	// Lobby and Bracket are as the players were last told.
	Lobby   proto.Lobby
	Bracket proto.Bracket
	// ArenasToSend counts those of the rotation that the chosen heir does not have yet.
	ArenasToSend int
}

// PlayerStatus is one member's line in a Status.
type PlayerStatus struct {
	Slot           int
	Name           string
	Bot, Awaited   bool
	Team           entities.Team
	Points, Deaths int
	// Dropped is set for somebody whose place is held. Queued is the place in a duel's queue, where 1 is next, or 0.
	Idle, Dropped bool
	Queued        int
	// Local marks the player whose program runs the server.
	Local bool
	Ping  time.Duration
	// In and Out are the bytes a second that the server gets from the player and sends.
	In, Out float64
}

// Status describes the server as it is now.
func (s *Server) Status() (status Status) {
	s.net.Do(func() {
		status.Settings = s.settings
		if s.world == nil {
			return
		}
		status.Arena = s.arena.name
		status.Phase = s.world.Phase
		status.Left = s.rate.Duration(s.world.Left())
		status.TeamPoints = s.world.TeamPoints
		status.PlacesTaken = s.playing() + s.count - s.people
		status.Paused = s.clock.pause != proto.NotPaused
		status.Waiting = s.world.Waiting
		status.Locked = s.teams.locked
		status.HasHeir = s.net.HasHeir()
		status.ArenasToSend = len(s.heir.waiting)
		status.Lobby = s.toldLobby
		status.Bracket = s.organiser.told
		for m := range s.all {
			counts, stats := s.countsOf(m), m.Stats()
			status.Players = append(status.Players, PlayerStatus{
				Slot: m.ID, Name: m.Name, Bot: m.Bot, Local: m.Host, Team: s.teamOf(m), Points: int(counts[0]), Deaths: int(counts[1]),
				Awaited: s.clock.asksForReady() && status.Waiting && s.clock.awaits(m) && !m.ready,
				Idle:    m.idling.idle, Dropped: !m.Bot && !m.Connected(), Queued: s.teams.queuePlace(m),
				Ping: stats.RTT, In: stats.InRate, Out: stats.OutRate,
			})
		}
	})
	slices.SortStableFunc(status.Players, func(a, b PlayerStatus) int { return cmp.Compare(b.Points, a.Points) })
	return status
}

func (s *Status) phaseWord() string { return [...]string{"warm-up", "playing", "over"}[s.Phase] }

// String is the status as a line and a table, for a terminal.
func (s *Status) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s in %s, %s", s.Name, s.Mode.Title(), s.Arena, s.phaseWord())
	if awaited := s.names(func(p PlayerStatus) bool { return p.Awaited }); s.Waiting {
		fmt.Fprintf(&text, ", waiting for %s", cmp.Or(awaited, "players"))
	} else if s.Left > 0 {
		fmt.Fprintf(&text, ", %v left", s.Left.Round(time.Second))
	}
	if s.Paused {
		text.WriteString(", paused")
	}
	if s.Mode.HasTeams() {
		fmt.Fprintf(&text, ", %v %d, %v %d", entities.Orange, s.TeamPoints[0], entities.Blue, s.TeamPoints[1])
	}
	fmt.Fprintf(&text, ", %d of %d places taken\n", s.PlacesTaken, s.MaxPlayers)

	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "#\tTEAM\tSCORE\tDEATHS\tPING\tIN B/s\tOUT B/s\tNAME")
	for _, p := range s.Players {
		link := fmt.Sprintf("%d ms\t%.0f\t%.0f", p.Ping.Milliseconds(), p.In, p.Out)
		if p.Bot {
			link = "bot\t-\t-"
		}
		fmt.Fprintf(table, "%d\t%s\t%d\t%d\t%s\t%s\n", p.Slot, p.side(), p.Points, p.Deaths, link, p.Name)
	}
	table.Flush()
	return strings.TrimSpace(text.String())
}

// side is the player's team, or why they are in none.
func (p *PlayerStatus) side() string {
	switch {
	case p.Dropped:
		return "Dropped"
	case p.Idle:
		return "Idle"
	case p.Queued > 0:
		return fmt.Sprint("Queue ", p.Queued)
	}
	return p.Team.String()
}

func (s *Status) names(of func(PlayerStatus) bool) string {
	var names []string
	for _, p := range s.Players {
		if of(p) {
			names = append(names, p.Name)
		}
	}
	return strings.Join(names, ", ")
}

// Report returns the Status as a table, and for scripts.
func (s *Server) Report() (string, *console.Report) {
	status := s.Status()
	report := &console.Report{
		Name: status.Name, Map: status.Arena, Mode: status.Mode.String(), Phase: status.phaseWord(), Paused: status.Paused,
		Players: []console.PlayerReport{},
	}
	for _, p := range status.Players {
		report.Players = append(report.Players, console.PlayerReport{
			Number: p.Slot, Name: p.Name, Bot: p.Bot, Team: p.Team.String(), Score: p.Points, Deaths: p.Deaths,
			Ping: float64(p.Ping.Microseconds()/10) / 100, In: p.In, Out: p.Out,
		})
	}
	return status.String(), report
}
