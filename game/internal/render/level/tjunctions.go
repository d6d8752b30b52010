package level

import (
	"cmp"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/boxtree"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
)

// fixTJunctions welds corners, and gives each edge the corners of other faces that lie
// on it. Otherwise rounding opens cracks a pixel wide between neighbours.
func fixTJunctions(faces []Face) {
	const near = 1.0 / 32
	var corners []geom.Vec
	welded := make(map[spot]int32, 2*len(faces))
	for i, f := range faces {
		faces[i].Polygon = slices.Clone(f.Polygon)
		for k, p := range f.Polygon {
			at, known := welded[spotOf(p)]
			if !known {
				at = int32(len(corners))
				welded[spotOf(p)], corners = at, append(corners, p)
			}
			faces[i].Polygon[k] = corners[at]
		}
	}
	index := boxtree.New(corners, func(p *geom.Vec) geom.Box { return geom.Box{Min: *p, Max: *p} })
	var found []int
	var fixed convex.Polygon
	for i, f := range faces {
		fixed = fixed[:0]
		for k, from := range f.Polygon {
			to := f.Polygon[(k+1)%len(f.Polygon)]
			dir, length := to.Sub(from).Unit(), to.Dist(from)
			fixed = append(fixed, from)
			first := len(fixed)
			found = index.Touching(found[:0], geom.Box{Min: from.Min(to), Max: from.Max(to)}.Grow(near))
			for _, j := range found {
				along := corners[j].Sub(from).Dot(dir)
				if along > near && along < length-near && from.Along(dir, along).Dist(corners[j]) < near {
					fixed = append(fixed, corners[j])
				}
			}
			slices.SortFunc(fixed[first:], func(a, b geom.Vec) int { return cmp.Compare(a.Dot(dir), b.Dot(dir)) })
		}
		if len(fixed) > len(f.Polygon) {
			faces[i].Polygon = slices.Clone(fixed)
		}
	}
}
