package level

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// exposed calls visit with the parts of each face that no other brush buries.
func (c *compiler) exposed(visit func(b *arena.Brush, f *arena.Face, pieces []convex.Polygon)) {
	var near []int
	var pieces []convex.Polygon
	for i := range c.arena.Brushes {
		b := &c.arena.Brushes[i]
		if b.Content == arena.Clip || c.stopped() {
			continue
		}
		for k := range b.Faces {
			f := &b.Faces[k]
			if !f.Drawn() && !seals(b) {
				continue
			}
			near = slices.DeleteFunc(c.brushes.Touching(near[:0], f.Polygon.Bounds().Grow(convex.Thickness)), func(j int) bool {
				other := &c.arena.Brushes[j]
				return j == i || other.Facet || !seals(other) && other.Content != b.Content
			})
			pieces = c.unburied(pieces[:0], f.Polygon, f.Plane, i, near)
			c.pieces += len(pieces)
			visit(b, f, pieces)
		}
	}
}

// unburied appends the parts of a polygon of brush number own that lie outside
// some other brushes. Cutting by the middle one first halves the rest for each
// part, where taking them in order would be quadratic.
func (c *compiler) unburied(out []convex.Polygon, p convex.Polygon, plane convex.Plane, own int, others []int) []convex.Polygon {
	for len(others) > 0 {
		middle := len(others) / 2
		j := others[middle]
		others = slices.Delete(others, middle, middle+1)
		var room [8]convex.Polygon
		pieces, cut := subtract(room[:0], p, plane, &c.arena.Brushes[j], c.yields(own, j))
		if !cut {
			continue
		}
		for _, piece := range pieces {
			bounds, mark := piece.Bounds().Grow(convex.Thickness), len(c.stack)
			for _, j := range others {
				if c.arena.Brushes[j].Bounds.Overlaps(bounds) {
					c.stack = append(c.stack, j)
				}
			}
			out = c.unburied(out, piece, plane, own, c.stack[mark:])
			c.stack = c.stack[:mark]
		}
		return out
	}
	return append(out, p)
}

// yields reports whether brush i's face gives way to one of brush j in the same
// place. A patch wins, then a wall, and then the later brush.
func (c *compiler) yields(i, j int) bool {
	b, other := &c.arena.Brushes[i], &c.arena.Brushes[j]
	switch {
	case b.Facet:
		return false
	case other.Content != b.Content:
		return other.Content < b.Content
	}
	return j > i
}

func appendPieces(surfaces []Surface, pieces []convex.Polygon, look Look, content arena.Content) []Surface {
	for _, p := range pieces {
		// A piece that was cut off shares its memory with the rest.
		surfaces = append(surfaces, Surface{look, slices.Clone(p)})
		if content.Liquid() {
			below := Surface{look, slices.Clone(p)}
			below.Plane = look.Plane.Flip()
			slices.Reverse(below.Polygon)
			surfaces = append(surfaces, below)
		}
	}
	return surfaces
}

func lookOf(f *arena.Face) Look {
	look := Look{Plane: f.Plane, Sky: f.Content == arena.SkyContent, hidden: !f.Drawn()}
	if look.Sky || look.hidden {
		return look
	}
	id, own := material.For(f)
	look.Material, look.Picture = id, f.Picture
	size := material.Get(id).Size
	for i, axis := range arena.NearestAxes(f.Plane.Normal) {
		switch {
		case f.Picture != nil && !f.Repeats:
			look.Texels[i] = inCopies(f.Texels[i], float64([...]int{f.Picture.Width, f.Picture.Height}[i]))
		case f.Picture != nil, own && f.Repeats:
			look.Texels[i] = f.Texels[i]
		case own:
			look.Texels[i] = inCopies(f.Texels[i], size)
		case f.Curve != nil && !f.Curve.Floor:
			look.Texels[i] = inCopies(f.Curve.Unrolled[i], size)
		default:
			look.Texels[i] = inCopies(convex.Plane{Normal: axis}, size)
		}
	}
	// A texture drifts against its first axis, so that must point up for a stream to run down a wall.
	if own && f.Picture == nil && material.Get(id).Flow > 0.1 && math.Abs(f.Plane.Normal.Z) < 0.7 {
		across, down := look.Texels[0], look.Texels[1]
		look.Texels = [2]convex.Plane{down.Flip(), across}
	}
	if f.Curve != nil && slices.ContainsFunc(f.Curve.Normals, func(n geom.Vec) bool { return n.Dot(f.Plane.Normal) < 0.9999 }) {
		look.Curved = f
	}
	return look
}

// inCopies turns a measure of texels into one of copies of a texture of some size.
func inCopies(texels convex.Plane, size float64) convex.Plane {
	return convex.Plane{Normal: texels.Normal.Scale(1 / size), Dist: texels.Dist / size}
}

// subtract appends the parts of a polygon that lie outside a brush, and reports
// false if that is all of it. Where the brush has a face in the polygon's plane,
// looking the same way, the polygon loses only if it yields and that face is drawn.
func subtract(left []convex.Polygon, whole convex.Polygon, plane convex.Plane, b *arena.Brush, yields bool) (_ []convex.Polygon, cut bool) {
	for i := range b.Faces {
		f := &b.Faces[i]
		side := whole.Side(f.Plane)
		if side == convex.Front || side == convex.On && (!yields || !f.Drawn()) && f.Plane.Normal.Dot(plane.Normal) > 0 {
			return nil, false
		}
	}
	inside := whole
	for i := range b.Faces {
		var outside convex.Polygon
		if outside, inside = inside.Split(b.Faces[i].Plane); inside == nil {
			return nil, false
		}
		if outside != nil {
			left = append(left, outside)
		}
	}
	return left, true
}

// spot is a point rounded so that the same corner of two polygons matches.
type spot [3]int32

func spotOf(p geom.Vec) spot {
	const grain, bias = 32, 2*arena.MaxExtent*32 + 0.37
	return spot{int32(p.X*grain + bias), int32(p.Y*grain + bias), int32(p.Z*grain + bias)}
}

// join merges surfaces of one look that share an edge and stay convex.
func join(surfaces []Surface) []Surface {
	type edge struct {
		look     int32
		from, to spot
	}
	looks := map[Look]int32{}
	owners := make(map[edge]int32, 2*len(surfaces))
	for i := range surfaces {
		s := &surfaces[i]
		look, known := looks[s.Look]
		if !known {
			look = int32(len(looks))
			looks[s.Look] = look
		}
		for k := 0; k < len(s.Polygon); k++ {
			from, to := spotOf(s.Polygon[k]), spotOf(s.Polygon[(k+1)%len(s.Polygon)])
			j, shared := owners[edge{look, to, from}]
			if !shared || surfaces[j].Polygon == nil {
				continue
			}
			if both := union(s.Polygon, k, surfaces[j].Polygon, s.Plane.Normal); both != nil {
				s.Polygon = both
				surfaces[j].Polygon = nil
				k = -1
			}
		}
		for k, p := range s.Polygon {
			owners[edge{look, spotOf(p), spotOf(s.Polygon[(k+1)%len(s.Polygon)])}] = int32(i)
		}
	}
	return slices.DeleteFunc(surfaces, func(s Surface) bool { return s.Polygon == nil })
}

// union joins b to a along a's edge k, or returns nil if that is not convex.
func union(a convex.Polygon, k int, b convex.Polygon, normal geom.Vec) (joined convex.Polygon) {
	start := slices.IndexFunc(b, func(p geom.Vec) bool { return spotOf(p) == spotOf(a[k]) })
	ring := slices.Concat(a[k+1:], a[:k+1])
	for i := 1; i < len(b)-1; i++ {
		ring = append(ring, b[(start+i)%len(b)])
	}
	for i, p := range ring {
		before, after := ring[(i+len(ring)-1)%len(ring)], ring[(i+1)%len(ring)]
		switch bulge := p.Sub(before).Cross(after.Sub(before).Unit()).Dot(normal); {
		case bulge < -1e-4:
			return nil
		case bulge > 1e-4:
			joined = append(joined, p)
		}
	}
	if len(joined) < 3 {
		return nil
	}
	return joined
}
