// Package testsource keeps go test from reusing a result that is out of date.
//
// It reuses a package's result until that package, one that it imports or a file
// that its tests have opened changes. It cannot see what a go command reads
// when a test runs one.
package testsource

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Track makes the running tests' result depend on every file of the module.
func Track(t testing.TB) {
	t.Helper()
	require.NoError(t, openFolders())
}

// Opening a folder is enough, because go test then notes the size and time of each file in it.
var openFolders = sync.OnceValue(func() error {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return err
	}
	return filepath.WalkDir(filepath.Dir(strings.TrimSpace(string(goMod))), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
})
