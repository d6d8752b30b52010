// Package viewport puts an arena on the screen: it builds the arena's picture in
// the background, and draws it at the resolution that the machine can keep up.
package viewport

import (
	"context"
	"image"
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// Viewport shows one arena at a time. It is for the window's goroutine alone.
type Viewport struct {
	// Cache is the folder for baked light.
	Cache string
	// Host is where a browser gets its textures and light.
	Host render.Host

	shown, next *set
	governor    governor
	// picture is the part of the frame that the last Draw filled.
	picture image.Rectangle
	// direct is set if that was left for Present to paint on the screen, whose bounds were last screen.
	direct     bool
	screen     image.Rectangle
	brightness brightness
}

// A set is an arena's picture, built or being built.
type set struct {
	arena    *arena.Arena
	stop     context.CancelFunc
	progress atomic.Uint64
	// done is closed once world and err are set.
	done     chan struct{}
	world    *render.World
	err      error
	renderer *render.Renderer
}

func (s *set) holds(a *arena.Arena) bool { return s != nil && s.arena.Hash == a.Hash }

func (s *set) close() {
	if s == nil {
		return
	}
	s.stop()
	if s.renderer != nil {
		s.renderer.Close()
	}
}

// Show asks for an arena, and reports whether it is the one shown. Until it
// is, the one before stays, and Show is to be called in each frame.
func (s *Viewport) Show(a *arena.Arena) (bool, error) {
	if s.shown.holds(a) {
		s.Abandon()
		return true, nil
	}
	if !s.next.holds(a) {
		s.Abandon()
		s.next = build(a, s.Cache, s.Host)
	}
	select {
	case <-s.next.done:
	default:
		return false, nil
	}
	if s.next.err != nil {
		return false, s.next.err
	}
	s.shown.close()
	s.shown, s.next = s.next, nil
	s.shown.renderer = render.New(s.shown.world)
	return true, nil
}

func build(a *arena.Arena, cache string, host render.Host) *set {
	ctx, stop := context.WithCancel(context.Background())
	s := &set{arena: a, stop: stop, done: make(chan struct{})}
	go func() {
		defer close(s.done)
		progress := func(p float64) { s.progress.Store(math.Float64bits(p)) }
		if runtime.GOOS == "js" {
			s.world, s.err = render.BuildFrom(ctx, a, host, progress)
		} else {
			s.world, s.err = render.Build(ctx, a, cache, progress)
		}
	}()
	return s
}

// AwaitFirst waits, for at most limit, while the first arena is being built. Without
// a graphics card, drawing the loading screen at full speed would take half the processor.
func (s *Viewport) AwaitFirst(limit time.Duration) {
	if s.shown != nil || s.next == nil {
		return
	}
	select {
	case <-s.next.done:
	case <-time.After(limit):
	}
}

// Progress is how far the arena asked for has come, from 0 to 1.
func (s *Viewport) Progress() float64 {
	if s.next == nil {
		return 0
	}
	return math.Float64frombits(s.next.progress.Load())
}

// Abandon stops building the arena that was asked for.
func (s *Viewport) Abandon() {
	s.next.close()
	s.next = nil
}

// Close stops all work in the background.
func (s *Viewport) Close() {
	s.Abandon()
	if s.shown != nil {
		s.shown.stop()
	}
}

// Arena is the one shown, or nil.
func (s *Viewport) Arena() *arena.Arena {
	if s.shown == nil {
		return nil
	}
	return s.shown.arena
}

// View is how to draw a frame.
type View struct {
	FieldOfView int
	// Percent is the render scale, or 0 to leave it to the frame rate.
	Percent int
	// Brightness is in percent. 0 means 100.
	Brightness int
	// Seconds is how long the last frame took.
	Seconds float64
}

// Draw draws a scene into the top left of frame. At full scale it leaves the
// painting to Present.
func (s *Viewport) Draw(frame *ebiten.Image, sc *scene.Scene, v View) {
	size := frame.Bounds().Size()
	s.brightness.percent = v.Brightness
	if s.shown == nil {
		s.picture = image.Rectangle{}
		markDrawn(frame)
		return
	}
	if v.Percent == 0 {
		if s.next == nil {
			s.governor.observe(v.Seconds, size.Y)
		}
		v.Percent = s.governor.percent()
	}
	s.picture = image.Rect(0, 0, max(size.X*v.Percent/100, 1), max(size.Y*v.Percent/100, 1))
	if s.direct = s.picture == s.screen; s.direct {
		s.shown.renderer.Compose(s.picture, sc, float64(v.FieldOfView))
		markDrawn(frame)
		return
	}
	s.shown.renderer.Draw(frame.SubImage(s.picture).(*ebiten.Image), sc, float64(v.FieldOfView))
}

// markDrawn draws on one pixel of the frame, because Ebitengine shows nothing new unless the frame was drawn on.
func markDrawn(frame *ebiten.Image) { frame.SubImage(image.Rect(0, 0, 1, 1)).(*ebiten.Image).Clear() }

// Automatic is the render scale that the frame rate has led to, in percent.
func (s *Viewport) Automatic() int { return s.governor.percent() }

// Present stretches what Draw drew over the screen.
func (s *Viewport) Present(screen ebiten.FinalScreen, frame *ebiten.Image) {
	s.screen = screen.Bounds()
	if s.picture.Empty() {
		return
	}
	defer s.brightness.apply(screen)
	if s.direct {
		s.shown.renderer.PaintScreen(screen)
		return
	}
	size := screen.Bounds().Size()
	// The first frame is filtered too, although it is not stretched. Otherwise
	// the filter's shader would be compiled during play, when the scale first drops.
	op := &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy, Filter: ebiten.FilterLinear, DisableMipmaps: true}
	op.GeoM.Scale(float64(size.X)/float64(s.picture.Dx()), float64(size.Y)/float64(s.picture.Dy()))
	screen.DrawImage(frame.SubImage(s.picture).(*ebiten.Image), op)
}

// Projector finds places of the arena on a screen, as of the last Draw.
func (s *Viewport) Projector(screen paint.Rect) func(geom.Vec) (paint.Point, bool) {
	return func(pos geom.Vec) (paint.Point, bool) {
		if s.picture.Empty() {
			return paint.Point{}, false
		}
		x, y, ok := s.shown.renderer.Project(pos)
		return paint.Pt(x*screen.W/float64(s.picture.Dx()), y*screen.H/float64(s.picture.Dy())), ok
	}
}
