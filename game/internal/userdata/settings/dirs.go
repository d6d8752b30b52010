package settings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// Dirs are one user's folders. None needs to exist yet. A folder is "" when
// the system names no home for the user, and then nothing is kept in it.
type Dirs struct {
	// Config holds settings.json and bans.json.
	Config string
	// Arenas holds the user's own .map files.
	Arenas string
	// Cache holds what can be fetched or computed again.
	Cache string
	// Results holds the finished matches.
	Results string
	// Replays holds their recordings.
	Replays string
	// Crashes holds crash logs.
	Crashes string
}

// UserDirs are the folders of whoever runs the program.
func UserDirs() Dirs {
	// A browser keeps only the settings.
	if runtime.GOOS == "js" {
		return Dirs{Config: "lanfall"}
	}
	var d Dirs
	if base, err := os.UserConfigDir(); err == nil {
		d.Config = filepath.Join(base, "lanfall")
		d.Arenas = filepath.Join(d.Config, "arenas")
		d.Results = filepath.Join(d.Config, "results")
		d.Replays = filepath.Join(d.Config, "replays")
		d.Crashes = filepath.Join(d.Config, "crashes")
	}
	if base, err := os.UserCacheDir(); err == nil {
		d.Cache = filepath.Join(base, "lanfall")
	}
	return d
}

// WriteFile replaces the file at path in one step, so that a crash or a full
// disk leaves the old content whole. It makes the folder if need be.
func WriteFile(path string, data []byte) error {
	err := replaceFile(path, data)
	// The name of the temporary file would mean nothing to the user.
	if failure, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(filepath.Base(failure.Path), tempPrefix) {
		return &fs.PathError{Op: "write", Path: path, Err: failure.Err}
	}
	return err
}

const tempPrefix = ".writing-"

func replaceFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), tempPrefix+"*")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	defer tmp.Close()
	if _, err := tmp.Write(data); err != nil {
		return err
	}
	if err := tmp.Sync(); err != nil {
		return err
	}
	if err := tmp.Close(); err != nil {
		return err
	}
	// On Windows this tries again for a moment, while a virus scanner holds the file.
	return robustio.Rename(tmp.Name(), path)
}
