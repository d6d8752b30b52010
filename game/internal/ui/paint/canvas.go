// Package paint draws the menus and the HUD: flat shapes with smooth edges, and
// text in any script. A Canvas collects a frame's triangles without needing a
// display, so layouts can be tested anywhere, and Flush then draws them.
package paint

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// After Begin a canvas is at least this large, in its own units, whatever the window's size.
const (
	MinWidth  = 960
	MinHeight = 540
)

// Canvas is one frame of two-dimensional drawing. The zero Canvas is ready for Begin.
type Canvas struct {
	// Screen is the whole window.
	Screen Rect
	// Scale is the number of pixels in a unit.
	Scale float64
	// Labels are the lines of text that a player can see.
	Labels []Label
	// Fonts lays out the text.
	Fonts Fonts

	vertices []ebiten.Vertex
	// indices count from the first vertex of their batch.
	indices []uint32
	batches []batch

	// clipTop and clipBottom are in pixels.
	clipped             bool
	clipTop, clipBottom float64

	sheet  sheet
	shader *ebiten.Shader
}

// A batch is the triangles, up to the next batch, that sample one image.
type batch struct {
	// glyph is nil for the sheet, which has the shapes and most glyphs.
	glyph                   *glyph
	firstVertex, firstIndex int
}

// Begin starts a frame of a size in pixels.
func (c *Canvas) Begin(size image.Point) {
	c.BeginScaled(size, min(float64(max(size.X, 1))/MinWidth, float64(max(size.Y, 1))/MinHeight))
}

// BeginScaled is Begin with a given number of pixels in a unit, which may leave less than the usual room.
func (c *Canvas) BeginScaled(size image.Point, scale float64) {
	c.Scale = scale
	c.Screen = Rect{W: float64(max(size.X, 1)) / scale, H: float64(max(size.Y, 1)) / scale}
	c.vertices = c.vertices[:0]
	c.indices = c.indices[:0]
	c.Labels = c.Labels[:0]
	c.batches = append(c.batches[:0], batch{})
	c.Fonts.beginFrame()
	c.sheet.beginFrame()
}

// Zoom multiplies the size of all that is drawn until restore is called. The
// Screen changes to match, so what is placed by its edges stays there.
func (c *Canvas) Zoom(factor float64) (restore func()) {
	screen, scale := c.Screen, c.Scale
	set := func(newScreen Rect, newScale float64) {
		for i := range c.Labels {
			c.Labels[i].Area = c.Labels[i].Area.times(c.Scale / newScale)
		}
		c.Screen, c.Scale = newScreen, newScale
	}
	set(screen.times(1/factor), scale*factor)
	return func() { set(screen, scale) }
}

// Clip cuts off all that is drawn above or below an area, until restore is called.
func (c *Canvas) Clip(area Rect) (restore func()) {
	c.clipped = true
	c.clipTop, c.clipBottom = c.snap(area.Y), c.snap(area.Bottom())
	return func() { c.clipped = false }
}

// Shows reports whether Clip leaves a point to be seen.
func (c *Canvas) Shows(p Point) bool {
	return !c.clipped || p.Y*c.Scale >= c.clipTop && p.Y*c.Scale <= c.clipBottom
}

// Ebitengine's own shader would snap vertices to pixels, and spoil the smooth edges.
const shaderSource = `//kage:unit pixels
package main

func Fragment(dst vec4, src vec2, tint vec4) vec4 {
	return imageSrc0UnsafeAt(src) * tint
}
`

// Flush draws the frame onto dst. Ebitengine keeps the sheet and the other
// glyphs in one atlas, so it merges the batches into a single draw call.
func (c *Canvas) Flush(dst ebiten.FinalScreen) error {
	if c.shader == nil {
		shader, err := ebiten.NewShader([]byte(shaderSource))
		if err != nil {
			return err
		}
		c.shader = shader
	}
	// New glyphs are uploaded first, because an upload between two batches would keep them apart.
	c.sheet.upload()
	for _, b := range c.batches {
		if b.glyph != nil {
			b.glyph.load()
		}
	}
	var options ebiten.DrawTrianglesShaderOptions
	for i, b := range c.batches {
		options.Images[0] = c.sheet.image
		if b.glyph != nil {
			options.Images[0] = b.glyph.image
		}
		if vertices, indices := c.triangles(i); len(indices) > 0 && options.Images[0] != nil {
			dst.DrawTrianglesShader32(vertices, indices, c.shader, &options)
		}
	}
	// Ebitengine fills the screen before each frame, and blends that fill if the last
	// triangle was blended. Without a graphics card that costs 3% of the frame.
	options.Images[0], options.Blend = c.sheet.image, ebiten.BlendCopy
	dst.DrawTrianglesShader32(emptyTriangle, emptyIndices, c.shader, &options)
	return nil
}

var emptyTriangle, emptyIndices = make([]ebiten.Vertex, 1), make([]uint32, 3)

// triangles returns the content of a batch.
func (c *Canvas) triangles(i int) ([]ebiten.Vertex, []uint32) {
	b, next := c.batches[i], batch{firstVertex: len(c.vertices), firstIndex: len(c.indices)}
	if i+1 < len(c.batches) {
		next = c.batches[i+1]
	}
	return c.vertices[b.firstVertex:next.firstVertex], c.indices[b.firstIndex:next.firstIndex]
}

// vertex adds a corner of a shape, in pixels, and returns its index.
func (c *Canvas) vertex(at Point, tint Colour) uint32 {
	if c.clipped {
		at.Y = min(max(at.Y, c.clipTop), c.clipBottom)
	}
	return c.texturedVertex(nil, at, Point{whiteSide / 2, whiteSide / 2}, tint)
}

// texturedVertex adds a corner that samples the image of g at src, or the sheet
// if g is nil, and returns its index.
func (c *Canvas) texturedVertex(g *glyph, at, src Point, tint Colour) uint32 {
	if c.batches[len(c.batches)-1].glyph != g {
		c.batches = append(c.batches, batch{g, len(c.vertices), len(c.indices)})
	}
	c.vertices = append(c.vertices, ebiten.Vertex{
		DstX: float32(at.X), DstY: float32(at.Y), SrcX: float32(src.X), SrcY: float32(src.Y),
		ColorR: tint.R, ColorG: tint.G, ColorB: tint.B, ColorA: tint.A,
	})
	return uint32(len(c.vertices) - 1 - c.batches[len(c.batches)-1].firstVertex)
}

// quad joins four corners, given in order round it.
func (c *Canvas) quad(p, q, r, s uint32) { c.indices = append(c.indices, p, q, r, p, r, s) }

// snap is the pixel boundary nearest to a coordinate.
func (c *Canvas) snap(v float64) float64 { return math.Round(v * c.Scale) }
