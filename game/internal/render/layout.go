package render

import (
	"image"

	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// leastTextureSide is the size of image that every graphics card allows, a phone's too.
const leastTextureSide = 4096

// layout places the atlas's cells and the lightmap in one image, because reading
// a second one slows a processor that stands in for a graphics card. The cells
// fill one column or two, and the lightmap follows the last of them.
type layout struct {
	// cells is how many fit, and firstColumn how many of them are on the left.
	cells, firstColumn int
	light, size        image.Point
}

func newLayout(cells, lightRows, maxSide int) layout {
	const width, height = material.CellWidth, material.CellHeight
	if rows := cells*height + lightRows; rows <= maxSide {
		return layout{cells, cells, image.Pt(0, cells*height), image.Pt(width, rows)}
	}
	l := layout{cells: min(cells, maxSide/height+(maxSide-lightRows)/height)}
	half := (l.cells*height + lightRows + 2*height - 1) / (2 * height)
	l.firstColumn = min(half, l.cells, maxSide/height)
	l.light = image.Pt(width, (l.cells-l.firstColumn)*height)
	l.size = image.Pt(2*width, max(l.firstColumn*height, l.light.Y+lightRows))
	return l
}
