package kit

import (
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// endless is the height of the box that scrolling content is cut from.
const endless = 1e6

// A scroll is how far a page's content is moved up, and how high it was when last drawn.
type scroll struct {
	offset, height float64
	// focus is the widget that was last brought into view.
	focus string
}

// Scroll shows content, which cuts what it needs off the top of box, in an area.
// If that is more than fits, the wheel, a finger and the focus scroll it. A page has at most one.
func (u *UI) Scroll(area paint.Rect, content func(box *paint.Rect)) {
	page := u.page
	s := u.scrolls[page]
	s.offset = max(min(s.offset+u.ScrollTravel(area, 2*RowHeight), s.height-area.H), 0)
	if s.height > area.H+1 {
		part := area.H / s.height
		u.Fill(paint.Box(area.Right()+4, area.Y+s.offset*part, 4, area.H*part), paint.Mist.Fade(0.6))
	}

	box := paint.Box(area.X, area.Y-s.offset, area.W, endless)
	first := len(u.widgets)
	restore := u.Clip(area)
	content(&box)
	restore()
	s.height = endless - box.H

	if focus := u.focus[page]; focus != s.focus {
		s.focus = focus
		if i := slices.IndexFunc(u.widgets[first:], func(w widget) bool { return w.id == focus }); i >= 0 {
			shown := u.widgets[first+i].area
			s.offset += max(shown.Bottom()-area.Bottom(), 0) - max(area.Y-shown.Y, 0)
		}
	}
	u.scrolls[page] = s
}

// ScrollToTop starts the page's content from its top again.
func (u *UI) ScrollToTop() { delete(u.scrolls, u.page) }

// Columns lays out some parts side by side, as many as fit at a least width, and
// the rest below them. It cuts the room of all off the top of box.
func (u *UI) Columns(box *paint.Rect, leastWidth float64, parts int, part func(i int, column *paint.Rect)) {
	const gap = 16
	across := min(max(int((box.W+gap)/(leastWidth+gap)), 1), parts)
	for first := 0; first < parts; first += across {
		tallest := 0.0
		for i := first; i < min(first+across, parts); i++ {
			column := box.Column(i-first, across, gap)
			part(i, &column)
			tallest = max(tallest, box.H-column.H)
		}
		box.CutTop(tallest)
	}
}
