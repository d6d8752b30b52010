package cli_test

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A type with more methods than this has more than one job.
const maxMethods = 40

func TestNoTypeHasTooManyMethods(t *testing.T) {
	methods := map[string]int{}
	require.NoError(t, fs.WalkDir(repository, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			for _, receiver := range findAll(`(?m)^func \((?:\w+ )?\*?(\w+)`, readFile(t, name)) {
				methods[path.Dir(name)+"."+receiver]++
			}
		}
		return err
	}))
	require.Contains(t, methods, "net/match.Server")
	for name, count := range methods {
		assert.LessOrEqual(t, count, maxMethods, name)
	}
}
