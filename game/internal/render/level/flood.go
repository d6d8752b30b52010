package level

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
)

// flood marks the leaves that connect to a start, and drops the faces that look into no such leaf.
func (t *tree) flood(solid func(geom.Vec) bool, starts []geom.Vec) {
	t.root.each(func(n *cell) {
		if n.leaf() {
			n.solid = n.solid || solid(n.centre)
			return
		}
		n.children[0].leaves(n.section, func(front *cell, opening convex.Polygon) {
			if front.solid {
				return
			}
			n.children[1].leaves(opening, func(back *cell, opening convex.Polygon) {
				if !back.solid && opening.Area() > 1 {
					front.neighbours, back.neighbours = append(front.neighbours, back), append(back.neighbours, front)
				}
			})
		})
		n.section = nil
	})
	var queue []*cell
	for _, p := range starts {
		queue = append(queue, t.leafAt(p))
	}
	for len(queue) > 0 {
		n := queue[0]
		queue = queue[1:]
		if !n.reached && !n.solid {
			n.reached = true
			queue = append(queue, n.neighbours...)
		}
	}
	t.root.each(func(n *cell) {
		n.neighbours = nil
		n.faces = slices.DeleteFunc(n.faces, func(f Face) bool {
			seen := false
			n.children[t.sideOf(n, f)].leaves(f.Polygon, func(leaf *cell, _ convex.Polygon) { seen = seen || leaf.reached })
			return !seen
		})
	})
}

// sideOf is the index of the child that a face of n looks into.
func (t *tree) sideOf(n *cell, f Face) int {
	if t.surfaces[f.Surface].Plane.Normal.Dot(n.plane.Normal) > 0 {
		return 0
	}
	return 1
}

// dropFaces frees all that leafAt does not need.
func (t *tree) dropFaces() {
	t.surfaces = nil
	t.root.each(func(n *cell) { n.faces = nil })
}

// seen is the indices of the surfaces that still have a face.
func (t *tree) seen() (indices []int) {
	has := make([]bool, len(t.surfaces))
	t.root.each(func(n *cell) {
		for _, f := range n.faces {
			has[f.Surface] = true
		}
	})
	for i := range has {
		if has[i] {
			indices = append(indices, i)
		}
	}
	return indices
}

// level flattens the reached part of the tree.
func (t *tree) level() *Level {
	seen, nodes, faces := t.seen(), 0, 0
	t.root.each(func(n *cell) {
		if faces += len(n.faces); n.reached || !n.leaf() {
			nodes++
		}
	})
	l := &Level{Surfaces: make([]Surface, 0, len(seen)), Nodes: make([]Node, 0, nodes), Faces: make([]Face, 0, faces)}
	f := flattener{tree: t, Level: l, index: make([]int32, len(t.surfaces)), hidesWall: map[convex.Plane]bool{}}
	for _, i := range seen {
		if s := &t.surfaces[i]; !s.Sky && !s.hidden {
			f.walls = append(f.walls, s)
		}
	}
	if f.add(t.root) == None {
		f.Nodes = []Node{{Leaf: true}}
	}
	return f.Level
}

type flattener struct {
	*Level
	tree *tree
	// index is one more than each of the tree's surfaces' place in the level.
	index []int32
	walls []*Surface
	// hidesWall holds the answer for each plane of the sky.
	hidesWall map[convex.Plane]bool
}

// add appends n and its descendants, unless nothing in them can be seen.
func (f *flattener) add(n *cell) int32 {
	at := int32(len(f.Nodes))
	if n.leaf() {
		if !n.reached {
			return None
		}
		f.Nodes = append(f.Nodes, Node{Bounds: n.bounds, Leaf: true})
		return at
	}
	f.Nodes = append(f.Nodes, Node{})
	node := Node{Plane: n.plane}
	node.First[0] = int32(len(f.Faces))
	for side := range 2 {
		for _, face := range n.faces {
			if f.tree.sideOf(n, face) == side && f.drawn(&f.tree.surfaces[face.Surface]) {
				f.Faces = append(f.Faces, Face{f.surface(face.Surface), face.Polygon})
			}
		}
		node.First[side+1] = int32(len(f.Faces))
	}
	var boxes []geom.Box
	for _, face := range f.Faces[node.First[0]:] {
		boxes = append(boxes, face.Polygon.Bounds())
	}
	for side, child := range n.children {
		if node.Children[side] = f.add(child); node.Children[side] != None {
			boxes = append(boxes, f.Nodes[node.Children[side]].Bounds)
		}
	}
	if len(boxes) == 0 {
		f.Nodes = f.Nodes[:at]
		return None
	}
	node.Bounds = boxes[0]
	for _, b := range boxes[1:] {
		node.Bounds = node.Bounds.Union(b)
	}
	f.Nodes[at] = node
	// The tree is freed as the level grows.
	n.children, n.faces = [2]*cell{}, nil
	return at
}

// drawn reports whether s must be drawn. The sky is behind everything anyway,
// so a face of it matters only where it has a wall to hide.
func (f *flattener) drawn(s *Surface) bool {
	if !s.Sky {
		return !s.hidden
	}
	hides, known := f.hidesWall[s.Plane]
	if !known {
		hides = slices.ContainsFunc(f.walls, func(wall *Surface) bool {
			return s.Plane.Height(wall.Polygon.Bounds().Nearest(s.Plane.Normal.Scale(-1e12))) < -1
		})
		f.hidesWall[s.Plane] = hides
	}
	return hides
}

func (f *flattener) surface(i int32) int32 {
	if f.index[i] == 0 {
		f.Surfaces = append(f.Surfaces, f.tree.surfaces[i])
		f.index[i] = int32(len(f.Surfaces))
	}
	return f.index[i] - 1
}
