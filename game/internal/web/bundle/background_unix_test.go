//go:build unix

package bundle

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAKilledHostTakesItsBuildWithIt(t *testing.T) {
	if os.Getenv("LANFALL_TEST_HOST") != "" {
		// The shell stands for the go command, and its child for a compiler.
		build := exec.CommandContext(t.Context(), "/bin/sh", "-c", "(echo started; sleep 20; echo survived) & wait")
		build.Stdout = os.Stdout
		require.NoError(t, runInBackground(build))
		return
	}
	host := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
	host.Env = append(os.Environ(), "LANFALL_TEST_HOST=1")
	pipe, err := host.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, host.Start())
	output := bufio.NewReader(pipe)
	line, _ := output.ReadString('\n')
	require.Equal(t, "started\n", line)

	require.NoError(t, host.Process.Kill())
	rest, _ := io.ReadAll(output) // it ends once every process that could write has ended
	assert.Empty(t, string(rest))
	assert.Error(t, host.Wait())
}
