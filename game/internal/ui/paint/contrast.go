package paint

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// Contrast is the ratio between a label's colour and what lies behind it, as
// WCAG defines it: from 1, for none, to 21. Arena is the colour under all shapes.
func (c *Canvas) Contrast(l Label, arena Colour) float64 {
	behind, centre := arena, l.Area.times(c.Scale).Centre()
	// The nudge keeps the point off the diagonal that a rectangle's two triangles share.
	centre = centre.Plus(0.013, 0.029)
	for i, b := range c.batches {
		vertices, indices := c.triangles(i)
		for k := 0; b.glyph == nil && k < len(indices) && b.firstIndex+k < l.firstIndex; k += 3 {
			// Only shapes sample the white patch.
			if first := vertices[indices[k]]; first.SrcX < whiteSide && first.SrcY < whiteSide {
				behind = colourAt(centre, first, vertices[indices[k+1]], vertices[indices[k+2]]).over(behind)
			}
		}
	}
	if l.outlined {
		behind = outlineTint(l.colour).over(behind)
	}
	a, b := l.colour.over(behind).luminance()+0.05, behind.luminance()+0.05
	return max(a/b, b/a)
}

// colourAt is the colour that a triangle has at p, or clear outside it.
func colourAt(p Point, corners ...ebiten.Vertex) (sum Colour) {
	var weights [3]float32
	for i := range weights {
		a, b := corners[(i+1)%3], corners[(i+2)%3]
		weights[i] = (b.DstX-a.DstX)*(float32(p.Y)-a.DstY) - (b.DstY-a.DstY)*(float32(p.X)-a.DstX)
	}
	total := weights[0] + weights[1] + weights[2]
	for i, v := range corners {
		w := weights[i] / total
		if total == 0 || w < 0 {
			return Colour{}
		}
		sum = Colour{sum.R + w*v.ColorR, sum.G + w*v.ColorG, sum.B + w*v.ColorB, sum.A + w*v.ColorA}
	}
	return sum
}

func (c Colour) over(d Colour) Colour {
	k := 1 - c.A
	return Colour{c.R + k*d.R, c.G + k*d.G, c.B + k*d.B, c.A + k*d.A}
}

// luminance takes sRGB's curve as a power of 2.2.
func (c Colour) luminance() float64 {
	linear := func(v float32) float64 { return math.Pow(float64(v), 2.2) }
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}
