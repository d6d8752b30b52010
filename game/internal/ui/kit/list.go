package kit

import (
	"github.com/lanfall-game/lanfall/game/internal/sound"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

const (
	listRow     = 28
	doubleClick = 0.45
)

// List is what a scrolling list remembers between frames.
type List struct {
	// Selected is the chosen row.
	Selected  int
	top       int
	clickedAt float64
	// travel is how far the list has been scrolled since it last moved by a whole row.
	travel float64
}

// Rows shows the part of a list that fits, calling draw for each row. It reports
// a double click on the selected row, or Enter.
func (u *UI) Rows(id string, area paint.Rect, l *List, count int, draw func(i int, row paint.Rect)) bool {
	u.Fill(area, paint.Slate.Fade(0.25))
	if count == 0 {
		return false
	}
	t := u.add(id, area, false)
	height := u.AtLeastAFinger(listRow)
	fit := int(area.H / height)
	l.Selected = min(max(l.Selected, 0), count-1)
	was := l.Selected
	// At either end of the list the key is left unused, so that it moves the focus.
	if t.focused && l.Selected > 0 && u.take(input.Up) {
		l.Selected--
	} else if t.focused && l.Selected < count-1 && u.take(input.Down) {
		l.Selected++
	}
	if l.Selected != was {
		l.top = min(max(l.top, l.Selected-fit+1), l.Selected)
	} else {
		l.travel += u.ScrollTravel(area, 3*height)
		rows := int(l.travel / height)
		l.top += rows
		l.travel -= float64(rows) * height
	}
	if room := u.ScrollRoom(area, count); room > 0 {
		u.scrollBar(id, area.CutRight(room), l, count, fit)
	}
	l.top = max(min(l.top, count-fit), 0)

	activated := t.accepted
	for i := l.top; i < min(count, l.top+fit); i++ {
		row := area.CutTop(height)
		if t.clicked && row.Holds(u.cursor) {
			activated = i == l.Selected && l.clickedAt > 0 && u.Now-l.clickedAt < doubleClick
			l.Selected, l.clickedAt = i, u.Now
		}
		switch {
		case i == l.Selected && t.lit():
			u.background(row, true)
		case i == l.Selected:
			u.Fill(row, paint.Slate)
		case row.Holds(u.cursor):
			u.background(row, false)
		}
		draw(i, row.Inset(12, 0))
	}
	if activated {
		u.Play(sound.MenuAccept)
	} else if l.Selected != was {
		u.Play(sound.MenuMove)
	}
	return activated
}

func (u *UI) scrollBar(id string, bar paint.Rect, l *List, count, fit int) {
	if bar.Holds(u.cursor) && u.In.Presses(input.MouseLeft) {
		u.dragging = id
	}
	perRow := bar.H / float64(count)
	if u.dragging == id {
		l.top = int((u.cursor.Y-bar.Y)/perRow) - fit/2
	}
	top := max(min(l.top, count-fit), 0)
	u.Fill(paint.Box(bar.X+4, bar.Y+float64(top)*perRow, 4, float64(fit)*perRow), paint.Mist.Fade(0.6))
}

// ScrollRoom is the width that a list's scroll bar takes, for lining up a header.
func (u *UI) ScrollRoom(area paint.Rect, count int) float64 {
	if count > int(area.H/u.AtLeastAFinger(listRow)) {
		return 10
	}
	return 0
}
