package notices

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var own = fstest.MapFS{"LICENSE": {Data: []byte("our terms")}}

func TestNestedLicencesAreFoundAndAMissingOneIsAnError(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, fstest.MapFS{
		"go/LICENSE": {Data: []byte("Go's terms")}, "bare/main.go": {},
		"text/LICENSE.md": {Data: []byte("outer terms")}, "text/shaper/COPYING": {Data: []byte("inner terms")},
		"text/testdata/LICENSE": {Data: []byte("not built in")}, "text/license.go": {Data: []byte("not built in")},
	}))
	gather := func(module string) ([]byte, error) {
		return Gather(own, filepath.Join(folder, "go"), "example.org/"+module+"\t"+filepath.Join(folder, module)+"\n")
	}
	text, err := gather("text")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^our terms.*Go's terms.*outer terms.*example.org/text: shaper/COPYING.*inner terms$`, string(text))
	assert.NotContains(t, string(text), "not built in")

	_, err = gather("bare")
	require.ErrorContains(t, err, "example.org/bare")
}

func TestAReleaseNeedsNoGoCommand(t *testing.T) {
	t.Setenv("PATH", "")
	text, err := OfThisExecutable(fstest.MapFS{Prebuilt: {Data: []byte("all terms")}})
	require.NoError(t, err)
	assert.Equal(t, "all terms", string(text))
}
