package prune_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/prune"
)

func TestTheOldestFilesGoUntilTheRestFit(t *testing.T) {
	oldestFirst := []string{"notes.txt", "d.log", "c.log", "b.log", "a.log"}
	oldestInUse := func(file fs.FileInfo) bool { return file.Name() == "d.log" }
	for name, c := range map[string]struct {
		folder prune.Folder
		left   []string
	}{
		"no limit": {prune.Folder{}, oldestFirst},
		"bytes":    {prune.Folder{MaxBytes: 29}, []string{"notes.txt", "b.log", "a.log"}},
		"files":    {prune.Folder{MaxFiles: 3}, []string{"notes.txt", "c.log", "b.log", "a.log"}},
		"in use":   {prune.Folder{MaxBytes: 20, InUse: oldestInUse}, []string{"notes.txt", "d.log", "a.log"}},
	} {
		c.folder.Dir = t.TempDir()
		c.folder.Owns = func(name string) bool { return filepath.Ext(name) == ".log" }
		for i, file := range oldestFirst {
			path := filepath.Join(c.folder.Dir, file)
			require.NoError(t, os.WriteFile(path, make([]byte, 10), 0o600))
			require.NoError(t, os.Chtimes(path, time.Time{}, time.Unix(1e9+100*int64(i), 0)))
		}
		require.NoError(t, c.folder.Prune(), name)
		left, err := fs.Glob(os.DirFS(c.folder.Dir), "*")
		require.NoError(t, err)
		assert.ElementsMatch(t, c.left, left, name)
	}
	assert.NoError(t, prune.Folder{Dir: filepath.Join(t.TempDir(), "absent"), MaxFiles: 1}.Prune())
}

func TestAFileDatedInTheFutureDoesNotOutlastTodays(t *testing.T) {
	folder := prune.Folder{Dir: t.TempDir(), MaxFiles: 1, Owns: func(string) bool { return true }}
	today, future := filepath.Join(folder.Dir, "today"), filepath.Join(folder.Dir, "future")
	require.NoError(t, os.WriteFile(today, nil, 0o600))
	require.NoError(t, os.WriteFile(future, nil, 0o600))
	require.NoError(t, os.Chtimes(future, time.Time{}, time.Now().AddDate(5, 0, 0)))
	require.NoError(t, folder.Prune())
	assert.FileExists(t, today)
	assert.NoFileExists(t, future)
}
