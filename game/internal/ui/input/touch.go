package input

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// A Touch is one finger on the screen.
type Touch struct {
	ID int
	// X and Y are in pixels.
	X, Y float64
	// New is set in the frame in which the finger came down.
	New bool
}

// mouseAfterTouch is the seconds after a touch in which the mouse does not count
// as used, because browsers make up mouse events for taps.
const mouseAfterTouch = 1

// A touchScreen reads the fingers.
type touchScreen struct {
	ids       []ebiten.TouchID
	touchedAt float64
}

func (t *touchScreen) poll(s *State, now float64) {
	before := slices.Clone(s.Touches)
	s.Touches, t.ids = s.Touches[:0], ebiten.AppendTouchIDs(t.ids[:0])
	for _, id := range t.ids {
		x, y := ebiten.TouchPositionF(id)
		known := slices.ContainsFunc(before, func(old Touch) bool { return old.ID == int(id) })
		s.Touches = append(s.Touches, Touch{ID: int(id), X: x, Y: y, New: !known})
	}
	if len(s.Touches) > 0 {
		s.Touching, t.touchedAt = true, now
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
	s.CursorX, s.CursorY, s.MovedX, s.MovedY = finger.X, finger.Y, 0, 0
	s.note(MouseLeft, true, finger.New)
}

// Hold adds a control to those that are down, as an on-screen button does.
func (s *State) Hold(c Control, justPressed bool) { s.note(c, true, justPressed) }
