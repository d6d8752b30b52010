package frame

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// worthCropping is how many pixels of a face must be hidden before cropping it saves time.
const worthCropping = 2000

// World is a level with its textures and light attached. It never changes.
type World struct {
	level *level.Level
	faces []face
	// movers holds the parts of each of the arena's movers.
	movers [][]part
}

type face struct {
	points      []Point
	paint       Paint
	flow        float32
	opaque, sky bool
	bounds      geom.Box
}

// NewWorld works out each corner's place in the atlas and the lightmap.
func NewWorld(l *level.Level, atlas *material.Atlas, lights *light.Map) *World {
	w := &World{level: l, faces: make([]face, len(l.Faces))}
	total := 0
	for _, f := range l.Faces {
		total += len(f.Polygon)
	}
	points := make([]Point, 0, total)
	prepare := func(f level.Face) face {
		s := &l.Surfaces[f.Surface]
		m := material.Get(s.Material)
		// Small coordinates keep their precision when divided by the depth.
		u0, v0 := math.Floor(s.Texels[0].Height(f.Polygon[0])), math.Floor(s.Texels[1].Height(f.Polygon[0]))
		first := len(points)
		for _, p := range f.Polygon {
			x, y := lights.Place(f.Surface, p)
			points = append(points, Point{p, float32(s.Texels[0].Height(p) - u0), float32(s.Texels[1].Height(p) - v0), float32(x - light.Unlit), float32(y - light.Unlit)})
		}
		alpha, cell := float32(1-m.Clarity), atlas.Cell(s.Material)
		if s.Picture != nil {
			cell = atlas.PictureCell(s.Picture)
		}
		return face{
			points: points[first:], paint: Paint{float32(cell), alpha, alpha, alpha, alpha}, flow: float32(m.Flow),
			opaque: m.Clarity == 0 && !m.Cutout, sky: s.Sky, bounds: f.Polygon.Bounds(),
		}
	}
	for i, f := range l.Faces {
		w.faces[i] = prepare(f)
	}
	for _, parts := range l.Movers {
		w.movers = append(w.movers, newParts(l, parts, prepare))
	}
	return w
}

// walk gives a slot to all that may be seen of a node, nearest first.
func (f *Frame) walk(at int32) {
	for at != level.None {
		n := &f.world.level.Nodes[at]
		if r, ok := f.footprint(&n.Bounds); !ok || f.cover.hides(r) {
			return
		}
		f.nodeSlot[at] = int32(len(f.slots)) + 1
		if n.Leaf {
			f.slots = append(f.slots, Polygon{})
			return
		}
		side := f.sideOfEye(n)
		f.walk(n.Children[side])
		for i := n.First[side]; i < n.First[side+1]; i++ {
			f.show(i)
		}
		at = n.Children[1-side]
	}
}

func (f *Frame) sideOfEye(n *level.Node) int {
	if n.Plane.Height(f.Eye) < 0 {
		return 1
	}
	return 0
}

// show gives a face a slot if any of its pixels are free.
func (f *Frame) show(index int32) {
	face := &f.world.faces[index]
	p := f.project(face.points, &face.paint, f.drift(face))
	if p.Count == 0 {
		return
	}
	whole, free := f.cover.claim(f.Vertices[p.First:], face.opaque)
	if free.area() == 0 {
		f.Vertices = f.Vertices[:p.First]
		return
	}
	if whole.area()-free.area() > worthCropping {
		p = f.crop(p, rect{free.left - 1, free.top - 1, free.right + 1, free.bottom + 1})
	}
	switch {
	case face.sky:
		p.Kind = Sky
		f.aimAtSky(f.Vertices[p.First:])
	case face.opaque:
		p.Kind = Solid
	}
	f.slots = append(f.slots, p)
	f.faceSlot[index] = int32(len(f.slots))
}

// drift is how far a flowing texture has moved along its first axis.
func (f *Frame) drift(face *face) float32 {
	drift := float64(face.flow) * f.time
	return float32(drift - math.Floor(drift))
}

func (r rect) area() int { return max(r.right-r.left, 0) * max(r.bottom-r.top, 0) }

// Decal paints a square picture on the walls that lie within reach of a point
// and face roughly along normal.
func (f *Frame) Decal(centre, normal geom.Vec, radius, reach float64, paint Paint) {
	if f.inFrustum(centre, radius*1.5+reach) {
		f.decal(0, &decal{centre, normal, radius, reach, paint})
	}
}

type decal struct {
	centre, normal geom.Vec
	radius, reach  float64
	paint          Paint
}

func (f *Frame) decal(at int32, d *decal) {
	for at != level.None && f.nodeSlot[at] != 0 && !f.world.level.Nodes[at].Leaf {
		n := &f.world.level.Nodes[at]
		height := n.Plane.Height(d.centre)
		if side := f.sideOfEye(n); math.Abs(height) <= d.reach && n.Plane.Normal.Dot(d.normal)*float64(1-2*side) > 0.6 {
			for i := n.First[side]; i < n.First[side+1]; i++ {
				f.stamp(i, n, d)
			}
		}
		switch span := d.radius + d.reach; {
		case height > span:
			at = n.Children[0]
		case height < -span:
			at = n.Children[1]
		default:
			f.decal(n.Children[0], d)
			at = n.Children[1]
		}
	}
}

// stamp paints a decal's share of one face.
func (f *Frame) stamp(index int32, n *level.Node, d *decal) {
	face := &f.world.faces[index]
	if f.faceSlot[index] == 0 || face.sky || !face.opaque || face.bounds.Nearest(d.centre).Dist(d.centre) > d.radius+d.reach {
		return
	}
	u, v := n.Plane.Tangents()
	f.Open()
	f.points = append(f.points, face.points...)
	first := 0
	for _, inward := range [...]geom.Vec{u, v, u.Scale(-1), v.Scale(-1)} {
		end := len(f.points)
		f.points, first = keep(f.points, f.points[first:], inward, inward.Dot(d.centre)-d.radius), end
	}
	points := f.points[first:]
	for i, p := range points {
		offset := p.Pos.Sub(d.centre).Scale(0.5 / d.radius)
		points[i] = Point{Pos: p.Pos, U: float32(offset.Dot(u) + 0.5), V: float32(offset.Dot(v) + 0.5)}
	}
	if p := f.project(points, &d.paint, 0); p.Count > 0 {
		f.runs = append(f.runs, run{slot: f.faceSlot[index] - 1, first: int32(len(f.loose)), end: int32(len(f.loose)) + 1})
		f.loose = append(f.loose, p)
	}
}
