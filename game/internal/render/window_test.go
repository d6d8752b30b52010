package render

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// Ebitengine needs the main goroutine and a display, so the test binary runs
// itself again with a job in this variable.
const jobVariable = "LANFALL_RENDER_JOB"

// job is a run of frames in a window, shared among an arena's crowded views.
type job struct {
	Arena         string
	Width, Height int
	Frames        int
	Battle, Fine  bool
	// MaxSide, unless it is 0, is the largest texture that the graphics card is taken to allow.
	MaxSide int
}

// result is the time that the frames took, and the mean difference between the
// last one and the same drawn by package raster, from 0 to 255.
type result struct{ Seconds, Difference float64 }

func TestMain(m *testing.M) {
	text := os.Getenv(jobVariable)
	if text == "" {
		m.Run()
		return
	}
	var w window
	if err := json.Unmarshal([]byte(text), &w.job); err != nil {
		log.Fatal(err)
	}
	if err := w.run(); err != nil {
		log.Fatal(err)
	}
	_ = json.NewEncoder(os.Stdout).Encode(w.result)
}

type window struct {
	job
	result
	renderer *Renderer
	views    []*scene.Scene
	drawn    int
	start    time.Time
}

func (w *window) run() error {
	a, err := arena.Library{}.Open(w.Arena)
	if err != nil {
		return err
	}
	world, err := sketch(a)
	if err != nil {
		return err
	}
	w.renderer, w.views = newRenderer(world, cmp.Or(w.MaxSide, 8192)), crowds(a)
	if len(w.views) == 0 {
		w.views = append(w.views, quiet(a, 0))
	}
	defer w.renderer.Close()
	ebiten.SetWindowSize(w.Width, w.Height)
	ebiten.SetVsyncEnabled(false)
	ebiten.SetScreenClearedEveryFrame(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	return ebiten.RunGame(w)
}

func (w *window) Layout(int, int) (int, int) { return w.Width, w.Height }

func (w *window) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, geoM ebiten.GeoM) {
	screen.DrawImage(offscreen, &ebiten.DrawImageOptions{GeoM: geoM, Blend: ebiten.BlendCopy})
}

func (w *window) Update() error {
	if w.Seconds > 0 {
		return ebiten.Termination
	}
	return nil
}

func (w *window) Draw(screen *ebiten.Image) {
	const warmUp = 6
	if w.drawn++; w.drawn == warmUp {
		w.start = time.Now()
	}
	sc := w.views[max(0, w.drawn-warmUp)*len(w.views)/(w.Frames+1)%len(w.views)]
	if !w.Battle {
		sc.Players = nil
	}
	advance(sc, w.Battle)
	w.renderer.quality = quality{fine: w.Fine, tried: true}
	w.renderer.Draw(screen, sc, 100)
	if w.drawn != warmUp+w.Frames {
		return
	}
	w.Seconds = time.Since(w.start).Seconds()
	got := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(got.Pix)
	for i, want := range w.renderer.world.picture(w.renderer.composer.Frame).Pix {
		w.Difference += float64(max(want, got.Pix[i])-min(want, got.Pix[i])) / float64(len(got.Pix))
	}
}

// inWindow runs a job on a display of its own.
func inWindow(t testing.TB, j job) (r result) {
	if _, err := exec.LookPath("Xvfb"); err != nil {
		require.NotEqual(t, "true", os.Getenv("CI"), "Xvfb is needed")
		t.Skip("Xvfb is not installed")
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", fmt.Sprintf("%dx%dx24", j.Width, j.Height))
	announced, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	defer func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	}()
	display, err := bufio.NewReader(announced).ReadString('\n')
	require.NoError(t, err)

	text, err := json.Marshal(j)
	require.NoError(t, err)
	var complaints strings.Builder
	child := exec.CommandContext(t.Context(), os.Args[0])
	child.Env, child.Stderr = append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(display), jobVariable+"="+string(text)), &complaints
	out, err := child.Output()
	require.NoError(t, err, complaints.String())
	require.NoError(t, json.Unmarshal(out, &r))
	return r
}

func TestShadersDrawWhatTheSoftwareRasteriserDoes(t *testing.T) {
	t.Parallel()
	for _, fine := range []bool{false, true} {
		r := inWindow(t, job{Arena: "foundry", Width: 320, Height: 180, Frames: 1, Fine: fine})
		t.Logf("fine %v: the mean difference is %.1f", fine, r.Difference)
		// The rasteriser takes the nearest texel, which shows on the foundry's fine gratings.
		assert.Less(t, r.Difference, 6.5)
	}
	assert.Less(t, inWindow(t, job{Arena: pictured(t), Width: 320, Height: 180, Frames: 1, MaxSide: leastTextureSide}).Difference, 5.0, "with the map's own textures, on a phone")
}

// BenchmarkWindow draws 120 frames at 1280×720 under Xvfb: quiet ones, and
// battles of 32 players in sight with five close explosions a second.
func BenchmarkWindow(b *testing.B) {
	for _, name := range builtIns {
		for battle, kind := range []string{"quiet", "battle"} {
			b.Run(name+"/"+kind, func(b *testing.B) {
				j, seconds := job{Arena: name, Width: 1280, Height: 720, Frames: 120, Battle: battle == 1}, 0.0
				for b.Loop() {
					seconds += inWindow(b, j).Seconds
				}
				b.ReportMetric(float64(b.N*j.Frames)/seconds, "fps")
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}
