package light

import (
	"image"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
)

// grid is samples of light over a chart.
type grid struct {
	image.Rectangle
	step    float64
	samples []sample
}

type sample struct {
	// used is set where some polygon is near enough to need the sample.
	used       bool
	pos, light geom.Vec
	// gap is the square of the distance to the nearest polygon.
	gap float64
}

func (g *grid) at(x, y int) *sample { return &g.samples[(y-g.Min.Y)*g.Dx()+x-g.Min.X] }

func (g *grid) point(x, y int) geom.Vec {
	return geom.V((float64(x)+0.5)*g.step, (float64(y)+0.5)*g.step, 0)
}

// each visits the samples that are used.
func (g *grid) each(visit func(x, y int, s *sample)) {
	for y := g.Min.Y; y < g.Max.Y; y++ {
		for x := g.Min.X; x < g.Max.X; x++ {
			if s := g.at(x, y); s.used {
				visit(x, y, s)
			}
		}
	}
}

// lay finds where to take each sample. One that lies off the polygons stays
// there if it can, so that neighbouring charts agree; if a wall is in the way
// it moves onto a polygon, so that neither darkness nor light leaks through.
func (g *grid) lay(a *arena.Arena, c *chart, step float64) {
	g.Rectangle, g.step = cover(c.extent, step), step
	g.samples = slices.Grow(g.samples[:0], count(g.Rectangle))[:count(g.Rectangle)]
	clear(g.samples)
	for _, polygon := range c.polygons {
		r, centre := cover(polygon.Bounds(), step), polygon.Centre()
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				s, p := g.at(x, y), g.point(x, y)
				if s.used && s.gap == 0 {
					continue
				}
				on, gap := nearest(polygon, p)
				if gap <= 2*step*step && (!s.used || gap < s.gap) {
					*s = sample{used: true, pos: on.Along(centre.Sub(on).Unit(), 0.5), gap: gap}
				}
			}
		}
	}
	var hint int32
	g.each(func(x, y int, s *sample) {
		s.pos = c.raise(s.pos)
		if off := c.raise(g.point(x, y)); s.gap > 0 && step <= 4*finest && !a.Blocked(s.pos, off, &hint) {
			s.pos = off
		}
	})
}

// nearest is the point of a flat polygon closest to p, and its squared distance.
func nearest(polygon convex.Polygon, p geom.Vec) (on geom.Vec, gap float64) {
	on = p
	a := polygon[len(polygon)-1]
	for _, b := range polygon {
		if edge, to := b.Sub(a), p.Sub(a); edge.X*to.Y-edge.Y*to.X < -1e-9 {
			q := a.Along(edge, max(0, min(to.Dot(edge)/edge.Dot(edge), 1)))
			if d := q.Sub(p).Dot(q.Sub(p)); gap == 0 || d < gap {
				on, gap = q, d
			}
		}
		a = b
	}
	return on, gap
}

// blend is the light at a flat point, from the used samples within two steps of it.
func (g *grid) blend(p geom.Vec) geom.Vec {
	const reach = 2
	u := max(float64(g.Min.X), min(p.X/g.step-0.5, float64(g.Max.X-1)))
	v := max(float64(g.Min.Y), min(p.Y/g.step-0.5, float64(g.Max.Y-1)))
	var sum geom.Vec
	total := 1e-9
	for y := max(int(math.Ceil(v-reach)), g.Min.Y); y < g.Max.Y && float64(y) < v+reach; y++ {
		for x := max(int(math.Ceil(u-reach)), g.Min.X); x < g.Max.X && float64(x) < u+reach; x++ {
			if s := g.at(x, y); s.used {
				weight := (reach - math.Abs(u-float64(x))) * (reach - math.Abs(v-float64(y)))
				sum, total = sum.Along(s.light, weight), total+weight
			}
		}
	}
	return sum.Scale(1 / total)
}

// gridRow interpolates a grid's light bilinearly along one horizontal line. That is
// rougher than grid.blend, and the points of the line share the vertical half of the work.
type gridRow struct {
	grid *grid
	// columns has one entry more than the grid, with no weight.
	columns []weightedLight
}

type weightedLight struct {
	sum    geom.Vec
	weight float64
}

// load prepares the line of g at a flat y.
func (r *gridRow) load(g *grid, y float64) {
	r.grid = g
	r.columns = slices.Grow(r.columns[:0], g.Dx()+1)[:g.Dx()+1]
	clear(r.columns)
	above, down := sampleBefore(y/g.step-0.5-float64(g.Min.Y), g.Dy())
	for k, weight := range [...]float64{1 - down, down} {
		for i := 0; weight > 0 && i < g.Dx(); i++ {
			if s, c := &g.samples[(above+k)*g.Dx()+i], &r.columns[i]; s.used {
				c.sum, c.weight = c.sum.Along(s.light, weight), c.weight+weight
			}
		}
	}
}

// blend is the light at a flat x.
func (r *gridRow) blend(x float64) geom.Vec {
	left, across := sampleBefore(x/r.grid.step-0.5-float64(r.grid.Min.X), r.grid.Dx())
	a, b := &r.columns[left], &r.columns[left+1]
	return a.sum.Lerp(b.sum, across).Scale(1 / (a.weight + (b.weight-a.weight)*across + 1e-9))
}

// sampleBefore is the last of count samples at or before a place, and the share of the way to the next.
func sampleBefore(place float64, count int) (first int, share float64) {
	switch {
	case place <= 0:
		return 0, 0
	case place >= float64(count-1):
		return count - 1, 0
	}
	return int(place), place - float64(int(place))
}
