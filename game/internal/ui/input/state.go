// Package input reads the keyboard, mouse and gamepads into plain data, and
// maps it to the game's actions through the player's bindings.
package input

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// Stick is a tilt from -1 to 1 on each axis. Y grows downwards.
type Stick struct{ X, Y float64 }

// State is what the player did in one frame.
type State struct {
	// Held are the controls that are down, and Pressed those that just went down.
	// A tap between two frames is in both.
	Held, Pressed []Control
	// Typed is text, as the keyboard's layout gives it.
	Typed []rune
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
}

// Holds reports whether any of the controls is down.
func (s *State) Holds(controls ...Control) bool { return anyIn(s.Held, controls) }

// Presses reports whether any of the controls just went down.
func (s *State) Presses(controls ...Control) bool { return anyIn(s.Pressed, controls) }

func anyIn(have, wanted []Control) bool {
	return slices.ContainsFunc(wanted, func(c Control) bool { return slices.Contains(have, c) })
}

// settleFrames is how long the cursor may go on jumping after a change to the window.
const settleFrames = 3

// Devices reads the real keyboard, mouse and gamepads.
type Devices struct {
	state State
	// window is all that makes the cursor jump when it changes.
	window   windowState
	settling int
	wheel    float64
	pads     []ebiten.GamepadID
}

type windowState struct {
	mode                ebiten.CursorModeType
	fullscreen, focused bool
	width, height       int
	density             float64
}

// Poll reads one frame. Density is the number of pixels that the game draws
// for each of the mouse's own units. The state is valid until the next call.
func (d *Devices) Poll(density float64) *State {
	s := &d.state
	s.Held, s.Pressed = s.Held[:0], s.Pressed[:0]
	s.Typed = ebiten.AppendInputChars(s.Typed[:0])
	for key := range ebiten.KeyMax + 1 {
		if !isEitherSide(key) {
			s.note(Key(key), ebiten.IsKeyPressed(key), inpututil.IsKeyJustPressed(key))
		}
	}
	for b := range ebiten.MouseButtonMax + 1 {
		s.note(MouseLeft+Control(b), ebiten.IsMouseButtonPressed(b), inpututil.IsMouseButtonJustPressed(b))
	}
	_, turned := ebiten.Wheel()
	d.turnWheel(turned)

	w, h := ebiten.ScreenSize()
	x, y := ebiten.CursorPositionF()
	d.moveCursor(x, y, windowState{ebiten.CursorMode(), ebiten.IsFullscreen(), ebiten.IsFocused(), w, h, density})
	if len(s.Pressed) > 0 || s.MovedX != 0 {
		s.Pad = false
	}
	d.pollPads()
	return s
}

func (s *State) note(c Control, held, pressed bool) {
	if held || pressed {
		s.Held = append(s.Held, c)
	}
	if pressed {
		s.Pressed = append(s.Pressed, c)
	}
}

// turnWheel gathers a touchpad's fractions into whole notches.
func (d *Devices) turnWheel(by float64) {
	notches, rest := math.Modf(d.wheel + by)
	d.wheel, d.state.Wheel = rest, int(notches)
	d.state.note(WheelUp, false, notches > 0)
	d.state.note(WheelDown, false, notches < 0)
}

// moveCursor works out the mouse's travel, less the jumps that capture,
// fullscreen and a change of screen cause.
func (d *Devices) moveCursor(x, y float64, window windowState) {
	s := &d.state
	if window != d.window {
		d.window, d.settling = window, settleFrames
	}
	s.MovedX, s.MovedY = (x-s.CursorX)/window.density, (y-s.CursorY)/window.density
	s.CursorX, s.CursorY = x, y
	if d.settling > 0 {
		d.settling--
		s.MovedX, s.MovedY = 0, 0
	}
}

func (d *Devices) pollPads() {
	s := &d.state
	s.Move, s.Look = Stick{}, Stick{}
	// Unlike keys, a gamepad reaches every window on the machine.
	if !d.window.focused {
		return
	}
	held := len(s.Held)
	d.pads = ebiten.AppendGamepadIDs(d.pads[:0])
	for _, id := range d.pads {
		if !ebiten.IsStandardGamepadLayoutAvailable(id) {
			continue
		}
		for b := range ebiten.StandardGamepadButtonMax + 1 {
			s.note(PadA+Control(b), ebiten.IsStandardGamepadButtonPressed(id, b), inpututil.IsStandardGamepadButtonJustPressed(id, b))
		}
		s.Move.add(id, ebiten.StandardGamepadAxisLeftStickHorizontal, ebiten.StandardGamepadAxisLeftStickVertical)
		s.Look.add(id, ebiten.StandardGamepadAxisRightStickHorizontal, ebiten.StandardGamepadAxisRightStickVertical)
	}
	if len(s.Held) > held || s.Move != (Stick{}) || s.Look != (Stick{}) {
		s.Pad = true
	}
}

func (s *Stick) add(id ebiten.GamepadID, x, y ebiten.StandardGamepadAxis) {
	tilt := withoutDeadZone(Stick{ebiten.StandardGamepadAxisValue(id, x), ebiten.StandardGamepadAxisValue(id, y)})
	s.X, s.Y = s.X+tilt.X, s.Y+tilt.Y
}

// withoutDeadZone ignores a worn stick's drift, and rises from 0 beyond it.
func withoutDeadZone(s Stick) Stick {
	const deadZone = 0.18
	tilt := math.Hypot(s.X, s.Y)
	if tilt <= deadZone {
		return Stick{}
	}
	k := min((tilt-deadZone)/(1-deadZone), 1) / tilt
	return Stick{s.X * k, s.Y * k}
}
