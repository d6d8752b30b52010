package window

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/e2e/internal/rig"
	"github.com/lanfall-game/lanfall/game/internal/testsource"
)

func build(t testing.TB) string {
	t.Helper()
	testsource.Track(t)
	executable, err := rig.Build(t.TempDir())
	require.NoError(t, err)
	return executable
}

// clickLit clicks the lit button, which it finds by its colour, and returns where it was.
func (d *display) clickLit(after image.Rectangle) (button image.Rectangle) {
	d.t.Helper()
	d.until("a lit button", func() bool {
		// Under the wordmark, and left of the arena's own bright colours.
		button = d.picture().span(image.Rect(0, d.size.Y*3/10, d.size.X*45/100, d.size.Y), ember)
		return button.Dx() > d.size.X/6 && !button.Overlaps(after)
	})
	at := button.Min.Add(button.Max).Div(2)
	d.do("mousemove %d %d click 1", at.X, at.Y)
	return button
}

// differs is the share of the screen's middle band that is unlike between two pictures.
func (d *display) differs(a, b picture) float64 {
	changed, all := 0, 0
	for y := d.size.Y / 3; y < d.size.Y*2/3; y++ {
		for x := range d.size.X / 2 {
			all++
			if a(x, y)&0xe0e0e0 != b(x, y)&0xe0e0e0 {
				changed++
			}
		}
	}
	return float64(changed) / float64(all)
}

func TestExecutableGoesFromTheMenuIntoAMatch(t *testing.T) {
	t.Parallel()
	// Its caches are its own, so this is a first start.
	d := newDisplay(t, image.Pt(640, 360))
	executable := build(t)
	require.NoError(t, os.WriteFile(filepath.Join(d.folder, "config.txt"), []byte("BOTS = 0\n"), 0o600))

	var stdout, stderr bytes.Buffer
	game := offline(t, executable, "-size", "640x360")
	game.Stdout, game.Stderr = &stdout, &stderr
	d.start(game)
	d.until("the question for a name", func() bool { return !d.picture().span(image.Rectangle{Max: d.size}, ember).Empty() })
	d.do("mousemove 1 1 key A d a Return")
	d.until("the main menu", func() bool { return !d.picture().span(image.Rect(0, 0, d.size.X/5, d.size.Y), ember).Empty() })
	play := d.clickLit(image.Rectangle{})
	d.clickLit(play)
	d.awaitCrosshair()

	before := d.picture()
	d.until("the mouse to turn the view", func() bool {
		d.do("mousemove_relative -- 100 0")
		return d.differs(before, d.picture()) > 0.5
	})

	require.NoError(t, game.Process.Signal(syscall.SIGTERM))
	require.NoError(t, game.Wait(), "%s", &stderr)
	assert.Contains(t, stdout.String(), filepath.Join(d.folder, "config.txt"), "it tells which config it used")
	assert.NotContains(t, stderr.String(), "ALSA", "no audio device is no cause for noise")
	assert.FileExists(t, filepath.Join(d.folder, "lanfall", "settings.json"))
	saved, err := os.ReadFile(filepath.Join(d.folder, "lanfall", "settings.json"))
	require.NoError(t, err)
	assert.Contains(t, string(saved), `"Ada"`)
}
