package web

import (
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

const (
	// maxRows is the length of a table. /status and /results have the rest.
	maxRows = 32
	// latestMatches is how many results the board has. /matches has them all.
	latestMatches = 3
	// maxAwaited is how many of those who are not ready are named.
	maxAwaited = 6
)

// A board is the live part of the page.
type board struct {
	// Locked leaves out all that names a player.
	Locked bool
	// NoGame says why nobody can play in a browser.
	NoGame string

	Arena, Mode, Phase, Clock       string
	Waiting                         bool
	Awaited                         []string
	People, MaxPlayers, MoreAwaited int
	Teams                           []results.Team
	Rows                            []row
	More                            int
	Watching, Queue                 []string
	// Pause says why the match is paused.
	Pause string

	// Tournament is nil unless one is held, and Verdict is empty until the evening is over.
	Tournament *bracket
	Verdict    string
	Awards     []results.Award

	Standings []results.Standing
	Ranking   string
	Matches   []pastMatch
	// Older counts the results that Matches leaves out.
	Older int
}

type row struct {
	Place, Score, Deaths int
	Name, Team           string
	Bot                  bool
	Ping                 int64
}

var pauseReasons = [...]string{
	proto.NotPaused: "The match is paused.", proto.PausedForDuellist: "The duel waits for a player who has dropped out.",
	proto.PausedByVote: "The players have voted for a pause.", proto.PausedByHost: "The host has paused the match.",
}

// board returns the board that a visitor may see.
func (s *Site) board(r *http.Request) template.HTML {
	if s.lock.open(r) {
		return s.openBoard.get()
	}
	return s.lockedBoard.get()
}

func (s *Site) renderBoard(locked bool) template.HTML {
	status := s.status.get()
	b := board{Locked: locked, Arena: arenaTitle(status.Arena), Mode: modeTitle(status.Mode.Title(), status.Instagib), MaxPlayers: status.MaxPlayers}
	b.Waiting = status.Waiting
	if status.Paused {
		b.Pause = pauseReasons[status.Lobby.Pause]
	}
	if _, err := s.game(); err != nil {
		b.NoGame = proto.Sentence(err.Error())
	}
	b.Phase = map[entities.Phase]string{entities.WarmUp: "Warm-up", entities.Over: "Next match in"}[status.Phase]
	if status.Left > 0 {
		b.Clock = clock(status.Left)
	}
	if status.Phase == entities.Over && status.Waiting {
		b.Phase, b.Clock = "Match over", ""
	}
	if status.Mode.HasTeams() {
		b.Teams = []results.Team{{Name: entities.Orange.String(), Score: status.TeamPoints[0]}, {Name: entities.Blue.String(), Score: status.TeamPoints[1]}}
	}
	for _, p := range status.Players {
		if !p.Bot && (p.Team != entities.Spectator || p.Queued > 0) {
			b.People++
		}
	}
	if !locked {
		b.addPlayers(status.Players)
		b.Tournament = bracketOf(&status.Bracket)
		s.addResults(&b)
	}
	return template.HTML(render("board.html", b)) // package template has escaped it
}

func (b *board) addPlayers(players []server.PlayerStatus) {
	for _, p := range slices.SortedFunc(slices.Values(players), func(x, y server.PlayerStatus) int { return x.Queued - y.Queued }) {
		if p.Queued > 0 && len(b.Queue) < maxRows {
			b.Queue = append(b.Queue, p.Name)
		}
	}
	for _, p := range players {
		if p.Awaited && len(b.Awaited) < maxAwaited {
			b.Awaited = append(b.Awaited, p.Name)
		} else if p.Awaited {
			b.MoreAwaited++
		}
		switch {
		case p.Queued > 0:
		case p.Team == entities.Spectator:
			b.Watching = append(b.Watching[:min(len(b.Watching), maxRows-1)], p.Name)
		case len(b.Rows) == maxRows:
			b.More++
		default:
			place := len(b.Rows) + 1
			if place > 1 && b.Rows[place-2].Score == p.Points {
				place = b.Rows[place-2].Place
			}
			b.Rows = append(b.Rows, row{place, p.Points, p.Deaths, p.Name, strings.ToLower(p.Team.String()), p.Bot, p.Ping.Milliseconds()})
		}
	}
}

func (s *Site) addResults(b *board) {
	evening := s.results.get()
	matches := evening.Matches
	b.Standings, b.Ranking = evening.Standings(), evening.Ranking()
	b.Standings = b.Standings[:min(len(b.Standings), maxRows)]
	if evening.Over {
		b.Verdict, b.Awards = evening.Verdict(), evening.Awards()
	}
	b.Older = max(len(matches)-latestMatches, 0)
	b.Matches = s.pastMatches(matches[b.Older:])
}

func modeTitle(title string, instagib bool) string {
	if instagib {
		return title + " with instagib"
	}
	return title
}
