package kit

import (
	"github.com/lanfall-game/lanfall/game/internal/sound"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// Area is a button that the caller draws. It reports whether it is lit, and whether it was pressed.
func (u *UI) Area(id string, area paint.Rect) (lit, pressed bool) {
	t := u.add(id, area, false)
	if t.clicked || t.accepted {
		u.Play(sound.MenuAccept)
	}
	return t.lit(), t.clicked || t.accepted
}

// Button reports whether it was pressed.
func (u *UI) Button(area paint.Rect, label string) bool { return u.button(area, label, paint.White) }

// Primary is the button that a screen is there for.
func (u *UI) Primary(area paint.Rect, label string) bool { return u.button(area, label, paint.Ember) }

// Danger is a button that does something to other players.
func (u *UI) Danger(area paint.Rect, label string) bool { return u.button(area, label, paint.Red) }

func (u *UI) button(area paint.Rect, label string, accent paint.Colour) bool {
	lit, pressed := u.Area(label, area)
	fill, ink := paint.Slate, accent
	if accent == paint.Ember {
		fill, ink = accent.Mix(paint.Ink, 0.14), paint.Ink
	}
	if lit {
		fill, ink = accent, paint.Ink
		u.Slab(area.Inset(1, -2), paint.White)
	}
	u.Slab(area.Inset(3, 0), fill)
	u.Text(area.Inset(8, 0), Heading.Sized(15).In(ink).At(paint.Middle), label)
	return pressed
}

// Entry is a line of a menu that is drawn over the arena, with a few words on what it does.
func (u *UI) Entry(area paint.Rect, label, about string) bool {
	lit, pressed := u.Area(label, area)
	title, note := Title.Sized(area.H*0.56).Shadowed(), Note.Shadowed()
	if lit {
		u.Slab(area, paint.Ember)
		u.Slab(paint.Box(area.Right()+5, area.Y, 7, area.H), paint.Aqua)
		title, note = Title.Sized(title.Size).In(paint.Ink), Strong.Sized(Note.Size).In(paint.Ink)
	}
	area = area.Inset(16, 0)
	area.CutLeft(u.Text(area, title, label) + 12)
	u.Text(area, note.At(paint.End).Elided(), about)
	return pressed
}

// Tabs is a row of pages. The gamepad's shoulder buttons turn them too.
func (u *UI) Tabs(area paint.Rect, labels []string, current *int) {
	t := u.add("tabs", area, false)
	step := u.horizontalStep(t)
	if u.In.Presses(input.PadLB) {
		step = -1
	} else if u.In.Presses(input.PadRB) {
		step = 1
	}
	was := *current
	*current = wrap(was+step, len(labels))
	if t.clicked {
		*current = int((u.cursor.X - area.X) / area.W * float64(len(labels)))
	}
	for i, label := range labels {
		tab := area.Column(i, len(labels), Gap)
		ink, rule := paint.Mist, paint.Slate
		if i == *current {
			ink, rule = paint.White, paint.Aqua
			if t.lit() {
				rule = paint.Ember
			}
		} else if tab.Holds(u.cursor) {
			ink = paint.White
		}
		u.Slab(tab.CutBottom(3), rule)
		u.Text(tab, Heading.Sized(15).In(ink).At(paint.Middle), label)
	}
	if *current != was {
		u.ScrollToTop()
		u.Play(sound.MenuMove)
	}
}

func wrap(i, n int) int { return (i%n + n) % n }

// Value is a button that shows a setting, or warns that it is empty.
func (u *UI) Value(area paint.Rect, label, value, empty string) bool {
	// The prefix keeps the name apart from a button's with the same label.
	lit, pressed := u.Area("value "+label, area)
	style := Strong.At(paint.End).Elided()
	if value == "" {
		value, style = empty, style.In(paint.Red)
	}
	u.Text(u.labelled(area, label, lit), style, value)
	return pressed
}

// Unavailable holds the place of a button that cannot be pressed now, so that no other takes it.
func (u *UI) Unavailable(area paint.Rect, label string) {
	u.Slab(area.Inset(3, 0), paint.Ink.Mix(paint.Slate, 0.35))
	u.Text(area.Inset(8, 0), Heading.Sized(15).In(paint.Slate.Mix(paint.Mist, 0.55)).At(paint.Middle), label)
}
