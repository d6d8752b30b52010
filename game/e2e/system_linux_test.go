package e2e

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/lanfall-game/lanfall/game/e2e/internal/rig"
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
)

// shell runs a script in which $0 is the executable.
func (u *user) shell(script string) *process {
	return u.run(u.command("bash", "-c", script, executable))
}

func TestAResultThatCannotBeWrittenIsAFailure(t *testing.T) {
	t.Parallel()
	u := newLAN(t, 1)[0]
	server := u.shell(`exec "$0" serve -admin-password pw -map ` + u.pit() + ` >/dev/full`)
	for _, line := range []string{
		"bots -for 3s 127.0.0.1", "list -wait 500ms", "admin -admin-password pw 127.0.0.1 status",
		"config", "config -json", "version", "map citadel", "help", "serve -h",
	} {
		p := u.shell(`exec "$0" ` + line + ` >/dev/full`)
		assert.Equal(t, 1, p.wait(), line)
		assert.Contains(t, p.stderr.String(), "no space left", line)
	}
	server.enter("quit")
	assert.Zero(t, server.wait(), "a server's output is only its log")
	assert.Equal(t, 1, strings.Count(server.stderr.String(), "warning: cannot write the output"))
}

func TestMapAndServeRefuseAnArenaThatCannotBeDrawn(t *testing.T) {
	t.Parallel()
	const beams, length = 500, 16000
	m := new(testmap.Map).Solid(testmap.Box(0, 0, -16, length, length, 0)).Spawn(64, 64, 0)
	for at := 0.0; at < length; at += length / beams {
		m.Solid(testmap.Box(0, at, 200, length, at+8, 208), testmap.Box(at, 0, 200, at+8, length, 208))
	}
	u := newLAN(t, 1)[0]
	path := u.write("beams.map", string(m.Arena().Source))
	for _, args := range [][]string{{"map", path}, {"serve", "-map", path}} {
		p := u.start(args...)
		assert.NotZero(t, p.wait(), args)
		assert.Contains(t, p.stderr.String(), "the limit of 131072 pieces", args)
	}
}

// openTerminal returns the two ends of a new pseudo-terminal.
func openTerminal(t *testing.T) (keyboard, terminal *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		rig.Lacking(t, "pseudo-terminals")
	}
	t.Cleanup(func() { keyboard.Close() })
	require.NoError(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	t.Cleanup(func() { terminal.Close() })
	return keyboard, terminal
}

func TestTheConsoleAnswersAfterFg(t *testing.T) {
	t.Parallel()
	u := newLAN(t, 1)[0]
	keyboard, terminal := openTerminal(t)
	// The pause lets the server try its first read while it is in the background.
	shell := u.command("bash", "-c", `exec 2>&0; set -m; trap 'kill %1' EXIT; "$0" serve -json & read; sleep 0.3; fg >/dev/null`, executable)
	shell.Stdin, shell.SysProcAttr = terminal, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	server := u.run(shell)
	server.stdin = keyboard
	server.await(object{"msg": "ready"})
	server.enter("\nstatus")
	server.await(object{"msg": "status"})
	server.enter("quit")
	assert.Zero(t, server.wait())
}

func TestFirstStartOnAFullDiskPlaysWithAWarning(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rig.Need(t, "unshare", "mount")
	if err := exec.Command("unshare", "--mount", "mount", "-t", "tmpfs", "none", u.home).Run(); err != nil {
		rig.Lacking(t, "the right to mount")
	}
	full := t.TempDir()
	u.env = append(rig.Home(full), rig.Display(t, image.Pt(320, 180), t.TempDir()))
	game := u.run(u.command("unshare", "--mount", "bash", "-c",
		`mount -t tmpfs -o size=64k none "$HOME"; cat /dev/zero >"$HOME/ballast"; exec "$0" solo -json -bots 0 -size 320x180 -map "$1"`, executable, u.pit()))
	assert.Contains(t, game.await(object{"msg": "notice"})["text"], "is full")
	game.await(object{"msg": "ready"})
	game.signal(syscall.SIGTERM)
	assert.Zero(t, game.wait(), game.stderr.String())
	assert.Contains(t, game.stdout.String(), "settings.json: no space left")
	assert.Contains(t, game.stdout.String(), "the host cannot save")
}
