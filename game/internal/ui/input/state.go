// Package input reads the keyboard, mouse and gamepads into plain data, and
// maps it to the game's actions through the player's bindings.
package input

import (
	"slices"
	"strings"
)

// Stick is a tilt from -1 to 1 on each axis. Y grows downwards.
type Stick struct{ X, Y float64 }

// State is what the player did in one frame.
type State struct {
	// Held are the controls that are down, and Pressed those that just went down.
	// A tap between two frames is in both.
	Held, Pressed []Control
	// Typed is text from the keyboard, an input method or the clipboard. It
	// replaces the Erased runes before the caret.
	Typed  []rune
	Erased int
	// Composing is text that an input method has not finished yet.
	Composing string
	Shortcut  Shortcut
	// CursorX and CursorY are in pixels.
	CursorX, CursorY float64
	// MovedX and MovedY are the mouse's travel, which no display's density scales.
	MovedX, MovedY float64
	// Wheel is in whole notches, positive away from the player.
	Wheel int
	// Move and Look are the left and right sticks.
	Move, Look Stick
	// Pad is set while a gamepad is what the player last touched.
	Pad bool
	// Touches are the fingers on the screen. Touching is set while that is what the player last used.
	Touches  []Touch
	Touching bool
	// Density is the display's pixels in one of the system's points, or in a CSS pixel.
	Density float64
}

// Consume forgets what happened in this frame, and keeps what is still held.
func (s *State) Consume() {
	s.Pressed = nil
	s.Typed = nil
	s.Erased = 0
	s.Shortcut = 0
	s.Wheel = 0
}

// Holds reports whether any of the controls is down.
func (s *State) Holds(controls ...Control) bool { return anyIn(s.Held, controls) }

// Presses reports whether any of the controls just went down.
func (s *State) Presses(controls ...Control) bool { return anyIn(s.Pressed, controls) }

func anyIn(have, wanted []Control) bool {
	return slices.ContainsFunc(wanted, func(c Control) bool { return slices.Contains(have, c) })
}

func (s *State) note(c Control, held, pressed bool) {
	if held || pressed {
		s.Held = append(s.Held, c)
	}
	if pressed {
		s.Pressed = append(s.Pressed, c)
	}
}

// maxPaste is in bytes, and is more than any field takes.
const maxPaste = 4096

// paste types text as one line.
func (s *State) paste(text string) {
	line := strings.Join(strings.Fields(strings.ToValidUTF8(text[:min(len(text), maxPaste)], "")), " ")
	s.Typed = append(s.Typed, []rune(line)...)
}
