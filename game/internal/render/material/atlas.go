package material

import (
	"image"
	"image/color"
	"slices"
	"sync"

	"github.com/lanfall-game/lanfall/game/internal/geom"
)

// The atlas's layout, which the shaders repeat. A cell holds a texture on its
// left, and the ever smaller copies of it down its right.
const (
	Side      = 256
	cellWidth = Side * 3 / 2
	columns   = 4
	levels    = 7
)

// Atlas holds textures in a form that a shader can filter cheaply, although it
// can fetch only the nearest texel. One texel of Brightness has the four
// values that bilinear filtering needs. Hue, which the eye resolves less
// finely, is not filtered; its alpha is set where brightness is also coverage.
type Atlas struct {
	Brightness, Hue *image.RGBA
	cells           []ID
}

// NewAtlas paints the materials of models and effects, and the given surfaces.
func NewAtlas(surfaces []ID) *Atlas {
	a := &Atlas{}
	for id := range Sprites {
		a.cells = append(a.cells, id)
	}
	a.cells = append(a.cells, surfaces...)
	size := image.Rect(0, 0, columns*cellWidth, (len(a.cells)+columns-1)/columns*Side)
	a.Brightness, a.Hue = image.NewRGBA(size), image.NewRGBA(size)
	var rows sync.WaitGroup
	for column := range columns {
		rows.Go(func() {
			var c canvas
			for cell := column; cell < len(a.cells); cell += columns {
				a.fill(cell, &c)
			}
		})
	}
	rows.Wait()
	return a
}

// Cell is where in the atlas a material is.
func (a *Atlas) Cell(id ID) int { return slices.Index(a.cells, id) }

func corner(cell, level int) image.Point {
	p := image.Pt(cell%columns*cellWidth, cell/columns*Side)
	if level > 0 {
		p = p.Add(image.Pt(Side, Side-2*Side>>level))
	}
	return p
}

// canvas is room to paint one texture in.
type canvas struct {
	colours []geom.Vec
	heights []float64
}

// paint fills in the colours, with the relief lit from above and a little to the left.
func (c *canvas) paint(p painter) {
	if c.colours == nil {
		c.colours, c.heights = make([]geom.Vec, Side*Side), make([]float64, Side*Side)
	}
	for i := range c.colours {
		t := p((float64(i%Side)+0.5)/Side, (float64(i/Side)+0.5)/Side)
		c.colours[i], c.heights[i] = t.colour, t.height
	}
	height := func(x, y int) float64 { return c.heights[(y&(Side-1))*Side+x&(Side-1)] }
	for i := range c.colours {
		x, y := i%Side, i/Side
		slope := 0.6*(height(x+1, y)-height(x-1, y)) + height(x, y+1) - height(x, y-1)
		c.colours[i] = c.colours[i].Scale(0.6 + 0.8*clamp(0.5+0.16*slope))
	}
}

func (a *Atlas) fill(cell int, c *canvas) {
	m := Get(a.cells[cell])
	c.paint(m.paint)
	var cutout uint8
	if m.Cutout {
		cutout = 255
	}
	bright := make([]uint8, Side*Side)
	for level := range levels {
		side, at := Side>>level, corner(cell, level)
		for i, colour := range c.colours[:side*side] {
			most := max(colour.X, colour.Y, colour.Z)
			hue := color.RGBA{255, 255, 255, cutout}
			if most > 1e-3 {
				hue = toRGBA(colour.Scale(1/most), cutout)
			}
			bright[i] = toByte(most)
			a.Hue.SetRGBA(at.X+i&(side-1), at.Y+i/side, hue)
		}
		for y := range side {
			row, below := bright[y*side:], bright[(y+1)%side*side:]
			for x := range side {
				right := (x + 1) & (side - 1)
				a.Brightness.SetRGBA(at.X+x, at.Y+y, color.RGBA{row[x], row[right], below[x], below[right]})
			}
		}
		for i := range side * side / 4 {
			j := i/(side/2)*2*side + i%(side/2)*2
			c.colours[i] = c.colours[j].Add(c.colours[j+1]).Add(c.colours[j+side]).Add(c.colours[j+side+1]).Scale(0.25)
		}
	}
}

func toByte(x float64) uint8 { return uint8(clamp(x)*255 + 0.5) }

func toRGBA(c geom.Vec, alpha uint8) color.RGBA {
	return color.RGBA{toByte(c.X), toByte(c.Y), toByte(c.Z), alpha}
}

// Sample is the nearest texel's colour and coverage, where one pixel spans a
// given share of the texture.
func (a *Atlas) Sample(cell int, u, v, span float64) (colour geom.Vec, coverage float64) {
	level := 0
	for level < levels-1 && span*float64(int(Side)>>level) > 1.4 {
		level++
	}
	side := Side >> level
	at := corner(cell, level).Add(image.Pt(int(fract(u)*float64(side))%side, int(fract(v)*float64(side))%side))
	hue, bright := a.Hue.RGBAAt(at.X, at.Y), float64(a.Brightness.RGBAAt(at.X, at.Y).R)/255
	return rgb(float64(hue.R), float64(hue.G), float64(hue.B)).Scale(bright / 255), mix(1, bright, float64(hue.A)/255)
}

// Corner is where a cell's full-sized texture begins.
func Corner(cell int) image.Point { return corner(cell, 0) }
