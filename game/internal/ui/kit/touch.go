package kit

import (
	"image"
	"math"

	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	// A touch screen has at least this many units along its short and its long
	// side, which makes a unit about one CSS pixel on a phone.
	touchShortSide, touchLongSide = 360, 600
	// maxTouchZoom is the most CSS pixels in a unit, so that a tablet shows more and not only larger.
	maxTouchZoom = 1.3
	// FingerSize is the height of a row on a touch screen.
	FingerSize = 44
	// tapSlack is how far a finger may move in a tap.
	tapSlack = 10
)

// touchScale is the pixels in a unit on a touch screen, which has density pixels in a CSS pixel.
func touchScale(size image.Point, density float64) float64 {
	short := float64(max(min(size.X, size.Y), 1))
	long := float64(max(size.X, size.Y, 1))
	return min(short/touchShortSide, long/touchLongSide, maxTouchZoom*max(density, 1))
}

// Narrow reports whether the screen has room for only one column, as on an upright phone.
func (u *UI) Narrow() bool { return u.Screen.W < touchLongSide-1 }

// A gesture is what the finger that stands in for the mouse is doing.
type gesture struct {
	kind gestureKind
	// page is the one on which the finger came down.
	page       string
	origin, at paint.Point
	// travel is how far the finger has moved down in this frame.
	travel float64
}

type gestureKind uint8

const (
	noFinger gestureKind = iota
	resting
	// tapped lasts for the frame in which a finger that has not moved is lifted.
	tapped
	sliding
	scrolling
)

func (g *gesture) follow(in *input.State, at paint.Point, page string) {
	g.travel = 0
	switch {
	case !in.Touching:
		*g = gesture{}
	case in.Presses(input.MouseLeft):
		*g = gesture{kind: resting, page: page, origin: at, at: at}
	case g.kind == noFinger:
	case in.Holds(input.MouseLeft):
		g.moveTo(at)
	case g.kind == resting && g.page == page:
		g.kind = tapped
	default:
		*g = gesture{}
	}
}

func (g *gesture) moveTo(at paint.Point) {
	across, down := math.Abs(at.X-g.origin.X), math.Abs(at.Y-g.origin.Y)
	if g.kind == resting && max(across, down) > tapSlack {
		g.kind = scrolling
		if across > down {
			g.kind = sliding
		}
	}
	if g.kind == scrolling {
		g.travel = at.Y - g.at.Y
	}
	g.at = at
}

// IgnoreFinger makes a finger that is on the screen now do nothing in the menus.
func (u *UI) IgnoreFinger() { u.finger = gesture{} }

// ScrollTravel is how far the wheel or a finger moves the content of an area up in this frame.
func (u *UI) ScrollTravel(area paint.Rect, perNotch float64) float64 {
	switch {
	case u.finger.kind == scrolling && area.Holds(u.finger.origin):
		return -u.finger.travel
	case area.Holds(u.cursor):
		return -perNotch * float64(u.In.Wheel)
	}
	return 0
}

// sheet is Panel on a touch screen. It lies at the top, clear of the on-screen
// keyboard. A large one grows, since its rows do.
func (u *UI) sheet(title string, w, h float64) paint.Rect {
	if h >= 400 {
		h *= 1.5
	}
	w = min(w, u.Screen.W)
	plate := paint.Box((u.Screen.W-w)/2, 0, w, min(h+16, u.Screen.H))
	u.Plate(plate, 10, paint.Ink.Fade(0.94))
	u.Slab(paint.Box(plate.X+20, plate.Y, 90, 3), paint.Ember)
	u.Slab(paint.Box(plate.X+114, plate.Y, 22, 3), paint.Aqua)
	inside := plate.Inset(12, 6)
	u.Text(inside.CutTop(34), Title.Sized(21).Elided(), title)
	return inside
}
