package material

import (
	"encoding/binary"
	"image"
	"runtime"
	"slices"
	"sync"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/picture"
	"github.com/lanfall-game/lanfall/game/internal/arena/timeslice"
)

// Side is the width and height of a texture, in texels.
const Side = 256

// CellWidth and CellHeight are the pixels of the atlas that a texture and its smaller copies take.
const CellWidth, CellHeight = 8 * Side, Side * 3 / 8

const levels = 7

// Atlas holds textures in a form that a shader can filter cheaply, although it
// can fetch only the nearest pixel. Each texel takes two pixels. The first has
// the four brightnesses that bilinear filtering needs. The second has the hue,
// which the eye resolves less finely, and in its alpha whether brightness is
// also coverage. Four rows of texels share a row of pixels, so that a processor
// that stands in for a graphics card finds neighbours in its cache.
type Atlas struct {
	Image *image.RGBA
	// The cells of materials come first, and then those of pictures.
	cells    []ID
	pictures []picture.Picture
}

// NewAtlas paints the materials of models and effects, the given surfaces and a
// map maker's pictures.
func NewAtlas(surfaces []ID, pictures ...picture.Picture) *Atlas {
	a := layOut(surfaces, pictures)
	a.paint()
	return a
}

// layOut gives each texture a cell.
func layOut(surfaces []ID, pictures []picture.Picture) *Atlas {
	a := &Atlas{pictures: pictures}
	for id := range Sprites {
		a.cells = append(a.cells, id)
	}
	a.cells = append(a.cells, surfaces...)
	return a
}

// Cells counts the textures, which lie one above the other.
func (a *Atlas) Cells() int { return len(a.cells) + len(a.pictures) }

func (a *Atlas) bounds() image.Rectangle { return image.Rect(0, 0, CellWidth, a.Cells()*CellHeight) }

// StandIn is the surface among the first cells whose overall colour is nearest to that of a later one.
func (a *Atlas) StandIn(cell, first int) (best int) {
	colour := func(cell int) geom.Vec {
		mean, coverage := a.Sample(cell, 0, 0, 1)
		// What can be seen through should stay so.
		return mean.Up(10 * (1 - coverage))
	}
	best = int(Plain)
	for other := int(Sprites); other < first; other++ {
		if colour(other).Dist(colour(cell)) < colour(best).Dist(colour(cell)) {
			best = other
		}
	}
	return best
}

func (a *Atlas) paint() {
	a.Image = image.NewRGBA(a.bounds())
	// The other cores compile the level and open the window.
	painters := min(max(runtime.GOMAXPROCS(0)/2, 1), 4)
	var all sync.WaitGroup
	for first := range painters {
		all.Go(func() {
			c := newCanvas()
			for cell := first; cell < len(a.cells)+len(a.pictures); cell += painters {
				a.fill(cell, c)
			}
		})
	}
	all.Wait()
}

// Cell is where in the atlas a material is.
func (a *Atlas) Cell(id ID) int { return slices.Index(a.cells, id) }

// PictureCell is where in the atlas a picture is.
func (a *Atlas) PictureCell(p *picture.Picture) int {
	return len(a.cells) + slices.IndexFunc(a.pictures, func(q picture.Picture) bool { return q.Name == p.Name })
}

// pixel is the first of a texel's two, in the copy of a texture that has a
// given side. The shaders repeat this.
func (a *Atlas) pixel(cell, side, x, y int) (int, int) {
	left, top := 0, cell*CellHeight
	if side < Side {
		left, top = left+8*Side-16*side, top+Side/4
	}
	return left + 8*x + 2*(y&3), top + y>>2
}

// canvas is room to paint one texture in.
type canvas struct {
	colours []geom.Vec
	heights []float64
	// texels is the result: red, green, blue, and how much the texel takes its coverage from its brightness.
	texels []byte
}

func newCanvas() *canvas {
	return &canvas{make([]geom.Vec, Side*Side), make([]float64, Side*Side), make([]byte, 4*Side*Side)}
}

func (c *canvas) set(i int, colour geom.Vec, hole uint8) {
	t := c.texels[4*i:][:4]
	t[0], t[1], t[2], t[3] = toByte(colour.X), toByte(colour.Y), toByte(colour.Z), hole
}

// copyPicture stretches a picture over the canvas. One that does not decode,
// which only a faulty server sends, is left grey.
func (c *canvas) copyPicture(p *picture.Picture) {
	img, err := p.Image()
	if err != nil {
		img = &image.Gray{Pix: []uint8{128}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}
	}
	size := img.Bounds().Size()
	for i := range c.colours {
		r, g, b, alpha := img.At(i%Side*size.X/Side, i/Side*size.Y/Side).RGBA()
		if alpha >= 0x8000 {
			c.set(i, rgb(float64(r), float64(g), float64(b)).Scale(1/float64(alpha)), 0)
		} else {
			c.set(i, geom.Vec{}, 255)
		}
	}
}

func (m *Material) hole() uint8 {
	if m.Cutout {
		return 255
	}
	return 0
}

// paint fills in the colours, with the relief lit from above and a little to the left.
func (c *canvas) paint(m *Material) {
	for i := range c.colours {
		t := m.paint((float64(i%Side)+0.5)/Side, (float64(i/Side)+0.5)/Side)
		c.colours[i], c.heights[i] = t.colour, t.height
		if i%(16*Side) == 0 {
			timeslice.Yield()
		}
	}
	height := func(x, y int) float64 { return c.heights[(y&(Side-1))*Side+x&(Side-1)] }
	for i := range c.colours {
		x, y := i%Side, i/Side
		slope := 0.6*(height(x+1, y)-height(x-1, y)) + height(x, y+1) - height(x, y-1)
		c.set(i, c.colours[i].Scale(0.6+0.8*clamp(0.5+0.16*slope)), m.hole())
	}
}

func (a *Atlas) fill(cell int, c *canvas) {
	if cell < len(a.cells) {
		c.paint(Get(a.cells[cell]))
	} else {
		c.copyPicture(&a.pictures[cell-len(a.cells)])
	}
	a.pack(cell, c.texels)
	timeslice.Yield()
}

// pack writes a canvas's texels into a cell, with their smaller copies.
func (a *Atlas) pack(cell int, texels []byte) {
	for level := range levels {
		side := Side >> level
		row := func(y int) []byte { return texels[4*(y%side)*side:][:4*side] }
		for y := range side {
			packRow(a.Image.Pix[a.Image.PixOffset(a.pixel(cell, side, 0, y)):], row(y), row(y+1), cell >= len(a.cells))
		}
		texels = halve(texels, side)
	}
}

// packRow writes a row of texels, whose neighbours below it is given too. A picture
// may have sharp edges, which need the hue of all four texels that are blended.
func packRow(out, row, below []byte, sharp bool) {
	// brightness has that of the texel at x in its first byte, and that of the one below in its third.
	brightness := func(x int) uint32 {
		t, u := row[x:x+3], below[x:x+3]
		return uint32(max(t[0], t[1], t[2])) | uint32(max(u[0], u[1], u[2]))<<16
	}
	column := brightness(0)
	for x := 0; x < len(row); x += 4 {
		right, t := (x+4)&(len(row)-1), row[x:x+4]
		r, g, b, hole := uint32(t[0]), uint32(t[1]), uint32(t[2]), t[3]
		if sharp {
			for _, t := range [...][]byte{row[right:], below[x:], below[right:]} {
				r, g, b, hole = r+uint32(t[0]), g+uint32(t[1]), b+uint32(t[2]), max(hole, t[3])
			}
		}
		if r|g|b == 0 {
			r, g, b = 1, 1, 1
		}
		scale, next := 255<<16/max(r, g, b), brightness(right)
		hue := (r*scale+1<<15)>>16 | (g*scale+1<<15)>>16<<8 | (b*scale+1<<15)>>16<<16 | uint32(hole>>7*255)<<24
		binary.LittleEndian.PutUint64(out[8*x:], uint64(column|next<<8)|uint64(hue)<<32)
		column = next
	}
}

// halve returns a square of texels at half the size. Each new texel is centred on
// an old one, not between four, so all copies of a texture line up at their first
// texel and the shader needs no offset that depends on the copy.
func halve(texels []byte, side int) []byte {
	// The four channels are summed at once, in 16 bits each.
	const evenBytes, rounding = 0x00ff_00ff_00ff_00ff, 0x0008_0008_0008_0008
	channels := func(x, y int) uint64 {
		t := uint64(binary.LittleEndian.Uint32(texels[4*(y&(side-1)*side+x):]))
		return (t | t<<24) & evenBytes
	}
	half, columns := make([]byte, 0, side*side), make([]uint64, side)
	for y := 0; y < side; y += 2 {
		for x := range columns {
			columns[x] = channels(x, y-1) + 2*channels(x, y) + channels(x, y+1)
		}
		for x := 0; x < side; x += 2 {
			mean := (columns[(x-1)&(side-1)] + 2*columns[x] + columns[x+1] + rounding) >> 4 & evenBytes
			half = binary.LittleEndian.AppendUint32(half, uint32(mean|mean>>24))
		}
	}
	return half
}

func toByte(x float64) uint8 { return uint8(clamp(x)*255 + 0.5) }

// Sample is the nearest texel's colour and coverage, where one pixel spans a
// given share of the texture.
func (a *Atlas) Sample(cell int, u, v, span float64) (colour geom.Vec, coverage float64) {
	level := 0
	for level < levels-1 && span*float64(int(Side)>>level) > 1.4 {
		level++
	}
	side := Side >> level
	x, y := a.pixel(cell, side, int(fract(u)*float64(side)+0.5)%side, int(fract(v)*float64(side)+0.5)%side)
	hue, bright := a.Image.RGBAAt(x+1, y), float64(a.Image.RGBAAt(x, y).R)/255
	return rgb(float64(hue.R), float64(hue.G), float64(hue.B)).Scale(bright / 255), mix(1, bright, float64(hue.A)/255)
}
