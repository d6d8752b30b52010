package paint

// Point is a place on the canvas. Y grows downwards.
type Point struct{ X, Y float64 }

// Pt builds a Point.
func Pt(x, y float64) Point { return Point{x, y} }

// Plus is p moved by x and y.
func (p Point) Plus(x, y float64) Point { return Point{p.X + x, p.Y + y} }

// Around is the rectangle of a size whose centre is p.
func (p Point) Around(w, h float64) Rect { return Rect{p.X - w/2, p.Y - h/2, w, h} }

// Rect is an area of the canvas. Screens are laid out by cutting pieces off one.
type Rect struct{ X, Y, W, H float64 }

// Box builds a Rect.
func Box(x, y, w, h float64) Rect { return Rect{x, y, w, h} }

// Right is the X of r's right edge.
func (r Rect) Right() float64 { return r.X + r.W }

// Bottom is the Y of r's lower edge.
func (r Rect) Bottom() float64 { return r.Y + r.H }

// Centre is the middle of r.
func (r Rect) Centre() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Holds reports whether p lies in r.
func (r Rect) Holds(p Point) bool {
	return p.X >= r.X && p.X < r.Right() && p.Y >= r.Y && p.Y < r.Bottom()
}

// Overlaps reports whether r and s share any area.
func (r Rect) Overlaps(s Rect) bool {
	return r.X < s.Right() && s.X < r.Right() && r.Y < s.Bottom() && s.Y < r.Bottom()
}

// Inset is r with x taken off each side and y off its top and bottom.
func (r Rect) Inset(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// Moved is r shifted by x and y.
func (r Rect) Moved(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.W, r.H} }

func (r Rect) times(k float64) Rect { return Rect{r.X * k, r.Y * k, r.W * k, r.H * k} }

// Part is the left fraction of r.
func (r Rect) Part(fraction float64) Rect {
	r.W *= min(max(fraction, 0), 1)
	return r
}

// Column is the i-th of n equal columns of r, with gaps between them.
func (r Rect) Column(i, n int, gap float64) Rect {
	w := (r.W - gap*float64(n-1)) / float64(n)
	return Rect{r.X + float64(i)*(w+gap), r.Y, w, r.H}
}

// CutTop takes a strip off the top of r, and returns it.
func (r *Rect) CutTop(h float64) Rect {
	r.Y, r.H = r.Y+h, r.H-h
	return Rect{r.X, r.Y - h, r.W, h}
}

// CutBottom takes a strip off the bottom of r, and returns it.
func (r *Rect) CutBottom(h float64) Rect {
	r.H -= h
	return Rect{r.X, r.Bottom(), r.W, h}
}

// CutLeft takes a strip off the left of r, and returns it.
func (r *Rect) CutLeft(w float64) Rect {
	r.X, r.W = r.X+w, r.W-w
	return Rect{r.X - w, r.Y, w, r.H}
}

// CutRight takes a strip off the right of r, and returns it.
func (r *Rect) CutRight(w float64) Rect {
	r.W -= w
	return Rect{r.Right(), r.Y, w, r.H}
}
