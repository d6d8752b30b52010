//go:build unix

package arena_test

import (
	"net"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/arena"
)

// A socket stands in for a file that Windows keeps locked: it is there, and not even root can open it.
func TestAWatcherWaitsForAFileThatCannotBeOpenedYet(t *testing.T) {
	t.Chdir(t.TempDir()) // a socket's path must be short
	require.NoError(t, os.WriteFile("yard.map", []byte(plain), 0o644))
	first, err := arena.Library{}.Open("yard.map")
	require.NoError(t, err)
	w := arena.Library{}.Watch(first)
	require.NoError(t, os.Remove("yard.map"))
	socket, err := net.Listen("unix", "yard.map")
	require.NoError(t, err)
	defer socket.Close()

	var failedAt []int
	for poll := range 50 {
		if _, err := w.Poll(); err != nil {
			failedAt = append(failedAt, poll)
		}
	}
	assert.Equal(t, []int{21}, failedAt, "it is tried again for a while, and then reported once")
}
