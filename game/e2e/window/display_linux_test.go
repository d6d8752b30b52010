package window

import (
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/e2e/internal/rig"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/baked"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// A display is an Xvfb of its own, with a home folder for what runs on it.
type display struct {
	t      testing.TB
	size   image.Point
	folder string
	env    []string
}

func newDisplay(t testing.TB, size image.Point) *display {
	t.Helper()
	folder := t.TempDir()
	return &display{t: t, size: size, folder: folder, env: append(rig.Home(folder), rig.Display(t, size, folder))}
}

// sharedCache is a folder that lasts for the whole run.
var sharedCache string

// fillSharedCache makes the default arena's textures and light. Each window would otherwise
// start on them, and most close before they have finished.
var fillSharedCache = sync.OnceValue(func() error {
	a, err := arena.Library{}.Open("")
	if err != nil {
		return err
	}
	dir := filepath.Join(sharedCache, "lanfall")
	_, save := material.CachedAtlas(dir, material.Used(a))
	save()
	_, err = baked.Make(context.Background(), a, baked.FinishedLight, dir)
	return err
})

// newTestDisplay runs its test beside the others. They share their caches, so that the light is baked and each shader compiled once.
func newTestDisplay(t *testing.T, size image.Point) *display {
	t.Helper()
	t.Parallel()
	d := newDisplay(t, size)
	require.NoError(t, fillSharedCache())
	d.env = append(d.env, "XDG_CACHE_HOME="+sharedCache)
	return d
}

// offline runs the game in a network namespace, because its main menu broadcasts to find matches.
func offline(t testing.TB, game string, args ...string) *exec.Cmd {
	t.Helper()
	return rig.LAN(t, 1)[0].Command(game, args...)
}

// start runs a program on the display, in the home folder.
func (d *display) start(cmd *exec.Cmd) {
	d.t.Helper()
	cmd.Env, cmd.Dir = slices.Concat(d.env, cmd.Env), d.folder
	rig.Start(d.t, cmd)
}

func (d *display) run(program string, args ...string) {
	d.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = d.env
	out, err := cmd.CombinedOutput()
	require.NoError(d.t, err, "%s %q: %s", program, args, out)
}

func (d *display) do(format string, values ...any) {
	d.t.Helper()
	d.run("xdotool", strings.Fields(fmt.Sprintf(format, values...))...)
}

// A picture is the screen's pixels, as 0xRRGGBB.
type picture func(x, y int) uint32

// picture reads the screen from the XWD file that Xvfb draws in.
func (d *display) picture() picture {
	d.t.Helper()
	dump, err := os.ReadFile(filepath.Join(d.folder, "Xvfb_screen0"))
	require.NoError(d.t, err)
	field := func(n int) int { return int(binary.BigEndian.Uint32(dump[4*n:])) }
	headerSize, bytesPerLine, colours := field(0), field(12), field(19)
	pixels := dump[headerSize+12*colours:]
	return func(x, y int) uint32 { return binary.LittleEndian.Uint32(pixels[y*bytesPerLine+4*x:]) & 0xffffff }
}

// The colours of a lit button and of the crosshair.
const ember, white = 0xffa733, 0xf6f4ff

// span is the smallest rectangle round the pixels of a colour in an area.
func (p picture) span(area image.Rectangle, colour uint32) (found image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if p(x, y) == colour {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

// awaitCrosshair waits for a crosshair whose centre is exactly the screen's.
func (d *display) awaitCrosshair() {
	d.t.Helper()
	reach := image.Pt(d.size.Y/30, d.size.Y/30)
	area := image.Rectangle{d.size.Div(2).Sub(reach), d.size.Div(2).Add(reach)}
	d.until("a centred crosshair", func() bool {
		arms := d.picture().span(area, white)
		return arms.Dx() > 4 && arms.Dx() == arms.Dy() && arms.Min.Add(arms.Max) == d.size
	})
}

func (d *display) until(what string, done func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(rig.Patience); !done(); time.Sleep(20 * time.Millisecond) {
		require.False(d.t, time.Now().After(deadline), "waiting for %s", what)
	}
}
