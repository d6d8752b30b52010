package arena

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
)

// hull is a brush as a moving point meets it: its box, cut by slanted planes.
type hull struct {
	box    geom.Box
	slants []convex.Plane
	sky    bool
}

// pointHull is b's own shape.
func pointHull(b *Brush) hull {
	h := hull{box: b.Bounds, sky: b.Content == SkyContent}
	for _, f := range b.Faces {
		if !f.Plane.Axial() {
			h.slants = append(h.slants, f.Plane)
		}
	}
	return h
}

// bodyHull is every origin at which a player's box would overlap b.
func bodyHull(b *Brush) hull {
	h := pointHull(b)
	if len(h.slants) > 0 {
		h.slants = addBevels(h.slants, b)
	}
	h.box = geom.Box{Min: b.Bounds.Min.Sub(PlayerBox.Max), Max: b.Bounds.Max.Sub(PlayerBox.Min)}
	for i, pl := range h.slants {
		nearest := PlayerBox.Nearest(pl.Normal.Scale(-1e12))
		h.slants[i].Dist -= pl.Normal.Dot(nearest)
	}
	return h
}

// addBevels adds the planes along which an edge of a box slides over an edge
// of b. Without them a sharp edge would stop players far out in the air.
func addBevels(planes []convex.Plane, b *Brush) []convex.Plane {
	for _, f := range b.Faces {
		for i, corner := range f.Polygon {
			// The neighbouring face has this edge reversed, and gives the opposite normals.
			edge := f.Polygon[(i+1)%len(f.Polygon)].Sub(corner).Unit()
			for _, axis := range [...]geom.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
				normal := edge.Cross(axis)
				if normal.Len() < 1e-3 {
					continue
				}
				normal = normal.Unit()
				bevel := convex.Plane{Normal: normal, Dist: normal.Dot(corner)}
				if max(math.Abs(normal.X), math.Abs(normal.Y), math.Abs(normal.Z)) > 1-1e-9 ||
					f.Polygon.Side(bevel)&convex.Front != 0 ||
					slices.ContainsFunc(planes, bevel.Same) ||
					slices.ContainsFunc(b.Faces, func(g Face) bool { return g.Polygon.Side(bevel)&convex.Front != 0 }) {
					continue
				}
				planes = append(planes, bevel)
			}
		}
	}
	return planes
}

// tree is a bounding volume hierarchy with one hull in each leaf.
type tree struct {
	hulls []hull
	nodes []node
}

// node is followed in memory by its descendants, so a walk needs no stack: it
// steps to the next node, or to skip when it misses the box.
type node struct {
	// bounds is the least X, Y and Z, then the greatest.
	bounds [6]float64
	skip   int32
	hull   int32 // -1 in an inner node
}

// newTree holds shape's hulls of the brushes whose content passes keep.
func newTree(brushes []Brush, shape func(*Brush) hull, keep func(Content) bool) tree {
	var t tree
	for i := range brushes {
		if keep(brushes[i].Content) {
			t.hulls = append(t.hulls, shape(&brushes[i]))
		}
	}
	n := len(t.hulls)
	if n == 0 {
		return t
	}
	var orders hullOrders
	places := make([]float64, n)
	for k, axis := range [...]geom.Vec{{Z: 1}, {Y: 1}, {X: 1}} {
		orders[k] = make([]int32, n)
		for i, h := range t.hulls {
			orders[k][i], places[i] = int32(i), h.box.Min.Add(h.box.Max).Dot(axis)
		}
		slices.SortFunc(orders[k], func(i, j int32) int { return cmp.Or(cmp.Compare(places[i], places[j]), cmp.Compare(i, j)) })
	}
	t.nodes = make([]node, 0, 2*n)
	(&treeBuilder{&t, places, make([]bool, n), make([]int32, n)}).grow(orders)
	return t
}

// hullOrders lists the same hulls three times, sorted along each axis.
type hullOrders [3][]int32

// treeBuilder is a tree and the working memory for building it.
type treeBuilder struct {
	*tree
	costs   []float64
	inFirst []bool
	spare   []int32
}

func (t *treeBuilder) grow(orders hullOrders) {
	box := t.hulls[orders[0][0]].box
	for _, i := range orders[0][1:] {
		box = box.Union(t.hulls[i].box)
	}
	box = box.Grow(2 * margin)
	at := len(t.nodes)
	t.nodes = append(t.nodes, node{bounds: [6]float64{box.Min.X, box.Min.Y, box.Min.Z, box.Max.X, box.Max.Y, box.Max.Z}, hull: -1})
	if len(orders[0]) == 1 {
		t.nodes[at].hull = orders[0][0]
	} else {
		first, second := t.divide(orders)
		t.grow(first)
		t.grow(second)
	}
	t.nodes[at].skip = int32(len(t.nodes))
}

// divide splits some hulls in two, and keeps each half sorted.
func (t *treeBuilder) divide(orders hullOrders) (first, second hullOrders) {
	axis, cut := t.bestCut(orders)
	for k, i := range orders[axis] {
		t.inFirst[i] = k < cut
	}
	for k, order := range orders {
		rest := t.spare[:0]
		first[k] = order[:0]
		for _, i := range order {
			if t.inFirst[i] {
				first[k] = append(first[k], i)
			} else {
				rest = append(rest, i)
			}
		}
		second[k] = append(order[cut:cut], rest...)
	}
	return first, second
}

// bestCut finds the least surface area of two halves, weighted by their sizes.
func (t *treeBuilder) bestCut(orders hullOrders) (axis, cut int) {
	n := len(orders[0])
	// Neither half may be tiny, or equal boxes would make the tree a list.
	least, best := max(1, n/16), math.Inf(1)
	for k, order := range orders {
		box := t.hulls[order[n-1]].box
		for i := n - 1; i > 0; i-- {
			box = box.Union(t.hulls[order[i]].box)
			t.costs[i] = geom.Mul(surface(box), float64(n-i))
		}
		box = t.hulls[order[0]].box
		for i := 1; i <= n-least; i++ {
			if cost := geom.Mul(surface(box), float64(i)) + t.costs[i]; i >= least && cost < best {
				best = cost
				axis = k
				cut = i
			}
			box = box.Union(t.hulls[order[i]].box)
		}
	}
	return axis, cut
}

func surface(b geom.Box) float64 {
	size := b.Max.Sub(b.Min)
	return size.Dot(geom.V(size.Y, size.Z, size.X))
}

// piledUp reports whether a large tree's boxes overlap so much that it would
// hardly speed a trace up.
func (t *tree) piledUp() bool {
	if len(t.hulls) <= 4*maxOverlap {
		return false
	}
	budget := maxOverlap * len(t.hulls)
	for i := 0; i < len(t.hulls) && budget >= 0; i++ {
		var w walk
		w.start(t.hulls[i].box.Centre(), t.hulls[i].box.Centre())
		for w.next(t.nodes, 1) >= 0 {
			budget--
		}
	}
	return budget < 0
}

// walk finds the hulls whose boxes a segment meets.
type walk struct {
	from, inverse geom.Vec
	// near holds, for each axis, the index in a node's bounds that is met first.
	near, far [3]uint8
	at        int
}

func (w *walk) start(from, to geom.Vec) {
	w.from = from
	w.inverse = geom.V(w.axis(0, to.X-from.X), w.axis(1, to.Y-from.Y), w.axis(2, to.Z-from.Z))
}

func (w *walk) axis(i uint8, delta float64) (inverse float64) {
	w.near[i], w.far[i] = i, i+3
	switch {
	case delta < -1e-20:
		w.near[i], w.far[i] = i+3, i
	case delta < 1e-20:
		return 1e30
	}
	return 1 / delta
}

// next is the next hull that is met before the fraction limit, or -1.
func (w *walk) next(nodes []node, limit float64) int32 {
	for at := w.at; at < len(nodes); {
		n := &nodes[at]
		enterX, leaveX := (n.bounds[w.near[0]]-w.from.X)*w.inverse.X, (n.bounds[w.far[0]]-w.from.X)*w.inverse.X
		enterY, leaveY := (n.bounds[w.near[1]]-w.from.Y)*w.inverse.Y, (n.bounds[w.far[1]]-w.from.Y)*w.inverse.Y
		enterZ, leaveZ := (n.bounds[w.near[2]]-w.from.Z)*w.inverse.Z, (n.bounds[w.far[2]]-w.from.Z)*w.inverse.Z
		// Positive floats are ordered as their bits are, and negative ones come
		// before them all. Whole numbers have a branch-free min and max.
		if max(bits(enterX), bits(enterY), bits(enterZ), 0) > min(bits(leaveX), bits(leaveY), bits(leaveZ), bits(limit)) {
			at = int(n.skip)
			continue
		}
		at++
		if n.hull >= 0 {
			w.at = at
			return n.hull
		}
	}
	return -1
}

func bits(x float64) int64 { return int64(math.Float64bits(x)) }
