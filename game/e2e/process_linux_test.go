package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"io"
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
	"github.com/lanfall-game/lanfall/game/internal/sim/testmap"
	"github.com/lanfall-game/lanfall/game/internal/testsource"
)

var executable string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "lanfall-e2e")
	if err == nil {
		executable, err = rig.Build(folder)
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	status := m.Run()
	_ = os.RemoveAll(folder)
	os.Exit(status)
}

// user is somebody with a home folder, and perhaps a machine on a LAN and a screen.
type user struct {
	t       testing.TB
	home    string
	env     []string
	machine *rig.Machine
	// program is the command that starts the game, if not the Linux build.
	program    []string
	hasDisplay bool
}

func newUser(t testing.TB) *user {
	testsource.Track(t)
	home := t.TempDir()
	return &user{t: t, home: home, env: rig.Home(home)}
}

// newLAN returns users who each have a machine on one LAN.
func newLAN(t testing.TB, n int) (users []*user) {
	for _, machine := range rig.LAN(t, n) {
		u := newUser(t)
		u.machine = &machine
		users = append(users, u)
	}
	return users
}

func (u *user) write(name, content string) string {
	path := filepath.Join(u.home, name)
	require.NoError(u.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// pit writes an arena so small that frags come at once.
func (u *user) pit() string {
	return u.write("pit.map", string(testmap.Room(testmap.Box(-250, -250, 0, 250, 250, 200)).Spawn(-150, 0, 0).Spawn(150, 0, 0).Spawn(0, 150, 0).Arena().Source))
}

func (u *user) needDisplay(size image.Point) {
	if !u.hasDisplay {
		u.env, u.hasDisplay = append(u.env, rig.Display(u.t, size, u.t.TempDir())), true
	}
}

// play starts a command that opens a window, and waits for its first frame.
func (u *user) play(command, player string, args ...string) *process {
	u.needDisplay(image.Pt(320, 180))
	p := u.start(append([]string{command, "-json", "-size", "320x180", "-player", player}, args...)...)
	p.await(object{"msg": "ready"})
	return p
}

func (u *user) serve(args ...string) *process {
	p := u.start(append([]string{"serve", "-json"}, args...)...)
	p.await(object{"msg": "ready"})
	return p
}

func (u *user) holdKey(key string) {
	cmd := exec.Command("xdotool", "mousemove", "160", "90", "keydown", key)
	cmd.Env = u.env
	require.NoError(u.t, cmd.Run())
}

// list returns the servers that the user's browser finds.
func (u *user) list() []object {
	p := u.start("list", "-json", "-wait", "1200ms")
	require.Zero(u.t, p.wait(), p.stderr.String())
	return p.objects()
}

type object = map[string]any

// process is one run of the executable.
type process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdin          io.WriteCloser
	stdout, stderr transcript
	// read is how many objects await has passed over.
	read int
}

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(b)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// start runs the executable.
func (u *user) start(args ...string) *process {
	u.t.Helper()
	if u.program != nil {
		return u.run(u.command(u.program[0], slices.Concat(u.program[1:], args)...))
	}
	return u.run(u.command(executable, args...))
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	if u.machine != nil {
		return u.machine.Command(program, args...)
	}
	return exec.Command(program, args...)
}

func (u *user) run(cmd *exec.Cmd) *process {
	u.t.Helper()
	p := &process{t: u.t, cmd: cmd}
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = u.env, u.home, &p.stdout, &p.stderr
	if cmd.Stdin == nil {
		var err error
		p.stdin, err = cmd.StdinPipe()
		require.NoError(u.t, err)
	}
	rig.Start(u.t, cmd)
	return p
}

// wait returns the exit status.
func (p *process) wait() int {
	defer time.AfterFunc(rig.Patience, func() { _ = p.cmd.Process.Kill() }).Stop()
	_ = p.cmd.Wait()
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) signal(signal os.Signal) { require.NoError(p.t, p.cmd.Process.Signal(signal)) }

func (p *process) enter(line string) {
	_, err := fmt.Fprintln(p.stdin, line)
	require.NoError(p.t, err)
}

// objects parses the whole lines of standard output, which must all be JSON.
func (p *process) objects() (objects []object) {
	for line := range strings.Lines(p.stdout.String()) {
		if strings.HasSuffix(line, "\n") {
			var o object
			require.NoError(p.t, json.Unmarshal([]byte(line), &o), line)
			objects = append(objects, o)
		}
	}
	return objects
}

func (p *process) last() object {
	objects := p.objects()
	require.NotEmpty(p.t, objects, p.stderr.String())
	return objects[len(objects)-1]
}

// await returns the next object that has all of want's fields.
func (p *process) await(want object) object {
	p.t.Helper()
	for deadline := time.Now().Add(rig.Patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		objects := p.objects()[p.read:]
		if i := slices.IndexFunc(objects, func(o object) bool { return has(o, want) }); i >= 0 {
			p.read += i + 1
			return objects[i]
		}
	}
	require.FailNow(p.t, "it never came", "want %v from %q\n%s\n%s", want, p.cmd.Args, p.stdout.String(), p.stderr.String())
	return nil
}

func has(o, fields object) bool {
	for key, value := range fields {
		if fmt.Sprint(o[key]) != fmt.Sprint(value) {
			return false
		}
	}
	return true
}
