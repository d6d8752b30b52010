package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/cpu"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const courseHash = "6093f1624b77aac4c6ff4617"

func TestTheCourseGivesTheKnownHash(t *testing.T) {
	a, seen := course(), map[string]bool{}
	var dealt [players]uint16
	hash := replay(a, courseLength, func(w *sim.World) {
		for _, n := range w.Events {
			seen["pickup"] = seen["pickup"] || n.Kind == sim.Took
			seen["flag"] = seen["flag"] || n.Kind == sim.FlagDropped
			seen["frag"] = seen["frag"] || n.Kind == sim.Killed && n.Slot != sim.Nobody
		}
		seen["mover"] = seen["mover"] || w.Movers()[0].Uses > 0 && w.Movers()[1].Uses > 0
		for i := range w.Seats {
			p := &w.Seats[i].Player
			if w.Seats[i].Dealt != dealt[i] {
				seen[p.Weapon.String()], dealt[i] = true, w.Seats[i].Dealt
			}
			seen["teleporter"] = seen["teleporter"] || p.Warps > 0
			seen["water"] = seen["water"] || a.InLiquid(sim.Position(p))
			seen["pad"] = seen["pad"] || a.Pads[0].Box.Overlaps(arena.PlayerBox.At(sim.Position(p)))
		}
	})
	for _, thing := range strings.Fields("Repeater Scattergun Launcher Lance Welder Mortar Saw mover frag pickup flag teleporter water pad") {
		assert.True(t, seen[thing], "the input never tries the %s", thing)
	}
	assert.Equal(t, courseHash, hash, "if the rules were meant to change, take the new hash; a released game also needs a new protocol version")
}

func TestEveryProcessorGivesTheSameHashes(t *testing.T) {
	var want string
	for _, build := range []struct {
		arch, level, emulator string
		native                bool
	}{
		{"amd64", "v1", "qemu-x86_64", runtime.GOARCH == "amd64"},
		{"amd64", "v3", "qemu-x86_64", cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2},
		{"arm64", "", "qemu-aarch64", runtime.GOARCH == "arm64"},
	} {
		t.Run(build.arch+build.level, func(t *testing.T) {
			program := filepath.Join(t.TempDir(), "replay.exe")
			run := exec.Command(program)
			if !build.native {
				if run = exec.Command(build.emulator, "-cpu", "max", program); run.Err != nil {
					require.NotEqual(t, "true", os.Getenv("CI"), "install qemu-user: %v", run.Err)
					t.Skipf("needs qemu-user: %v", run.Err)
				}
			}
			compile := exec.Command("go", "build", "-buildvcs=false", "-o", program, ".")
			compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOARCH="+build.arch, "GOAMD64="+build.level)
			out, err := compile.CombinedOutput()
			require.NoError(t, err, "%s", out)
			out, err = run.CombinedOutput()
			require.NoError(t, err, "%s", out)
			want = cmp.Or(want, string(out))
			assert.Equal(t, want, string(out))
			assert.Contains(t, want, courseHash)
		})
	}
}
