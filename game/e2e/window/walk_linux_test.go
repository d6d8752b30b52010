package window

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/game/e2e/internal/rig"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint/painttest"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// A walker reads an observed window and works it.
type walker struct {
	*display
	latest atomic.Pointer[screen]
	frames atomic.Int64
}

func (d *display) open(p plan) *walker {
	d.t.Helper()
	var err error
	p.Config, err = os.ReadFile("../../../config.txt")
	require.NoError(d.t, err)
	text, err := json.Marshal(p)
	require.NoError(d.t, err)
	self, err := os.Executable()
	require.NoError(d.t, err)
	game := offline(d.t, self)
	game.Env, game.Stderr = []string{windowEnv + "=" + string(text)}, os.Stderr
	out, err := game.StdoutPipe()
	require.NoError(d.t, err)
	d.start(game)
	w := &walker{display: d}
	w.latest.Store(new(screen))
	go func() {
		screens := json.NewDecoder(out)
		for s := new(screen); screens.Decode(s) == nil; s = new(screen) {
			w.latest.Store(s)
			w.frames.Add(1)
		}
	}()
	d.t.Cleanup(func() {
		if d.t.Failed() {
			d.t.Logf("the window says: %s", w.latest.Load().text())
		}
	})
	return w
}

func (s *screen) text() string {
	var texts []string
	for _, l := range s.Labels {
		texts = append(texts, l.Text)
	}
	return strings.Join(texts, " ")
}

// find waits for a screen, and checks its layout.
func (w *walker) find(what string, is func(*screen) bool) (s *screen) {
	w.t.Helper()
	w.until(what, func() bool { s = w.latest.Load(); return is(s) })
	assert.Empty(w.t, painttest.Faults(s.Area, s.Labels), what)
	return s
}

func (w *walker) see(text string) {
	w.t.Helper()
	w.find(text, func(s *screen) bool { return strings.Contains(s.text(), text) })
}

// click clicks a label, and waits for what should follow.
func (w *walker) click(label, then string) {
	w.t.Helper()
	i := -1
	s := w.find(label, func(s *screen) bool {
		i = slices.IndexFunc(s.Labels, func(l paint.Label) bool { return l.Text == label })
		return i >= 0
	})
	at, scale := s.Labels[i].Area.Centre(), float64(w.size.X)/s.Area.W
	w.do("mousemove %.0f %.0f click 1", at.X*scale, at.Y*scale)
	w.see(then)
}

func (w *walker) key(name, then string) {
	w.t.Helper()
	w.do("key %s", name)
	w.see(then)
}

// awaitFrames lets the window take the keys sent so far, so that the next one arrives in a later frame.
func (w *walker) awaitFrames() {
	w.t.Helper()
	first := w.frames.Load()
	w.until("three frames", func() bool { return w.frames.Load() >= first+3 })
}

// seeEverybody holds the scores key until all names show.
func (w *walker) seeEverybody() {
	w.t.Helper()
	hold := func() {
		w.do("keydown Tab")
		w.awaitFrames()
	}
	hold()
	defer w.do("keyup Tab")
	w.find("all 64 names", func(s *screen) bool {
		text := s.text()
		// A podium that came up after the key went down gives way only to a new press.
		if strings.Contains(text, "Scores (Tab)") {
			w.do("keyup Tab")
			w.awaitFrames()
			hold()
		}
		for i := range partySize {
			if !strings.Contains(text, longName(i)) {
				return false
			}
		}
		return true
	})
}

func TestEveryScreenHoldsAFullParty(t *testing.T) {
	t.Parallel()
	for _, size := range []image.Point{{640, 360}, {1920, 1080}} {
		t.Run(fmt.Sprintf("%dx%d", size.X, size.Y), func(t *testing.T) {
			d := newTestDisplay(t, size)
			// Only the text matters here, and that is drawn in full at any render scale.
			require.NoError(t, settings.WriteFile(filepath.Join(d.folder, "lanfall", "settings.json"), []byte(`{"render_scale": 25, "max_fps": 50}`)))
			w := d.open(plan{Size: size, Party: true})
			w.click("Settings", "Mouse sensitivity")
			w.click("Picture and sound", "Render scale")
			w.click("Controls", "Team chat")
			w.key("Escape", "Quit")
			w.click("Play", "Play against bots")
			w.key("Escape", "Quit")

			w.click("Join", "Join a match")
			w.click(lockedName, ":7002")
			w.click("Join", "needs a password")
			w.key("Escape", lockedName)
			w.click(openName, ":7001")
			w.click("Join", "")
			w.find("the end screen", func(s *screen) bool {
				if strings.Contains(s.text(), "The last frag") {
					w.do("key space")
				}
				return strings.Contains(s.text(), "Vote for the next arena")
			})
			w.seeEverybody()
			w.key("Escape", "Resume")
			w.click("Leave", "Quit")

			w.click("Host", "Host a match")
			w.click("Start", "Repeater")
			w.awaitCrosshair()
			w.seeEverybody()
			w.key("t", "Enter sends")
			w.key("h i", "hi")
			w.key("Return", ":  hi")
			w.key("F3", "Keys that wait")
			w.click("Theory", "N = 64 players")
			w.key("F3", "Repeater")
			w.key("Escape", "Resume")
			w.click("Players", "Handicap")
			w.key("Escape", "Resume")
			w.click("Change match", "spawn points")
			w.key("Escape", "Resume")
			w.click("Leave", "You are the host")
			w.click("End for all", "Quit")
		})
	}
}

func TestFrenchKeyboardOnADenseScreen(t *testing.T) {
	t.Parallel()
	for dpi, size := range map[int]image.Point{120: {800, 450}, 144: {960, 540}, 192: {1280, 720}} {
		t.Run(fmt.Sprint(dpi, "dpi"), func(t *testing.T) {
			d := newTestDisplay(t, size)
			rig.Need(t, "xprop", "setxkbmap")
			d.run("xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", fmt.Sprintf("Xft.dpi: %d", dpi))
			d.run("setxkbmap", "fr")
			// The window fills the screen only if it honours the density.
			w := d.open(plan{Size: image.Pt(640, 360)})
			w.see("call you?")
			w.key("eacute ccedilla", "éç")
			w.key("Return", "Quit")
			w.click("Play", "Play against bots")
			w.click("Start", "Move Z Q S D")
			w.awaitCrosshair()
		})
	}
}
