package kit

import (
	"math"
	"slices"
	"unicode"

	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// Field describes a line of text to edit.
type Field struct {
	Label string
	// Empty stands in the field while it has no text.
	Empty string
	// Limit is the most characters that it takes.
	Limit int
}

// Edit lets the player change *text, and reports whether they pressed Enter.
func (u *UI) Edit(area paint.Rect, f Field, text *string) bool {
	t := u.add(f.Label, area, true)
	room := u.labelled(area, f.Label, t.lit())
	u.Fill(paint.Box(room.X, room.Bottom()-6, room.W, 1), paint.Mist.Fade(0.3))
	u.line(room, f, text, t)
	return t.accepted
}

// Prompt is Edit with no frame, for the one field of a page.
func (u *UI) Prompt(area paint.Rect, f Field, text *string) bool {
	u.Focus(f.Label)
	t := u.add(f.Label, area, true)
	u.line(area, f, text, t)
	return t.accepted
}

func (u *UI) line(room paint.Rect, f Field, text *string, t touch) {
	if t.focused {
		*text = string(u.edit([]rune(*text), f.Limit))
	}
	if *text == "" {
		u.Text(room.Inset(3, 0), Text.In(paint.Mist.Fade(0.6)).Elided(), f.Empty)
	}
	if !t.focused {
		u.Text(room, Strong.Elided(), *text)
		return
	}

	// Scroll so that the caret is in view.
	runes, first := []rune(*text), 0
	for first < u.caret && u.Width(Strong, string(runes[first:u.caret])) > room.W-4 {
		first++
	}
	shown := string(runes[first:])
	if t.clicked {
		before, _ := u.Fit(Strong, shown, u.cursor.X-room.X+4)
		if u.cursor.X >= room.X {
			u.caret = first + len([]rune(shown[:before]))
		}
	}
	fits, _ := u.Fit(Strong, shown, room.W)
	u.Text(room, Strong, shown[:fits])
	if math.Mod(u.Now, 1) < 0.6 {
		x := room.X + u.Width(Strong, string(runes[first:u.caret]))
		u.Fill(paint.Box(x, room.Centre().Y-9, 2, 18), paint.Ember)
	}
}

// edit applies this frame's keys at the caret.
func (u *UI) edit(runes []rune, limit int) []rune {
	u.caret = min(u.caret, len(runes))
	for _, r := range u.In.Typed {
		if len(runes) < limit && !unicode.IsControl(r) {
			runes = slices.Insert(runes, u.caret, r)
			u.caret++
		}
	}
	switch {
	case u.take(input.Backspace) && u.caret > 0:
		from := u.caret - 1
		if u.In.Holds(input.Ctrl...) {
			from = 0
		}
		runes, u.caret = slices.Delete(runes, from, u.caret), from
	case u.take(input.Delete) && u.caret < len(runes):
		runes = slices.Delete(runes, u.caret, u.caret+1)
	case u.caret > 0 && u.take(input.Left):
		u.caret--
	case u.caret < len(runes) && u.take(input.Right):
		u.caret++
	case u.take(input.Home):
		u.caret = 0
	case u.take(input.End):
		u.caret = len(runes)
	}
	return runes
}
