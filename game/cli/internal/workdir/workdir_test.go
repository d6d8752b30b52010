package workdir_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/cli/internal/workdir"
)

func TestRestoreUndoesAChangeOfFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, workdir.Restore())
	assert.FileExists(t, "workdir.go")
}

func TestItIsInitialisedBeforeAnythingThatImportsOS(t *testing.T) {
	self := exec.Command(os.Args[0], "-test.run=^$")
	self.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := self.CombinedOutput()
	require.NoError(t, err)
	before, _, found := strings.Cut(string(trace), "init os @")
	require.True(t, found, "%s", trace)
	assert.Contains(t, before, "/workdir @")
}
