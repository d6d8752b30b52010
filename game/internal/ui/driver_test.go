package ui

import (
	"image"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint/painttest"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// floor is the least arena that plays, so that tests do not wait for light.
const floor = `{ "classname" "worldspawn"
{
( -256 0 0 ) ( -256 1 0 ) ( -256 0 1 ) stone 0 0 0 1 1
( 256 0 0 ) ( 256 0 1 ) ( 256 1 0 ) stone 0 0 0 1 1
( 0 -256 0 ) ( 0 -256 1 ) ( 1 -256 0 ) stone 0 0 0 1 1
( 0 256 0 ) ( 1 256 0 ) ( 0 256 1 ) stone 0 0 0 1 1
( 0 0 -16 ) ( 1 0 -16 ) ( 0 1 -16 ) stone 0 0 0 1 1
( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) stone 0 0 0 1 1
}
}
{ "classname" "info_player_start" "origin" "0 0 32" }
`

// sharedCache holds the floor's textures, which every test would otherwise paint again.
var sharedCache string

func TestMain(m *testing.M) {
	a, err := arena.Parse("floor", []byte(floor))
	if err != nil {
		log.Fatal(err)
	}
	sharedCache, err = os.MkdirTemp("", "lanfall-cache")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(sharedCache)
	_, save := material.CachedAtlas(sharedCache, material.Used(a))
	save()
	m.Run()
}

// A driver is a player at an app that has no window. Every frame's layout is checked.
type driver struct {
	*app
	t    *testing.T
	dirs settings.Dirs
	size image.Point
	// touching makes the player use a touch screen.
	touching bool
}

// drive is a player who has started the game before.
func drive(t *testing.T, change func(*Options)) *driver {
	t.Helper()
	home := t.TempDir()
	require.NoError(t, settings.WriteFile(filepath.Join(home, "settings.json"), []byte(`{"version": 1}`)))
	return driveIn(t, settings.Dirs{Config: home, Cache: sharedCache, Arenas: filepath.Join(home, "arenas")}, change)
}

func driveIn(t *testing.T, dirs settings.Dirs, change func(*Options)) *driver {
	t.Helper()
	builtIn, err := os.ReadFile("../../../config.txt")
	require.NoError(t, err)
	cfg, _, err := conf.Load(builtIn, "../../../config.txt")
	require.NoError(t, err)
	require.NoError(t, settings.WriteFile(filepath.Join(dirs.Arenas, "floor.map"), []byte(floor)))
	opts := Options{Play: play.Options{Config: cfg, Library: arena.Library{Folder: dirs.Arenas}}}
	opts.Play.Arena, opts.Play.Bots, opts.Play.WarmUp = "floor", 0, 0
	if change != nil {
		change(&opts)
	}
	d := &driver{app: newApp(opts, dirs), t: t, dirs: dirs, size: image.Pt(640, 360)}
	d.backdrop = d.openArena("floor")
	t.Cleanup(d.close)
	d.frame(input.State{})
	return d
}

// playing is a driver in a solo match.
func playing(t *testing.T) *driver {
	t.Helper()
	d := drive(t, func(o *Options) { o.Start, o.Play.Player = Solo, "Ada" })
	d.await("Repeater")
	return d
}

func (d *driver) frame(in input.State) {
	d.t.Helper()
	in.Touching, in.Density = d.touching, 1
	d.advance(&in, d.Now+0.02)
	d.look("a frame")
	d.presented()
}

// look composes the screen with no step of the match, so that a test may have changed its frame.
func (d *driver) look(what string) {
	d.t.Helper()
	d.compose(d.size)
	assert.Empty(d.t, painttest.Faults(d.Screen, d.Labels), "%s at %v", what, d.size)
}

// checkReadable holds the last frame's text to a contrast of 3 to 1 over white,
// black and sand, and so over any arena.
func (d *driver) checkReadable(what string) {
	d.t.Helper()
	for _, l := range d.Labels {
		for _, arena := range []paint.Colour{{R: 1, G: 1, B: 1, A: 1}, {A: 1}, crosshairGrounds[0]} {
			if contrast := d.Contrast(l, arena); contrast < 3 {
				assert.Fail(d.t, "unreadable text", "%s: %q has a contrast of %.1f over %v", what, l.Text, contrast, arena)
				break
			}
		}
	}
}

func (d *driver) texts() (texts []string) {
	for _, l := range d.Labels {
		texts = append(texts, l.Text)
	}
	return texts
}

func (d *driver) shows(text string) bool { return strings.Contains(strings.Join(d.texts(), " "), text) }

// until runs frames while the match and the loading go on in real time.
func (d *driver) until(what string, done func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		require.False(d.t, time.Now().After(deadline), "waiting for %s; the screen says %q", what, d.texts())
		d.frame(input.State{})
	}
}

func (d *driver) await(text string) {
	d.t.Helper()
	d.until(text, func() bool { return d.shows(text) })
}

func (d *driver) press(controls ...input.Control) {
	d.t.Helper()
	for _, c := range controls {
		d.frame(input.State{Held: []input.Control{c}, Pressed: []input.Control{c}, Pad: c.OnPad()})
		d.frame(input.State{Pad: c.OnPad()})
	}
}

func (d *driver) click(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		find := func() int { return slices.IndexFunc(d.Labels, func(l paint.Label) bool { return l.Text == text }) }
		d.until(text, func() bool { return find() >= 0 })
		at, left := d.Labels[find()].Area.Centre(), []input.Control{input.MouseLeft}
		d.frame(input.State{Held: left, Pressed: slices.Clone(left), CursorX: at.X * d.Scale, CursorY: at.Y * d.Scale})
		d.frame(input.State{})
	}
}

func (d *driver) write(text string) {
	d.t.Helper()
	d.frame(input.State{Typed: []rune(text)})
}
