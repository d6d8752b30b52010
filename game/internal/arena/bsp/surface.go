package bsp

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/boxtree"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

// onSide is how far a triangle's corners may lie from a side, because the compiler rounds them.
const onSide = 0.25

// triangle is one that the compiled map draws. Its corners are anticlockwise.
type triangle struct {
	texture
	corners [3]mapfile.PatchPoint
}

func (t *triangle) outline() convex.Polygon {
	return convex.Polygon{t.corners[0].Pos, t.corners[1].Pos, t.corners[2].Pos}
}

func (t *triangle) normal() geom.Vec {
	return t.corners[1].Pos.Sub(t.corners[0].Pos).Cross(t.corners[2].Pos.Sub(t.corners[0].Pos)).Unit()
}

// matrix is the triangle's alignment for a face in its plane. The numbers are
// rounded, so that faces which were aligned alike get the same ones.
func (t *triangle) matrix(normal geom.Vec) *[2]geom.Vec {
	const noise = 1e-7
	significant := func(x float64) float64 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 4, 64), 64) // it is a number
		if math.Abs(x) < noise || !(math.Abs(x) < 1e6) {
			return 0
		}
		return rounded
	}
	across, down := mapfile.MatrixAxes(normal)
	anchor := t.corners[0]
	var rows [2]geom.Vec
	for i, gradient := range mapfile.Mapping(t.corners) {
		x, y := significant(gradient.Normal.Dot(across)), significant(gradient.Normal.Dot(down))
		offset := round([...]float64{anchor.UV.X, anchor.UV.Y}[i]-x*across.Dot(anchor.Pos)-y*down.Dot(anchor.Pos), 512)
		rows[i] = geom.V(x, y, offset-math.Floor(offset))
	}
	return &rows
}

func (d *decompiler) point(v *vertexRecord, shift geom.Vec) mapfile.PatchPoint {
	return mapfile.PatchPoint{Pos: v.Pos.vec().Add(shift), UV: geom.V(sane(v.UV[0]), sane(v.UV[1]), 0)}
}

// tidy rounds a point to what can be seen, which shortens the text.
func tidy(p mapfile.PatchPoint) mapfile.PatchPoint {
	const places, copies = 1e3, 1e4
	p.Pos = geom.V(round(p.Pos.X, places), round(p.Pos.Y, places), round(p.Pos.Z, places))
	p.UV = geom.V(round(p.UV.X, copies), round(p.UV.Y, copies), 0)
	return p
}

func (d *decompiler) appendTriangles(all []triangle, s *surfaceRecord, shift geom.Vec) []triangle {
	t := triangle{texture: d.texture(s.Shader)}
	vertices, indices := part(d.vertices, s.Vertices), part(d.indices, s.Indices)
	if !t.kind.drawn() || t.kind == sky || !d.spend(&d.trianglesLeft, len(indices)/3, "triangles") {
		return all
	}
	for ; len(indices) >= 3; indices = indices[3:] {
		if uint64(slices.Max(indices[:3])) >= uint64(len(vertices)) {
			continue
		}
		// Quake 3 winds its triangles clockwise.
		for i := range t.corners {
			t.corners[i] = d.point(&vertices[indices[2-i]], shift)
		}
		if t.outline().Area() > 0.05 {
			all = append(all, t)
		}
	}
	return all
}

func (d *decompiler) patch(s *surfaceRecord, shift geom.Vec) (patch mapfile.Patch, ok bool) {
	t := d.texture(s.Shader)
	fits := func(side uint32) bool { return side >= 3 && side <= mapfile.MaxPatchSide && side%2 == 1 }
	if t.kind == nothing || !fits(s.Width) || !fits(s.Height) || !d.spend(&d.pointsLeft, int(s.Width*s.Height), "control points of patches") {
		return patch, false
	}
	patch.Texture = t.name
	vertices := part(d.vertices, s.Vertices)
	for across := range s.Width {
		var row []mapfile.PatchPoint
		for down := range s.Height {
			row = append(row, tidy(d.point(&vertices[down*s.Width+across], shift)))
		}
		patch.Rows = append(patch.Rows, row)
	}
	return patch, true
}

// placed is a side of some brush.
type placed struct {
	*side
	brush *brush
}

// dress gives each side the triangle that covers most of it, and returns the
// triangles that no side stands for.
func (d *decompiler) dress(brushes []brush, triangles []triangle) (left []triangle) {
	var sides []placed
	for i := range brushes {
		for k := range brushes[i].sides {
			if brushes[i].content != clip {
				sides = append(sides, placed{&brushes[i].sides[k], &brushes[i]})
			}
		}
	}
	index := boxtree.New(sides, func(s *placed) geom.Box { return s.polygon.Bounds().Grow(onSide) })
	type contact struct {
		side *side
		area float64
	}
	contacts := make([][]contact, len(triangles))
	var near []int
	for i := range triangles {
		t := &triangles[i]
		outline, normal := t.outline(), t.normal()
		near = index.Touching(near[:0], outline.Bounds())
		if !d.spend(&d.meetingsLeft, len(near), "places where a triangle meets a brush") {
			return nil
		}
		for _, k := range near {
			s := sides[k]
			// A liquid's surface is there twice, facing up and down.
			if facing := normal.Dot(s.plane.Normal); !s.brush.shows(t.kind) || facing < 0.9 && !(t.kind.liquid() && facing < -0.9) {
				continue
			}
			area := s.overlapWith(outline)
			if area > s.overlap {
				s.shown, s.overlap = t, area
			}
			if area > 0 && len(contacts[i]) < maxContacts {
				contacts[i] = append(contacts[i], contact{s.side, area})
			}
		}
	}
	for i, t := range triangles {
		covered := 0.0
		for _, c := range contacts[i] {
			if c.side.shown != nil && c.side.shown.name == t.name {
				covered += c.area
			}
		}
		if covered < 0.9*t.outline().Area() && len(contacts[i]) < maxContacts {
			left = append(left, t)
		}
	}
	return left
}

// overlapWith is the area of a polygon that lies on the side.
func (s *side) overlapWith(p convex.Polygon) float64 {
	if slices.ContainsFunc(p, func(corner geom.Vec) bool { return math.Abs(s.plane.Height(corner)) > onSide }) {
		return 0
	}
	for i, from := range s.polygon {
		outward := s.polygon[(i+1)%len(s.polygon)].Sub(from).Cross(s.plane.Normal).Unit()
		if _, p = p.Split(convex.Plane{Normal: outward, Dist: outward.Dot(from)}); p == nil {
			return 0
		}
	}
	// Rounding makes a triangle reach a little onto the side next to its own.
	if box := p.Bounds(); p.Area() > 0.05*box.Min.Dist(box.Max) {
		return p.Area()
	}
	return 0
}

// polygon is one or two triangles of an entity's meshes.
type polygon struct {
	entity  int
	texture string
	corners []mapfile.PatchPoint
	area    float64
}

// addPolygons keeps the triangles of an entity, and joins each with the next where the two share an edge.
func (d *decompiler) addPolygons(entity int, triangles []triangle) {
	for i := 0; i < len(triangles); i++ {
		t := &triangles[i]
		p := polygon{entity: entity, texture: t.name, corners: t.corners[:], area: t.outline().Area()}
		if i+1 < len(triangles) {
			if quad := t.joined(&triangles[i+1]); quad != nil {
				i++
				p.corners, p.area = quad, p.area+triangles[i].outline().Area()
			}
		}
		d.polygons = append(d.polygons, p)
	}
}

// joined is the four corners of two triangles in one plane that share an edge, or nil.
func (t *triangle) joined(other *triangle) []mapfile.PatchPoint {
	if t.name != other.name || t.normal().Dot(other.normal()) < 0.9999 {
		return nil
	}
	for i := range 3 {
		for k := range 3 {
			if t.corners[i] == other.corners[(k+1)%3] && t.corners[(i+1)%3] == other.corners[k] {
				return []mapfile.PatchPoint{t.corners[(i+1)%3], t.corners[(i+2)%3], t.corners[i], other.corners[(k+2)%3]}
			}
		}
	}
	return nil
}

// addMeshes gives the entities their polygons, the largest ones if there are too many.
func (d *decompiler) addMeshes(all []mapfile.Entity) {
	if extra := len(d.polygons) - maxPolygons; extra > 0 {
		slices.SortStableFunc(d.polygons, func(a, b polygon) int { return cmp.Compare(b.area, a.area) })
		d.polygons, d.omitted = d.polygons[:maxPolygons], extra
	}
	slices.SortStableFunc(d.polygons, func(a, b polygon) int { return cmp.Compare(a.texture, b.texture) })
	for _, p := range d.polygons {
		e := &all[p.entity]
		if len(e.Meshes) == 0 || e.Meshes[len(e.Meshes)-1].Texture != p.texture {
			e.Meshes = append(e.Meshes, mapfile.Mesh{Texture: p.texture})
		}
		corners := make([]mapfile.PatchPoint, len(p.corners))
		for i, corner := range p.corners {
			corners[i] = tidy(corner)
		}
		mesh := &e.Meshes[len(e.Meshes)-1]
		mesh.Polygons = append(mesh.Polygons, corners)
	}
}
