package server

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/lanfall-game/lanfall/entities"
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
}

// PlayerStatus is one member's line in a Status.
type PlayerStatus struct {
	Slot           int
	Name           string
	Bot, Awaited   bool
	Team           entities.Team
	Points, Deaths int
	// Local marks the player whose program runs the server.
	Local bool
	Ping  time.Duration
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
		status.Paused, status.Waiting, status.Locked = s.starter.paused, s.world.Waiting, s.teams.locked
		status.PlacesTaken = s.lobby.playing() + s.lobby.count - s.lobby.people
		for m := range s.lobby.all {
			counts, link := s.handover.countsOf(m), m.Stats()
			status.Players = append(status.Players, PlayerStatus{
				Slot: m.ID, Name: m.Name, Bot: m.Bot, Local: m.Host, Team: s.lobby.teamOf(m), Points: int(counts[0]), Deaths: int(counts[1]),
				Awaited: status.Waiting && !m.Bot && !m.ready && s.lobby.teamOf(m) != entities.Spectator,
				Ping:    link.RTT, In: link.InRate, Out: link.OutRate,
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
		fmt.Fprintf(table, "%d\t%v\t%d\t%d\t%s\t%s\n", p.Slot, p.Team, p.Points, p.Deaths, link, p.Name)
	}
	table.Flush()
	return strings.TrimSpace(text.String())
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

// teams lists who is on which side.
func (s *Status) teams() string {
	sides := []entities.Team{entities.Free, entities.Spectator}
	if s.Mode.HasTeams() {
		sides = []entities.Team{entities.Orange, entities.Blue, entities.Spectator}
	}
	var lines []string
	for _, team := range sides {
		title := map[entities.Team]string{entities.Free: "Playing", entities.Spectator: "Watching"}[team]
		lines = append(lines, cmp.Or(title, team.String())+": "+cmp.Or(s.names(func(p PlayerStatus) bool { return p.Team == team }), "nobody"))
	}
	if s.Locked {
		lines = append(lines, "The teams are locked.")
	}
	return strings.Join(lines, "\n")
}

// A Report is a Status as the console prints it in JSON.
type Report struct {
	Name    string         `json:"name"`
	Map     string         `json:"map"`
	Mode    string         `json:"mode"`
	Phase   string         `json:"phase"`
	Paused  bool           `json:"paused"`
	Players []PlayerReport `json:"players"`
}

// A PlayerReport is one player in a Report.
type PlayerReport struct {
	Number int     `json:"number"`
	Name   string  `json:"name"`
	Bot    bool    `json:"bot"`
	Team   string  `json:"team"`
	Score  int     `json:"score"`
	Deaths int     `json:"deaths"`
	Ping   float64 `json:"ping_ms"`
	In     float64 `json:"in_bytes_per_s"`
	Out    float64 `json:"out_bytes_per_s"`
}

// Report returns the status for scripts.
func (s *Status) Report() *Report {
	report := &Report{s.Name, s.Arena, s.Mode.String(), s.phaseWord(), s.Paused, []PlayerReport{}}
	for _, p := range s.Players {
		ping := float64(p.Ping.Microseconds()/10) / 100
		report.Players = append(report.Players, PlayerReport{p.Slot, p.Name, p.Bot, p.Team.String(), p.Points, p.Deaths, ping, p.In, p.Out})
	}
	return report
}
