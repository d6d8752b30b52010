package match

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/lanfall-game/lanfall/net/replay"
)

// SpoilDisk has every replay file that is begun call before ahead of each write,
// with the file's size so far. If it returns false the disk is full.
func SpoilDisk(t *testing.T, before func(size int) (room bool)) {
	create := createReplay
	t.Cleanup(func() { createReplay = create })
	createReplay = func(folder replay.Folder, name string) (syncedFile, error) {
		file, err := create(folder, name)
		return &spoiledFile{syncedFile: file, path: filepath.Join(folder.Dir, name), before: before}, err
	}
}

type spoiledFile struct {
	syncedFile
	path   string
	size   int
	before func(int) bool
}

func (f *spoiledFile) Write(b []byte) (int, error) {
	if !f.before(f.size) {
		n, _ := f.syncedFile.Write(b[:len(b)/2])
		return n, &os.PathError{Op: "write", Path: f.path, Err: syscall.ENOSPC}
	}
	f.size += len(b)
	return f.syncedFile.Write(b)
}

// AwaitWritten waits until the closed or failed recordings are on disk.
func (s *Server) AwaitWritten() {
	var closed []*replayWriter
	s.Do(func() {
		for _, w := range s.recorder.writers {
			if w != s.recorder.round.writer || s.recorder.round.over {
				closed = append(closed, w)
			}
		}
	})
	for _, w := range closed {
		<-w.done
	}
}
