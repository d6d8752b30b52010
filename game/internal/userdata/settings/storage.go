//go:build !js

package settings

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/robustio"
)

func readSettings(path string) ([]byte, error) { return readUpTo(path, maxFileSize+1) }

// lockFirstStart keeps two programs that start at once from each making a secret.
// Where no lock can be had, no file can be written either, and Save says so.
func lockFirstStart(path string) (unlock func()) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	release, err := lockedfile.MutexAt(path + ".lock").Lock()
	if err != nil {
		return func() {}
	}
	return func() {
		release()
		_ = os.Remove(path + ".lock") // the settings exist now, so nobody else will ask for it
	}
}

func writeSettings(path string, data []byte) error { return WriteFile(path, data) }

// setAside renames a file to a name that no earlier damaged file has.
func setAside(path string) (string, error) {
	aside, err := os.CreateTemp(filepath.Dir(path), "settings-damaged-*.json")
	if err != nil {
		return "", err
	}
	aside.Close()
	if err := robustio.Rename(path, aside.Name()); err != nil {
		os.Remove(aside.Name())
		return "", err
	}
	return aside.Name(), nil
}
