// Package frame turns a level and the bodies in it into polygons on the
// screen, ordered so that painting one over another hides the right things.
//
// The level's tree is walked from near to far against a one-bit picture of
// what is covered, which drops all that is hidden. Bodies are then cut along
// the tree's planes and slotted into the walk's order, and the order is
// reversed. Once its buffers have grown, a frame allocates nothing.
package frame

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// Vertex is laid out as Ebitengine's. Src is the place in the lightmap, and
// Custom0 and Custom1 that in the texture, all divided by the depth; Custom2
// is one over the depth, and Custom3 the material's cell in the atlas. The
// colour is premultiplied, so an alpha of 0 adds light. For the sky, Custom0
// to Custom2 are the direction of view.
type Vertex struct {
	DstX, DstY, SrcX, SrcY             float32
	ColorR, ColorG, ColorB, ColorA     float32
	Custom0, Custom1, Custom2, Custom3 float32
}

// Polygon is a convex run of a frame's vertices.
type Polygon struct {
	First, Count int32
	Kind         Kind
}

// Kind says what a polygon needs of its shader.
type Kind uint8

// The kinds of polygon.
const (
	// Blended may have any paint, and may show what is behind it.
	Blended Kind = iota
	// Solid is an opaque face of the level, whose paint is white.
	Solid
	// Held is part of a model that the viewer holds.
	Held
	Sky
)

// Frame is one picture that is being built. Call Begin, add bodies, and call End.
type Frame struct {
	View
	Vertices []Vertex
	// Polygons is in the order of painting, once End has run.
	Polygons []Polygon

	world *World
	time  float64
	cover coverage
	// slots is the faces and leaves that may be seen, nearest first. A leaf's is empty.
	slots []Polygon
	// nodeSlot and faceSlot hold one more than a place in slots, or 0 for what is hidden.
	nodeSlot, faceSlot []int32
	// runs are stretches of loose, which holds the polygons of bodies.
	runs  []run
	loose []Polygon

	body
	occlusion
	clipped, spare []Point
	cropped        []Vertex
}

// run is polygons to paint straight after a slot, the most distant run first.
type run struct {
	slot, first, end int32
	distance         float32
}

// New prepares to draw a world.
func New(w *World) *Frame {
	return &Frame{world: w, nodeSlot: make([]int32, len(w.level.Nodes)), faceSlot: make([]int32, len(w.faces))}
}

// Begin finds what a camera sees of the level. The field of view is the
// horizontal one of a 16:9 picture; other shapes keep its vertical extent.
func (f *Frame) Begin(camera scene.Camera, fovDegrees float64, width, height int, time float64) {
	f.View, f.time = newView(camera, fovDegrees, width, height), time
	f.Vertices = f.Vertices[:0]
	f.Polygons = f.Polygons[:0]
	f.slots = f.slots[:0]
	f.runs = f.runs[:0]
	f.loose = f.loose[:0]
	clear(f.nodeSlot)
	clear(f.faceSlot)
	f.cover.reset(width, height)
	f.occluders, f.planes = f.occluders[:0], f.planes[:0]
	f.walk(0)
	f.backdrop()
}

// Corners is the vertices of one of the frame's polygons.
func (f *Frame) Corners(p Polygon) []Vertex { return f.Vertices[p.First:][:p.Count] }

// End puts the polygons in order.
func (f *Frame) End() {
	slices.SortFunc(f.runs, func(a, b run) int {
		if a.slot != b.slot {
			return int(b.slot - a.slot)
		}
		return cmp.Or(cmp.Compare(b.distance, a.distance), int(a.first-b.first))
	})
	runs := f.runs
	for slot := int32(len(f.slots)) - 1; slot >= overlay; slot-- {
		if slot >= 0 && f.slots[slot].Count > 0 {
			f.Polygons = append(f.Polygons, f.slots[slot])
		}
		for ; len(runs) > 0 && runs[0].slot == slot; runs = runs[1:] {
			f.Polygons = append(f.Polygons, f.loose[runs[0].first:runs[0].end]...)
		}
	}
}

// backdrop paints the sky wherever the level leaves a gap.
func (f *Frame) backdrop() {
	f.cover.gaps(func(r rect) {
		first := len(f.Vertices)
		for _, corner := range [...][2]int{{r.left, r.top}, {r.left, r.bottom}, {r.right, r.bottom}, {r.right, r.top}} {
			f.Vertices = append(f.Vertices, Vertex{DstX: float32(corner[0]), DstY: float32(corner[1])})
		}
		f.aimAtSky(f.Vertices[first:])
		f.Polygons = append(f.Polygons, Polygon{First: int32(first), Count: 4, Kind: Sky})
	})
}

func (f *Frame) aimAtSky(vertices []Vertex) {
	for i := range vertices {
		v := &vertices[i]
		dir := f.Through(float64(v.DstX), float64(v.DstY))
		v.Custom0, v.Custom1, v.Custom2 = float32(dir.X), float32(dir.Y), float32(dir.Z)
	}
}

// Tint lays a colour over the whole picture, and over all that was added before.
func (f *Frame) Tint(paint Paint) {
	f.Open()
	mid, across, up := f.Eye.Along(f.Forward, 2*near), f.Right.Scale(1000), f.Up.Scale(1000)
	f.Add(paint, geom.Vec{}, Point{Pos: mid.Sub(across).Sub(up)}, Point{Pos: mid.Add(across).Sub(up)}, Point{Pos: mid.Add(across).Add(up)}, Point{Pos: mid.Sub(across).Add(up)})
	f.emit(overlay, float32(math.Inf(-1)), f.pieces)
}
