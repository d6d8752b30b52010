package light

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// baker holds one goroutine's working memory for lighting charts.
type baker struct {
	*Map
	target     *image.RGBA
	soft, hard grid
	row        gridRow
	found      []int
	lamps      []lamp
	sunny      []bool
}

// findLamps collects the lamps that may reach a chart.
func (b *baker) findLamps(c *chart) {
	e := c.extent
	corners := c.polygons[0][:0:0]
	for _, p := range [...]geom.Vec{e.Min, {X: e.Min.X, Y: e.Max.Y}, {X: e.Max.X, Y: e.Min.Y}, e.Max} {
		corners = append(corners, c.raise(p))
	}
	b.found = b.index.Touching(b.found[:0], corners.Bounds())
	// The mapper's own lamps come first, so that the lamps made for glowing surfaces cannot displace them.
	slices.Sort(b.found)
	b.lamps = b.lamps[:0]
	for _, i := range b.found {
		if l := &b.Map.lamps[i]; c.plane.Height(l.Pos) > -1 {
			b.lamps = append(b.lamps, lamp{Light: l})
		}
	}
}

// sketch lights a chart from a few samples.
func (b *baker) sketch(c *chart) {
	b.findLamps(c)
	sky := &b.arena.Sky
	b.soft.lay(b.arena, c, 5*b.step)
	b.soft.each(func(_, _ int, s *sample) {
		normal := c.normalAt(s.pos)
		sun := b.sunlight(normal)
		s.light = b.ambient.Scale(1.05 + 0.2*normal.Z).Add(b.lamplight(b.lamps, s.pos, normal))
		if normal.Z > -0.5 && b.open(s.pos, normal.Up(1.5).Unit()) {
			s.light = s.light.Along(sky.Shade, 0.65+0.25*normal.Z)
		}
		if sun != (geom.Vec{}) && b.open(s.pos, sky.ToSun) {
			s.light = s.light.Add(sun)
		}
	})
	b.hard.step = b.step
	for y := c.luxels.Min.Y; y < c.luxels.Max.Y; y++ {
		b.row.load(&b.soft, b.hard.point(0, y).Y)
		for x := c.luxels.Min.X; x < c.luxels.Max.X; x++ {
			b.put(c, x, y, b.row.blend(b.hard.point(x, y).X))
		}
	}
}

// finish lights a chart in full. Soft light needs many rays but few samples.
func (b *baker) finish(c *chart) {
	const rays = 12
	b.findLamps(c)
	b.soft.lay(b.arena, c, 2*b.step)
	b.soft.each(func(x, y int, s *sample) {
		// Four neighbours start a quarter turn apart, and blending averages them.
		s.light = b.skylight(c, s.pos, rays, uint16((x&1+y&1*2)*geom.Turn/4))
	})
	b.hard.lay(b.arena, c, b.step)
	b.sunny = slices.Grow(b.sunny[:0], len(b.hard.samples))[:len(b.hard.samples)]
	for i, s := range b.hard.samples {
		b.sunny[i] = s.used && c.normalAt(s.pos).Dot(b.arena.Sky.ToSun) > 0 && b.open(s.pos, b.arena.Sky.ToSun)
	}
	b.hard.each(func(_, _ int, s *sample) { s.light = b.lamplight(b.lamps, s.pos, c.normalAt(s.pos)) })
	b.hard.each(func(x, y int, s *sample) {
		// Blending takes the steps out of the lamps' shadows.
		p := b.hard.point(x, y)
		light := b.soft.blend(p).Add(b.hard.blend(p)).Along(b.sunlight(c.normalAt(s.pos)), b.sunshare(c, x, y))
		b.put(c, x, y, light.Scale(weathering(s.pos)))
	})
}

// sunshare is how much of a luxel is sunlit. Only at a shadow's edge does that take more rays.
func (b *baker) sunshare(c *chart, x, y int) float64 {
	g := &b.hard
	sunny := func(x, y int) bool { return b.sunny[(y-g.Min.Y)*g.Dx()+x-g.Min.X] }
	edge := false
	for _, d := range [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		p := d.Add(image.Pt(x, y))
		edge = edge || p.In(g.Rectangle) && g.at(p.X, p.Y).used && sunny(p.X, p.Y) != sunny(x, y)
	}
	lit, all := 0.0, 1.0
	if sunny(x, y) {
		lit++
	}
	for i := 0; edge && i < 10; i++ {
		angle, reach := uint16(i*25033), g.step*math.Sqrt((float64(i)+1)/10)
		t := b.arena.Sky.ToSun
		from := g.at(x, y).pos
		p := from.Along(c.u, reach*geom.Cos(angle)).Along(c.v, reach*geom.Sin(angle))
		if b.arena.Blocked(from, p, nil) {
			continue
		}
		all++
		if b.open(p, t) {
			lit++
		}
	}
	return lit / all
}

// weathering is a slow mottle, which hides the repeat of a texture on a long wall.
func weathering(p geom.Vec) float64 {
	wave := func(k geom.Vec, bend float64) float64 { return geom.Sin(uint16(int64(p.Dot(k) + bend*14000))) }
	a := wave(geom.V(67, 41, 53), wave(geom.V(-43, 89, 31), 0))
	return 1 + 0.04*a + 0.03*wave(geom.V(-131, 97, 173), a)
}

func (b *baker) put(c *chart, x, y int, light geom.Vec) {
	level := func(v float64) uint8 { return uint8(min(int(v*unit+0.5), 255)) }
	// Past full brightness light grows ever more slowly, so that textures do not wash out.
	if light.X > 1 || light.Y > 1 || light.Z > 1 {
		most := max(light.X, light.Y, light.Z)
		light = light.Scale((1 + (most-1)/(1+0.7*(most-1))) / most)
	}
	at := c.at.Add(image.Pt(x, y).Sub(c.luxels.Min))
	b.target.SetRGBA(at.X, at.Y, color.RGBA{level(light.X), level(light.Y), level(light.Z), 255})
}
