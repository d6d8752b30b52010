package conf

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheFileIsFoundNearAMacBundle(t *testing.T) {
	folder := t.TempDir()
	contents := filepath.Join(folder, "Lanfall.app", "Contents")
	require.NoError(t, os.MkdirAll(filepath.Join(contents, "Resources"), 0o700))
	for _, want := range []string{"", filepath.Join(contents, "Resources", FileName), filepath.Join(folder, FileName)} {
		if want != "" {
			require.NoError(t, os.WriteFile(want, nil, 0o600))
		}
		path, warnings := findNearBundle(filepath.Join(contents, "MacOS", "lanfall"))
		assert.Equal(t, want, path)
		assert.Empty(t, warnings)
	}
	path, _ := findNearBundle(filepath.Join(folder, "a", "b", "c", "lanfall"))
	assert.Empty(t, path, "other programs do not look three folders up")
}

func TestAHiddenBundleFolderIsAWarning(t *testing.T) {
	_, warnings := findNearBundle(filepath.Join(t.TempDir(), "AppTranslocation", "d", "Lanfall.app", "Contents", "MacOS", "lanfall"))
	require.Len(t, warnings, 1)
	assert.ErrorContains(t, warnings[0], "xattr")
}
