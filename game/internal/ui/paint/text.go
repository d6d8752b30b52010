package paint

import (
	"math"
	"strings"
	"unicode/utf8"
)

// Align is where in its box a line sits: 0 at the left, 1 at the right.
type Align float64

// The alignments.
const (
	Start  Align = 0
	Middle Align = 0.5
	End    Align = 1
)

// Style is how text looks.
type Style struct {
	Font   Font
	Size   float64
	Colour Colour
	Align  Align
	// Shadow adds a dark outline, which keeps text readable over any arena.
	Shadow bool
	// Elide marks text from outside, such as a name, that may rightly be cut short.
	Elide bool
}

// In is s in another colour.
func (s Style) In(tint Colour) Style { s.Colour = tint; return s }

// At is s aligned another way.
func (s Style) At(align Align) Style { s.Align = align; return s }

// Sized is s at another size.
func (s Style) Sized(size float64) Style { s.Size = size; return s }

// Shadowed is s with a shadow.
func (s Style) Shadowed() Style { s.Shadow = true; return s }

// Elided is s for text that may be cut short.
func (s Style) Elided() Style { s.Elide = true; return s }

// Leading is the distance from one line to the next.
func (s Style) Leading() float64 { return s.Size * 1.35 }

// Label records a line of text as it was drawn.
type Label struct {
	Text string
	// Area is what its capitals cover.
	Area Rect
	// Cut is set if it did not fit its box, and was meant to.
	Cut bool

	// These are for Contrast. The triangles before the index firstIndex lie under the text.
	colour     Colour
	outlined   bool
	firstIndex int
}

func (c *Canvas) layOut(s Style, text string) *line {
	// Rounding the size keeps a window that is being resized from making glyphs at every step.
	return c.Fonts.layOut(lineKey{text, s.Font, max(math.Round(s.Size*c.Scale*4)/4, 1)})
}

// Width is the room that a line needs.
func (c *Canvas) Width(s Style, text string) float64 { return c.layOut(s, text).width / c.Scale }

// Fit finds how many bytes of text fit in room, and their width. It never splits a character.
func (c *Canvas) Fit(s Style, text string, room float64) (bytes int, width float64) {
	limit := room*c.Scale + 1e-6
	l := c.layOut(s, text)
	// A shortened text is measured again, because its last letter may change shape.
	for l.width > limit && text != "" {
		end, used := 0, 0.0
		for _, character := range l.clusters[:len(l.clusters)-1] {
			if used += character.width; used > limit {
				break
			}
			end = character.end
		}
		text = text[:end]
		l = c.layOut(s, text)
	}
	return len(text), l.width / c.Scale
}

// Text draws one line, centred on box's height. A line too long ends in an
// ellipsis. It returns the width drawn.
func (c *Canvas) Text(box Rect, s Style, text string) float64 {
	if text == "" {
		return 0
	}
	l := c.layOut(s, text)
	cut := l.width > box.W*c.Scale+1e-6
	if cut {
		fits, _ := c.Fit(s, text, box.W-c.Width(s, "…"))
		l = c.layOut(s, strings.TrimRight(text[:fits], " ")+"…")
	}
	width, height := l.width/c.Scale, s.Size*capHeight
	area := Rect{box.X + (box.W-width)*float64(s.Align), box.Y + (box.H-height)/2, width, height}
	c.note(text, s, area, cut && !s.Elide)
	c.drawLine(l, s, Point{c.snap(area.X), c.snap(area.Bottom())}, c.Screen)
	return width
}

// Scrolled draws a line that is moved to the left by scroll, and cut off at box's sides.
func (c *Canvas) Scrolled(box Rect, s Style, text string, scroll float64) {
	if text == "" {
		return
	}
	l, height := c.layOut(s, text), s.Size*capHeight
	area := Rect{box.X, box.Y + (box.H-height)/2, min(l.width/c.Scale-scroll, box.W), height}
	c.note(text, s, area, false)
	c.drawLine(l, s, Point{c.snap(box.X - scroll), c.snap(area.Bottom())}, box.Inset(-1, 0))
}

// note adds a line to the Labels, unless Clip hides part of it.
func (c *Canvas) note(text string, s Style, area Rect, cut bool) {
	if c.Shows(Pt(area.X, area.Y)) && c.Shows(Pt(area.X, area.Bottom())) {
		c.Labels = append(c.Labels, Label{text, area, cut, s.Colour, s.Shadow, len(c.indices)})
	}
}

// outlineTint is the colour of the outline round text of a colour. It fades
// faster than the text, because its copies overlap.
func outlineTint(text Colour) Colour { return Ink.Fade(0.85 * float64(text.A*text.A)) }

// drawLine draws l from an origin in pixels, between the sides of clip.
func (c *Canvas) drawLine(l *line, s Style, origin Point, clip Rect) {
	clip = clip.times(c.Scale)
	if s.Shadow {
		width := max(math.Round(s.Size*c.Scale/26), 1)
		for i := range l.glyphs {
			for _, d := range [...]Point{{-1, 0}, {0, -1}, {1, 0}, {0, 1}, {1, 1}} {
				c.drawGlyph(&l.glyphs[i], origin.Plus(d.X*width, d.Y*width), outlineTint(s.Colour), clip)
			}
		}
	}
	for i := range l.glyphs {
		tint := s.Colour
		if l.glyphs[i].coloured {
			tint = Colour{tint.A, tint.A, tint.A, tint.A}
		}
		c.drawGlyph(&l.glyphs[i], origin, tint, clip)
	}
}

func (c *Canvas) drawGlyph(g *glyph, origin Point, tint Colour, clip Rect) {
	at, height := origin.Plus(float64(g.bounds.Min.X), float64(g.bounds.Min.Y)), float64(g.bounds.Dy())
	left, right := 0.0, float64(g.bounds.Dx())
	if at.X < clip.X || at.X+right > clip.Right() {
		left, right = max(clip.X-at.X, 0), min(clip.Right()-at.X, right)
	}
	top, bottom := 0.0, height
	if c.clipped {
		top, bottom = max(c.clipTop-at.Y, 0), min(c.clipBottom-at.Y, height)
	}
	if left >= right || top >= bottom {
		return
	}
	var from Point
	if place, ok := c.sheet.place(g); ok {
		g, from = nil, Point{float64(place.X), float64(place.Y)}
	}
	corner := func(x, y float64) uint32 { return c.texturedVertex(g, at.Plus(x, y), from.Plus(x, y), tint) }
	c.quad(corner(left, top), corner(right, top), corner(right, bottom), corner(left, bottom))
}

// Wrap breaks text into lines no wider than room: at spaces where it can, and
// anywhere in a path or in a script that has none.
func (c *Canvas) Wrap(s Style, text string, room float64) []string {
	var lines []string
	for rest := range strings.SplitSeq(text, "\n") {
		for {
			fits, _ := c.Fit(s, rest, room)
			if fits == len(rest) {
				break
			}
			_, next := utf8.DecodeRuneInString(rest[fits:])
			if space := strings.LastIndexByte(rest[:fits+next], ' '); space > 0 {
				fits = space
			} else if fits == 0 {
				fits = c.Ruler(s, rest).After(0)
			}
			lines = append(lines, rest[:fits])
			rest = strings.TrimLeft(rest[fits:], " ")
		}
		lines = append(lines, rest)
	}
	return lines
}

// Height is the room that Paragraph needs for text at a width.
func (c *Canvas) Height(s Style, text string, width float64) float64 {
	return float64(len(c.Wrap(s, text, width))) * s.Leading()
}

// Paragraph draws wrapped text at the top of box, and cuts that much off box.
// The last line that fits takes the ellipsis.
func (c *Canvas) Paragraph(box *Rect, s Style, text string) {
	lines := c.Wrap(s, text, box.W)
	for i, line := range lines {
		if box.H < 2*s.Leading()-1e-6 && i < len(lines)-1 {
			c.Text(box.CutTop(s.Leading()), s, strings.Join(lines[i:], " "))
			return
		}
		c.Text(box.CutTop(s.Leading()), s, line)
	}
}
