package paint

import "math"

// A Ruler measures one line of text for editing. Positions in the text are
// bytes, and those on screen are units from the line's left edge.
type Ruler struct {
	clusters []cluster
	scale    float64
}

// Ruler lays a line out as Text would.
func (c *Canvas) Ruler(s Style, text string) Ruler { return Ruler{c.layOut(s, text).clusters, c.Scale} }

// X is where the caret stands at a position.
func (r Ruler) X(position int) float64 {
	x := 0.0
	for _, c := range r.clusters {
		before, after := c.edges()
		x = before
		if c.start < position {
			x = after
		}
		if c.end >= position {
			break
		}
	}
	return x / r.scale
}

// Nearest is the position whose caret is nearest to x.
func (r Ruler) Nearest(x float64) (position int) {
	best := math.Abs(r.X(0) - x)
	for _, c := range r.clusters {
		if _, after := c.edges(); math.Abs(after/r.scale-x) < best {
			position, best = c.end, math.Abs(after/r.scale-x)
		}
	}
	return position
}

// Before is the start of the character that ends at or after a position.
func (r Ruler) Before(position int) int {
	for _, c := range r.clusters {
		if c.end >= position {
			return c.start
		}
	}
	return 0
}

// After is the end of the character that starts at or before a position.
func (r Ruler) After(position int) int {
	for _, c := range r.clusters {
		if c.end > position {
			return c.end
		}
	}
	return position
}

// RightToLeft reports whether the text starts from the right.
func (r Ruler) RightToLeft() bool { return len(r.clusters) > 0 && r.clusters[0].rightToLeft() }

// Cover returns the part of row that each character between two positions
// takes. In text of both directions they need not be adjacent.
func (r Ruler) Cover(row Rect, from, to int) (areas []Rect) {
	for _, c := range r.clusters {
		if c.start >= from && c.start < to {
			areas = append(areas, Rect{row.X + c.x/r.scale, row.Y, c.width / r.scale, row.H})
		}
	}
	return areas
}
