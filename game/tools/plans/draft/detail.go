package draft

import "slices"

// Heading is a level direction, in degrees from east towards north.
type Heading int

// The headings.
const (
	East  Heading = 0
	North Heading = 90
	West  Heading = 180
	South Heading = 270
)

// Block adds a box.
func (d *Draft) Block(s Style, b Box) { writeBox(&d.details, d.box(b), d.style(s), Point{}) }

// Crate adds a 64-unit crate that stands at x, y, z.
func (d *Draft) Crate(x, y, z int) {
	b := d.box(B(x-32, y-32, z, x+32, y+32, z+64))
	writeBox(&d.details, b, All("crate"), b.Min)
}

// Hull adds the smallest convex brush around some points.
func (d *Draft) Hull(s Style, corners ...Point) {
	points := make([]Point, len(corners))
	for i, p := range corners {
		points[i] = d.point(p)
	}
	var normals []Point
	d.details.WriteString("{\n")
	for i, a := range points {
		for j, b := range points[:i] {
			for _, c := range points[:j] {
				for _, ends := range [][2]Point{{a, c}, {c, a}} {
					n := cross(sub(ends[0], b), sub(ends[1], b))
					if n == (Point{}) ||
						slices.ContainsFunc(points, func(p Point) bool { return dot(n, sub(p, b)) > 0 }) ||
						slices.ContainsFunc(normals, func(m Point) bool { return cross(m, n) == Point{} && dot(m, n) > 0 }) {
						continue
					}
					normals = append(normals, n)
					writeFace(&d.details, ends[0], b, ends[1], d.style(s), Point{})
				}
			}
		}
	}
	d.details.WriteString("}\n")
}

// Drum adds an eight-sided prism whose sides are radius from its middle.
func (d *Draft) Drum(s Style, x, y, radius, bottom, top int) {
	d.Cone(s, x, y, radius, radius, bottom, top)
}

// Cone is a drum with one radius below and another above.
func (d *Draft) Cone(s Style, x, y, below, above, bottom, top int) {
	var points []Point
	for _, ring := range [][2]int{{below, bottom}, {above, top}} {
		r, z := ring[0], ring[1]
		e := (r*5 + 6) / 12
		for _, p := range [][2]int{{r, e}, {e, r}, {-e, r}, {-r, e}} {
			points = append(points, Point{x + p[0], y + p[1], z}, Point{x - p[0], y - p[1], z})
		}
	}
	d.Hull(s, points...)
}

// Column adds a drum with a foot and a head.
func (d *Draft) Column(shaft, ends Style, x, y, radius, bottom, top int) {
	d.Drum(ends, x, y, radius+8, bottom, bottom+16)
	d.Drum(shaft, x, y, radius, bottom+16, top-24)
	d.Cone(ends, x, y, radius, radius+12, top-24, top-12)
	d.Drum(ends, x, y, radius+12, top-12, top)
}

// part is the stretch of b from one distance to another along a heading.
func part(b Box, h Heading, from, to int) Box {
	axis := int(h/90) % 2
	if h < West {
		b.Min[axis], b.Max[axis] = b.Min[axis]+from, b.Min[axis]+to
	} else {
		b.Min[axis], b.Max[axis] = b.Max[axis]-to, b.Max[axis]-from
	}
	return b
}

func length(b Box, h Heading) int { return sub(b.Max, b.Min)[h/90%2] }

// edge is the ends of the line across b at a distance along a heading and at height z.
func edge(b Box, h Heading, along, z int) []Point {
	line := part(b, h, along, along).Between(z, z)
	return []Point{line.Min, line.Max}
}

// Stairs fills b with steps of 16 that climb towards a heading.
func (d *Draft) Stairs(s Style, b Box, h Heading) {
	steps, run := (b.Max[2]-b.Min[2])/16, length(b, h)
	for i := range steps {
		d.Block(s, part(b, h, run*i/steps, run*(i+1)/steps).Between(b.Min[2], b.Min[2]+16*(i+1)))
	}
}

// Ramp fills half of b with a slope that climbs towards a heading.
func (d *Draft) Ramp(s Style, b Box, h Heading) {
	run := length(b, h)
	d.Hull(s, slices.Concat(edge(b, h, 0, b.Min[2]), edge(b, h, run, b.Min[2]), edge(b, h, run, b.Max[2]))...)
}

// Arch carves a passage that leads towards a heading, and rounds its top.
func (d *Draft) Arch(s Style, b Box, h Heading) {
	d.Carve(b)
	for _, across := range []Heading{(h + 90) % 360, (h + 270) % 360} {
		w, top := min(length(b, across)/2, 80), b.Max[2]
		corner, knee := edge(b, across, 0, top), edge(b, across, w/4, top-w/4)
		d.Hull(s, slices.Concat(corner, edge(b, across, 0, top-w*5/8), knee)...)
		d.Hull(s, slices.Concat(corner, knee, edge(b, across, w*3/4, top))...)
	}
}

// Shell adds four walls and a lid around b.
func (d *Draft) Shell(s Style, b Box) {
	for _, h := range []Heading{East, North, West, South} {
		d.Block(s, part(b.Grow(32), h, 0, 32))
	}
	d.Block(s, b.Grow(32).Between(b.Max[2], b.Max[2]+32))
}
