package cli_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/testsource"
)

const module = "github.com/lanfall-game/lanfall"

// layers lists the module's folders from the bottom up. A package belongs to the
// innermost folder that is listed, and may import from that folder and from the
// layers before its own.
var layers = [][]string{
	{"net"},
	{"entities", "game/examples"},
	{"assets", "game/internal/testsource", "game/internal/arena/timeslice", "game/internal/ui/lettering", "game/internal/userdata"},
	{"game/internal/arena", "game/internal/render/scene"},
	{"game/internal/sim", "game/internal/render", "game/internal/sound"},
	{"game/internal/bot", "game/internal/proto"},
	{"game/internal/server", "game/internal/client"},
	{"game/internal/play/conf"},
	{"game/internal/web"},
	{"game/internal/play"},
	{"game/internal/ui"},
	{"game/internal/web/browser", "game/tools"},
	{"game/cli", "game/e2e"},
	{""},
}

// windowed are the only folders that may use the window and sound libraries.
var windowed = []string{"game/internal/render", "game/internal/sound", "game/internal/ui", "game/examples"}

// place returns the innermost listed folder that holds a package, and its layer.
func place(path string) (layer int, folder string) {
	path = strings.TrimPrefix(strings.TrimPrefix(path, module), "/")
	layer = -1
	for i, folders := range layers {
		for _, f := range folders {
			if (path == f || strings.HasPrefix(path, f+"/")) && len(f) >= len(folder) {
				layer, folder = i, f
			}
		}
	}
	return layer, folder
}

func TestImportsRunOneWay(t *testing.T) {
	testsource.Track(t)
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"/...").Output()
	require.NoError(t, err)
	packages := 0
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		layer, folder := place(paths[0])
		require.GreaterOrEqual(t, layer, 0, "%s is in no layer", paths[0])
		packages++
		for _, path := range paths[1:] {
			if strings.Contains(path, "hajimehoshi/ebiten") || strings.Contains(path, "ebitengine/") {
				assert.True(t, slices.Contains(windowed, folder), "%s imports %s", paths[0], path)
			}
			if below, other := place(path); strings.HasPrefix(path, module) && other != folder {
				assert.Less(t, below, layer, "%s imports %s", paths[0], path)
			}
		}
	}
	assert.Greater(t, packages, len(layers))
}
