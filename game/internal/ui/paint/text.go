package paint

import (
	"math"
	"strings"
	"unicode"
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
	// Shadow keeps text readable over the arena.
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
}

func (c *Canvas) face(s Style) face { return face{s.Font, float32(math.Round(s.Size*c.Scale*4) / 4)} }

// Width is the room that a line needs.
func (c *Canvas) Width(s Style, line string) float64 {
	_, width := c.Fit(s, line, math.Inf(1))
	return width
}

// Fit finds how many bytes of line fit in room, and their width.
func (c *Canvas) Fit(s Style, line string, room float64) (bytes int, width float64) {
	fc := c.face(s)
	for i, r := range line {
		wider := width + c.fonts.advance(fc, printable(r))/c.Scale
		if wider > room+1e-6 {
			return i, width
		}
		width = wider
	}
	return len(line), width
}

func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// Text draws one line, centred on box's height. A line too long ends in an
// ellipsis. It returns the width drawn.
func (c *Canvas) Text(box Rect, s Style, line string) float64 {
	if line == "" {
		return 0
	}
	fits, width := c.Fit(s, line, box.W)
	cut := fits < len(line)
	shown := line
	if cut {
		fits, _ = c.Fit(s, line, box.W-c.Width(s, "…"))
		shown = strings.TrimRight(line[:fits], " ") + "…"
		width = c.Width(s, shown)
	}
	height := s.Size * capHeight
	area := Rect{box.X + (box.W-width)*float64(s.Align), box.Y + (box.H-height)/2, width, height}
	c.Labels = append(c.Labels, Label{Text: line, Area: area, Cut: cut && !s.Elide})

	pen := Point{area.X * c.Scale, c.snap(area.Bottom())}
	if s.Shadow {
		drop := max(math.Round(s.Size*c.Scale/22), 1)
		c.glyphRun(c.face(s), pen.Plus(drop, drop), Ink.Fade(0.8*float64(s.Colour.A)), shown)
	}
	c.glyphRun(c.face(s), pen, s.Colour, shown)
	return width
}

func (c *Canvas) glyphRun(fc face, pen Point, tint Colour, line string) {
	for _, r := range line {
		r = printable(r)
		whole := math.Floor(pen.X)
		key := glyphKey{face: fc, r: r}
		// Only small text shows uneven spacing, and large glyphs are dear to keep thrice.
		if fc.size < 26 {
			key.phase = int32((pen.X - whole) * phases)
		}
		g, ok := c.glyphs.glyphs[key]
		if !ok {
			mask := c.fonts.rasterise(key)
			g = glyph{c.glyphs.add(mask, mask.Rect), mask.Rect.Min}
			c.glyphs.glyphs[key] = g
		}
		if !g.area.Empty() {
			at := Point{whole + float64(g.offset.X), pen.Y + float64(g.offset.Y)}
			src := Point{float64(g.area.Min.X), float64(g.area.Min.Y)}
			w, h := float64(g.area.Dx()), float64(g.area.Dy())
			c.quad(c.vertex(at, src, tint), c.vertex(at.Plus(w, 0), src.Plus(w, 0), tint),
				c.vertex(at.Plus(w, h), src.Plus(w, h), tint), c.vertex(at.Plus(0, h), src.Plus(0, h), tint))
		}
		pen.X += c.fonts.advance(fc, r)
	}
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
				fits = next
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
