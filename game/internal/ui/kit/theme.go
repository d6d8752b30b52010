package kit

import "github.com/lanfall-game/lanfall/game/internal/ui/paint"

// The styles of text.
var (
	Title   = paint.Style{Font: paint.Display, Size: 26, Colour: paint.White}
	Heading = paint.Style{Font: paint.Display, Size: 13.5, Colour: paint.Ember}
	Text    = paint.Style{Font: paint.Body, Size: 15, Colour: paint.White}
	Strong  = paint.Style{Font: paint.Bold, Size: 15, Colour: paint.White}
	Note    = paint.Style{Font: paint.Body, Size: 13.5, Colour: paint.Mist}
)

// Sizes that all screens share.
const (
	RowHeight = 32
	Gap       = 6
	padding   = 24
)

// AtLeastAFinger is a widget's height, raised on a touch screen to what a finger needs.
func (u *UI) AtLeastAFinger(height float64) float64 {
	if u.Touch {
		return max(height, FingerSize)
	}
	return height
}

// Row cuts the place of one widget, and the gap after it, off the top of box.
func (u *UI) Row(box *paint.Rect) paint.Rect {
	row := box.CutTop(u.AtLeastAFinger(RowHeight))
	box.CutTop(Gap)
	return row
}

// Footer cuts a row for buttons off the bottom of box.
func (u *UI) Footer(box *paint.Rect) paint.Rect {
	if u.Touch {
		return box.CutBottom(FingerSize+2*Gap).Inset(0, Gap).Moved(0, 2)
	}
	row := box.CutBottom(RowHeight + 6)
	box.CutBottom(2 * Gap)
	return row
}

// Panel draws a titled plate in the middle of the screen, and returns the room
// inside. On a touch screen the plate is at the top, and no larger than the screen.
func (u *UI) Panel(title string, w, h float64) paint.Rect {
	if u.Touch {
		return u.sheet(title, w, h)
	}
	plate := u.Screen.Centre().Around(w, h)
	u.Plate(plate, 18, paint.Ink.Fade(0.92))
	u.Slab(paint.Box(plate.X+padding+8, plate.Y, 90, 4), paint.Ember)
	u.Slab(paint.Box(plate.X+padding+102, plate.Y, 22, 4), paint.Aqua)
	inside := plate.Inset(padding, padding-6)
	u.Text(inside.CutTop(38), Title, title)
	inside.CutTop(8)
	return inside
}

// Section draws a heading with a rule after it, and cuts its room off the top of box.
func (u *UI) Section(box *paint.Rect, title string) {
	row := box.CutTop(24)
	row.CutLeft(u.Text(row, Heading, title) + 10)
	u.Fill(paint.Box(row.X, row.Centre().Y, row.W, 1), paint.Slate)
	box.CutTop(2)
}

// Keycap draws the name of a control at the left of row, and cuts its room off.
func (u *UI) Keycap(row *paint.Rect, label string, opacity float64) {
	style := Strong.Sized(13).In(paint.Ink.Fade(opacity)).At(paint.Middle).Elided()
	if row.W < 21 {
		return
	}
	key := row.CutLeft(min(max(u.Width(style, label)+12, 21), row.W)).Inset(0, (row.H-20)/2)
	u.Plate(key, 4, paint.White.Fade(0.92*opacity))
	u.Text(key, style, label)
	row.CutLeft(3)
}

// Meter draws a leaning bar, filled from the left.
func (u *UI) Meter(bar paint.Rect, fraction float64, tint paint.Colour) {
	u.Slab(bar, paint.White.Fade(0.16*float64(tint.A)))
	u.Slab(bar.Part(fraction), tint)
}

// background draws the background of a widget that holds a value.
func (u *UI) background(area paint.Rect, lit bool) {
	if !lit {
		u.Fill(area, paint.Slate.Fade(0.45))
		return
	}
	u.Fill(area, paint.Slate.Mix(paint.White, 0.06))
	u.Fill(paint.Box(area.X, area.Y, 3, area.H), paint.Ember)
}

// labelled draws a widget's background and name, and returns the room for its value.
func (u *UI) labelled(area paint.Rect, label string, lit bool) paint.Rect {
	u.background(area, lit)
	area = area.Inset(12, 0)
	style := Text.In(paint.Mist)
	if lit {
		style = Text
	}
	u.Text(area.CutLeft(max(area.W*0.36, u.Width(style, label)+10)), style, label)
	return area
}
