package light

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/boxtree"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/render/level"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

const (
	// finest is the least distance between luxels, the lightmap's texels.
	finest = 8
	// budget is how many luxels a map gets before they are spread further apart.
	budget     = 1 << 20
	atlasWidth = 2048
	// maxHeight leaves most of a phone's largest texture to the materials.
	maxHeight = 4096 / 3
	// unlitSide is the size of the patch in the lightmap's corner that is always 1.
	unlitSide = 4
)

// chart is a rectangle of the lightmap, shared by neighbouring surfaces in one plane.
type chart struct {
	plane    convex.Plane
	u, v     geom.Vec
	polygons []convex.Polygon
	// extent is the polygons' bounds along u and v, as X and Y.
	extent geom.Box
	// luxels are the chart's points of the plane's grid, and at is their place in the lightmap.
	luxels image.Rectangle
	at     image.Point
	// curved is the facet of a patch that the chart lies on, if it does.
	curved *arena.Face
}

// normalAt is the direction that the surface faces at a point, which on a
// patch blends those at the facet's corners by Wachspress's weights.
func (c *chart) normalAt(p geom.Vec) geom.Vec {
	if c.curved == nil {
		return c.plane.Normal
	}
	corners := c.curved.Polygon
	n := len(corners)
	area := func(a, b, p geom.Vec) float64 { return max(b.Sub(a).Cross(p.Sub(a)).Dot(c.plane.Normal), 1e-6) }
	var sum geom.Vec
	for i, corner := range corners {
		before, after := corners[(i+n-1)%n], corners[(i+1)%n]
		sum = sum.Along(c.curved.Curve.Normals[i], area(before, corner, after)/(area(before, corner, p)*area(corner, after, p)))
	}
	return sum.Unit()
}

func (c *chart) flatten(p geom.Vec) geom.Vec { return geom.V(p.Dot(c.u), p.Dot(c.v), 0) }

// raise is the point a little above the plane at a flattened point.
func (c *chart) raise(p geom.Vec) geom.Vec {
	return c.plane.Normal.Scale(c.plane.Dist+0.5).Along(c.u, p.X).Along(c.v, p.Y)
}

// cover is the points of a grid that surround a flat box. Points lie at odd
// multiples of half the step, where walls seldom are.
func cover(b geom.Box, step float64) image.Rectangle {
	below := func(x float64) int { return int(math.Floor(x/step - 0.5)) }
	return image.Rect(below(b.Min.X), below(b.Min.Y), below(b.Max.X)+2, below(b.Max.Y)+2)
}

func count(r image.Rectangle) int { return r.Dx() * r.Dy() }

// gather gives every lit surface a chart. Surfaces that touch share one where
// that wastes little, which saves their borders and hides their seams.
func gather(surfaces []level.Surface) (charts, chartOf []*chart) {
	chartOf = make([]*chart, len(surfaces))
	index := boxtree.New(surfaces, func(s *level.Surface) geom.Box { return s.Polygon.Bounds() })
	var near []int
	for first, s := range surfaces {
		if chartOf[first] != nil || !lit(&s) {
			continue
		}
		c := &chart{plane: s.Plane, curved: s.Curved}
		c.u, c.v = s.Plane.Tangents()
		charts = append(charts, c)
		used := 0
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			i := queue[0]
			if chartOf[i] != nil {
				continue
			}
			flat := make(convex.Polygon, len(surfaces[i].Polygon))
			for k, p := range surfaces[i].Polygon {
				flat[k] = c.flatten(p)
			}
			extent := flat.Bounds()
			own := count(cover(extent, finest))
			if i != first {
				extent = extent.Union(c.extent)
				if all := cover(extent, finest); count(all) > (used+own)*5/4 || max(all.Dx(), all.Dy()) > atlasWidth/8 {
					continue
				}
			}
			c.extent, c.polygons, chartOf[i], used = extent, append(c.polygons, flat), c, used+own
			near = index.Touching(near[:0], surfaces[i].Polygon.Bounds().Grow(0.5))
			for _, j := range near {
				if chartOf[j] == nil && lit(&surfaces[j]) && surfaces[j].Curved == c.curved && surfaces[j].Plane.Same(c.plane) {
					queue = append(queue, j)
				}
			}
		}
	}
	return charts, chartOf
}

func lit(s *level.Surface) bool { return !s.Sky && material.Get(s.Material).Shine == geom.Vec{} }

// spacing is the least distance between luxels at which the charts fit.
func spacing(charts []*chart) float64 {
	for step := float64(finest); ; step = math.Ceil(step * 1.25) {
		total, widest := 0, 0
		for _, c := range charts {
			c.luxels = cover(c.extent, step)
			total, widest = total+count(c.luxels), max(widest, c.luxels.Dx(), c.luxels.Dy())
		}
		// Past the arena's size, a longer step makes no chart smaller.
		if total <= budget+16*len(charts) && widest <= atlasWidth/2 && pack(slices.Clone(charts)) <= maxHeight || step > far {
			return step
		}
	}
}

// pack sorts the charts and places them on shelves, and returns the lightmap's height.
func pack(charts []*chart) (height int) {
	slices.SortStableFunc(charts, func(a, b *chart) int { return cmp.Compare(b.luxels.Dy(), a.luxels.Dy()) })
	at, height := image.Pt(unlitSide, 0), unlitSide
	for _, c := range charts {
		if at.X+c.luxels.Dx() > atlasWidth {
			at = image.Pt(0, height)
		}
		c.at = at
		at.X += c.luxels.Dx()
		height = max(height, at.Y+c.luxels.Dy())
	}
	return height
}
