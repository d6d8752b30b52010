package sound

import (
	"encoding/binary"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// nullSinkEnv is set in the process that plays.
const nullSinkEnv = "LANFALL_TEST_NULL_SINK"

func startUntilTheEnd(t *testing.T, cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

// startNullSink starts a PulseAudio server that has no hardware, and returns the environment that reaches it.
func startNullSink(t *testing.T) []string {
	for _, program := range []string{"pulseaudio", "parec"} {
		if _, err := exec.LookPath(program); err != nil {
			require.NotEqual(t, "true", os.Getenv("CI"), "CI lacks "+program)
			t.Skip("needs " + program)
		}
	}
	home := t.TempDir()
	socket := filepath.Join(home, "socket")
	env := append(os.Environ(), "HOME="+home, "XDG_RUNTIME_DIR="+home, "XDG_CONFIG_HOME="+home, "DISPLAY=",
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "PULSE_SERVER=unix:"+socket, "ALSA_CONFIG_PATH="+os.DevNull)
	server := exec.Command("pulseaudio", "-n", "--exit-idle-time=-1", "--realtime=no", "--high-priority=no",
		"-L", "module-null-sink format=float32le rate=44100 norewinds=1", "-L", "module-native-protocol-unix auth-anonymous=1 socket="+socket)
	server.Env = env
	startUntilTheEnd(t, server)
	require.Eventually(t, func() bool { _, err := os.Stat(socket); return err == nil }, time.Minute, 10*time.Millisecond)
	return env
}

// record measures the next sound in a capture, up to a fifth of a second of
// silence. Until the sound starts it calls play, whose cue may be lost while the device opens.
func record(t *testing.T, capture io.Reader, play func()) (got level) {
	t.Helper()
	block, silence := make([]float32, 2*rate/50), 0
	for blocks := 0; got.peak == 0 || silence < 10; blocks++ {
		require.Less(t, blocks, 60*50, "a minute has passed")
		if got.peak == 0 && blocks%25 == 0 {
			play()
		}
		require.NoError(t, binary.Read(capture, binary.LittleEndian, block))
		silence++
		for i := 0; i < len(block); i += 2 {
			left, right := float64(block[i]), float64(block[i+1])
			got = level{math.Hypot(got.left, left), math.Hypot(got.right, right), max(got.peak, math.Abs(left), math.Abs(right))}
			if left != 0 || right != 0 {
				silence = 0
			}
		}
	}
	return got
}

func TestWhatReachesTheSoundServer(t *testing.T) {
	if testing.Short() {
		t.Skip("plays in real time")
	}
	// A process can open the device only once, so each run gets a new one.
	if os.Getenv(nullSinkEnv) == "" {
		player := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		player.Env = append(startNullSink(t), nullSinkEnv+"=1")
		out, err := player.CombinedOutput()
		require.NoError(t, err, "%s", out)
		t.Logf("%s", out)
		return
	}
	recorder := exec.Command("parec", "--device=null.monitor", "--format=float32le", "--rate=44100", "--channels=2", "--latency-msec=20")
	capture, err := recorder.StdoutPipe()
	require.NoError(t, err)
	startUntilTheEnd(t, recorder)
	var m Mixer
	m.SetVolume(100)
	go m.Run(t.Context())
	shots := func(weapon entities.Weapon, places ...geom.Vec) {
		for _, pos := range places {
			m.Hear(&scene.Scene{Effects: []scene.Effect{{Kind: scene.Fire, Weapon: weapon, Pos: pos}}})
		}
	}

	menu := record(t, capture, func() { m.Play(MenuAccept) })
	assert.Greater(t, menu.peak, 0.02)
	assert.InEpsilon(t, menu.left, menu.right, 0.01, "a menu's sound is in the middle")

	// The listener faces +X, so +Y is on the left.
	left := record(t, capture, func() { shots(entities.Rapid, geom.V(0, 400, 0)) })
	assert.Greater(t, left.left, 3*left.right)
	right := record(t, capture, func() { shots(entities.Rapid, geom.V(0, -400, 0)) })
	assert.Greater(t, right.right, 3*right.left)

	battle := record(t, capture, func() {
		for player := range 16 {
			shots(entities.Weapon(player)%entities.AllWeapons, geom.Facing(uint16(player<<12), 0).Scale(100))
		}
	})
	assert.Greater(t, battle.peak, 2*left.peak)
	assert.Less(t, battle.peak, 0.99, "16 players firing at arm's length do not clip")
	t.Logf("left over right: %.1f dB and %.1f dB; peak of one shot %.2f, of 16 %.2f",
		20*math.Log10(left.left/left.right), 20*math.Log10(right.left/right.right), left.peak, battle.peak)
}
