package input

import "slices"

// A Touch is one finger on the screen.
type Touch struct {
	ID int
	// X and Y are in pixels.
	X, Y float64
	// New is set in the first frame that has the finger.
	New bool
}

// mouseAfterTouch is the seconds after a touch in which the mouse does not count
// as used, because browsers make up mouse events for taps.
const mouseAfterTouch = 1

// A touchScreen turns the system's touch events into each frame's fingers.
// Ebitengine's own list loses a tap between two frames, and keeps a touch that the system has cancelled.
type touchScreen struct {
	fingers   []finger
	touchedAt float64
}

type finger struct {
	// The Touch is in CSS pixels.
	Touch
	lifted bool
}

func (t *touchScreen) press(id int, x, y float64) {
	t.lift(id)
	t.fingers = append(t.fingers, finger{Touch: Touch{ID: id, X: x, Y: y, New: true}})
}

func (t *touchScreen) move(id int, x, y float64) {
	if f := t.find(id); f != nil {
		f.X, f.Y = x, y
	}
}

func (t *touchScreen) lift(id int) {
	if f := t.find(id); f != nil {
		f.lifted = true
	}
}

func (t *touchScreen) find(id int) *finger {
	if i := slices.IndexFunc(t.fingers, func(f finger) bool { return f.ID == id && !f.lifted }); i >= 0 {
		return &t.fingers[i]
	}
	return nil
}

func (t *touchScreen) poll(s *State, now float64) {
	t.fingers = slices.DeleteFunc(t.fingers, func(f finger) bool { return f.lifted && !f.New })
	s.Touches = s.Touches[:0]
	for i, f := range t.fingers {
		s.Touches = append(s.Touches, Touch{ID: f.ID, X: f.X * s.Density, Y: f.Y * s.Density, New: f.New})
		t.fingers[i].New = false
	}
	if len(s.Touches) > 0 {
		s.Touching = true
		t.touchedAt = now
	} else if s.Presses(MouseLeft) && now-t.touchedAt > mouseAfterTouch {
		s.Touching = false
	}
}

// PointWithFinger makes the latest finger stand in for the mouse, for the menus.
func (s *State) PointWithFinger() {
	if len(s.Touches) == 0 {
		return
	}
	finger := s.Touches[len(s.Touches)-1]
	s.MovedX, s.MovedY = 0, 0
	if !finger.New {
		s.MovedX, s.MovedY = (finger.X-s.CursorX)/s.Density, (finger.Y-s.CursorY)/s.Density
	}
	s.CursorX, s.CursorY = finger.X, finger.Y
	s.note(MouseLeft, true, finger.New)
}

// Hold adds a control to those that are down, as an on-screen button does.
func (s *State) Hold(c Control, justPressed bool) { s.note(c, true, justPressed) }
