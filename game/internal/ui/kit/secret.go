package kit

import (
	"image"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// Secret is Edit for a password that others in the room must not read. It shows
// a mark for each character, and is edited only at its end.
func (u *UI) Secret(area paint.Rect, f Field, text *string) bool {
	t := u.add(f.Label, area, true)
	room := u.labelled(area, f.Label, t.lit())
	u.Fill(paint.Box(room.X, room.Bottom()-6, room.W, 1), paint.Mist.Fade(0.3))
	if t.focused {
		u.editSecret(f, text)
		caret := image.Rect(int(room.X*u.Scale), int(room.Y*u.Scale), int(room.X*u.Scale)+1, int(room.Bottom()*u.Scale))
		// An input method that is told of any other text starts over, and drops what was typed meanwhile.
		u.Editing = &input.TextField{Before: *text, Caret: caret}
	}
	if *text == "" {
		u.Text(room.Inset(3, 0), Text.In(paint.Mist.Fade(0.6)).Elided(), f.Empty)
	}
	const markWidth = 11
	for range min(utf8.RuneCountInString(*text), int(room.W/markWidth)-1) {
		u.Icon(paint.Diamond, room.CutLeft(markWidth).Centre(), 8, paint.White)
	}
	if t.focused && math.Mod(u.Now, 1) < 0.6 {
		u.Fill(paint.Box(room.X, room.Centre().Y-9, 2, 18), paint.Ember)
	}
	return t.accepted
}

func (u *UI) editSecret(f Field, text *string) {
	runes, erased := []rune(*text), u.In.Erased
	if u.take(input.Backspace) {
		erased++
	}
	runes = runes[:max(len(runes)-erased, 0)]
	for _, r := range u.In.Typed {
		if len(runes) < f.Limit && !unicode.IsControl(r) {
			runes = append(runes, r)
		}
	}
	*text = string(runes)
}
