// Package convex is the geometry of planes and convex polygons. Like geom, it
// gives the same bits on every processor.
package convex

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// Thickness is how near to a plane a point counts as lying on it.
const Thickness = 1.0 / 128

// Reach is the half-width of the square that stands in for a whole plane.
const Reach = 1 << 18

// Plane is the points whose scalar product with Normal is Dist.
type Plane struct {
	Normal geom.Vec
	Dist   float64
}

// Height is how far p lies in front of the plane.
func (pl Plane) Height(p geom.Vec) float64 { return pl.Normal.Dot(p) - pl.Dist }

// Flip is the same plane facing the other way.
func (pl Plane) Flip() Plane { return Plane{geom.Vec{}.Sub(pl.Normal), 0 - pl.Dist} }

// Same reports whether two planes coincide and face the same way.
func (pl Plane) Same(other Plane) bool {
	return pl.Normal.Dot(other.Normal) > 1-1e-10 && math.Abs(pl.Dist-other.Dist) < Thickness
}

// Axial reports whether the plane faces along an axis.
func (pl Plane) Axial() bool {
	n := pl.Normal
	return math.Abs(n.X) == 1 || math.Abs(n.Y) == 1 || math.Abs(n.Z) == 1
}

// Tangents are two unit vectors in the plane whose cross product is its
// normal. On a wall the first is level and the second points up.
func (pl Plane) Tangents() (u, v geom.Vec) {
	up := geom.V(0, 0, 1)
	if math.Abs(pl.Normal.Z) > 0.99 {
		up = geom.V(0, 1, 0)
	}
	u = up.Cross(pl.Normal).Unit()
	return u, pl.Normal.Cross(u)
}

// Square is a polygon on the plane, larger than any arena.
func (pl Plane) Square() Polygon {
	u, v := pl.Tangents()
	mid := pl.Normal.Scale(pl.Dist)
	left, right := mid.Along(u, -Reach), mid.Along(u, Reach)
	return Polygon{left.Along(v, -Reach), right.Along(v, -Reach), right.Along(v, Reach), left.Along(v, Reach)}
}

// Polygon is convex, with its corners anticlockwise as seen from the front.
type Polygon []geom.Vec

// Side says where a polygon lies in relation to a plane.
type Side uint8

// The sides. Across is Front and Back together.
const (
	On Side = iota
	Front
	Back
	Across
)

// Side says on which side of pl the polygon lies.
func (p Polygon) Side(pl Plane) Side {
	side := On
	for _, corner := range p {
		if h := pl.Height(corner); h > Thickness {
			side |= Front
		} else if h < -Thickness {
			side |= Back
		}
	}
	return side
}

// Split cuts p into its parts before and behind pl, either of which may be nil
// or p itself. A polygon that lies on pl counts as behind it.
func (p Polygon) Split(pl Plane) (front, back Polygon) {
	switch p.Side(pl) {
	case Front:
		return p, nil
	case Back, On:
		return nil, p
	}
	room := len(p) + 1
	both := make(Polygon, 2*room)
	front, back = both[:0:room], both[room:room]
	a := p[len(p)-1]
	ha := pl.Height(a)
	for _, b := range p {
		hb := pl.Height(b)
		if ha > Thickness && hb < -Thickness || ha < -Thickness && hb > Thickness {
			cut := a.Lerp(b, ha/(ha-hb))
			front, back = append(front, cut), append(back, cut)
		}
		if hb >= -Thickness {
			front = append(front, b)
		}
		if hb <= Thickness {
			back = append(back, b)
		}
		a, ha = b, hb
	}
	return front, back
}

// Bounds is the smallest box around p, which must have a corner.
func (p Polygon) Bounds() geom.Box {
	box := geom.Box{Min: p[0], Max: p[0]}
	for _, corner := range p[1:] {
		box = geom.Box{Min: box.Min.Min(corner), Max: box.Max.Max(corner)}
	}
	return box
}

// Centre is the mean of the corners.
func (p Polygon) Centre() geom.Vec {
	var sum geom.Vec
	for _, corner := range p {
		sum = sum.Add(corner)
	}
	return sum.Scale(1 / float64(len(p)))
}

// Area is the polygon's area.
func (p Polygon) Area() float64 {
	var sum geom.Vec
	for i := 2; i < len(p); i++ {
		sum = sum.Add(p[i-1].Sub(p[0]).Cross(p[i].Sub(p[0])))
	}
	return geom.Mul(sum.Len(), 0.5)
}
