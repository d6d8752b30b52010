package kit

import (
	"image"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// Field describes a line of text to edit.
type Field struct {
	Label string
	// Empty is shown in the field while it has no text.
	Empty string
	// Limit is the most characters that it takes.
	Limit int
	// Replace selects the text when the field gets the focus, so that typing replaces it.
	Replace bool
}

// Edit lets the player change *text, and reports whether they pressed Enter.
func (u *UI) Edit(area paint.Rect, f Field, text *string) bool {
	t := u.add(f.Label, area, true)
	room := u.labelled(area, f.Label, t.lit())
	u.Fill(paint.Box(room.X, room.Bottom()-6, room.W, 1), paint.Mist.Fade(0.3))
	u.editor.show(u, room, f, text, t)
	return t.accepted
}

// Prompt is Edit with no frame, for the one field of a page.
func (u *UI) Prompt(area paint.Rect, f Field, text *string) bool {
	u.Focus(f.Label)
	t := u.add(f.Label, area, true)
	u.editor.show(u, area, f, text, t)
	return t.accepted
}

// An editor is the state of the text field that has the focus. The zero editor
// is that of a field that has just got it.
type editor struct {
	started bool
	text    string
	// The selection runs between these two bytes of the text, in either order.
	caret, anchor int
	// scroll is how far the text is moved to the left to keep the caret in view.
	scroll float64
	// dragging is set while the mouse extends the selection.
	dragging  bool
	clickedAt float64
}

func (e *editor) show(u *UI, room paint.Rect, f Field, text *string, t interaction) {
	if !t.focused {
		u.Text(room, Strong.Elided(), *text)
	} else {
		e.update(u, room, f, *text, t.clicked)
		*text = e.text
		e.draw(u, room)
	}
	if *text == "" && (!t.focused || u.In.Composing == "") {
		u.Text(room.Inset(3, 0), Text.In(paint.Mist.Fade(0.6)).Elided(), f.Empty)
	}
}

func (e *editor) update(u *UI, room paint.Rect, f Field, text string, clicked bool) {
	// On a touch screen it takes a tap to bring up the keyboard.
	replacing := f.Replace && (!e.started || clicked && u.In.Touching)
	if !e.started || text != e.text {
		*e = editor{started: true, text: text, caret: len(text), anchor: len(text), clickedAt: math.Inf(-1)}
	}
	if replacing {
		e.anchor = 0
	} else {
		e.followMouse(u, room, clicked)
	}
	e.applyShortcut(u)
	for range u.In.Erased {
		_, size := utf8.DecodeLastRuneInString(e.text[:e.caret])
		e.deleteTo(e.caret - size)
	}
	e.insert(u.In.Typed, f.Limit)
	e.applyKey(u)
}

func (e *editor) selection() (from, to int) { return min(e.caret, e.anchor), max(e.caret, e.anchor) }

// moveTo puts the caret at a position, and with extend set keeps the selection's other end.
func (e *editor) moveTo(position int, extend bool) {
	e.caret = position
	if !extend {
		e.anchor = position
	}
}

func (e *editor) replaceSelection(with string) {
	from, to := e.selection()
	e.text = e.text[:from] + with + e.text[to:]
	e.moveTo(from+len(with), false)
}

// deleteTo deletes the selection or, if there is none, from the caret to a position.
func (e *editor) deleteTo(position int) {
	if e.caret == e.anchor {
		e.anchor = position
	}
	e.replaceSelection("")
}

func (e *editor) insert(typed []rune, limit int) {
	from, to := e.selection()
	room := limit - utf8.RuneCountInString(e.text[:from]+e.text[to:])
	var accepted []rune
	for _, r := range typed {
		if len(accepted) < room && !unicode.IsControl(r) {
			accepted = append(accepted, r)
		}
	}
	if len(accepted) > 0 {
		e.replaceSelection(string(accepted))
	}
}

func (e *editor) followMouse(u *UI, room paint.Rect, clicked bool) {
	clicked = clicked && u.cursor.X >= room.X
	e.dragging = clicked || e.dragging && u.In.Holds(input.MouseLeft)
	switch {
	case clicked && u.Now-e.clickedAt < doubleClick:
		e.anchor = 0
		e.caret = len(e.text)
		e.dragging = false
	case e.dragging:
		e.moveTo(u.Ruler(Strong, e.text).Nearest(u.cursor.X-room.X+e.scroll), !clicked || u.In.Holds(input.Shift...))
	}
	if clicked {
		e.clickedAt = u.Now
	}
}

// applyShortcut leaves out Paste, whose text arrives as if it were typed.
func (e *editor) applyShortcut(u *UI) {
	from, to := e.selection()
	switch shortcut := u.In.Shortcut; {
	case shortcut == input.SelectAll:
		e.anchor, e.caret = 0, len(e.text)
	case (shortcut == input.Copy || shortcut == input.Cut) && from < to:
		u.Copy(e.text[from:to])
		if shortcut == input.Cut {
			e.replaceSelection("")
		}
	}
}

// applyKey leaves an arrow at the end of the text unused, so that it moves the focus.
func (e *editor) applyKey(u *UI) {
	ruler, extend := u.Ruler(Strong, e.text), u.In.Holds(input.Shift...)
	back, forward := input.Left, input.Right
	if ruler.RightToLeft() {
		back, forward = forward, back
	}
	before, after := ruler.Before(e.caret), ruler.After(e.caret)
	from, to := e.selection()
	byWord := u.In.Holds(input.Ctrl...) || u.In.Holds(input.Alt...)
	if byWord {
		before, after = e.wordEdges()
	}
	switch {
	case u.take(input.Backspace):
		e.deleteTo(before)
	case u.take(input.Delete):
		e.deleteTo(after)
	case from < to && !extend && u.take(back):
		e.moveTo(from, false)
	case from < to && !extend && u.take(forward):
		e.moveTo(to, false)
	case (e.caret > 0 || extend) && u.take(back):
		e.moveTo(before, extend)
	case (e.caret < len(e.text) || extend) && u.take(forward):
		e.moveTo(after, extend)
	case u.take(input.Home):
		e.moveTo(0, extend)
	case u.take(input.End):
		e.moveTo(len(e.text), extend)
	}
}

// wordEdges returns the start of the word before the caret, and the end of the word after it.
func (e *editor) wordEdges() (start, end int) {
	start = strings.LastIndexByte(strings.TrimRight(e.text[:e.caret], " "), ' ') + 1
	rest := strings.TrimLeft(e.text[e.caret:], " ")
	word, _, _ := strings.Cut(rest, " ")
	return start, len(e.text) - len(rest) + len(word)
}

// draw shows an input method's unfinished text in place of the selection, underlined.
func (e *editor) draw(u *UI, room paint.Rect) {
	from, to := e.selection()
	field := input.TextField{Before: e.text[:from], After: e.text[to:]}
	shown, caret := e.text, e.caret
	row := room.Inset(0, (room.H-20)/2)
	mark, tint := row, paint.Aqua.Fade(0.4)
	if composing := u.In.Composing; composing != "" {
		shown, to = field.Before+composing+field.After, from+len(composing)
		caret = to
		mark = paint.Box(row.X, row.Bottom()-2, row.W, 2)
		tint = paint.Aqua
	}
	ruler := u.Ruler(Strong, shown)
	x := ruler.X(caret)
	e.scroll = max(min(e.scroll, x, u.Width(Strong, shown)-room.W+2), x-room.W+2, 0)
	for _, area := range ruler.Cover(mark.Moved(-e.scroll, 0), from, to) {
		left := max(area.X, room.X)
		u.Fill(paint.Box(left, area.Y, min(area.Right(), room.Right())-left, area.H), tint)
	}
	u.Scrolled(room, Strong, shown, e.scroll)
	x += room.X - e.scroll
	if math.Mod(u.Now, 1) < 0.6 {
		u.Fill(paint.Box(x, row.Y+1, 2, row.H-2), paint.Ember)
	}
	field.Caret = image.Rect(int(x*u.Scale), int(row.Y*u.Scale), int(x*u.Scale)+1, int(row.Bottom()*u.Scale))
	u.Editing = &field
}
