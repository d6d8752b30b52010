package replays

import (
	"path/filepath"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/replay"
	"github.com/lanfall-game/lanfall/net/wire"
)

// An Entry is a file in a folder of replays. It has its Info unless Err says why not.
type Entry struct {
	replay.File
	Info
	Err error
}

// List returns a folder's replays, newest first.
func List(folder replay.Folder) ([]Entry, error) {
	files, err := folder.List()
	entries := make([]Entry, len(files))
	for i, file := range files {
		entries[i].File = file
		entries[i].Info, entries[i].Err = File(filepath.Join(folder.Dir, file.Name)).Stat()
	}
	return entries, err
}

// Title is a file's name as it is shown.
func Title(name string) string {
	return wire.Clean(strings.TrimSuffix(name, filepath.Ext(name)), proto.MaxChat)
}

// Is reports whether a file is meant to be a replay, by its name or its first bytes.
func Is(name string, start []byte) bool {
	return strings.EqualFold(filepath.Ext(name), replay.Extension) || strings.HasPrefix(string(start), "\x89RPL")
}

// Find returns the replay of a match in a folder, and whether that has the match's end.
func Find(folder replay.Folder, round uint64) (source Source, found, finished bool) {
	path := folder.Find(round)
	if path == "" {
		return Source{}, false, false
	}
	info, err := File(path).Stat()
	return File(path), err == nil && info.ID == round, info.Finished
}
