package level

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
)

// headroom is how far outside its brushes an open arena is still drawn in.
const headroom = 4096

// tree is a binary space partition that is being built.
type tree struct {
	root     *cell
	surfaces []Surface
}

// cell is a node or, without children, a leaf.
type cell struct {
	bounds   geom.Box
	children [2]*cell

	plane convex.Plane
	// section is where the plane crosses the cell.
	section convex.Polygon
	faces   []Face

	centre         geom.Vec
	neighbours     []*cell
	solid, reached bool
}

func (n *cell) leaf() bool { return n.children[0] == nil }

// partition divides space until no surface crosses a leaf.
func (c *compiler) partition(surfaces []Surface) *tree {
	faces := make([]Face, len(surfaces))
	for i, s := range surfaces {
		faces[i] = Face{int32(i), s.Polygon}
	}
	t := &tree{surfaces: surfaces}
	t.root = c.divide(t, faces, boxWalls(c.arena.Bounds.Grow(headroom)))
	return t
}

// wall is one side of a cell.
type wall struct {
	plane   convex.Plane
	polygon convex.Polygon
}

func boxWalls(b geom.Box) (walls []wall) {
	for _, axis := range [...]geom.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
		walls = append(walls, wall{plane: convex.Plane{Normal: axis, Dist: axis.Dot(b.Max)}}, wall{plane: convex.Plane{Normal: axis, Dist: axis.Dot(b.Min)}.Flip()})
	}
	for i, w := range walls {
		walls[i].polygon = section(w.plane, walls)
	}
	return walls
}

// section is the part of a plane within some walls.
func section(plane convex.Plane, walls []wall) convex.Polygon {
	p := plane.Square()
	for _, w := range walls {
		_, p = p.Split(w.plane)
	}
	return p
}

func (c *compiler) divide(t *tree, faces []Face, walls []wall) *cell {
	n := &cell{}
	if len(faces) == 0 || c.stopped() {
		n.measure(walls)
		return n
	}
	splitter := t.splitter(faces)
	n.plane = t.surfaces[faces[splitter].Surface].Plane
	n.section = section(n.plane, walls)
	var sides [2][]Face
	for i, f := range faces {
		if i == splitter || f.Polygon.Side(n.plane) == convex.On {
			n.faces = append(n.faces, f)
			continue
		}
		front, back := f.Polygon.Split(n.plane)
		for side, p := range [2]convex.Polygon{front, back} {
			if p != nil {
				sides[side] = append(sides[side], Face{f.Surface, p})
			}
		}
	}
	c.pieces += len(sides[0]) + len(sides[1]) + len(n.faces) - len(faces)
	halves := [2][]wall{
		append(make([]wall, 0, len(walls)+1), wall{n.plane.Flip(), n.section}),
		append(make([]wall, 0, len(walls)+1), wall{n.plane, n.section}),
	}
	for _, w := range walls {
		front, back := w.polygon.Split(n.plane)
		for side, p := range [2]convex.Polygon{front, back} {
			if p != nil {
				halves[side] = append(halves[side], wall{w.plane, p})
			}
		}
	}
	for side := range n.children {
		n.children[side] = c.divide(t, sides[side], halves[side])
	}
	return n
}

// measure finds a leaf's bounds and a point inside it.
func (n *cell) measure(walls []wall) {
	corners := make(convex.Polygon, 0, 32)
	for _, w := range walls {
		corners = append(corners, w.polygon...)
	}
	if n.solid = len(corners) == 0; !n.solid {
		n.bounds, n.centre = corners.Bounds(), corners.Centre()
	}
}

// splitter picks the face whose plane cuts few others, halves the rest and
// holds much wall. Large sets are judged by a sample.
func (t *tree) splitter(faces []Face) (best int) {
	const candidates, sample = 40, 400
	stride := len(faces)/sample + 1
	least := math.Inf(1)
	tried := make([]convex.Plane, 0, candidates+1)
	for i := 0; i < len(faces); i += len(faces)/candidates + 1 {
		plane := t.surfaces[faces[i].Surface].Plane
		if slices.Contains(tried, plane) {
			continue
		}
		tried = append(tried, plane)
		var count [4]float64
		area := 0.0
		for j := 0; j < len(faces); j += stride {
			side := faces[j].Polygon.Side(plane)
			count[side]++
			if side == convex.On {
				area += faces[j].Polygon.Area()
			}
		}
		cost := 6*count[convex.Across] + math.Abs(count[convex.Front]-count[convex.Back]) - 2*count[convex.On] - math.Sqrt(area)/32
		if !plane.Axial() {
			// Slanted planes are avoided, because bounding boxes fit their cells badly.
			cost += float64(len(faces)/stride) / 2
		}
		if cost < least {
			best, least = i, cost
		}
	}
	return best
}

func (t *tree) leafAt(p geom.Vec) *cell {
	n := t.root
	for !n.leaf() {
		if n.plane.Height(p) >= 0 {
			n = n.children[0]
		} else {
			n = n.children[1]
		}
	}
	return n
}

// leaves calls visit with each part of p and the leaf that it lies in.
func (n *cell) leaves(p convex.Polygon, visit func(*cell, convex.Polygon)) {
	switch {
	case p == nil:
	case n.leaf():
		visit(n, p)
	default:
		front, back := p.Split(n.plane)
		if back != nil && front == nil && p.Side(n.plane) == convex.On {
			front = p
		}
		n.children[0].leaves(front, visit)
		n.children[1].leaves(back, visit)
	}
}

// each visits n and its descendants, children first.
func (n *cell) each(visit func(*cell)) {
	if !n.leaf() {
		n.children[0].each(visit)
		n.children[1].each(visit)
	}
	visit(n)
}
