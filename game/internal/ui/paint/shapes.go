package paint

import "math"

// lean is how far the game's slanted shapes and letters go right for each unit up.
const lean = 0.22

// Fill paints a rectangle, at least one pixel wide and high if it has any area.
func (c *Canvas) Fill(r Rect, tint Colour) { c.shade(r, tint, tint, tint, tint) }

// FadeAcross paints a rectangle whose colour changes from left to right.
func (c *Canvas) FadeAcross(r Rect, left, right Colour) { c.shade(r, left, right, right, left) }

// FadeDown paints a rectangle whose colour changes from top to bottom.
func (c *Canvas) FadeDown(r Rect, top, bottom Colour) { c.shade(r, top, top, bottom, bottom) }

func (c *Canvas) shade(r Rect, topLeft, topRight, bottomRight, bottomLeft Colour) {
	if r.W <= 0 || r.H <= 0 {
		return
	}
	x0, y0 := c.snap(r.X), c.snap(r.Y)
	x1, y1 := max(c.snap(r.Right()), x0+1), max(c.snap(r.Bottom()), y0+1)
	c.quad(c.vertex(Point{x0, y0}, topLeft), c.vertex(Point{x1, y0}, topRight),
		c.vertex(Point{x1, y1}, bottomRight), c.vertex(Point{x0, y1}, bottomLeft))
}

// Polygon paints a convex shape. A fringe one pixel wide smooths its edges.
func (c *Canvas) Polygon(tint Colour, corners ...Point) {
	n := len(corners)
	var area float64
	for i, p := range corners {
		q := corners[(i+1)%n]
		area += p.X*q.Y - q.X*p.Y
	}
	half := math.Copysign(0.5, area)
	var first uint32
	before := normal(corners[n-1], corners[0])
	for i, p := range corners {
		after := normal(p, corners[(i+1)%n])
		out := mitreOfNormals(before, after, 3)
		before = after
		p = Point{p.X * c.Scale, p.Y * c.Scale}
		inner := c.vertex(p.Plus(-out.X*half, -out.Y*half), tint)
		outer := c.vertex(p.Plus(out.X*half, out.Y*half), Colour{})
		if i == 0 {
			first = inner
		}
		next := first + uint32((i+1)%n*2)
		c.quad(inner, outer, next+1, next)
		if i >= 2 {
			c.indices = append(c.indices, first, inner-2, inner)
		}
	}
}

// normal is the unit vector to the left of the way from p to q.
func normal(p, q Point) Point {
	x, y := q.X-p.X, q.Y-p.Y
	// The small addend keeps two equal points from dividing by zero.
	k := 1 / math.Sqrt(x*x+y*y+1e-18)
	return Point{y * k, -x * k}
}

// mitre is the way from a path's corner to the same corner of a path one unit
// to its left. It is no longer than limit.
func mitre(before, corner, after Point, limit float64) Point {
	return mitreOfNormals(normal(before, corner), normal(corner, after), limit)
}

func mitreOfNormals(a, b Point, limit float64) Point {
	divisor := 1 + a.X*b.X + a.Y*b.Y
	if least := 2 / (limit * limit); divisor < least {
		divisor = least
	}
	return Point{(a.X + b.X) / divisor, (a.Y + b.Y) / divisor}
}

// crisp is r with its edges on pixel boundaries.
func (c *Canvas) crisp(r Rect) Rect {
	x, y := c.snap(r.X)/c.Scale, c.snap(r.Y)/c.Scale
	return Rect{x, y, c.snap(r.Right())/c.Scale - x, max(c.snap(r.Bottom())/c.Scale-y, 1/c.Scale)}
}

// Slab paints r leaning to the right.
func (c *Canvas) Slab(r Rect, tint Colour) {
	if r = c.crisp(r); r.W <= 0 {
		return
	}
	d := r.H * lean / 2
	c.Polygon(tint, Point{r.X + d, r.Y}, Point{r.Right() + d, r.Y}, Point{r.Right() - d, r.Bottom()}, Point{r.X - d, r.Bottom()})
}

// Plate paints r with two opposite corners cut off.
func (c *Canvas) Plate(r Rect, cut float64, tint Colour) {
	r = c.crisp(r)
	c.Polygon(tint, Point{r.X + cut, r.Y}, Point{r.Right(), r.Y}, Point{r.Right(), r.Bottom() - cut},
		Point{r.Right() - cut, r.Bottom()}, Point{r.X, r.Bottom()}, Point{r.X, r.Y + cut})
}

// Line paints a stroke from p to q.
func (c *Canvas) Line(p, q Point, width float64, tint Colour) {
	n, half := normal(p, q), max(width, 1/c.Scale)/2
	x, y := n.X*half, n.Y*half
	c.Polygon(tint, p.Plus(x, y), q.Plus(x, y), q.Plus(-x, -y), p.Plus(-x, -y))
}

// Arc paints part of a ring that fades towards both ends. Angles are in
// radians, clockwise from the top.
func (c *Canvas) Arc(centre Point, radius, width, from, to float64, tint Colour) {
	c.band(centre, radius, width, from, to, 12, func(t float64) Colour { return tint.Fade(1.5 * math.Sin(t*math.Pi)) })
}

// Ring paints a circle's outline.
func (c *Canvas) Ring(centre Point, radius, width float64, tint Colour) {
	// The band's smooth edges add a pixel to its width.
	width = max(width-1/c.Scale, 0)
	c.band(centre, radius-width/2, width, 0, 2*math.Pi, 32, func(float64) Colour { return tint })
}

// band paints part of a ring, outwards from radius. Its tint depends on the way along it, from 0 to 1.
func (c *Canvas) band(centre Point, radius, width, from, to float64, steps int, tint func(float64) Colour) {
	centre = Point{centre.X * c.Scale, centre.Y * c.Scale}
	inner, outer := radius*c.Scale, (radius+width)*c.Scale
	rings := [...]float64{inner - 1, inner, outer, outer + 1}
	for step := range steps + 1 {
		t := float64(step) / float64(steps)
		sin, cos := math.Sincos(from + (to-from)*t)
		for i, r := range rings {
			var shade Colour
			if i == 1 || i == 2 {
				shade = tint(t)
			}
			if v := c.vertex(centre.Plus(sin*r, -cos*r), shade); step > 0 && i > 0 {
				c.quad(v, v-1, v-1-uint32(len(rings)), v-uint32(len(rings)))
			}
		}
	}
}

// Overlay begins a layer that may hide the text drawn so far, which leaves Labels.
func (c *Canvas) Overlay() { c.Labels = c.Labels[:0] }
