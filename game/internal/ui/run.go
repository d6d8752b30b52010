// Package ui is the game's window: its menus, and a match as the player sees
// and steers it. Only window.go touches the real window, so that all screens
// can also run on made-up input with no display.
//
//	paint     shapes and text
//	input     keyboard, mouse and gamepad, and their bindings
//	kit       the menus' widgets
//	hud       what is drawn over a match
//	viewport  the arena behind it all, and its render scale
//	touch     the controls on a touch screen
//	emblem    the icon
package ui

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"

	"github.com/lanfall-game/lanfall/game/internal/client/replays"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// Start is what the window shows first.
type Start uint8

// The ways to start.
const (
	Menu Start = iota
	Solo
	Host
	Join
	Replay
)

// Options say how the window starts.
type Options struct {
	Start Start
	// Address is the server to Join. Empty means the first one found.
	Address string
	// Replay is the one to start with.
	Replay replays.Source
	// Play is what the config and the flags ask for. A Player's name set here
	// is used instead of the saved one, and is not saved. The Colour and the
	// Secret always come from the settings.
	Play play.Options
	// SkillChosen keeps a first match from being given easy bots.
	SkillChosen bool
	// Size is the window's. If set, it overrides a saved choice of fullscreen.
	Size image.Point
	// Release is the version to show.
	Release string
	// Page is needed in a browser, where Start is Menu or Replay, and Address is the page's server.
	Page WebPage

	// Problem is why the game cannot start. The window shows it, and then closes.
	Problem error
	// Warnings are shown over the main menu, as is where the last CrashLog is.
	Warnings []string
	CrashLog string

	// Ready is called when the first frame of a match has been drawn.
	Ready func()
	// Observe is shown the text of each frame. The labels are valid during the call.
	Observe func(screen paint.Rect, labels []paint.Label)

	// diskFull is a warning that Run finds for itself.
	diskFull error
	// browse starts a search for matches on the LAN. Only Run sets it, so that no test broadcasts.
	browse func() (serverList, error)
}

// Run shows the window until the player quits or ctx ends. Call it once, from
// the main goroutine. If a Start other than Menu fails to get into its match,
// the window closes and Run returns why. Later failures return to the menu, and
// are also told to Play.OnLog.
func Run(ctx context.Context, opts Options) error {
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" && !inBrowser && os.Getenv("DISPLAY") == "" {
		return noWindow(errors.New("there is no display (DISPLAY is not set)"))
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	opts.diskFull = guardShaderCache()
	if !inBrowser {
		opts.browse = func() (serverList, error) { return opts.Play.Browse() }
	}
	a := newApp(opts, settings.UserDirs())
	defer a.close()
	w := &window{ctx: ctx, app: a}
	err := w.run()
	if err != nil && !w.opened {
		return noWindow(err)
	}
	return errors.Join(err, a.failure)
}

func noWindow(cause error) error {
	need := "a desktop and a working graphics driver"
	if runtime.GOOS == "linux" {
		need = "X11 or XWayland, and OpenGL (on Debian: libx11-6 libgl1)"
	}
	return fmt.Errorf("cannot open a window: %w\nThe game needs %s. `lanfall serve` runs a server with no window", cause, need)
}
