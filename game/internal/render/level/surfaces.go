package level

import (
	"slices"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// exposed is the parts of brushes' faces that no other brush buries.
func (c *compiler) exposed() (surfaces []Surface) {
	var near []int
	for i := range c.arena.Brushes {
		b := &c.arena.Brushes[i]
		if b.Content == arena.Clip || c.stopped() {
			continue
		}
		for _, f := range b.Faces {
			if !f.Drawn() && !seals(b.Content) {
				continue
			}
			pieces := []convex.Polygon{f.Polygon}
			near = c.brushes.Touching(near[:0], f.Polygon.Bounds().Grow(convex.Thickness))
			for _, j := range near {
				other := &c.arena.Brushes[j]
				if j != i && len(pieces) > 0 && (seals(other.Content) || other.Content == b.Content) {
					// Of two faces in the same place, a wall's wins, and then the later one.
					yields := j > i
					if other.Content != b.Content {
						yields = other.Content < b.Content
					}
					pieces = subtract(pieces, f.Plane, other, yields)
				}
			}
			c.pieces += len(pieces)
			surfaces = appendPieces(surfaces, pieces, lookOf(&f), b.Content)
		}
	}
	return surfaces
}

func appendPieces(surfaces []Surface, pieces []convex.Polygon, look Look, content arena.Content) []Surface {
	for _, p := range pieces {
		surfaces = append(surfaces, Surface{look, p})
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
	look := Look{Plane: f.Plane, Sky: f.Content == arena.Heaven, hidden: !f.Drawn()}
	if look.Sky || look.hidden {
		return look
	}
	id, own := material.For(f)
	look.Material = id
	for i, axis := range arena.NearestAxes(f.Plane.Normal) {
		texels := convex.Plane{Normal: axis}
		if own {
			texels = f.Texels[i]
		}
		size := material.Get(id).Size
		look.Texels[i] = convex.Plane{Normal: texels.Normal.Scale(1 / size), Dist: texels.Dist / size}
	}
	return look
}

// subtract removes a brush from pieces that lie in a plane. Where the brush
// has a face in that plane, looking the same way, they go only if they yield.
func subtract(pieces []convex.Polygon, plane convex.Plane, b *arena.Brush, yields bool) (left []convex.Polygon) {
	for _, whole := range pieces {
		if slices.ContainsFunc(b.Faces, func(f arena.Face) bool { return whole.Side(f.Plane) == convex.Front }) {
			left = append(left, whole)
			continue
		}
		mark, inside := len(left), whole
		for i := 0; i < len(b.Faces) && inside != nil; i++ {
			cut := b.Faces[i].Plane
			if inside.Side(cut) == convex.On {
				if !yields && cut.Normal.Dot(plane.Normal) > 0 {
					inside = nil
				}
				continue
			}
			var outside convex.Polygon
			if outside, inside = inside.Split(cut); outside != nil {
				left = append(left, outside)
			}
		}
		if inside == nil {
			left = append(left[:mark], whole)
		}
	}
	return left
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
				s.Polygon, surfaces[j].Polygon, k = both, nil, -1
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
