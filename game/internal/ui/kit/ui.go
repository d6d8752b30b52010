// Package kit has the menus' widgets, which answer to mouse, keyboard, gamepad
// and fingers alike. A screen calls them anew in every frame; each draws itself and
// reports what the player did with it.
package kit

import (
	"image"
	"iter"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/sound"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// UI is a canvas that knows the player's input and which widget has the focus.
type UI struct {
	paint.Canvas
	// In is this frame's input.
	In *input.State
	// Now is the time in seconds.
	Now float64
	// Play makes the widgets' sounds.
	Play func(sound.Cue)
	// Copy puts text on the clipboard.
	Copy func(string)
	// Editing is the text field that has the focus in this frame, or nil.
	Editing *input.TextField

	// Touch is set on a touch screen. Rows are then of a finger's size, and the
	// Screen may be as small as 360 by 600 units, either way up.
	Touch bool

	finger      gesture
	cursor      paint.Point
	cursorTaken bool
	// stroke is this frame's navigation or editing key, with key repeat. The first widget to use it clears it.
	stroke input.Control
	repeat repeater

	page string
	// focus is the focused widget of each page, so that going back finds it again.
	focus   map[string]string
	scrolls map[string]scroll
	widgets []widget
	// typing is set while the focus is in a text field.
	typing bool
	editor editor
	// dragging is the slider that the mouse holds.
	dragging string
	hint     string
}

type widget struct {
	id   string
	area paint.Rect
}

// Begin starts a frame.
func (u *UI) Begin(size image.Point, in *input.State, now float64) {
	if u.Touch = in.Touching; u.Touch {
		u.BeginScaled(size, touchScale(size, in.Density))
	} else {
		u.Canvas.Begin(size)
	}
	u.In = in
	u.Now = now
	u.Editing = nil
	u.cursor = paint.Pt(in.CursorX/u.Scale, in.CursorY/u.Scale)
	u.finger.follow(in, u.cursor, u.page)
	if u.finger.kind == tapped {
		u.cursor = u.finger.at
	} else if u.Touch && !in.Holds(input.MouseLeft) {
		// A lifted finger hovers over nothing.
		u.cursor = paint.Pt(-1e3, -1e3)
	}
	u.stroke = u.repeat.next(in, now)
	u.widgets = u.widgets[:0]
	u.hint = ""
	u.cursorTaken = false
	if !in.Holds(input.MouseLeft) {
		u.dragging = ""
	}
}

// Page names the screen that the widgets after it belong to, and the widget
// that has the focus when the screen is first shown.
func (u *UI) Page(name, firstFocus string) {
	if u.focus == nil {
		u.focus, u.scrolls = map[string]string{}, map[string]scroll{}
	}
	if u.page != name {
		u.page = name
		u.typing = false
		u.editor = editor{}
	}
	if u.focus[name] == "" {
		u.focus[name] = firstFocus
	}
}

// Forget makes a page start from its top and its first focus when it is next shown.
func (u *UI) Forget(page string) {
	delete(u.focus, page)
	delete(u.scrolls, page)
}

// Targets are the areas of the widgets drawn so far in this frame, by their names.
func (u *UI) Targets() iter.Seq2[string, paint.Rect] {
	return func(yield func(string, paint.Rect) bool) {
		for _, w := range u.widgets {
			if !yield(w.id, w.area) {
				return
			}
		}
	}
}

// End moves the focus by the key that no widget took.
func (u *UI) End() {
	if len(u.widgets) == 0 || u.focus[u.page] == "" {
		return
	}
	at := slices.IndexFunc(u.widgets, func(w widget) bool { return w.id == u.focus[u.page] })
	if at < 0 {
		u.Focus(u.widgets[0].id)
		return
	}
	if to := u.neighbour(at); to != at {
		u.Focus(u.widgets[to].id)
		u.Play(sound.MenuMove)
	}
}

// Focus gives a widget of this page the focus.
func (u *UI) Focus(id string) {
	if u.focus[u.page] != id {
		u.focus[u.page] = id
		u.typing = false
		u.editor = editor{}
	}
}

// DropStroke keeps this frame's key from moving the focus, for a page that has another use for it.
func (u *UI) DropStroke() { u.stroke = none }

// Typing reports whether the focus is in a text field.
func (u *UI) Typing() bool { return u.typing }

// neighbour is the widget that this frame's stroke leads to.
func (u *UI) neighbour(from int) int {
	n := len(u.widgets)
	if u.stroke == input.Tab && u.In.Holds(input.Shift...) {
		return (from + n - 1) % n
	}
	if u.stroke == input.Tab {
		return (from + 1) % n
	}
	direction, ok := directions[u.stroke]
	if !ok {
		return from
	}
	best, bestCost := from, math.Inf(1)
	here := u.widgets[from].area
	for i, w := range u.widgets {
		ahead := (w.area.Centre().X-here.Centre().X)*direction.X + (w.area.Centre().Y-here.Centre().Y)*direction.Y
		gapX := max(w.area.X-here.Right(), here.X-w.area.Right())
		gapY := max(w.area.Y-here.Bottom(), here.Y-w.area.Bottom())
		along, aside := gapY, gapX
		if direction.X != 0 {
			along, aside = gapX, gapY
		}
		if along < -1 {
			continue
		}
		if ahead < 0 {
			if direction.X != 0 {
				continue
			}
			// Past the last row comes the first.
			along = 1e6 - along
		}
		if cost := along + 3*max(aside, 0); cost < bestCost {
			best, bestCost = i, cost
		}
	}
	return best
}

var directions = map[input.Control]paint.Point{input.Up: {Y: -1}, input.Down: {Y: 1}, input.Left: {X: -1}, input.Right: {X: 1}}

// interaction is what the player is doing with one widget in this frame.
type interaction struct {
	focused, hovered, clicked bool
	// accepted is Enter or the gamepad's A, with the focus on the widget.
	accepted bool
}

func (t interaction) lit() bool { return t.focused || t.hovered }

// add makes an area a widget. The focus follows the mouse, but only a click
// takes it into or out of a text field.
func (u *UI) add(id string, area paint.Rect, isField bool) interaction {
	u.widgets = append(u.widgets, widget{id, area})
	// The gaps between rows belong to the rows, so that no click falls through one.
	over := !u.cursorTaken && area.Inset(0, -Gap/2).Holds(u.cursor) && u.Shows(u.cursor)
	u.cursorTaken = u.cursorTaken || over
	t := interaction{clicked: over && u.In.Presses(input.MouseLeft), hovered: over && (isField || u.typing)}
	// A finger may be about to scroll, so it clicks when it is lifted. A field
	// must have the focus before that, or a phone shows no keyboard.
	if u.Touch && !isField {
		t.clicked = over && u.finger.kind == tapped
	}
	moved := !u.Touch && (u.In.MovedX != 0 || u.In.MovedY != 0)
	if t.clicked {
		u.Focus(id)
	} else if over && moved && !t.hovered && u.dragging == "" && u.focus[u.page] != id {
		u.Focus(id)
		u.Play(sound.MenuMove)
	}
	if t.focused = u.focus[u.page] == id; t.focused {
		u.typing = isField
		t.accepted = u.In.Presses(input.Enter, input.NumEnter, input.PadA) || !isField && u.In.Presses(input.Space)
	}
	return t
}

// take reports whether this frame's stroke is key, and if so uses it up.
func (u *UI) take(key input.Control) bool {
	if u.stroke != key {
		return false
	}
	u.stroke = none
	return true
}

// horizontalStep takes a stroke to the left or right, as -1 or 1, for a focused widget.
func (u *UI) horizontalStep(t interaction) int {
	switch {
	case t.focused && u.take(input.Left):
		return -1
	case t.focused && u.take(input.Right):
		return 1
	}
	return 0
}

// Back reports whether the player asked to leave the page.
func (u *UI) Back() bool {
	back := u.In.Presses(input.Escape, input.PadB)
	if back {
		u.Play(sound.MenuBack)
	}
	return back
}

// Explain gives the widget just drawn a line of help, which Help shows while it has the focus.
func (u *UI) Explain(text string) {
	if n := len(u.widgets); n > 0 && u.widgets[n-1].id == u.focus[u.page] {
		u.hint = text
	}
}

// Help shows the focused widget's explanation. It comes after the widgets.
func (u *UI) Help(box paint.Rect) {
	box = box.Inset(0, max(box.H-u.Height(Note, u.hint, box.W), 0)/2)
	u.Paragraph(&box, Note, u.hint)
}
