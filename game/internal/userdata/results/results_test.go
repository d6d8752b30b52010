package results_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/wire"
)

var eight = time.Date(2026, 3, 7, 20, 0, 0, 0, time.UTC)

func played(after time.Duration, players ...results.Participation) *results.Match {
	m := &results.Match{Version: results.Version, ID: results.ID(after) + 1, Ended: eight.Add(after), Mode: "dm", Players: players}
	m.Rank()
	return m
}

// Format 1 must open in every later release, so this file never changes.
const format1 = "testdata/20260307-200000-00000000000000ab.json"

func TestFormat1OpensWhole(t *testing.T) {
	matches, err := results.Store{Dir: "testdata"}.Load(10)
	require.NoError(t, err)
	require.Len(t, matches, 1)
	written, err := json.Marshal(matches[0])
	require.NoError(t, err)
	want, err := os.ReadFile(format1)
	require.NoError(t, err)
	assert.JSONEq(t, string(want), string(written))
}

func TestAResultCrossesTheWireWhole(t *testing.T) {
	matches, err := results.Store{Dir: "testdata"}.Load(1)
	require.NoError(t, err)
	b, err := wire.Marshal(matches[0])
	require.NoError(t, err)
	var got results.Match
	require.NoError(t, wire.Unmarshal(b, &got))
	assert.Equal(t, *matches[0], got)
}

func TestRankSharesPlacesAndGivesOnlyUndisputedAwards(t *testing.T) {
	m := played(0,
		results.Participation{Name: "Quitter", Score: 9, Left: true},
		results.Participation{Name: "Lucky", Score: 1, Shots: 1, Accuracy: 1},
		results.Participation{Name: "Bo", Score: 5, Deaths: 4, Damage: 700, Streak: 4},
		results.Participation{Name: "Ada", Score: 5, Deaths: 2, Damage: 700, Shots: 50, Accuracy: 0.414},
	)
	var names []string
	var places []int
	for _, p := range m.Players {
		names, places = append(names, p.Name), append(places, p.Place)
	}
	assert.Equal(t, []string{"Ada", "Bo", "Lucky", "Quitter"}, names)
	assert.Equal(t, []int{1, 1, 3, 4}, places)
	assert.Equal(t, []results.Award{{Title: "Sharpshooter", Name: "Ada", Detail: "41% accuracy"}, {Title: "On a roll", Name: "Bo", Detail: "4 in a row"}}, m.Awards)
}

func TestBadFilesCostOnlyThemselves(t *testing.T) {
	store, good := results.Store{Dir: filepath.Join(t.TempDir(), "results")}, played(0, results.Participation{ID: 1, Name: "Ada"})
	require.NoError(t, store.Save(good))
	require.NoError(t, store.Save(good))
	for name, content := range map[string]string{
		"cut.json": `{"version": 1, "id": "ab`, "empty.json": "", "newer.json": `{"version": 2, "players": 7}`, "other.json": `{"name": "x"}`,
		".writing-123": `{"vers`, "notes.txt": "hello", "huge.json": strings.Repeat(" ", 5<<20),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(store.Dir, name), []byte(content), 0o600))
	}
	matches, err := store.Load(10)
	assert.Equal(t, []*results.Match{good}, matches)
	for _, want := range []string{"cut.json is left out: it is damaged", "empty.json", "newer.json is left out: a newer release", "other.json is left out: it is not", "limit of 4096 KiB"} {
		assert.ErrorContains(t, err, want)
	}
	assert.Len(t, strings.Split(err.Error(), "\n"), 5)
}

func TestAFileThatAnEditorSavedOpensAlike(t *testing.T) {
	clean, err := os.ReadFile(format1)
	require.NoError(t, err)
	want, err := results.Parse(clean)
	require.NoError(t, err)
	windows := strings.ReplaceAll(string(clean), "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	for _, content := range []string{"\ufeff" + windows, utf16} {
		store := results.Store{Dir: t.TempDir()}
		require.NoError(t, os.WriteFile(filepath.Join(store.Dir, "A.JSON"), []byte(content), 0o600))
		got, err := store.Load(1)
		require.NoError(t, err)
		assert.Equal(t, []*results.Match{want}, got)
	}
}

func TestAResultThatCannotBeSavedIsTriedAgain(t *testing.T) {
	dir, failures := filepath.Join(t.TempDir(), "results"), make(chan error, 4)
	require.NoError(t, os.WriteFile(dir, nil, 0o600))
	saver := &results.Saver{Store: results.Store{Dir: dir}, OnError: func(err error) { failures <- err }}
	saver.Save(played(0))
	require.ErrorContains(t, <-failures, "could not be saved")

	require.NoError(t, os.Remove(dir))
	saver.Save(played(time.Minute))
	saver.Close()
	matches, err := saver.Store.Load(10)
	require.NoError(t, err)
	assert.Len(t, matches, 2)
	newest, _ := saver.Store.Load(1)
	assert.Equal(t, matches[1:], newest)
}

func FuzzParse(f *testing.F) {
	seed, err := os.ReadFile(format1)
	require.NoError(f, err)
	f.Add(seed)
	f.Add([]byte(`{"version":1,"id":"1","ended":"2026-03-07T20:00:00Z","players":[{"name":"\u001b[2J","colour":-1}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := results.Parse(data)
		if err != nil {
			return
		}
		for _, s := range (&results.Evening{Matches: []*results.Match{m}}).Standings() {
			require.NotContains(t, s.Name, "\x1b")
			require.GreaterOrEqual(t, s.Colour, 0)
		}
	})
}

func FuzzWire(f *testing.F) {
	seed, err := wire.Marshal(played(0, results.Participation{ID: 1, Name: "Ada"}))
	require.NoError(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var m results.Match
		if wire.Unmarshal(data, &m) == nil {
			_, err := json.Marshal(m)
			require.NoError(t, err, "what a server sends can be saved")
		}
	})
}
