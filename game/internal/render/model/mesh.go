// Package model holds the shapes of players, weapons and items, each a few
// convex parts. A model faces +X, with Z up.
package model

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// Mesh is parts that move as one.
type Mesh []Part

// Part is a convex solid of one finish.
type Part struct {
	Finish
	Centre  geom.Vec
	Corners []geom.Vec
	Faces   []Face
	// Size is about how wide the part looks, which says from how far it matters.
	Size float64
	// Coarse is the part without its chamfers, which are Chamfer wide, if it has any.
	Coarse  *Part
	Chamfer float64
}

// MaxCorners is the most corners that a part has.
const MaxCorners = 16

// Face is one side of a part.
type Face struct {
	Plane   convex.Plane
	Corners []Corner
	Area    float64
}

// Corner is an index into a part's corners, and a place in its texture.
type Corner struct {
	Index uint8
	U, V  float32
}

// Finish is a part's surface.
type Finish struct {
	Colour   geom.Vec
	Material material.ID
	// Tinted multiplies Colour by that of the player, team or weapon.
	Tinted bool
	// Glows makes the part its own light.
	Glows bool
}

var (
	painted = Finish{Colour: v(1.15, 1.15, 1.15), Material: material.Bevel, Tinted: true}
	shaded  = Finish{Colour: v(0.62, 0.62, 0.62), Material: material.Bevel, Tinted: true}
	neon    = Finish{Colour: v(1.15, 1.15, 1.15), Tinted: true, Glows: true}
	white   = Finish{Colour: v(1, 1, 1), Glows: true}
	pale    = Finish{Colour: v(1.05, 1.07, 1.1), Material: material.Bevel}
	steel   = Finish{Colour: v(0.62, 0.66, 0.72), Material: material.Bevel}
	dark    = Finish{Colour: v(0.27, 0.29, 0.34), Material: material.Bevel}
	black   = Finish{Colour: v(0.05, 0.05, 0.06)}
	vented  = Finish{Colour: v(0.44, 0.47, 0.53), Material: material.Vents}
	walnut  = Finish{Colour: v(0.62, 0.38, 0.22), Material: material.Bevel}
	brass   = Finish{Colour: v(1.1, 0.85, 0.4), Material: material.Bevel}
)

var v = geom.V

// end is the middle of one end of a bar, and half its width and height there.
// Along X those are Y and Z; along Y, X and Z; along Z, X and Y.
type end struct {
	at                     geom.Vec
	width, height, chamfer float64
}

// squared is an end of about the same bulk with no chamfers.
func (e end) squared() end { return end{e.at, e.width - e.chamfer/5, e.height - e.chamfer/5, 0} }

// ring is an end's corners.
func (e end) ring(across, up geom.Vec) (corners []geom.Vec) {
	w, h, c := e.width, e.height, e.chamfer
	half := [][2]float64{{w, h}, {-w, h}}
	if c > 0 {
		half = [][2]float64{{w, h - c}, {w - c, h}, {c - w, h}, {-w, h - c}}
	}
	for _, sign := range []float64{1, -1} {
		for _, p := range half {
			corners = append(corners, e.at.Along(across, sign*p[0]).Along(up, sign*p[1]))
		}
	}
	return corners
}

// loft is the solid between two ends, which lie across the axis nearest to the line between them.
func loft(finish Finish, from, to end) Part {
	across, up := v(1, 0, 0), v(0, 1, 0)
	switch d := to.at.Sub(from.at); max(math.Abs(d.X), math.Abs(d.Y), math.Abs(d.Z)) {
	case math.Abs(d.X):
		across, up = v(0, 1, 0), v(0, 0, 1)
	case math.Abs(d.Y):
		up = v(0, 0, 1)
	}
	p := Part{Finish: finish, Centre: from.at.Lerp(to.at, 0.5), Corners: slices.Concat(from.ring(across, up), to.ring(across, up))}
	n := uint8(len(p.Corners) / 2)
	caps := [2][]Corner{}
	for i := range n {
		j := (i + 1) % n
		p.addFace([]Corner{{i, 0, 0}, {n + i, 1, 0}, {n + j, 1, 1}, {j, 0, 1}})
		offset := p.Corners[i].Sub(from.at)
		cu, cv := float32(0.5+offset.Dot(across)/from.width/2), float32(0.5+offset.Dot(up)/from.height/2)
		caps[0], caps[1] = append(caps[0], Corner{i, cu, cv}), append(caps[1], Corner{n + i, cu, cv})
	}
	p.addFace(caps[0])
	p.addFace(caps[1])
	sides := []float64{from.at.Dist(to.at), 2 * max(from.width, to.width), 2 * max(from.height, to.height)}
	slices.Sort(sides)
	p.Size = math.Sqrt(sides[1] * sides[2])
	if p.Chamfer = max(from.chamfer, to.chamfer); p.Chamfer > 0 {
		coarse := loft(finish, from.squared(), to.squared())
		p.Coarse = &coarse
	}
	return p
}

func (p *Part) addFace(corners []Corner) {
	at := func(i int) geom.Vec { return p.Corners[corners[i].Index] }
	normal := at(2).Sub(at(0)).Cross(at(3).Sub(at(1)))
	if normal.Len() < 0.02 {
		return
	}
	plane := convex.Plane{Normal: normal.Unit(), Dist: normal.Unit().Dot(at(0))}
	if plane.Height(p.Centre) > 0 {
		plane = plane.Flip()
	}
	var outline convex.Polygon
	for i := range corners {
		outline = append(outline, at(i))
	}
	p.Faces = append(p.Faces, Face{plane, corners, outline.Area()})
}

// box is given by its middle and half its size.
func box(finish Finish, at geom.Vec, x, y, z float64) Part {
	return loft(finish, end{at.Sub(v(x, 0, 0)), y, z, 0}, end{at.Add(v(x, 0, 0)), y, z, 0})
}

// bar has the same section at both ends.
func bar(finish Finish, from, to geom.Vec, width, height, chamfer float64) Part {
	return loft(finish, end{from, width, height, chamfer}, end{to, width, height, chamfer})
}

// cone is eight-sided, with a radius at each end.
func cone(finish Finish, from, to geom.Vec, r0, r1 float64) Part {
	const chamfer = 2 - math.Sqrt2
	return loft(finish, end{from, r0, r0, r0 * chamfer}, end{to, r1, r1, r1 * chamfer})
}

func tube(finish Finish, from, to geom.Vec, radius float64) Part {
	return cone(finish, from, to, radius, radius)
}

// pair makes parts for the left side, 1, and the right, -1.
func pair(parts func(side float64) Mesh) Mesh { return slices.Concat(parts(1), parts(-1)) }

// Pose places a mesh: the directions of its axes, of equal length, and its origin.
type Pose struct{ X, Y, Z, Origin geom.Vec }

// At is the unturned pose at a point.
func At(origin geom.Vec) Pose { return Pose{v(1, 0, 0), v(0, 1, 0), v(0, 0, 1), origin} }

// Dir takes a direction of the mesh into the world.
func (p *Pose) Dir(d geom.Vec) geom.Vec { return p.X.Scale(d.X).Along(p.Y, d.Y).Along(p.Z, d.Z) }

// Point takes a point of the mesh into the world.
func (p *Pose) Point(at geom.Vec) geom.Vec { return p.Origin.Add(p.Dir(at)) }

// Local takes a point of the world into the mesh.
func (p *Pose) Local(at geom.Vec) geom.Vec {
	d := at.Sub(p.Origin)
	return geom.V(d.Dot(p.X), d.Dot(p.Y), d.Dot(p.Z)).Scale(1 / p.X.Dot(p.X))
}

// Move shifts the pose along its own axes.
func (p Pose) Move(by geom.Vec) Pose {
	p.Origin = p.Point(by)
	return p
}

// Scale makes the mesh larger.
func (p Pose) Scale(by float64) Pose {
	return Pose{p.X.Scale(by), p.Y.Scale(by), p.Z.Scale(by), p.Origin}
}

// Yaw turns the mesh to its left.
func (p Pose) Yaw(radians float64) Pose {
	p.X, p.Y = turn(p.X, p.Y, radians)
	return p
}

// Pitch raises the mesh's front.
func (p Pose) Pitch(radians float64) Pose {
	p.X, p.Z = turn(p.X, p.Z, radians)
	return p
}

// Roll raises the mesh's left side.
func (p Pose) Roll(radians float64) Pose {
	p.Y, p.Z = turn(p.Y, p.Z, radians)
	return p
}

func turn(a, b geom.Vec, radians float64) (geom.Vec, geom.Vec) {
	angle := geom.Angle(radians)
	sin, cos := geom.Sin(angle), geom.Cos(angle)
	return a.Scale(cos).Along(b, sin), b.Scale(cos).Along(a, -sin)
}
