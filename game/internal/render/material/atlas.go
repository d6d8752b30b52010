package material

import (
	"image"
	"image/color"
	"slices"
	"sync"

	"github.com/lanfall-game/lanfall/game/internal/geom"
)

// Side is the width and height of a texture, in texels.
const Side = 256

const (
	// cellHeight is the rows of the atlas that a texture and its smaller copies take.
	cellHeight = Side * 3 / 8
	levels     = 7
	painters   = 4
)

// Atlas holds textures in a form that a shader can filter cheaply, although it
// can fetch only the nearest pixel. Each texel takes two pixels. The first has
// the four brightnesses that bilinear filtering needs. The second has the hue,
// which the eye resolves less finely, and in its alpha whether brightness is
// also coverage. Four rows of texels share a row of pixels, so that a processor
// that stands in for a graphics card finds neighbours in its cache.
type Atlas struct {
	Image *image.RGBA
	cells []ID
}

// NewAtlas paints the materials of models and effects, and the given surfaces.
func NewAtlas(surfaces []ID) *Atlas {
	a := &Atlas{}
	for id := range Sprites {
		a.cells = append(a.cells, id)
	}
	a.cells = append(a.cells, surfaces...)
	a.Image = image.NewRGBA(image.Rect(0, 0, 8*Side, len(a.cells)*cellHeight))
	var all sync.WaitGroup
	for first := range painters {
		all.Go(func() {
			var c canvas
			for cell := first; cell < len(a.cells); cell += painters {
				a.fill(cell, &c)
			}
		})
	}
	all.Wait()
	return a
}

// Cell is where in the atlas a material is.
func (a *Atlas) Cell(id ID) int { return slices.Index(a.cells, id) }

// pixel is the first of a texel's two, in the copy of a texture that has a
// given side. The shaders repeat this.
func pixel(cell, side, x, y int) (int, int) {
	left, top := 0, cell*cellHeight
	if side < Side {
		left, top = 8*Side-16*side, top+Side/4
	}
	return left + 8*x + 2*(y&3), top + y>>2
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
		side := Side >> level
		for i, colour := range c.colours[:side*side] {
			bright[i] = toByte(max(colour.X, colour.Y, colour.Z))
		}
		for y := range side {
			row, below := bright[y*side:], bright[(y+1)%side*side:]
			for x := range side {
				hue := color.RGBA{255, 255, 255, cutout}
				if row[x] > 0 {
					hue = toRGBA(c.colours[y*side+x].Scale(255/float64(row[x])), cutout)
				}
				right := (x + 1) & (side - 1)
				px, py := pixel(cell, side, x, y)
				a.Image.SetRGBA(px, py, color.RGBA{row[x], row[right], below[x], below[right]})
				a.Image.SetRGBA(px+1, py, hue)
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
	x, y := pixel(cell, side, int(fract(u)*float64(side))%side, int(fract(v)*float64(side))%side)
	hue, bright := a.Image.RGBAAt(x+1, y), float64(a.Image.RGBAAt(x, y).R)/255
	return rgb(float64(hue.R), float64(hue.G), float64(hue.B)).Scale(bright / 255), mix(1, bright, float64(hue.A)/255)
}
