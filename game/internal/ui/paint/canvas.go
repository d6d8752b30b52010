// Package paint draws the menus and the HUD: flat shapes with smooth edges, and
// text in any script. A Canvas gathers a frame's triangles with no need of a
// display, and hands them to the graphics card in one call.
package paint

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// A canvas is at least this large, in its own units, whatever the window's size.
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

	vertices []ebiten.Vertex
	indices  []uint32
	glyphs   atlas
	fonts    fonts
	texture  *ebiten.Image
	shader   *ebiten.Shader
}

// Begin starts a frame of a size in pixels.
func (c *Canvas) Begin(size image.Point) {
	w, h := float64(max(size.X, 1)), float64(max(size.Y, 1))
	scale := min(w/MinWidth, h/MinHeight)
	if scale != c.Scale || c.glyphs.full {
		c.glyphs.reset(scale)
		c.fonts.forgetSizes()
	}
	c.Scale, c.Screen = scale, Rect{W: w / scale, H: h / scale}
	c.vertices, c.indices, c.Labels = c.vertices[:0], c.indices[:0], c.Labels[:0]
}

// Ebitengine's own shader would snap vertices to pixels, and spoil the smooth edges.
const shaderSource = `//kage:unit pixels
package main

func Fragment(dst vec4, src vec2, tint vec4) vec4 {
	return imageSrc0UnsafeAt(src).a * tint
}
`

// Flush draws the frame onto dst.
func (c *Canvas) Flush(dst ebiten.FinalScreen) error {
	if len(c.indices) == 0 {
		return nil
	}
	if c.shader == nil {
		shader, err := ebiten.NewShader([]byte(shaderSource))
		if err != nil {
			return err
		}
		c.shader = shader
	}
	if bounds := c.glyphs.sheet.Rect; c.texture == nil || c.texture.Bounds() != bounds {
		if c.texture != nil {
			c.texture.Deallocate()
		}
		c.texture = ebiten.NewImageWithOptions(bounds, &ebiten.NewImageOptions{Unmanaged: true})
	}
	if area, pixels := c.glyphs.takeChanges(); !area.Empty() {
		c.texture.SubImage(area).(*ebiten.Image).WritePixels(pixels)
	}
	dst.DrawTrianglesShader32(c.vertices, c.indices, c.shader,
		&ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{c.texture}})
	return nil
}

// vertex adds a corner. Both points are in pixels: on screen, and in the atlas.
func (c *Canvas) vertex(at, src Point, tint Colour) uint32 {
	c.vertices = append(c.vertices, ebiten.Vertex{
		DstX: float32(at.X), DstY: float32(at.Y), SrcX: float32(src.X), SrcY: float32(src.Y),
		ColorR: tint.R, ColorG: tint.G, ColorB: tint.B, ColorA: tint.A,
	})
	return uint32(len(c.vertices) - 1)
}

// quad joins four corners, given in order round it.
func (c *Canvas) quad(p, q, r, s uint32) { c.indices = append(c.indices, p, q, r, p, r, s) }

// snap is the pixel boundary nearest to a coordinate.
func (c *Canvas) snap(v float64) float64 { return math.Round(v * c.Scale) }
