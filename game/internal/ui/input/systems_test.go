package input

import (
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
)

func TestOneNotchIsOneStepOnEverySystem(t *testing.T) {
	for goos, notches := range map[string][]float64{"linux": {1}, "windows": {1}, "darwin": {0.1, 1, 7}, "js": {3, 100, 120}} {
		for _, notch := range notches {
			w, total := newWheel(goos), 0
			for frame := range 60 {
				by := 0.0
				if frame%6 == 0 {
					by = -notch
				}
				total += w.steps(by, float64(frame)/60)
			}
			assert.Equal(t, -10, total, "%s, with notches of %v", goos, notch)
		}
	}
}

func TestATrackpadSwipeDoesNotRace(t *testing.T) {
	for _, rate := range []float64{15, 60, 120} {
		w, total := newWheel("darwin"), 0
		// A flick of 600 points that slows down for a second.
		for now := 0.0; now < 1; now += 1 / rate {
			total += w.steps(120*(1-now)/rate, now)
		}
		assert.InDelta(t, 3, total, 1, "at %v frames a second", rate)
	}
}

func TestAimHasOneSpeedAtEveryDisplayScale(t *testing.T) {
	// What Ebitengine reports, in pixels, when the mouse moves 10 of the system's units at 200%.
	for goos, pixels := range map[string]float64{"linux": 10, "windows": 10, "darwin": 20, "js": 20} {
		d := Devices{window: windowState{density: mouseDensity(goos, 2)}}
		d.moveCursor(pixels, 0, d.window)
		assert.InDelta(t, 10, d.state.MovedX, 1e-9, goos)
	}
}

func TestShortcutsFollowTheLayout(t *testing.T) {
	press := func(printed string, controls ...Control) Shortcut {
		s := State{Held: controls, Pressed: controls[len(controls)-1:]}
		return s.shortcut(func(ebiten.Key) string { return printed })
	}
	c, q := Key(ebiten.KeyC), Key(ebiten.KeyQ)
	assert.Equal(t, Copy, press("c", Ctrl[0], c))
	assert.Equal(t, Copy, press("c", meta[1], c), "Command, on a Mac")
	assert.Equal(t, SelectAll, press("a", Ctrl[0], q), "AZERTY")
	assert.Equal(t, Copy, press("\u0441", Ctrl[0], c), "Russian")
	assert.Zero(t, press("j", Ctrl[0], c), "Dvorak")
	assert.Zero(t, press("c", Ctrl[0], Alt[1], c), "AltGr+C types a Polish letter")
	assert.Zero(t, press("c", c))
}

func TestAnInputMethodCanReplaceWhatWasTyped(t *testing.T) {
	var s State
	s.retype("caf", "cafe")
	s.retype("cafe", "café")
	assert.Equal(t, State{Typed: []rune("é")}, s)
	s.retype("café", "cow")
	assert.Equal(t, State{Erased: 2, Typed: []rune("ow")}, s)
}

func TestPastedTextIsOneBoundedLine(t *testing.T) {
	var s State
	s.paste(" 10.0.0.7\r\n")
	assert.Equal(t, "10.0.0.7", string(s.Typed))
	s.paste(strings.Repeat("李", 1e6))
	assert.Less(t, len(s.Typed), maxPaste)
	assert.NotContains(t, s.Typed, '\ufffd')
}
