//go:build !js

package settings

import (
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

func readLimited(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxFileSize+1))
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
