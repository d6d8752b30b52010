package frame

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// Movers are too large to be ordered by the distance of their centres: a lift
// would be painted over the player who stands on it. So their opaque brushes
// are painted first in each leaf, and whatever one of them hides is cut away
// from all other bodies.

// maxOccluders bounds the brushes that cut others. The rest are ordered by distance.
const maxOccluders = 96

// part is one convex brush of a mover.
type part struct {
	bounds geom.Box
	opaque bool
	faces  []partFace
	planes []convex.Plane
	edges  []edge
}

type partFace struct {
	face
	plane convex.Plane
}

// edge lies between two of a part's planes. It runs anticlockwise round the first.
type edge struct {
	from, to    geom.Vec
	left, right int
}

func newParts(l *level.Level, parts []level.Part, prepare func(level.Face) face) (made []part) {
	for _, src := range parts {
		p := part{bounds: src.Brush.Bounds, opaque: src.Opaque}
		for _, f := range src.Faces {
			p.faces = append(p.faces, partFace{prepare(f), l.Surfaces[f.Surface].Plane})
			p.opaque = p.opaque && p.faces[len(p.faces)-1].opaque
		}
		for _, f := range src.Brush.Faces {
			p.planes = append(p.planes, f.Plane)
		}
		for i, f := range src.Brush.Faces {
			for k, from := range f.Polygon {
				to := f.Polygon[(k+1)%len(f.Polygon)]
				p.edges = append(p.edges, edge{from, to, i, p.otherPlane(i, from, to)})
			}
		}
		made = append(made, p)
	}
	return made
}

// otherPlane is the plane, besides own, that lies nearest to an edge.
func (p *part) otherPlane(own int, from, to geom.Vec) (best int) {
	least := math.Inf(1)
	for i, plane := range p.planes {
		if gap := math.Abs(plane.Height(from)) + math.Abs(plane.Height(to)); i != own && gap < least {
			best, least = i, gap
		}
	}
	return best
}

// occlusion holds what the movers in a frame hide.
type occlusion struct {
	shown     []shownPart
	occluders []occluder
	planes    []convex.Plane
	kept      [2][]piece
}

type shownPart struct {
	*part
	offset   geom.Vec
	distance float32
}

// occluder hides all that lies behind every one of planes[first:end].
type occluder struct {
	part       *part
	first, end int
}

// AddMovers draws doors, lifts and trains. Call it before adding any other body.
func (f *Frame) AddMovers(movers []scene.Mover) {
	f.shown = f.shown[:0]
	for _, m := range movers {
		if m.Index >= len(f.world.movers) {
			continue
		}
		for i := range f.world.movers[m.Index] {
			p := &f.world.movers[m.Index][i]
			box := p.bounds.At(m.Offset)
			if _, ok := f.footprint(&box); ok && f.reaches(0, box.Centre(), box.Grow(1).Max.Sub(box.Centre())) {
				f.shown = append(f.shown, shownPart{p, m.Offset, float32(box.Nearest(f.Eye).Dist(f.Eye))})
			}
		}
	}
	slices.SortStableFunc(f.shown, func(a, b shownPart) int { return cmp.Compare(a.distance, b.distance) })
	for i := range f.shown {
		if s := &f.shown[i]; s.opaque && len(f.occluders) < maxOccluders {
			f.addOccluder(s.part, s.offset)
			s.distance = math.MaxFloat32
		}
	}
	for _, s := range f.shown {
		f.addPart(s)
	}
}

// addOccluder finds the planes round the space that a brush hides: those of its
// faces that look at the eye, and those through the eye and its outline.
func (f *Frame) addOccluder(p *part, offset geom.Vec) {
	first, eye := len(f.planes), f.Eye.Sub(offset)
	for _, plane := range p.planes {
		if plane.Height(eye) > 0 {
			f.planes = append(f.planes, convex.Plane{Normal: plane.Normal, Dist: plane.Dist + plane.Normal.Dot(offset)})
		}
	}
	if len(f.planes) == first {
		return // the eye is inside the brush
	}
	for _, e := range p.edges {
		if p.planes[e.left].Height(eye) > 0 && p.planes[e.right].Height(eye) <= 0 {
			normal := e.from.Sub(eye).Cross(e.to.Sub(eye)).Unit()
			f.planes = append(f.planes, convex.Plane{Normal: normal, Dist: normal.Dot(f.Eye)})
		}
	}
	f.occluders = append(f.occluders, occluder{p, first, len(f.planes)})
}

func (f *Frame) addPart(s shownPart) {
	f.Open()
	eye := f.Eye.Sub(s.offset)
	for i := range s.faces {
		face := &s.faces[i]
		if face.plane.Height(eye) <= 0 {
			continue
		}
		first, drift := len(f.points), f.drift(&face.face)
		f.Add(face.paint, face.plane.Normal, face.points...)
		for k := first; k < len(f.points); k++ {
			p := &f.points[k]
			p.Pos, p.U = p.Pos.Add(s.offset), p.U+drift
		}
	}
	f.placeBody(s.distance, s.part)
}

// unoccluded is what no mover hides of the pieces of a body that lies in a box.
func (f *Frame) unoccluded(pieces []piece, centre, half geom.Vec, own *part) []piece {
	turn := 0
	for _, o := range f.occluders {
		planes := f.planes[o.first:o.end]
		if o.part == own || slices.ContainsFunc(planes, func(p convex.Plane) bool { return p.Height(centre) > reachAlong(p.Normal, half) }) {
			continue
		}
		// One piece at a time keeps the order in which they are painted.
		kept := f.kept[turn][:0]
		for i := range pieces {
			kept = f.keepOutside(kept, pieces[i], planes)
		}
		pieces, f.kept[turn], turn = kept, kept, 1-turn
	}
	return pieces
}

// keepOutside appends the parts of a piece that lie in front of any of some planes.
func (f *Frame) keepOutside(kept []piece, whole piece, planes []convex.Plane) []piece {
	mark, lists, rest := len(kept), len(f.lists), [1]piece{whole}
	for _, plane := range planes {
		front, back := f.divide(rest[:], plane)
		f.lists = f.lists[:lists]
		if len(back) == 0 {
			// Nothing of it is hidden, so it need not have been cut.
			return append(kept[:mark], whole)
		}
		kept, rest[0] = append(kept, front...), back[0]
	}
	return kept
}
