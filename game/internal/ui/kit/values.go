package kit

import (
	"math"

	"github.com/lanfall-game/lanfall/game/internal/sound"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// stepper shows a value between two arrows, and reports a step of -1, 0 or 1.
func (u *UI) stepper(area paint.Rect, label, value string) int {
	t := u.add(label, area, false)
	room := u.labelled(area, label, t.lit())
	left, right := room.CutLeft(22), room.CutRight(22)
	step := u.horizontalStep(t)
	if t.clicked && left.Inset(-u.AtLeastAFinger(28)/2, -Gap).Holds(u.cursor) {
		step = -1
	} else if t.clicked || t.accepted {
		step = 1
	}
	arrows := paint.Mist.Fade(0.7)
	if t.lit() {
		arrows = paint.Ember
	}
	u.Icon(paint.Left, left.Centre(), 12, arrows)
	u.Icon(paint.Right, right.Centre(), 12, arrows)
	u.Text(room, Strong.At(paint.Middle).Elided(), value)
	if step != 0 {
		u.Play(sound.MenuMove)
	}
	return step
}

// Choose steps *value through options, and reports whether it changed. A value
// that is not among them is shown until the player steps away from it.
func Choose[T comparable](u *UI, area paint.Rect, label string, value *T, options []T, name func(T) string) bool {
	step := u.stepper(area, label, name(*value))
	if step == 0 || len(options) == 0 {
		return false
	}
	next := 0
	for i, option := range options {
		if option == *value {
			next = wrap(i+step, len(options))
		}
	}
	*value = options[next]
	return true
}

// Toggle is a switch. It reports whether it was flipped.
func (u *UI) Toggle(area paint.Rect, label string, on *bool) bool {
	t := u.add(label, area, false)
	flipped := t.clicked || t.accepted
	if flipped {
		*on = !*on
		u.Play(sound.MenuAccept)
	}
	room := u.labelled(area, label, t.lit())
	track := room.CutRight(34).Inset(0, (room.H-14)/2)
	u.Slab(track, paint.White.Fade(0.16))
	word, knob, tint := "Off", track.Column(0, 2, 0), paint.Mist
	if *on {
		word = "On"
		knob = track.Column(1, 2, 0)
		tint = paint.Aqua
	}
	u.Slab(knob, tint)
	room.CutRight(10)
	u.Text(room, Strong.In(tint).At(paint.End), word)
	return flipped
}

// Fixed shows a switch that is someone else's to flip.
func (u *UI) Fixed(area paint.Rect, label string, on bool) {
	room, word := u.labelled(area, label, u.add(label, area, false).lit()), "Off"
	if on {
		word = "On"
	}
	u.Icon(paint.Lock, room.CutRight(34).Centre(), 12, paint.Mist)
	room.CutRight(10)
	u.Text(room, Strong.In(paint.Mist).At(paint.End), word)
}

// Range is the values that a slider offers.
type Range struct{ Min, Max, Step float64 }

// Slide is a slider, with its value shown as text. It reports whether *value changed.
func Slide[T ~int | ~int64 | ~float64](u *UI, area paint.Rect, label, text string, value *T, r Range) bool {
	t := u.add(label, area, false)
	track := u.labelled(area, label, t.lit())
	u.Text(track.CutRight(58), Strong.At(paint.End), text)
	track = track.Inset(4, (track.H-6)/2)
	grabbed := t.clicked || u.finger.kind == sliding && area.Holds(u.finger.origin) && u.Shows(u.finger.origin)
	if grabbed && u.cursor.X > track.X-12 && u.cursor.X < track.Right()+12 {
		u.Focus(label)
		u.dragging = label
	}
	was, step := *value, u.horizontalStep(t)
	goal := float64(was) + float64(step)*r.Step
	if u.dragging == label {
		goal = r.Min + (u.cursor.X-track.X)/track.W*(r.Max-r.Min)
	}
	if step != 0 || u.dragging == label {
		// The second rounding keeps 0.30000000000000004 out of the settings file.
		*value = T(min(max(math.Round(math.Round(goal/r.Step)*r.Step*1000)/1000, r.Min), r.Max))
	}
	fraction := (float64(*value) - r.Min) / (r.Max - r.Min)
	u.Meter(track, fraction, paint.Aqua)
	u.Slab(paint.Pt(track.Part(fraction).Right(), track.Centre().Y).Around(7, 16), paint.White)
	if *value != was {
		u.Play(sound.MenuMove)
	}
	return *value != was
}

// Swatches chooses one of some colours.
func (u *UI) Swatches(area paint.Rect, label string, colours []paint.Colour, chosen *int) {
	t := u.add(label, area, false)
	room := area
	if u.Narrow() {
		// The colours need the whole row to be of a finger's size.
		u.background(area, t.lit())
	} else {
		room = u.labelled(area, label, t.lit())
	}
	*chosen = wrap(*chosen+u.horizontalStep(t), len(colours))
	for i, colour := range colours {
		cell := room.Column(i, len(colours), 0)
		if t.clicked && cell.Inset(0, -Gap).Holds(u.cursor) {
			*chosen = i
			u.Play(sound.MenuMove)
		}
		if i == *chosen {
			u.Slab(cell.Inset(0, 4), paint.White)
			u.Slab(cell.Inset(2, 6), colour)
		} else {
			u.Slab(cell.Inset(3, 10), colour.Fade(0.8))
		}
	}
}
