// Package store keeps files on disk under a hash, up to a total size.
package store

import (
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
	"github.com/lanfall-game/lanfall/net/prune"
)

// maxFiles bounds a store of tiny files.
const maxFiles = 256

// Store is the files in Dir that end in Ext. With no Dir it keeps nothing.
// Several processes may share one.
type Store struct {
	Dir, Ext string
	// Limit is the total size in bytes past which the least recently used go.
	Limit int64
}

func (s Store) path(hash [32]byte) string {
	return filepath.Join(s.Dir, hex.EncodeToString(hash[:])+s.Ext)
}

// Get reads what was put under hash. The caller checks that it is undamaged.
func (s Store) Get(hash [32]byte) ([]byte, bool) {
	path := s.path(hash)
	if info, err := os.Stat(path); s.Dir == "" || err != nil || info.Size() > s.Limit {
		return nil, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // only the order of eviction depends on it
	data, err := os.ReadFile(path)
	return data, err == nil
}

// Put writes data under hash, and evicts what no longer fits.
func (s Store) Put(hash [32]byte, data []byte) error {
	if s.Dir == "" {
		return nil
	}
	if err := settings.WriteFile(s.path(hash), data); err != nil {
		return err
	}
	newest := filepath.Base(s.path(hash))
	return prune.Folder{
		Dir:      s.Dir,
		Owns:     func(name string) bool { return len(name) == len(newest) && strings.HasSuffix(name, s.Ext) },
		InUse:    func(file fs.FileInfo) bool { return file.Name() == newest },
		MaxBytes: s.Limit,
		MaxFiles: maxFiles,
	}.Prune()
}
