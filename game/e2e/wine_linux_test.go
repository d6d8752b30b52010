package e2e

import (
	"debug/pe"
	"encoding/binary"
	"flag"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/e2e/internal/rig"
)

var (
	windowsExecutable = flag.String("exe", "", "the Windows build, to run under Wine")
	winePrefix        = flag.String("wineprefix", "", "a prefix in which it can run")
)

func needWine(t *testing.T) {
	if *windowsExecutable == "" {
		t.Skip(".ci/wine runs this")
	}
}

// useWindows makes the user run the Windows build, on a display. Wine's server
// makes the sockets, so each machine needs a server, and thus a prefix, of its own.
func (u *user) useWindows() {
	prefix := filepath.Join(u.t.TempDir(), "prefix")
	require.NoError(u.t, exec.Command("cp", "-a", *winePrefix, prefix).Run())
	// Wine 8 cannot compile Ebitengine's DirectX shaders.
	u.env = append(u.env, "WINEPREFIX="+prefix, "EBITENGINE_GRAPHICS_LIBRARY=opengl")
	u.needDisplay(image.Pt(640, 360))
	u.program = []string{"wine", *windowsExecutable}
	// Wine's services start now, so that they do not hold a later command's output open.
	for _, line := range []string{"wineserver -p", "wine wineboot"} {
		u.runQuietly(strings.Fields(line)...)
	}
	u.t.Cleanup(func() {
		u.runQuietly("wineserver", "-k")
		u.runQuietly("wineserver", "-w")
	})
}

func (u *user) runQuietly(words ...string) {
	cmd := u.command(words[0], words[1:]...)
	cmd.Env = u.env
	require.NoError(u.t, cmd.Run(), words)
}

// awaitWindow waits for a window with a title on the user's display.
func (u *user) awaitWindow(title string) {
	u.runQuietly("timeout", "60", "xdotool", "search", "--sync", "--onlyvisible", "--name", title)
}

func TestWineMatchWithEachSystemHostingInTurn(t *testing.T) {
	needWine(t)
	for windows, name := range []string{"Windows hosts first", "Linux hosts first"} {
		t.Run(name, func(t *testing.T) {
			users := newLAN(t, 3)
			users[windows].useWindows()
			users[0].write("config.txt", "WARM_UP = 0\r\nFRAG_LIMIT = 0\r\nPASSWORD = pizza\r\n")
			host := users[0].play("host", "Zoë", "-bots", "0", "-map", filepath.Base(users[0].pit()))
			rows := users[1].list()
			require.Len(t, rows, 1)
			assert.True(t, has(rows[0], object{"name": "Zoë's game", "map": "pit", "locked": true, "compatible": true}), rows[0])

			guest := users[1].play("join", "Bob", "-password", "pizza")
			host.await(object{"msg": "joined", "player": "Bob"})
			bot := users[2].start("bots", "-json", "-for", "5m", "-player", "Cy", "-skill", "hard", "-password", "pizza", users[0].machine.Addr)
			for _, p := range []*process{host, guest} {
				p.await(object{"msg": "kill", "killer": "Cy"})
			}

			host.signal(syscall.SIGKILL)
			for _, p := range []*process{guest, bot} {
				p.await(object{"msg": "left", "player": "Zoë"})
				p.await(object{"msg": "kill", "killer": "Cy", "victim": "Bob"})
			}
			rows = users[0].list()
			require.Len(t, rows, 1)
			assert.Equal(t, users[1].machine.Addr+":6172", rows[0]["addr"], "the other system now hosts")
		})
	}
}

// withoutConsole copies the executable, marked as a graphical program so that it
// starts with no console. On Windows, Ebitengine closes the console that a
// shortcut makes, but under Wine it does not recognise that console as its own.
func withoutConsole(t *testing.T) string {
	const headerPointer, subsystemOffset = 0x3c, 92
	exe, err := os.ReadFile(*windowsExecutable)
	require.NoError(t, err)
	exe[binary.LittleEndian.Uint32(exe[headerPointer:])+subsystemOffset] = pe.IMAGE_SUBSYSTEM_WINDOWS_GUI
	path := filepath.Join(t.TempDir(), "lanfall.exe")
	require.NoError(t, os.WriteFile(path, exe, 0o700))
	return path
}

func TestWineStartFromAShortcut(t *testing.T) {
	needWine(t)
	users := newLAN(t, 2)
	u, exe := users[0], withoutConsole(t)
	u.useWindows()
	awaitServers := func(n int, why string) {
		for deadline := time.Now().Add(rig.Patience); len(users[1].list()) != n; {
			require.False(t, time.Now().After(deadline), why)
		}
	}
	u.runQuietly("wine", "start", "/unix", exe, "serve")
	awaitServers(1, "the server starts")
	u.awaitWindow(".")
	u.runQuietly("xdotool", "mousemove", "200", "200", "click", "1", "sleep", "1", "key", "--delay", "100", "q", "u", "i", "t", "Return")
	awaitServers(0, "its console takes commands")

	u.runQuietly("wine", "start", "/unix", exe, "solo", "-config", "missing.txt")
	u.awaitWindow("^Lanfall$") // the message box
}
