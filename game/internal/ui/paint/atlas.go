package paint

import (
	"image"
	"image/draw"
)

// solidSide is the side of the opaque square, in the atlas's corner, that shapes sample.
const solidSide = 4

// An atlas holds the glyphs in use, packed in rows. When it is full, glyphs
// are left out of one frame and the next starts it afresh.
type atlas struct {
	sheet   *image.Alpha
	glyphs  map[glyphKey]glyph
	pen     image.Point
	rowEnd  int
	changed image.Rectangle
	full    bool
}

type glyphKey struct {
	face face
	r    rune
	// phase is how far into a pixel the glyph starts, in steps of 1/phases.
	phase int32
}

const phases = 3

type glyph struct {
	area image.Rectangle
	// offset leads from the pen, on the baseline, to the top left corner.
	offset image.Point
}

func (a *atlas) reset(scale float64) {
	side := 1024
	if scale > 1.5 {
		side = 2048
	}
	if a.sheet == nil || a.sheet.Rect.Dx() != side {
		a.sheet = image.NewAlpha(image.Rect(0, 0, side, side))
	}
	*a = atlas{sheet: a.sheet, glyphs: map[glyphKey]glyph{}}
	a.add(image.Opaque, image.Rect(0, 0, solidSide, solidSide))
}

// add copies an area of mask into the sheet, and returns where it went.
func (a *atlas) add(mask image.Image, area image.Rectangle) image.Rectangle {
	if a.pen.X+area.Dx() > a.sheet.Rect.Dx() {
		a.pen = image.Pt(0, a.rowEnd)
	}
	place := image.Rectangle{a.pen, a.pen.Add(area.Size())}
	if !place.In(a.sheet.Rect) {
		a.full = true
		return image.Rectangle{}
	}
	draw.Draw(a.sheet, place, mask, area.Min, draw.Src)
	a.pen.X, a.rowEnd = place.Max.X, max(a.rowEnd, place.Max.Y)
	a.changed = a.changed.Union(place)
	return place
}

// takeChanges returns what was added since it was last called, as RGBA bytes.
func (a *atlas) takeChanges() (image.Rectangle, []byte) {
	area := a.changed
	if area.Empty() {
		return area, nil
	}
	a.changed = image.Rectangle{}
	pixels := make([]byte, 0, 4*area.Dx()*area.Dy())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for _, v := range a.sheet.Pix[a.sheet.PixOffset(area.Min.X, y):][:area.Dx()] {
			pixels = append(pixels, v, v, v, v)
		}
	}
	return area, pixels
}
