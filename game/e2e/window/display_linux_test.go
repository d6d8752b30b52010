package window

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// patience is how long a busy machine may take over any one step.
const patience = 45 * time.Second

// lacking skips a test that this machine cannot run. In CI that is a failure.
func lacking(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal("CI lacks " + what)
	}
	t.Skip("needs " + what)
}

func need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			lacking(t, program)
		}
	}
}

// A display is an Xvfb of its own, with a home folder for what runs on it.
type display struct {
	t      testing.TB
	size   image.Point
	folder string
	env    []string
}

func newDisplay(t testing.TB, size image.Point) *display {
	t.Helper()
	if testing.Short() {
		t.Skip("opens a window")
	}
	need(t, "Xvfb", "xdotool")
	d := &display{t: t, size: size, folder: t.TempDir()}
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y),
		"-fbdir", d.folder, "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	require.NoError(t, err)
	d.start(server)
	number, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	d.env = append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(number), "LC_ALL=C.UTF-8",
		"HOME="+d.folder, "XDG_CONFIG_HOME="+d.folder, "XDG_CACHE_HOME="+d.folder,
		// No sound server or device is to be found, as on a machine that has none.
		"PULSE_SERVER=unix:"+filepath.Join(d.folder, "none"), "ALSA_CONFIG_PATH="+os.DevNull)
	return d
}

// start runs a program until the test ends, unless the test waits for it first.
func (d *display) start(cmd *exec.Cmd) {
	d.t.Helper()
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.Env, cmd.Dir, cmd.SysProcAttr.Pdeathsig = append(d.env, cmd.Env...), d.folder, syscall.SIGKILL
	require.NoError(d.t, cmd.Start())
	d.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	})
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
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		require.False(d.t, time.Now().After(deadline), "waiting for %s", what)
	}
}
