package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// storedHeader is an evening's file, in the folder evenings beside the matches.
type storedHeader struct {
	Version int `json:"version"`
	Header
	// Order is highest for the evening that this folder's user took part in last.
	// It is a count and not a time, so that a wrong clock cannot keep an old evening in front.
	Order int `json:"order"`
	// Seen is when that was, by this machine's clock.
	Seen time.Time `json:"seen"`
}

func (s Store) headerDir() string { return filepath.Join(s.Dir, "evenings") }

// SaveHeader writes an evening's file, and makes the evening the latest.
func (s Store) SaveHeader(h Header) error {
	if s.Dir == "" {
		return errNoFolder
	}
	stored := storedHeader{Version: Version, Header: h, Order: 1, Seen: time.Now().UTC().Truncate(time.Second)}
	// A file that cannot be read is reported when the evenings are loaded.
	if others, _ := s.headers(); len(others) > 0 {
		stored.Order = others[0].Order + 1
	}
	data, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return err
	}
	return settings.WriteFile(filepath.Join(s.headerDir(), h.ID.String()+".json"), append(data, '\n'))
}

// headers reads the evenings' files, the latest first.
func (s Store) headers() (headers []storedHeader, faults error) {
	entries, _ := os.ReadDir(s.headerDir()) // the folder need not exist
	for _, entry := range entries {
		name := entry.Name()
		if !isResultFile(name) {
			continue
		}
		var h storedHeader
		data, err := settings.ReadText(filepath.Join(s.headerDir(), name), maxFileSize)
		if err == nil {
			h, err = parseHeader(data)
		}
		if err != nil {
			faults = errors.Join(faults, leftOut(s.headerDir(), name, err))
			continue
		}
		headers = append(headers, h)
	}
	slices.SortStableFunc(headers, func(a, b storedHeader) int { return b.Order - a.Order })
	return headers, faults
}

func parseHeader(data []byte) (h storedHeader, err error) {
	err = settings.ParseJSON(data, &h)
	switch {
	case h.Version > Version:
		return h, newerFormat(h.Version)
	case err != nil:
		return h, fmt.Errorf("it is damaged (%w)", err)
	case h.Version < 1 || h.ID == 0:
		return h, errors.New("it is not an evening: it needs a version and an id")
	case len(h.StruckPlayers) > MaxStruck || len(h.StruckMatches) > MaxStruck || h.Played < 0 || h.Played > MaxEvening:
		return h, fmt.Errorf("it has more than %d matches, or strikes more than %d", MaxEvening, MaxStruck)
	}
	h.Champion = wire.Clean(h.Champion, maxText/4)
	return h, nil
}

func isResultFile(name string) bool {
	return !strings.HasPrefix(name, ".") && strings.EqualFold(filepath.Ext(name), ".json")
}

// A Folder is what a Store holds.
type Folder struct {
	// Matches are oldest first, by their dates.
	Matches []*Match
	headers []storedHeader
}

// Open is Load, with the evenings.
func (s Store) Open(limit int) (Folder, error) {
	if s.Dir == "" {
		return Folder{}, nil
	}
	matches, matchFaults := s.Load(limit)
	headers, headerFaults := s.headers()
	return Folder{matches, headers}, errors.Join(matchFaults, headerFaults)
}

// Latest returns the evening whose standings the user would look for: the last
// one, unless that is only solo matches played right after a party.
func (f Folder) Latest() Evening {
	if len(f.headers) == 0 {
		return f.withoutHeader(f.Matches)
	}
	latest := f.headers[0]
	if party, ok := f.lastHeader(false); ok && latest.Seen.Sub(party.Seen) < LongBreak {
		latest = party
	}
	return f.evening(latest.Header)
}

// Last returns the last evening of solo matches, or else of network matches, and
// whether a server with a key goes on with it. It does unless the evening was
// ended, had another password, or was left a LongBreak ago.
func (f Folder) Last(solo bool, key session.Key, now time.Time) (e Evening, goesOn bool) {
	h, ok := f.lastHeader(solo)
	if !ok {
		return f.withoutHeader(slices.DeleteFunc(slices.Clone(f.Matches), func(m *Match) bool { return m.Solo != solo })), false
	}
	return f.evening(h.Header), !h.Over && h.Lock == LockOf(h.ID, key) && now.Sub(h.Seen) < LongBreak
}

func (f Folder) lastHeader(solo bool) (storedHeader, bool) {
	if i := slices.IndexFunc(f.headers, func(h storedHeader) bool { return h.Solo == solo }); i >= 0 {
		return f.headers[i], true
	}
	return storedHeader{}, false
}

// withoutHeader finds the last evening of matches that were copied here by themselves, or that name no evening.
func (f Folder) withoutHeader(matches []*Match) Evening {
	for _, m := range slices.Backward(matches) {
		if m.Evening != 0 {
			return f.evening(Header{ID: m.Evening, Solo: m.Solo})
		}
	}
	return unnamedEvening(matches)
}

func (f Folder) evening(h Header) Evening {
	e := Evening{Header: h}
	if h.ByWins {
		for _, m := range unnamedEvening(f.Matches).Matches {
			e.Add(m)
		}
	}
	for _, m := range f.Matches {
		e.Add(m)
	}
	return e
}
