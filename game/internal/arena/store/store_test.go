package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheLeastRecentlyUsedGoFirst(t *testing.T) {
	s := Store{Dir: t.TempDir(), Ext: ".x", Limit: 30}
	other := filepath.Join(s.Dir, "notes.x")
	require.NoError(t, os.WriteFile(other, make([]byte, 99), 0o644))
	for i := range byte(3) {
		require.NoError(t, s.Put([32]byte{i}, make([]byte, 10)))
		require.NoError(t, os.Chtimes(s.path([32]byte{i}), time.Time{}, time.Unix(1e9+100*int64(i), 0)))
	}
	s.Get([32]byte{0})
	require.NoError(t, s.Put([32]byte{3}, make([]byte, 10)))
	for i, want := range []bool{true, false, true, true} {
		_, kept := s.Get([32]byte{byte(i)})
		assert.Equal(t, want, kept, "file %d", i)
	}
	assert.FileExists(t, other, "it is not the store's")
}
