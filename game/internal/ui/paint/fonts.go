package paint

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
)

// Font is a family of letters. What one lacks comes from the next best.
type Font uint8

// The fonts.
const (
	Body Font = iota
	Bold
	// Display is the game's own slanted capitals, for titles and numbers.
	Display
)

// capHeight is the height of capitals, as a part of a font's size.
const capHeight = 0.72

// Fonts lays text out, taking each character from the first font that has it:
// the display capitals, the embedded Go fonts, then the system's fonts. A
// character that none has is a box. The zero value has no system fonts.
type Fonts struct {
	system *systemFonts
	// lines caches layouts. When it is full it becomes oldLines, from which
	// those still in use move back.
	lines, oldLines map[lineKey]*line
	cachedBytes     int
}

// maxCachedBytes is how much text fills the cache of layouts: several full scoreboards.
const maxCachedBytes = 32 << 10

// UseSystem turns on the system's fonts. They are looked for in the background
// when first needed, and their index is kept in cacheDir.
func (f *Fonts) UseSystem(cacheDir string) { f.system = newSystemFonts(cacheDir) }

func (f *Fonts) beginFrame() {
	if f.system != nil && f.system.poll() {
		f.lines, f.oldLines = nil, nil
	}
	if f.lines == nil || f.cachedBytes > maxCachedBytes {
		f.oldLines = f.lines
		f.lines = map[lineKey]*line{}
		f.cachedBytes = 0
	}
}

// typefaceFor chooses the typeface of one user-perceived character.
func (f *Fonts) typefaceFor(family Font, character []rune) typeface {
	if family == Display && len(character) == 1 && hasCapital(character[0]) {
		return capitalsFont
	}
	embedded := goFonts()[min(family, Bold)]
	if f.system == nil || embedded.covers(character) {
		return embedded
	}
	if found := f.system.find(character); found != nil {
		return found
	}
	return embedded
}

// A typeface turns text of one direction into glyphs.
type typeface interface {
	// shape lays s out to the right of x, on the baseline y=0. Size is in pixels.
	shape(s string, x, size float64, rightToLeft bool) []glyph
}

// A glyph is one image of a line of text.
type glyph struct {
	// bounds is in pixels from the line's origin. It is empty for a space.
	bounds image.Rectangle
	// offset is the first byte of the text that it shows, and advance its width.
	offset  int
	advance float64
	// coloured is set for an emoji, which is not tinted.
	coloured bool
	// mask, if not nil, is the glyph's pixels, so that it can go on the sheet.
	mask    *image.Alpha
	onSheet sheetPlace
	// rasterise makes the image, which load keeps. It may be nil.
	rasterise func() *ebiten.Image
	image     *ebiten.Image
}

func (g *glyph) load() {
	if g.image == nil {
		g.image = g.rasterise()
	}
}
