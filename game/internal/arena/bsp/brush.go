package bsp

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

// brush is a brush of the file, with only the sides that bound it.
type brush struct {
	sides []side
	// content is wall, clip, a liquid or nothing.
	content kind
	// seeThrough is set if a solid brush hides nothing.
	seeThrough, ladder bool
}

type side struct {
	points  [3]geom.Vec
	plane   convex.Plane
	polygon convex.Polygon
	shader  uint32
	// shown is the drawn triangle that covers most of the side, by overlap, or nil.
	shown   *triangle
	overlap float64
}

func round(x, steps float64) float64 { return math.Round(x*steps) / steps }

// pointsOn gives three points of a plane that depend on nothing else, so that
// the sides that share a plane still do when the text is read.
func pointsOn(normal geom.Vec, dist float64) [3]geom.Vec {
	const apart, steps = 4096, 1e4
	n := [3]float64{normal.X, normal.Y, normal.Z}
	axis := 0
	for i := range n {
		if math.Abs(n[i]) > math.Abs(n[axis]) {
			axis = i
		}
	}
	across, along := (axis+1)%3, (axis+2)%3
	at := func(a, b float64) geom.Vec {
		var p [3]float64
		p[across], p[along] = a, b
		p[axis] = round((dist-a*n[across]-b*n[along])/n[axis], steps)
		return geom.V(p[0], p[1], p[2])
	}
	if n[axis] > 0 {
		return [3]geom.Vec{at(apart, 0), at(0, 0), at(0, apart)}
	}
	return [3]geom.Vec{at(0, apart), at(0, 0), at(apart, 0)}
}

// brush works out a brush's sides, moved by shift. It fails if they enclose nothing.
func (d *decompiler) brush(record brushRecord, shift geom.Vec) (b brush, ok bool) {
	flags := &d.shaders[record.Shader]
	b.content, b.seeThrough = contentKind(flags.Contents), flags.Contents&contentTranslucent != 0
	records := part(d.sides, record.Sides)
	if !d.spend(&d.sidesLeft, len(records)*(1+len(records)/32), "sides of brushes") {
		return b, false
	}
	var all []side
	for _, r := range records {
		normal := d.planes[r.Plane].Normal.vec()
		if math.Abs(normal.Len()-1) > 0.01 {
			continue
		}
		s := side{points: pointsOn(normal, sane(d.planes[r.Plane].Dist)+normal.Dot(shift)), shader: r.Shader}
		s.plane, _ = mapfile.PlaneThrough(s.points, geom.Vec{}) // the points never lie in a line
		if !slices.ContainsFunc(all, func(other side) bool { return other.plane.Same(s.plane) }) {
			all = append(all, s)
		}
		b.ladder = b.ladder || d.shaders[r.Shader].Surface&surfaceLadder != 0
	}
	for i, s := range all {
		s.polygon = s.plane.Square()
		for j := 0; j < len(all) && s.polygon != nil; j++ {
			if j != i {
				_, s.polygon = s.polygon.Split(all[j].plane)
			}
		}
		// The compiler adds sides that only touch an edge or a corner.
		if len(s.polygon) < 3 || s.polygon.Area() < 1e-3 {
			continue
		}
		if box := s.polygon.Bounds(); box.Min.Dist(box.Max) > convex.Reach/2 {
			return b, false
		}
		b.sides = append(b.sides, s)
	}
	return b, len(b.sides) >= 4 && len(b.sides) <= mapfile.MaxFacesPerBrush
}

// shows reports whether a side of the brush can have a kind of texture without
// changing what the brush does.
func (b *brush) shows(k kind) bool {
	switch {
	case b.content != wall:
		return k == b.content && k.liquid()
	case b.seeThrough:
		return k == fence
	}
	return k == wall
}

// hidden is the texture of the brush's sides that are not drawn.
func (b *brush) hidden() string {
	switch {
	case b.content.liquid():
		return "common/" + string(b.content)
	case b.ladder && b.content != wall:
		return "common/ladderclip"
	case b.content == clip:
		return "common/clip"
	case b.seeThrough:
		return "common/weapclip"
	}
	return "common/caulk"
}

// written is the brush as the .map has it.
func (d *decompiler) written(b *brush, hidden string) (out mapfile.Brush) {
	for _, s := range b.sides {
		face := mapfile.Face{Points: s.points, Texture: hidden}
		if s.shown != nil {
			face.Texture, face.Matrix = s.shown.name, s.shown.matrix(s.plane.Normal)
		} else if b.content == wall && d.shaders[s.shader].Surface&surfaceSky != 0 {
			face.Texture = d.texture(s.shader).name
		}
		out.Faces = append(out.Faces, face)
	}
	return out
}
