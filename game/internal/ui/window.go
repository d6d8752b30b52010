package ui

import (
	"context"
	"image"
	"math"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/game/internal/ui/emblem"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
)

// loadingFrame is the time between frames of the loading screen at launch.
const loadingFrame = 80 * time.Millisecond

// window joins the app to Ebitengine. The arena is drawn on Ebitengine's
// offscreen frame, and the menus and HUD straight on the screen, so that they
// stay sharp at any render scale.
type window struct {
	ctx     context.Context
	app     *app
	devices *input.Devices
	began   time.Time
	// endHeadStart stops the goroutine of headStart. Only then may the window use the app.
	endHeadStart func()
	// density is the display's pixels for each of the window's units.
	density    float64
	opened     bool
	fullscreen fullscreenSync
	limiter    frameLimiter
	pointer    pointerLock
	err        error
}

func (w *window) run() error {
	size := w.app.opts.Size
	if size == (image.Point{}) {
		size = defaultSize()
	}
	ebiten.SetWindowTitle("Lanfall")
	ebiten.SetWindowIcon([]image.Image{emblem.Image(16), emblem.Image(32), emblem.Image(64)})
	ebiten.SetWindowSize(size.X, size.Y)
	ebiten.SetWindowSizeLimits(min(size.X, 640), min(size.Y, 360), -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	// The match keeps its own tick rate; the mouse is read as often as the display allows.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	w.followApp()
	w.devices = input.NewDevices()
	w.app.Copy = w.devices.Copy
	w.app.Fonts.UseSystem(w.app.viewport.Cache)
	w.app.layout, w.began = w.devices.KeyName, time.Now()
	if inBrowser {
		w.loadBehindCover()
	}
	w.endHeadStart = w.headStart()
	defer w.endHeadStart()
	return ebiten.RunGameWithOptions(w, &ebiten.RunGameOptions{
		X11ClassName: "Lanfall", X11InstanceName: "lanfall",
		// A Mac would otherwise show the colours as Display P3, which is more saturated.
		ColorSpace: ebiten.ColorSpaceSRGB,
	})
}

// headStart lets the app load its arena while the system opens the window,
// which takes about as long. The app is the caller's again once stop returns.
func (w *window) headStart() (stop func()) {
	ctx, cancel := context.WithCancel(w.ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			w.app.advance(new(input.State), time.Since(w.began).Seconds())
			time.Sleep(5 * time.Millisecond)
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

// defaultSize is 1280×720, or less on a screen that is smaller than that.
func defaultSize() image.Point {
	size := image.Pt(1280, 720)
	if monitor := ebiten.Monitor(); monitor != nil {
		if w, h := monitor.Size(); w > 0 && h > 0 && (w < size.X || h < size.Y) {
			return size.Mul(min(w*90/size.X, h*90/size.Y)).Div(100)
		}
	}
	return size
}

func (w *window) followApp() {
	fullscreen, ask := w.fullscreen.update(w.app.fullscreen, w.opened && ebiten.IsFullscreen())
	if ask {
		ebiten.SetFullscreen(fullscreen)
	} else if fullscreen != w.app.fullscreen {
		w.app.fullscreen, w.app.prefs.Fullscreen = fullscreen, fullscreen
	}
	if vsync := w.app.prefs.VSync; pacesFrames && vsync != ebiten.IsVsyncEnabled() {
		ebiten.SetVsyncEnabled(vsync)
	}
	mode := ebiten.CursorModeVisible
	if w.app.aiming() {
		mode = ebiten.CursorModeCaptured
	}
	if inBrowser && w.opened && !w.mayChangeCursor(mode) {
		return
	}
	if w.opened && mode != ebiten.CursorMode() {
		ebiten.SetCursorMode(mode)
	}
}

func (w *window) Update() error {
	first := !w.opened
	if w.opened {
		w.app.presented()
		if inBrowser {
			w.app.opts.Page.Shown()
		}
	} else {
		w.opened = true
		w.endHeadStart()
		if !inBrowser {
			go w.app.mixer.Run(w.ctx)
		}
	}
	if w.err != nil {
		return w.err
	}
	if w.ctx.Err() != nil || w.app.quit {
		return ebiten.Termination
	}
	if dropped := ebiten.DroppedFiles(); dropped != nil && !inBrowser {
		w.app.drops.take(dropped)
	}
	w.app.setFocused(ebiten.IsFocused())
	if pacesFrames {
		// The first frame starts the graphics driver, which can happen while the arena is built.
		if w.app.match != nil && !first {
			w.app.viewport.AwaitFirst(loadingFrame)
		}
		time.Sleep(w.limiter.delay(time.Since(w.began), w.app.prefs.MaxFPS))
	}
	now := time.Since(w.began).Seconds()
	in, err := w.devices.Poll(now, w.density, w.app.Editing)
	if inBrowser {
		w.app.takePointers(in)
	}
	w.app.advance(in, now)
	if err != nil {
		w.app.saver.warn(err)
	}
	w.followApp()
	return nil
}

func (w *window) Draw(frame *ebiten.Image) {
	w.app.viewport.Draw(frame, w.app.scene(), w.app.view())
	w.app.compose(frame.Bounds().Size())
	if inBrowser {
		w.app.showPointerHelp()
	}
}

func (w *window) DrawFinalScreen(screen ebiten.FinalScreen, frame *ebiten.Image, _ ebiten.GeoM) {
	w.app.viewport.Present(screen, frame)
	w.err = w.app.Flush(screen)
}

// LayoutF draws in the display's own pixels, whatever its density.
func (w *window) LayoutF(width, height float64) (float64, float64) {
	w.density = 1
	if monitor := ebiten.Monitor(); monitor != nil {
		w.density = monitor.DeviceScaleFactor()
	}
	return max(math.Round(width*w.density), 1), max(math.Round(height*w.density), 1)
}

// Layout is never called, because there is LayoutF.
func (*window) Layout(width, height int) (int, int) { return width, height }
