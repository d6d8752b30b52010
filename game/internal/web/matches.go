package web

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strconv"

	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
)

// matchesAPage is how many results /matches shows at once.
const matchesAPage = 20

// A pastMatch is a result as the pages show it.
type pastMatch struct {
	ID                                  results.ID
	Ended, Arena, Mode, Outcome, Replay string
	Players                             []results.Participation
	// More counts the players that Players leaves out.
	More   int
	Awards []results.Award
}

// pastMatches turns results that are oldest first into a list that is newest first.
func (s *Site) pastMatches(matches []*results.Match) (list []pastMatch) {
	for _, m := range slices.Backward(matches) {
		shown := min(len(m.Players), maxRows)
		past := pastMatch{
			ID: m.ID, Ended: m.Ended.Local().Format("15:04"), Arena: arenaTitle(m.Arena), Mode: m.Mode, Outcome: outcome(m),
			Players: m.Players[:shown], More: len(m.Players) - shown, Awards: m.Awards,
		}
		if mode, err := words.ParseMode(m.Mode); err == nil {
			past.Mode = modeTitle(mode.Title(), m.Instagib)
		}
		// An earlier host made the recording, or it has been deleted for room.
		if file, err := s.openReplay(m.Replay); err == nil {
			past.Replay = m.Replay
			file.Close()
		}
		list = append(list, past)
	}
	return list
}

// outcome gives the score also where there are more than two sides.
func outcome(m *results.Match) string {
	if m.Winner != "" && len(m.Teams) == 0 && len(m.Players) > 2 {
		return fmt.Sprintf("%s wins with %d, ahead of %d", m.Winner, m.Players[0].Score, m.Players[1].Score)
	}
	return m.Outcome()
}

// serveMatches shows the evening's results, from the newest or from the one before ?before=N.
func (s *Site) serveMatches(w http.ResponseWriter, r *http.Request) {
	if !s.lock.open(r) {
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return
	}
	matches := s.results.get().Matches
	if before, err := strconv.Atoi(r.URL.Query().Get("before")); err == nil {
		matches = matches[:min(max(before, 0), len(matches))]
	}
	older := max(len(matches)-matchesAPage, 0)
	writeHTML(w, http.StatusOK, render("matches.html", struct {
		Name    string
		Matches []pastMatch
		Older   int
	}{s.status.get().Name, s.pastMatches(matches[older:]), older}))
}

// openReplay opens the recording of one of the results. The folder also holds the
// host's other replays, of solo matches or of another evening's locked ones, and those stay private.
func (s *Site) openReplay(name string) (*os.File, error) {
	listed := slices.ContainsFunc(s.results.get().Matches, func(m *results.Match) bool { return m.Replay == name })
	if s.opts.OpenReplay == nil || name == "" || !listed {
		return nil, fs.ErrNotExist
	}
	return s.opts.OpenReplay(name)
}
