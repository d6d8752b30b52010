package mapfile

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
)

// PlaneThrough is the plane of a face's points, moved by shift. It fails if they lie in a line.
func PlaneThrough(p [3]geom.Vec, shift geom.Vec) (convex.Plane, bool) {
	normal := p[0].Sub(p[1]).Cross(p[2].Sub(p[1]))
	if normal.Len() < 1e-9 {
		return convex.Plane{}, false
	}
	normal = normal.Unit()
	if axis := geom.V(math.Round(normal.X), math.Round(normal.Y), math.Round(normal.Z)); axis.Dist(normal) < 1e-7 {
		normal = axis.Add(geom.Vec{}) // the sum turns -0 into 0
	}
	return convex.Plane{Normal: normal, Dist: normal.Dot(p[1].Add(shift))}, true
}

// MatrixAxes are the directions in a plane that [Face.Matrix] acts on.
func MatrixAxes(normal geom.Vec) (s, t geom.Vec) {
	level, heading := normal.Flat().Len(), geom.V(1, 0, 0)
	if level > 1e-6 {
		heading = normal.Flat().Unit()
	}
	return geom.V(-heading.Y, heading.X, 0), heading.Scale(normal.Z).Up(-level)
}

// Mapping is the linear map that takes three points to the X and Y of their UV,
// as heights above two planes whose normals are not of unit length.
func Mapping(corners [3]PatchPoint) (mapping [2]convex.Plane) {
	origin, start := corners[0].Pos, corners[0].UV
	a, b := corners[1].Pos.Sub(origin), corners[2].Pos.Sub(origin)
	normal := a.Cross(b)
	alongA, alongB := b.Cross(normal).Scale(1/normal.Dot(normal)), normal.Cross(a).Scale(1/normal.Dot(normal))
	for i, axis := range [...]geom.Vec{{X: 1}, {Y: 1}} {
		gradient := alongA.Scale(corners[1].UV.Sub(start).Dot(axis)).Along(alongB, corners[2].UV.Sub(start).Dot(axis))
		mapping[i] = convex.Plane{Normal: gradient, Dist: gradient.Dot(origin) - start.Dot(axis)}
	}
	return mapping
}
