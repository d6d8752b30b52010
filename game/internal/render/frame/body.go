package frame

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
)

// overlay is the slot in front of the whole level.
const overlay = -1

// body is the polygons of one model or sprite. Cutting them only ever appends.
type body struct {
	points []Point
	skins  []skin
	// pieces is the body itself; lists are the shares of it on the way down a tree.
	pieces, lists, behind []piece
}

// skin is what the pieces of one polygon share.
type skin struct {
	paint Paint
	plane convex.Plane
}

type piece struct{ first, end, skin int32 }

// Sees reports whether anything within a sphere could be seen.
func (f *Frame) Sees(centre geom.Vec, radius float64) bool {
	return f.inFrustum(centre, radius) && f.reaches(0, centre, geom.V(radius, radius, radius))
}

func (f *Frame) reaches(at int32, centre, half geom.Vec) bool {
	if at = f.descend(at, centre, half); at == level.None {
		return false
	}
	n := &f.world.level.Nodes[at]
	return n.Leaf || f.reaches(n.Children[0], centre, half) || f.reaches(n.Children[1], centre, half)
}

// descend finds the deepest node that holds a whole box, or None if that is hidden.
func (f *Frame) descend(at int32, centre, half geom.Vec) int32 {
	for at != level.None && f.nodeSlot[at] != 0 {
		n := &f.world.level.Nodes[at]
		reach := reachAlong(n.Plane.Normal, half)
		switch height := n.Plane.Height(centre); {
		case n.Leaf || math.Abs(height) < reach:
			return at
		case height > 0:
			at = n.Children[0]
		default:
			at = n.Children[1]
		}
	}
	return level.None
}

// reachAlong is how far a box of some half size extends from its centre along a normal.
func reachAlong(normal, half geom.Vec) float64 {
	return half.Dot(geom.Vec{X: math.Abs(normal.X), Y: math.Abs(normal.Y), Z: math.Abs(normal.Z)})
}

// Open begins a body.
func (f *Frame) Open() {
	f.points = f.points[:0]
	f.skins = f.skins[:0]
	f.pieces = f.pieces[:0]
	f.lists = f.lists[:0]
}

// Add gives the body a convex polygon, to be painted over those before it.
// Only Untangle needs its normal, which must then face the eye.
func (f *Frame) Add(paint Paint, normal geom.Vec, points ...Point) {
	first := int32(len(f.points))
	f.points = append(f.points, points...)
	f.pieces = append(f.pieces, piece{first, int32(len(f.points)), int32(len(f.skins))})
	f.skins = append(f.skins, skin{paint, convex.Plane{Normal: normal, Dist: normal.Dot(points[0].Pos)}})
}

// Untangle puts the body's polygons in exactly the right order, by cutting
// them along each other. It is for bodies that are seen from close by.
func (f *Frame) Untangle() {
	f.lists = append(f.lists[:0], f.pieces...)
	f.pieces = f.pieces[:0]
	f.untangle(f.lists)
	f.lists = f.lists[:0]
}

func (f *Frame) untangle(pieces []piece) {
	for len(pieces) > 1 {
		mid := len(pieces) / 2
		pieces[0], pieces[mid] = pieces[mid], pieces[0]
		front, back := f.divide(pieces[1:], f.skins[pieces[0].skin].plane)
		f.untangle(back)
		f.pieces = append(f.pieces, pieces[0])
		pieces = front
	}
	f.pieces = append(f.pieces, pieces...)
}

// divide shares pieces out to the sides of a plane, in their order. Those on it go in front.
func (b *body) divide(pieces []piece, plane convex.Plane) (front, back []piece) {
	const thickness = 1.0 / 64
	start := len(b.lists)
	b.behind = b.behind[:0]
	for _, p := range pieces {
		points := b.points[p.first:p.end]
		// Sign bits say which limits were passed, with no branch to mispredict.
		var above, below uint64
		for i := range points {
			along := plane.Normal.Dot(points[i].Pos)
			above, below = above|math.Float64bits(plane.Dist+thickness-along), below|math.Float64bits(along-(plane.Dist-thickness))
		}
		switch convex.Side(above>>63)*convex.Front | convex.Side(below>>63)*convex.Back {
		case convex.Across:
			b.lists, b.behind = append(b.lists, b.cut(p, plane)), append(b.behind, b.cut(p, plane.Flip()))
		case convex.Back:
			b.behind = append(b.behind, p)
		default:
			b.lists = append(b.lists, p)
		}
	}
	mid := len(b.lists)
	b.lists = append(b.lists, b.behind...)
	return b.lists[start:mid], b.lists[mid:]
}

// cut is the part of a piece in front of a plane.
func (b *body) cut(p piece, plane convex.Plane) piece {
	first := int32(len(b.points))
	b.points = keep(b.points, b.points[p.first:p.end], plane.Normal, plane.Dist)
	return piece{first, int32(len(b.points)), p.skin}
}

// Place ends a body, and puts it among the level's faces. Where bodies share a
// leaf, the distances of their centres decide their order.
func (f *Frame) Place(centre geom.Vec) { f.placeBody(float32(centre.Dist(f.Eye)), nil) }

// placeBody leaves out what movers hide of the body, which may itself be part of one.
func (f *Frame) placeBody(distance float32, own *part) {
	if len(f.points) == 0 {
		return
	}
	// Integers are used because their min and max are faster. Each bound is rounded outwards.
	const grains = 32
	x0, y0, z0, x1, y1, z1 := math.MaxInt32, math.MaxInt32, math.MaxInt32, math.MinInt32, math.MinInt32, math.MinInt32
	for i := range f.points {
		p := &f.points[i].Pos
		x, y, z := int(p.X*grains), int(p.Y*grains), int(p.Z*grains)
		x0, y0, z0, x1, y1, z1 = min(x0, x), min(y0, y), min(z0, z), max(x1, x), max(y1, y), max(z1, z)
	}
	middle := geom.V(float64(x0+x1), float64(y0+y1), float64(z0+z1)).Scale(0.5 / grains)
	half := geom.V(float64(x1-x0+2), float64(y1-y0+2), float64(z1-z0+2)).Scale(0.5 / grains)
	f.place(0, f.unoccluded(f.pieces, middle, half, own), middle, half, distance)
}

func (f *Frame) place(at int32, pieces []piece, centre, half geom.Vec, distance float32) {
	if len(pieces) == 0 {
		return
	}
	if at = f.descend(at, centre, half); at == level.None {
		return
	}
	n := &f.world.level.Nodes[at]
	if n.Leaf {
		f.emit(f.nodeSlot[at]-1, distance, pieces)
		return
	}
	// What lies in the plane, such as a lift that is level with a floor, goes on the eye's side.
	side, plane := f.sideOfEye(n), n.Plane
	if side == 1 {
		plane = plane.Flip()
	}
	near, far := f.divide(pieces, plane)
	f.place(n.Children[side], near, centre, half, distance)
	f.place(n.Children[1-side], far, centre, half, distance)
}

// Hold ends a body that the viewer holds: it is painted over the level and
// over what was held before, and keeps its own field of view.
func (f *Frame) Hold(fovDegrees float64) {
	view := f.View
	f.zoom(fovDegrees)
	f.emit(overlay, 0, f.pieces)
	f.View = view
}

// HoldModel is Hold for a body that is opaque, grey but for its paint, and lit already.
// It empties the polygons that others of the body hide, which are over a third of a weapon's.
func (f *Frame) HoldModel(fovDegrees float64) {
	first := len(f.loose)
	f.Hold(fovDegrees)
	// Begin has finished with the level's coverage.
	f.cover.reset(int(f.Width), int(f.Height))
	for i := len(f.loose) - 1; i >= first; i-- {
		p := &f.loose[i]
		p.Kind = Held
		vertices := f.Corners(*p)
		if Area(vertices) < 0 {
			// The first vertex stays, because the triangles fan out from it.
			slices.Reverse(vertices[1:])
		}
		if _, free := f.cover.claim(vertices, true); free.area() == 0 {
			p.Count = 0
		}
	}
}

func (f *Frame) emit(slot int32, distance float32, pieces []piece) {
	first := int32(len(f.loose))
	for _, p := range pieces {
		if polygon := f.project(f.points[p.first:p.end], &f.skins[p.skin].paint, 0); polygon.Count > 0 {
			f.loose = append(f.loose, polygon)
		}
	}
	if end := int32(len(f.loose)); end > first {
		f.runs = append(f.runs, run{slot, first, end, distance})
	}
}
