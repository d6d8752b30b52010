package paint

import (
	"image"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	// The sheet fits in the smallest of Ebitengine's atlases, with room for other glyphs beside it.
	sheetWidth, sheetHeight = 1000, 640
	// tallestOnSheet keeps a few large titles from taking the room of all other text.
	tallestOnSheet = 96
	// whiteSide is the size of the plain patch in the sheet's corner that shapes sample.
	whiteSide = 4
	// clearAfter is how many frames a sheet lasts at least, so that a screen
	// with more glyphs than fit does not upload them again in every frame.
	clearAfter = 600
)

// A sheet is one image with the glyphs in use, so that shapes and text take one
// call to Ebitengine between them. A call for each glyph is a tenth of a frame in a browser.
type sheet struct {
	places map[*image.Alpha]image.Point
	// edition changes when the sheet is cleared, and is never 0 after that.
	edition, frames int
	full            bool
	// next is the first free place in the last row, which ends at bottom.
	next   image.Point
	bottom int
	// pending are the masks that have a place and are not yet uploaded.
	pending []*image.Alpha
	image   *ebiten.Image
}

// A sheetPlace remembers the answer of sheet.place for one edition.
type sheetPlace struct {
	edition int
	at      image.Point
	ok      bool
}

func (s *sheet) beginFrame() {
	if s.frames++; s.edition == 0 || s.full && s.frames > clearAfter {
		*s = sheet{places: map[*image.Alpha]image.Point{}, edition: s.edition + 1, next: image.Pt(whiteSide, 0), bottom: whiteSide, image: s.image}
	}
}

// place returns where on the sheet a glyph is, and gives it a place if it has none.
// It fails for a glyph that has no mask or does not fit.
func (s *sheet) place(g *glyph) (at image.Point, ok bool) {
	if g.onSheet.edition != s.edition {
		at, ok = s.add(g.mask)
		g.onSheet = sheetPlace{s.edition, at, ok}
	}
	return g.onSheet.at, g.onSheet.ok
}

func (s *sheet) add(mask *image.Alpha) (at image.Point, ok bool) {
	if mask == nil || max(mask.Rect.Dx(), mask.Rect.Dy()) > tallestOnSheet {
		return at, false
	}
	if at, ok = s.places[mask]; ok {
		return at, true
	}
	size := mask.Rect.Size()
	if at = s.next; at.X+size.X > sheetWidth {
		at = image.Pt(0, s.bottom)
	}
	if at.Y+size.Y > sheetHeight {
		s.full = true
		return image.Point{}, false
	}
	s.next, s.bottom = at.Add(image.Pt(size.X, 0)), max(s.bottom, at.Y+size.Y)
	s.places[mask], s.pending = at, append(s.pending, mask)
	return at, true
}

// upload brings the sheet's image up to date.
func (s *sheet) upload() {
	write := func(area image.Rectangle, from image.Image, corner image.Point) {
		pixels := image.NewRGBA(area)
		draw.Draw(pixels, area, from, corner, draw.Src)
		s.image.SubImage(area).(*ebiten.Image).WritePixels(pixels.Pix)
	}
	if s.image == nil {
		s.image = ebiten.NewImage(sheetWidth, sheetHeight)
		write(image.Rect(0, 0, whiteSide, whiteSide), image.White, image.Point{})
	}
	for _, mask := range s.pending {
		write(mask.Rect.Sub(mask.Rect.Min).Add(s.places[mask]), mask, mask.Rect.Min)
	}
	s.pending = s.pending[:0]
}
