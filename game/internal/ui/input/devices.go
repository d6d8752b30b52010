package input

import (
	"math"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// settleFrames is how long the cursor may go on jumping after a change to the window.
const settleFrames = 3

// Devices reads the real keyboard, mouse, gamepads and clipboard.
type Devices struct {
	state State
	// now is the time of the frame, in seconds.
	now float64
	// window holds the properties whose change makes the cursor jump.
	window   windowState
	settling int
	raw      rawMouse
	wheel    wheel
	pads     []ebiten.GamepadID
	ime      ime
	touch    touchScreen
	learnt   learntLayout
	// mouseX and mouseY are where the mouse was last, in pixels.
	mouseX, mouseY float64
	// clipboard brings back the results of copying and pasting, which run in the
	// background because they wait for other programs.
	clipboard chan clipboardResult
}

type windowState struct {
	mode                ebiten.CursorModeType
	fullscreen, focused bool
	width, height       int
	// density is how many pixels the cursor moves for one unit of the mouse.
	density float64
}

type clipboardResult struct {
	pasted string
	err    error
}

// NewDevices returns the devices of this system.
func NewDevices() *Devices {
	d := &Devices{wheel: newWheel(runtime.GOOS), learnt: learntLayout{}, clipboard: make(chan clipboardResult)}
	d.listen()
	return d
}

// ExpectTouch starts with the touch controls, for a device whose main pointer is a finger.
func (d *Devices) ExpectTouch() { d.state.Touching = true }

// mouseDensity is windowState.density on a display with a scale factor. macOS
// and browsers move the pointer in scaled points, and the others in real pixels.
func mouseDensity(goos string, displayScale float64) float64 {
	if goos == "darwin" || goos == "js" {
		return displayScale
	}
	return 1
}

// Poll reads one frame, at a time in seconds. Field is the text field that has
// the focus, or nil. The state is valid until the next call. An error is a copy
// or paste that failed, and the state is still good.
func (d *Devices) Poll(now, displayScale float64, field *TextField) (*State, error) {
	s := &d.state
	d.now = now
	s.Density = displayScale
	s.Held, s.Pressed = s.Held[:0], s.Pressed[:0]
	for key := range ebiten.KeyMax + 1 {
		if !isEitherSide(key) {
			s.note(Key(key), ebiten.IsKeyPressed(key), inpututil.IsKeyJustPressed(key))
		}
	}
	d.pollMouse(displayScale)
	if len(s.Pressed) > 0 || s.MovedX != 0 {
		s.Pad = false
	}
	d.pollPads()
	d.touch.poll(s, now)
	return s, d.pollText(field)
}

func (d *Devices) pollMouse(displayScale float64) {
	s := &d.state
	for b := range ebiten.MouseButtonMax + 1 {
		s.note(MouseLeft+Control(b), ebiten.IsMouseButtonPressed(b), inpututil.IsMouseButtonJustPressed(b))
	}
	_, turned := ebiten.Wheel()
	d.turnWheel(turned)

	w, h := ebiten.ScreenSize()
	x, y := ebiten.CursorPositionF()
	d.moveCursor(x, y, windowState{ebiten.CursorMode(), ebiten.IsFullscreen(), ebiten.IsFocused(), w, h, mouseDensity(runtime.GOOS, displayScale)})
	if x, y, ok := d.raw.take(); ok && d.window.mode == ebiten.CursorModeCaptured && d.window.focused && d.settling == 0 {
		s.MovedX, s.MovedY = x, y
	}
}

func (d *Devices) pollText(field *TextField) error {
	s := &d.state
	d.ime.poll(s, field)
	s.Shortcut = 0
	if field != nil {
		s.Shortcut = s.shortcut(d.KeyName)
	}
	if s.Shortcut == Paste {
		go func() {
			text, err := readClipboard()
			d.clipboard <- clipboardResult{text, err}
		}()
	}
	select {
	case result := <-d.clipboard:
		s.paste(result.pasted)
		return result.err
	default:
		return nil
	}
}

// Copy puts text on the system's clipboard. A later Poll reports a failure.
func (d *Devices) Copy(text string) {
	go func() { d.clipboard <- clipboardResult{err: writeClipboard(text)} }()
}

func (d *Devices) turnWheel(by float64) {
	s := &d.state
	s.Wheel = d.wheel.steps(by, d.now)
	s.note(WheelUp, false, s.Wheel > 0)
	s.note(WheelDown, false, s.Wheel < 0)
}

// moveCursor works out the mouse's travel, less the jumps that capture,
// fullscreen and a change of screen cause.
func (d *Devices) moveCursor(x, y float64, window windowState) {
	s := &d.state
	if window != d.window {
		d.window, d.settling = window, settleFrames
	}
	s.MovedX, s.MovedY = (x-d.mouseX)/window.density, (y-d.mouseY)/window.density
	d.mouseX, d.mouseY = x, y
	if !s.Touching || s.MovedX != 0 || s.MovedY != 0 {
		s.CursorX, s.CursorY = x, y
	}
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
