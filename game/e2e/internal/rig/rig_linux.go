package rig

import (
	"bufio"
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

// Patience is how long a busy machine may take over any one step.
const Patience = 60 * time.Second

// Lacking skips a test that this machine cannot run. In CI that is a failure.
func Lacking(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal("CI lacks " + what)
	}
	t.Skip("needs " + what)
}

// Need is Lacking unless the programs are installed.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Lacking(t, program)
		}
	}
}

// Build builds the executable in a folder and returns its path.
func Build(folder string) (string, error) {
	path := filepath.Join(folder, "lanfall")
	if out, err := exec.Command("go", "build", "-o", path, "github.com/lanfall-game/lanfall").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
}

// Start runs a program until the test ends, unless the test waits for it first.
func Start(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(Patience, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	})
}

// Home is the environment of a user whose home is a folder, on a machine with
// no display and no sound.
func Home(folder string) []string {
	return append(os.Environ(), "DISPLAY=", "WAYLAND_DISPLAY=", "LC_ALL=C.UTF-8",
		"HOME="+folder, "XDG_CONFIG_HOME="+folder, "XDG_CACHE_HOME="+folder,
		"GOMODCACHE="+os.DevNull, "GOPROXY=off", // so that not every host builds the game for browsers
		"PULSE_SERVER=unix:"+filepath.Join(folder, "none"), "ALSA_CONFIG_PATH="+os.DevNull)
}

// Display starts an Xvfb that draws into a folder, and returns its DISPLAY setting.
func Display(t testing.TB, size image.Point, folder string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("opens a window")
	}
	Need(t, "Xvfb", "xdotool")
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y),
		"-fbdir", folder, "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	require.NoError(t, err)
	Start(t, server)
	number, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	return "DISPLAY=:" + strings.TrimSpace(number)
}
