package web

import (
	"html/template"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

// The page shows this many rows of each table. /status and /results have the rest.
const maxRows, maxMatches = 32, 12

// A board is the live part of the page.
type board struct {
	// Locked leaves out all that names a player.
	Locked bool
	// NoGame says why nobody can play in a browser.
	NoGame string

	Arena, Mode, Phase, Clock string
	People, MaxPlayers        int
	Teams                     []results.Team
	Rows                      []row
	More                      int
	Watching                  []string

	Standings []results.Standing
	Matches   []pastMatch
}

type row struct {
	Place, Score, Deaths int
	Name, Team           string
	Bot                  bool
	Ping                 int64
}

type pastMatch struct {
	Ended, Arena, Mode, Winner, Replay string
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
	b := board{Locked: locked, Arena: arenaTitle(status.Arena), Mode: status.Mode.Title(), MaxPlayers: status.MaxPlayers}
	if _, err := s.game(); err != nil {
		b.NoGame = proto.Sentence(err.Error())
	}
	b.Phase = map[entities.Phase]string{entities.WarmUp: "Warm-up", entities.Over: "Next match in"}[status.Phase]
	if status.Left > 0 {
		b.Clock = clock(status.Left)
	}
	if status.Mode.HasTeams() {
		b.Teams = []results.Team{{Name: entities.Orange.String(), Score: status.TeamPoints[0]}, {Name: entities.Blue.String(), Score: status.TeamPoints[1]}}
	}
	for _, p := range status.Players {
		if !p.Bot {
			b.People++
		}
	}
	if !locked {
		b.addPlayers(status.Players)
		s.addResults(&b)
	}
	return template.HTML(render("board.html", b)) // package template has escaped it
}

func (b *board) addPlayers(players []server.PlayerStatus) {
	for _, p := range players {
		switch {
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
	matches := s.opts.Match.Results()
	b.Standings = results.Standings(matches)
	b.Standings = b.Standings[:min(len(b.Standings), maxRows)]
	for _, m := range slices.Backward(matches[max(len(matches)-maxMatches, 0):]) {
		past := pastMatch{Ended: m.Ended.Local().Format("15:04"), Arena: arenaTitle(m.Arena), Mode: m.Mode, Winner: m.Winner}
		if mode, err := server.ParseMode(m.Mode); err == nil {
			past.Mode = mode.Title()
		}
		// An earlier host made the recording, or it has been deleted for room.
		if file, err := s.openReplay(m.Replay); err == nil {
			past.Replay = m.Replay
			file.Close()
		}
		b.Matches = append(b.Matches, past)
	}
}

// openReplay opens the recording of one of the results. The folder also holds the
// host's other replays, of solo matches or of another evening's locked ones, and those stay private.
func (s *Site) openReplay(name string) (*os.File, error) {
	listed := slices.ContainsFunc(s.opts.Match.Results(), func(m *results.Match) bool { return m.Replay == name })
	if s.opts.OpenReplay == nil || name == "" || !listed {
		return nil, fs.ErrNotExist
	}
	return s.opts.OpenReplay(name)
}
