package material

import (
	"image"

	"github.com/lanfall-game/lanfall/game/internal/arena/picture"
	"github.com/lanfall-game/lanfall/game/internal/arena/timeslice"
)

// Sheet paints the materials of an atlas as plain squares, one above the other,
// which compress far better than the atlas does.
func Sheet(surfaces []ID) *image.RGBA {
	cells, c := layOut(surfaces, nil).cells, newCanvas()
	sheet := image.NewRGBA(image.Rect(0, 0, Side, Side*len(cells)))
	for i, id := range cells {
		c.paint(Get(id))
		copy(sheet.Pix[i*len(c.texels):], c.texels)
	}
	for i := 3; i < len(sheet.Pix); i += 4 {
		sheet.Pix[i] = 255
	}
	return sheet
}

// AtlasFromSheet is [NewAtlas] from the pixels of a Sheet, which it overwrites.
// If they are not those of the surfaces, it paints the materials itself.
func AtlasFromSheet(pixels []byte, surfaces []ID, pictures ...picture.Picture) *Atlas {
	const square = 4 * Side * Side
	a := layOut(surfaces, pictures)
	// The first material is plain white. A browser that guards against fingerprinting may give noise instead.
	if len(pixels) != square*len(a.cells) || min(pixels[0], pixels[1], pixels[2]) < 240 {
		a.paint()
		return a
	}
	a.Image = image.NewRGBA(a.bounds())
	for cell, id := range a.cells {
		texels, hole := pixels[cell*square:][:square], Get(id).hole()
		for i := 3; i < len(texels); i += 4 {
			texels[i] = hole
		}
		a.pack(cell, texels)
		timeslice.Yield()
	}
	c := newCanvas()
	for i := range pictures {
		a.fill(len(a.cells)+i, c)
	}
	return a
}
