package frame

import "slices"

// Area is how many pixels a polygon covers. It is negative if the polygon runs clockwise on the screen.
func Area(polygon []Vertex) float64 {
	twice := 0.0
	for i := range polygon {
		a, b := &polygon[i], &polygon[(i+1)%len(polygon)]
		twice += float64(b.DstX)*float64(a.DstY) - float64(a.DstX)*float64(b.DstY)
	}
	return twice / 2
}

// AppendTriangles appends the indices of the triangles that make up p, whose first vertex has the index first.
func (f *Frame) AppendTriangles(indices []uint32, p Polygon, first uint32) []uint32 {
	if p.Kind == Solid {
		return appendEars(indices, f.Corners(p), first)
	}
	// A model's tapered face would shift its texture whenever another diagonal became the shortest.
	for k := first + 2; k < first+uint32(p.Count); k++ {
		indices = append(indices, first, k-1, k)
	}
	return indices
}

// appendEars always cuts a polygon along its shortest diagonal. Pixels are
// shaded in blocks, and a block that lies on a diagonal is shaded twice.
func appendEars(indices []uint32, polygon []Vertex, first uint32) []uint32 {
	var room [32]uint32
	corners := room[:0]
	for i := range polygon {
		corners = append(corners, uint32(i))
	}
	for n := len(corners); n >= 3; n-- {
		ear := shortestEar(polygon, corners)
		indices = append(indices, first+corners[(ear+n-1)%n], first+corners[ear], first+corners[(ear+1)%n])
		corners = slices.Delete(corners, ear, ear+1)
	}
	return indices
}

// shortestEar is the place in corners of the one whose two neighbours are nearest to each other.
func shortestEar(polygon []Vertex, corners []uint32) (ear int) {
	n := len(corners)
	var least float32
	before, here := &polygon[corners[n-2]], &polygon[corners[n-1]]
	for i, corner := range corners {
		after := &polygon[corner]
		x, y := after.DstX-before.DstX, after.DstY-before.DstY
		if square := x*x + y*y; i == 0 || square < least {
			least, ear = square, i-1
		}
		before, here = here, after
	}
	return (ear + n) % n
}
