package results_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

func eveningOf(id results.ID, key session.Key, matches ...*results.Match) results.Evening {
	e := results.Evening{Header: results.Header{ID: id, Lock: results.LockOf(id, key)}}
	for i, m := range matches {
		m.Evening, m.Number = id, i+1
		e.Add(m)
	}
	return e
}

func stored(t *testing.T, store results.Store, evenings ...results.Evening) results.Folder {
	t.Helper()
	for _, e := range evenings {
		for _, m := range e.Matches {
			require.NoError(t, store.Save(m))
		}
		if e.ID != 0 {
			require.NoError(t, store.SaveHeader(e.Header))
		}
	}
	folder, err := store.Open(-1)
	require.NoError(t, err)
	return folder
}

func TestStandingsRankByWhatAPersonContributed(t *testing.T) {
	e := eveningOf(1, session.Key{},
		played(0, results.Participation{ID: 1, Name: "Ada", Frags: 12, Deaths: 9}, results.Participation{ID: 3, Name: "Idle", Won: true},
			results.Participation{ID: 4, Name: "Runner", Won: true, Captures: 1}, results.Participation{ID: 9, Name: "Rivet", Bot: true, Won: true, Frags: 50}),
		played(time.Minute, results.Participation{ID: 1, Name: "Countess", Frags: 2}, results.Participation{ID: 2, Name: "Ada", Damage: 40, Deaths: 3}),
	)
	var got [][]any
	for _, s := range e.Standings() {
		got = append(got, []any{s.Place, s.Name, s.Points})
	}
	assert.Equal(t, [][]any{{1, "Countess", 14}, {2, "Runner", 10}, {3, "Ada", 0}, {4, "Idle", 0}}, got)
}

// The first release wrote these files, and printed this table for them.
func TestTheFirstReleasesResultsGiveTheSameStandings(t *testing.T) {
	folder, err := results.Store{Dir: "testdata/first-release"}.Open(-1)
	require.NoError(t, err)
	evening := folder.Latest()
	_, table, _ := strings.Cut(evening.String(), "\n")
	assert.Equal(t, `#  WINS  PLAYED  FRAGS  DEATHS  DAMAGE  CAPTURES  NAME
1  3     4       8      3       800     0         Piston 17
2  1     5       1      6       100     0         Cog 17
3  0     5       4      4       400     0         Vandal 17
4  3     5       6      5       600     0         Cog (bot)
5  1     5       5      6       500     0         Vandal (bot)`, table)
	last, goesOn := folder.Last(false, session.Key{}, evening.Matches[0].Ended)
	assert.Equal(t, evening, last)
	assert.False(t, goesOn, "the files do not say whether it was locked")
}

func TestResultsThatNameNoEveningAreDividedAtALongPause(t *testing.T) {
	practice := played(-time.Hour)
	practice.Solo = true
	all := []*results.Match{played(-20 * time.Hour), practice, played(0), played(5 * time.Hour)}
	ids := func(matches ...*results.Match) (ids []results.ID) {
		for _, m := range (results.Folder{Matches: matches}).Latest().Matches {
			ids = append(ids, m.ID)
		}
		return ids
	}
	assert.Equal(t, []results.ID{all[2].ID, all[3].ID}, ids(all...), "midnight does not end it")
	assert.Equal(t, []results.ID{practice.ID}, ids(all[:2]...))
	assert.Empty(t, ids())
}

func TestNoDateDecidesWhatAnEveningIs(t *testing.T) {
	const year = 365 * 24 * time.Hour
	earlier := eveningOf(1, session.Key{}, played(9*year))
	tonight := eveningOf(2, session.Key{}, played(0), played(5*year), played(-year), played(time.Minute))
	stray := results.Evening{Matches: []*results.Match{played(20 * year)}}
	folder := stored(t, results.Store{Dir: t.TempDir()}, earlier, stray, tonight)
	assert.Equal(t, tonight.Matches, folder.Latest().Matches)
}

func TestWhichEveningAServerGoesOnWith(t *testing.T) {
	store, key := results.Store{Dir: t.TempDir()}, session.Key{1}
	locked := eveningOf(1, key, played(0))
	goesOn := func(solo bool, key session.Key, after time.Duration) bool {
		_, goesOn := stored(t, store, locked).Last(solo, key, time.Now().Add(after))
		return goesOn
	}
	assert.True(t, goesOn(false, key, time.Hour))
	assert.False(t, goesOn(false, session.Key{}, 0), "with no password")
	assert.False(t, goesOn(false, session.Key{2}, 0), "with another")
	assert.False(t, goesOn(true, key, 0), "alone")
	assert.False(t, goesOn(false, key, 24*time.Hour), "the next day")
	locked.Over = true
	assert.False(t, goesOn(false, key, 0), "after its end")
}

func FuzzHeaderFile(f *testing.F) {
	f.Add(`{"version": 1, "id": "2", "played": 1, "struck_players": ["1"], "champion": "\u001b[2J"}`)
	store := results.Store{Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, content string) {
		require.NoError(t, settings.WriteFile(filepath.Join(store.Dir, "evenings", "a.json"), []byte(content)))
		folder, _ := store.Open(-1)
		header := folder.Latest().Header
		require.NotContains(t, header.Champion, "\x1b")
		_, err := wire.Marshal(&header)
		require.NoError(t, err, "a server can send what it has read")
	})
}
