package bans

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
	"github.com/lanfall-game/lanfall/net/session"
)

const (
	format      = 1
	maxFileSize = 1 << 20
)

// A File keeps bans from one run of a server to the next. With no Path it keeps nothing.
type File struct{ Path string }

// document keeps each entry as it was written, so that a change to another loses nothing of it.
type document struct {
	Version int               `json:"version"`
	Bans    []json.RawMessage `json:"bans"`
}

// Load returns the bans, oldest first. The file need not exist.
func (f File) Load() ([]Ban, error) {
	bans, _, err := f.read()
	return bans, err
}

func (f File) read() ([]Ban, []json.RawMessage, error) {
	data, err := settings.ReadText(f.Path, maxFileSize)
	if f.Path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	var bans []Ban
	var entries []json.RawMessage
	if err == nil {
		bans, entries, err = parse(data)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s cannot be read: %w", f.Path, err)
	}
	return bans, entries, nil
}

// parse refuses what would keep fewer people out than its writer meant, such as a misspelt key.
func parse(data []byte) ([]Ban, []json.RawMessage, error) {
	var doc document
	err := settings.ParseJSON(data, &doc)
	switch {
	case doc.Version > format:
		return nil, nil, fmt.Errorf("a newer release wrote it, in format %d; use that release, or move the file away", doc.Version)
	case err != nil:
		return nil, nil, fmt.Errorf("it is damaged (%w); mend it or move it away", err)
	case doc.Version < 1:
		return nil, nil, errors.New(`it has no "version": 1; mend it or move it away`)
	case doc.Bans == nil:
		return nil, nil, errors.New(`it has no "bans": [...]; mend it or move it away`)
	case len(doc.Bans) > Max:
		return nil, nil, fmt.Errorf("it has %d bans; keep to %d", len(doc.Bans), Max)
	}
	bans := make([]Ban, len(doc.Bans))
	for i, entry := range doc.Bans {
		b := &bans[i]
		if err := json.Unmarshal(entry, b); err != nil {
			return nil, nil, fmt.Errorf("entry %d is damaged (%w); mend or remove it", i+1, err)
		}
		if b.Ban == (session.Ban{}) {
			return nil, nil, fmt.Errorf(`entry %d has neither an "identity" nor an "addr"; mend or remove it`, i+1)
		}
		b.Name, b.Addr = proto.CleanName(b.Name), b.Addr.Unmap()
	}
	return bans, doc.Bans, nil
}

// Update adds and lifts bans, and drops those that have expired. Other servers may
// share the file, so it is read and written under a lock. One that cannot be read is left alone.
func (f File) Update(added, lifted []Ban, now time.Time) error {
	if f.Path == "" || len(added)+len(lifted) == 0 {
		return nil
	}
	unlock, err := f.lock()
	if err != nil {
		return fmt.Errorf("%s cannot be locked: %w", f.Path, err)
	}
	defer unlock()
	bans, entries, err := f.read()
	if err != nil {
		return err
	}
	doc := document{Version: format, Bans: []json.RawMessage{}}
	changed := slices.Concat(added, lifted)
	for i, ban := range bans {
		if !ban.expired(now) && !slices.ContainsFunc(changed, func(other Ban) bool { return other.Ban == ban.Ban }) {
			doc.Bans = append(doc.Bans, entries[i])
		}
	}
	for _, ban := range added {
		entry, err := json.Marshal(ban)
		if err != nil {
			return err
		}
		doc.Bans = append(doc.Bans, entry)
	}
	if len(doc.Bans) > Max {
		return fmt.Errorf("%s has %d bans, which is the limit; remove some", f.Path, Max)
	}
	data, err := json.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	return settings.WriteFile(f.Path, append(data, '\n'))
}

// lock takes a file of its own, because the bans' file is replaced at each change.
func (f File) lock() (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(f.Path + ".lock").Lock()
}
