package window

import (
	"bufio"
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

var benchSize = image.Pt(1280, 720)

// BenchmarkLaunch times `lanfall solo` up to its first frame in the arena. A
// first start has no cache at all, not even the graphics driver's of shaders.
func BenchmarkLaunch(b *testing.B) {
	executable := build(b)
	for _, name := range []string{"first start", "later starts"} {
		b.Run(name, func(b *testing.B) {
			d := newDisplay(b, benchSize)
			launch := func(cache string) {
				game := exec.Command(executable, "solo", "-json")
				game.Env = []string{"XDG_CACHE_HOME=" + cache}
				out, err := game.StdoutPipe()
				require.NoError(b, err)
				d.start(game)
				lines := bufio.NewScanner(out)
				for !strings.Contains(lines.Text(), `"ready"`) {
					require.True(b, lines.Scan())
				}
				b.StopTimer()
				require.NoError(b, game.Process.Signal(syscall.SIGTERM))
				require.NoError(b, game.Wait())
				b.StartTimer()
			}
			launch(d.folder)
			for b.Loop() {
				if name == "first start" {
					launch(b.TempDir())
				} else {
					launch(d.folder)
				}
			}
		})
	}
}

// BenchmarkFrameRate counts whole frames, HUD included, of a match against bots
// in which the player turns on the spot. Render scale 0 is automatic.
func BenchmarkFrameRate(b *testing.B) {
	for _, name := range (arena.Library{}).Names() {
		for _, scale := range []int{100, 0} {
			b.Run(fmt.Sprintf("%s/scale=%d", name, scale), func(b *testing.B) {
				d := newDisplay(b, benchSize)
				saved := fmt.Appendf(nil, `{"render_scale": %d}`, scale)
				require.NoError(b, settings.WriteFile(filepath.Join(d.folder, "lanfall", "settings.json"), saved))
				w := d.open(plan{Size: benchSize, Solo: name})
				d.until("the light to be baked", func() bool {
					cached, _ := filepath.Glob(filepath.Join(d.folder, "lanfall", "*.light"))
					return len(cached) > 0
				})
				first := w.frames.Load()
				for b.Loop() {
					d.do("mousemove_relative -- 300 0")
					time.Sleep(250 * time.Millisecond)
				}
				b.ReportMetric(float64(w.frames.Load()-first)/b.Elapsed().Seconds(), "frames/s")
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}
