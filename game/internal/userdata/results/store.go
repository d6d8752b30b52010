package results

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
	"github.com/lanfall-game/lanfall/net/wire"
)

// maxFileSize is several times the result of a match with MaxPlayers.
const maxFileSize = 4 << 20

// A Store is a folder with one file for each match. A file is written in one
// step and never added to, so a crash or a full disk cannot spoil any result.
// With no Dir nothing can be saved.
type Store struct{ Dir string }

// fileName sorts by time, and is valid on every system.
func fileName(m *Match) string {
	return m.Ended.UTC().Format("20060102-150405-") + m.ID.String() + ".json"
}

var errNoFolder = errors.New("this account has no home folder")

// Save writes a match's file, unless it is there already.
func (s Store) Save(m *Match) error {
	if s.Dir == "" {
		return errNoFolder
	}
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	data = append(data, '\n')
	path := filepath.Join(s.Dir, fileName(m))
	if _, err := readFile(path); err == nil {
		return nil
	}
	return settings.WriteFile(path, data)
}

// Load reads the newest files, up to limit if that is not negative, and returns their matches oldest
// first. A file that cannot be read is left alone, and named in the error.
func (s Store) Load(limit int) ([]*Match, error) {
	entries, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var matches []*Match
	faults, seen := []error{err}, map[ID]bool{}
	for _, entry := range slices.Backward(entries) {
		name := entry.Name()
		if len(matches) == limit || !isResultFile(name) {
			continue
		}
		m, err := readFile(filepath.Join(s.Dir, name))
		if err != nil {
			faults = append(faults, leftOut(s.Dir, name, err))
		} else if !seen[m.ID] {
			matches, seen[m.ID] = append(matches, m), true
		}
	}
	slices.SortFunc(matches, func(a, b *Match) int { return cmp.Or(a.Ended.Compare(b.Ended), cmp.Compare(a.ID, b.ID)) })
	return matches, errors.Join(faults...)
}

func leftOut(dir, name string, why error) error {
	return fmt.Errorf("%s is left out: %w", filepath.Join(dir, wire.Clean(name, len(name))), why)
}

func newerFormat(version int) error {
	return fmt.Errorf("a newer release wrote it, in format %d; this one reads up to format %d", version, Version)
}

func readFile(path string) (*Match, error) {
	data, err := settings.ReadText(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads the JSON of one match. Its texts are safe to print.
func Parse(data []byte) (*Match, error) {
	m := new(Match)
	err := settings.ParseJSON(data, m)
	switch {
	case m.Version > Version:
		return nil, newerFormat(m.Version)
	case err != nil:
		return nil, fmt.Errorf("it is damaged (%w)", err)
	case m.Version < 1 || m.ID == 0 || m.Ended.IsZero():
		return nil, errors.New("it is not the result of a match: it needs a version, an id and the time that it ended")
	case len(m.Players) > MaxPlayers || len(m.Teams) > 2 || len(m.Awards) > MaxPlayers:
		return nil, fmt.Errorf("it has more than %d players or 2 teams", MaxPlayers)
	}
	m.CleanText()
	m.Number = min(max(m.Number, 0), MaxEvening)
	for i := range m.Players {
		p := &m.Players[i]
		p.Colour, p.Accuracy = max(p.Colour, 0), min(max(p.Accuracy, 0), 1)
	}
	return m, nil
}
