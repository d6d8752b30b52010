package ui

import (
	"context"
	"errors"
	"image"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
	"github.com/lanfall-game/lanfall/net/session"
)

func TestTwoClicksLeadIntoAMatchAndTwoOut(t *testing.T) {
	t.Parallel()
	ready := 0
	d := drive(t, func(o *Options) { o.Ready = func() { ready++ } })
	d.click("Play", "Start")
	d.await("Move W A S D")
	assert.True(t, d.aiming())
	assert.Equal(t, 1, ready)

	d.press(input.Escape)
	assert.False(t, d.aiming())
	assert.True(t, d.match.Paused)
	d.click("Leave")
	assert.True(t, d.shows("Quit"))
}

func TestGamepadAloneReachesAMatchAndItsMenu(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	d.press(input.PadA, input.PadA)
	d.await("Repeater")
	yaw := d.match.Scene.Camera.Yaw
	d.frame(input.State{Look: input.Stick{X: 1}, Pad: true})
	assert.Less(t, d.match.Scene.Camera.Yaw, yaw)
	assert.True(t, d.shows("Fire RT"), "the lesson names the device in use")

	d.press(input.PadStart, input.PadDown, input.PadA)
	d.await("Spectating")
}

func TestTheClickThatResumesDoesNotFire(t *testing.T) {
	t.Parallel()
	d := playing(t)
	d.press(input.Escape)
	d.pop()
	held := &input.State{Held: []input.Control{input.MouseLeft}}
	for _, step := range []struct {
		in    *input.State
		fires bool
	}{{held, false}, {new(input.State), false}, {held, true}} {
		d.In = step.in
		assert.Equal(t, step.fires, d.match.controls(d.app).Fire)
	}
}

func TestTurningAwayPausesASoloMatch(t *testing.T) {
	t.Parallel()
	d := playing(t)
	d.setFocused(true)
	d.setFocused(false)
	d.frame(input.State{})
	assert.True(t, d.match.Paused)
}

func TestChatTakesTheKeysAndComesBack(t *testing.T) {
	t.Parallel()
	d := playing(t)
	d.press(input.Key(ebiten.KeyT))
	d.write("¡hola, 世界!")
	d.In.Held = d.keys[input.Forward]
	assert.Zero(t, d.match.controls(d.app))
	d.press(input.Enter)
	d.await("Ada:  ¡hola, 世界!")
	assert.True(t, d.aiming())
}

func TestHostChangesTheMatchAndKicksABot(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) { o.Start, o.Play.Bots = Solo, 1 })
	d.until("the bot", func() bool { return d.aiming() && len(d.match.Rows) == 2 })
	d.press(input.Escape)
	d.click("Change match", "Mode", "Mode")
	d.await("flag")
	d.until("the refusal", func() bool { return d.top().(*changePage).problem() != nil })
	d.click("Start new match", "OK", "Mode", "Mode", "Mode", "Mode", "Start new match")
	d.until("teams", func() bool {
		return d.match.inPlay() && d.match.Mode == entities.TeamDeathmatch && len(d.match.Rows) == 2
	})

	d.openPlayers()
	d.click("bot", "Kick", "Back")
	d.until("the bot to go", func() bool { return len(d.match.Rows) == 1 })
}

func TestNetworkPanelReachesTheLinkAndBothEnds(t *testing.T) {
	t.Parallel()
	d := playing(t)
	d.press(input.Key(ebiten.KeyF3))
	d.click("Link", "Lag")
	d.press(input.Right, input.Right)
	d.click("Switches", "Player prediction", "Time Warp (lag compensation)", "Play with graphs")
	d.until("the server", func() bool { return !d.match.Network.LagCompensation })
	assert.Equal(t, 20*time.Millisecond, d.match.Link.Lag)
	assert.False(t, d.match.Switches.Prediction)
	assert.True(t, d.aiming() && d.shows("Round trip"))
}

func TestSettingsLastButFlagsDoNot(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	d.prefs.Name, d.prefs.Fullscreen = "Saved", true
	d.click("Settings", "Invert up and down", "Controls", "Jump")
	d.press(input.Key(ebiten.KeyW))
	assert.True(t, d.shows("Forward Not set") && d.shows(`W was taken from "Forward"`))
	d.click("Fire")
	d.press(input.Escape, input.Escape)

	flagged := driveIn(t, d.dirs, func(o *Options) { o.Play.Player, o.Size = "Flag", image.Pt(640, 360) })
	assert.Equal(t, "Flag", flagged.playOptions().Player)
	assert.False(t, flagged.fullscreen)
	flagged.close()

	again := driveIn(t, d.dirs, nil)
	assert.Equal(t, "Saved", again.name())
	assert.True(t, again.prefs.Invert && again.fullscreen)
	assert.Equal(t, "W", again.key(input.Jump))
	assert.Equal(t, "Left click", again.key(input.Fire))
}

// silence is a loopback port that takes datagrams and never answers.
func silence(t *testing.T) string {
	t.Helper()
	sock, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { sock.Close() })
	return sock.LocalAddr().String()
}

func TestJoiningCanBeCancelled(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) { o.Start, o.Address, o.Play.Timeout = Join, silence(t), time.Hour })
	d.await("Calling 127.0.0.1")
	d.click("Cancel")
	assert.True(t, d.shows("Quit"))
	assert.NoError(t, d.failure)
}

func TestFailureReturnsToTheMenuOrToTheTerminal(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) { o.Play.Timeout = 300 * time.Millisecond })
	d.join(silence(t), "")
	d.await("Cannot join No answer")
	d.click("OK")
	assert.True(t, d.shows("Quit") && !d.quit)

	d = drive(t, func(o *Options) { o.Start, o.Play.Arena = Solo, "nowhere" })
	d.until("the end", func() bool { return d.quit })
	assert.ErrorContains(t, d.failure, "nowhere")
}

func TestAWrongPasswordIsNamedAndAskedAgain(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) { o.Play.Timeout = time.Hour })
	refused := session.Reason{Code: session.WrongPassword, Text: "wrong password"}
	d.join(silence(t), "")
	d.fail(refused)
	d.await("needs a password")
	d.write("guess")
	d.press(input.Enter)
	d.fail(refused)
	d.await("Wrong password")
}

func TestStartingProblemsAreShown(t *testing.T) {
	t.Parallel()
	d := drive(t, func(o *Options) { o.Problem = errors.New("config.txt:3:9: not a port") })
	assert.True(t, d.shows("config.txt:3:9: not a port"))
	d.click("OK")
	assert.True(t, d.quit)

	dirs := settings.Dirs{Config: t.TempDir(), Arenas: t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(dirs.Config, "settings.json"), []byte("{"), 0o600))
	d = driveIn(t, dirs, func(o *Options) { o.CrashLog = "crash-1.log" })
	assert.True(t, d.shows("crash-1.log") && d.shows("settings file was damaged"), d.texts())
	d.click("OK")
	assert.True(t, d.shows("Quit") && !d.quit)
}

func TestNoDisplayNamesServe(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only X11 can lack a display this way")
	}
	t.Setenv("DISPLAY", "")
	err := Run(context.Background(), Options{})
	require.ErrorContains(t, err, "DISPLAY")
	assert.ErrorContains(t, err, "lanfall serve")
}

func TestDroppedMapIsKeptAndOffered(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	d.drops.add(saved(t, "my yard.map", floor+"// mine\n"), saved(t, "notes.map", "{ nonsense"))
	d.await("Cannot add that arena notes")
	d.click("OK")
	d.await("1 spawn point")
	assert.True(t, d.shows("Host a match") && d.shows("yard"), d.texts())
	assert.Contains(t, d.opts.Play.Library.Names(), d.opts.Play.Arena)

	d = playing(t)
	d.drops.add(saved(t, "yard.map", floor+"// mine\n"))
	d.await("1 spawn point")
	d.click("Start new match")
	d.until("the new arena", func() bool { return d.match.inPlay() && d.match.ArenaName == "yard" })
}

// saved is the path of a new file.
func saved(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestAnArenaIsAddedFromTheMenu(t *testing.T) {
	t.Parallel()
	d := drive(t, nil)
	d.openSetup(false)
	d.click("Add arena")
	page := d.top().(*addPage)
	page.enter(filepath.Dir(saved(t, "old.bsp", "IBSP\x26\x00\x00\x00")))
	d.click("Add")
	d.await("compiled Quake 2")
	d.click("OK")
	page.typed = `"` + saved(t, "yard.map", floor+"// mine\n") + `"`
	page.followTyped()
	d.click("Add")
	d.await("There are no weapons or items")
	assert.Equal(t, "yard", d.opts.Play.Arena)
}
