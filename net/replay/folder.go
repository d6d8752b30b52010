// Package replay keeps a folder of replays: it names, lists and prunes the files.
// Package match records and plays them.
package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/replayfile"
	"github.com/lanfall-game/lanfall/net/prune"
)

// Extension ends the name of a replay file.
const Extension = ".replay"

// keepExtension is added to a replay's name for the empty file that marks it as kept.
const keepExtension = ".keep"

// A Folder is where replays are stored. Several programs may share one.
type Folder struct {
	// Dir need not exist yet. If it is empty, nothing is stored.
	Dir string
	// Limit bounds the bytes of the replays that are not kept, 1 GB if zero. Past
	// it the oldest are deleted. A file that the user has renamed or added counts as kept.
	Limit int64
}

// A File is one replay in a folder.
type File struct {
	// Name has no folder in it.
	Name     string
	Size     int64
	Modified time.Time
	// Kept is set if the folder's Limit never deletes the file. Named is set if
	// that is because of its name, so that SetKept cannot undo it.
	Kept, Named bool
}

var (
	// recordedName matches what Name returns.
	recordedName = regexp.MustCompile(`^\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d_[a-z0-9-]{0,48}_[0-9a-f]{8}(_resumed)?\.replay$`)
	unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)
)

// Name returns the name of a new recording.
func Name(now time.Time, label string, round uint64, resumed bool) string {
	label = strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(label), "-"), "-")
	name := fmt.Sprintf("%s_%.48s_%08x", now.Format("2006-01-02_15-04-05"), label, uint32(round))
	if resumed {
		name += "_resumed"
	}
	return name + Extension
}

// IsRecordedName reports whether Name could have returned a name.
func IsRecordedName(name string) bool { return recordedName.MatchString(name) }

// Create makes a new file in the folder. It never replaces one.
func (f Folder) Create(name string) (*os.File, error) {
	path, err := f.path(name)
	if err == nil {
		err = os.MkdirAll(f.Dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
}

// MaxBytes returns the Limit that is in force.
func (f Folder) MaxBytes() int64 { return cmp.Or(f.Limit, 1e9) }

// List returns the folder's replays, newest first.
func (f Folder) List() ([]File, error) {
	entries, err := os.ReadDir(f.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []File
	for _, entry := range entries {
		name := entry.Name()
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || !isReplayName(name) {
			continue
		}
		_, marked := slices.BinarySearchFunc(entries, name+keepExtension, func(e fs.DirEntry, name string) int { return cmp.Compare(e.Name(), name) })
		named := !recordedName.MatchString(name)
		files = append(files, File{name, info.Size(), info.ModTime(), marked || named, named})
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(b.Name, a.Name)) })
	return files, err
}

func isReplayName(name string) bool {
	return strings.EqualFold(filepath.Ext(name), Extension) && filepath.IsLocal(name) && !strings.ContainsAny(name, `/\`) && name[0] != '.'
}

// path refuses any name that is not that of a replay directly in the folder.
func (f Folder) path(name string) (string, error) {
	if f.Dir == "" || !isReplayName(name) {
		return "", fmt.Errorf("there is no replay called %q: %w", name, fs.ErrNotExist)
	}
	return filepath.Join(f.Dir, name), nil
}

// Find returns the path of a round's replay, or "" if the folder has none. If
// the host changed, it is the newest part.
func (f Folder) Find(round uint64) string {
	files, _ := f.List() // a folder that cannot be read has none
	for _, file := range files {
		if !file.Named && strings.Contains(file.Name, fmt.Sprintf("_%08x", uint32(round))) {
			return filepath.Join(f.Dir, file.Name)
		}
	}
	return ""
}

// SetKept protects a replay from the folder's Limit, or ends that.
func (f Folder) SetKept(name string, kept bool) error {
	path, err := f.path(name)
	if err != nil {
		return err
	}
	if kept {
		return os.WriteFile(path+keepExtension, nil, 0o644)
	}
	if err := os.Remove(path + keepExtension); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Delete deletes a replay, kept or not.
func (f Folder) Delete(name string) error {
	path, err := f.path(name)
	if err == nil {
		err = os.Remove(path)
	}
	if err != nil {
		return err
	}
	return f.SetKept(name, false)
}

// Add stores a replay that a server has sent, and returns its path. It never replaces a file.
func (f Folder) Add(name string, data []byte) (path string, err error) {
	file, err := f.Create(name)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	f.Prune(name)
	return file.Name(), nil
}

// ErrUnfinished is what OpenFinished wraps for the replay of a match that has not been played to its end.
var ErrUnfinished = errors.New("the match is not over")

// OpenFinished opens a replay in order to serve it to others. name may come
// from a stranger: an error wraps fs.ErrNotExist unless it is the bare name of a
// replay in the folder, and ErrUnfinished unless match.Recorder.Finish ended that.
func (f Folder) OpenFinished(name string) (*os.File, error) {
	if _, err := f.path(name); err != nil {
		return nil, err
	}
	file, err := os.OpenInRoot(f.Dir, name)
	if err != nil {
		return nil, err
	}
	if stored, err := peek(file); err != nil || !stored.Finished {
		return nil, errors.Join(ErrUnfinished, file.Close())
	}
	return file, nil
}

// peek reads the header and the end of an open file.
func peek(file *os.File) (*replayfile.File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return replayfile.Open(file, info.Size())
}

// Prune deletes the oldest replays until the rest fit, but not the one called spared.
func (f Folder) Prune(spared string) {
	folder := prune.Folder{
		Dir: f.Dir, MaxBytes: f.MaxBytes(),
		Owns: func(name string) bool {
			_, err := os.Stat(filepath.Join(f.Dir, name+keepExtension))
			return IsRecordedName(name) && errors.Is(err, fs.ErrNotExist)
		},
		InUse: func(file fs.FileInfo) bool { return file.Name() == spared || f.beingWritten(file) },
	}
	_ = folder.Prune() // what cannot be deleted now, such as an open file on Windows, waits for the next time
}

// beingWritten reports whether a file seems to be another server's present recording.
func (f Folder) beingWritten(info fs.FileInfo) bool {
	if time.Since(info.ModTime()) > time.Minute {
		return false
	}
	file, err := os.Open(filepath.Join(f.Dir, info.Name()))
	if err != nil {
		return false
	}
	defer file.Close()
	stored, err := peek(file)
	return err != nil || !stored.Ended
}
