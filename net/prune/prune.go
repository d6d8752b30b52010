// Package prune keeps a folder of caches, logs or recordings within its limits
// by deleting the oldest files.
package prune

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A Folder says which files may be deleted, and when. Several programs may
// prune the same one.
type Folder struct {
	// Dir need not exist.
	Dir string
	// Owns picks the files that the limits apply to. No other file is counted or deleted.
	Owns func(name string) bool
	// InUse, if set, protects a file. It still counts towards the limits.
	InUse func(fs.FileInfo) bool
	// MaxBytes and MaxFiles are the limits. Zero is no limit.
	MaxBytes int64
	MaxFiles int
}

// Prune deletes the files that were modified longest ago until the rest are
// within the limits. Those dated over a day ahead count as the oldest. A file that
// cannot be deleted, such as an open one on Windows, is reported,
// and the next oldest goes in its place.
func (f Folder) Prune() error {
	entries, err := os.ReadDir(f.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var files []fs.FileInfo
	var total int64
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !f.Owns(entry.Name()) {
			continue
		}
		// Another program may have deleted the file since it was listed.
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
			total += info.Size()
		}
	}
	tomorrow := time.Now().Add(24 * time.Hour)
	// A file dated in the future was written under another clock, and so before those of today.
	rank := func(file fs.FileInfo) int {
		if file.ModTime().After(tomorrow) {
			return 0
		}
		return 1
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), a.ModTime().Compare(b.ModTime()), cmp.Compare(a.Name(), b.Name()))
	})
	count := len(files)
	for _, file := range files {
		if (f.MaxBytes == 0 || total <= f.MaxBytes) && (f.MaxFiles == 0 || count <= f.MaxFiles) {
			break
		}
		if f.InUse != nil && f.InUse(file) {
			continue
		}
		if failure := os.Remove(filepath.Join(f.Dir, file.Name())); failure != nil && !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
			continue
		}
		total -= file.Size()
		count--
	}
	return err
}
