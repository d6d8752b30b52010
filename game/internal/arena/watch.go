package arena

import (
	"errors"
	"io/fs"
	"os"
)

// maxReadRetries is for how many polls a saved file may be unreadable. On Windows
// the editor or a virus scanner can keep it locked for a moment after the save.
const maxReadRetries = 20

// version tells one save of a file from another.
type version struct{ size, modified int64 }

func versionOf(path string) (v version, exists bool) {
	info, err := os.Stat(path)
	if err != nil {
		return v, false
	}
	return version{info.Size(), info.ModTime().UnixNano()}, true
}

// Watcher notices when an editor saves an arena's file.
type Watcher struct {
	library Library
	place
	// loaded is the version that was last read, and seen the one at the last Poll.
	loaded, seen version
	// failures counts the polls in a row at which the file could not be read.
	failures int
}

// Watch returns a Watcher for an arena, or nil if Open did not read it from a file.
func (lib Library) Watch(a *Arena) *Watcher {
	if a.Path == "" {
		return nil
	}
	return &Watcher{library: lib, place: place{a.Path, a.member}, loaded: a.version, seen: a.version}
}

// Poll returns the arena, or the fault in it, once for each save. Otherwise
// both are nil. It waits for the file to stay the same between two calls, since
// editors write it in pieces or replace it.
func (w *Watcher) Poll() (*Arena, error) {
	now, exists := versionOf(w.path)
	settled := exists && now == w.seen
	w.seen = now
	if !settled || now == w.loaded {
		return nil, nil
	}
	a, err := w.library.openFile(w.place)
	if errors.As(err, new(*fs.PathError)) && w.failures < maxReadRetries {
		w.failures++
		return nil, nil
	}
	w.loaded, w.failures = now, 0
	return a, err
}
