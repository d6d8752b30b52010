package paint

import (
	"bytes"
	"image"
	"math"
	"slices"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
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
	capitals capitalsFont
	system   *systemFonts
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
		f.oldLines, f.lines, f.cachedBytes = f.lines, map[lineKey]*line{}, 0
	}
}

// typefaceFor chooses the typeface of one user-perceived character.
func (f *Fonts) typefaceFor(family Font, character []rune) typeface {
	if family == Display && len(character) == 1 && hasCapital(character[0]) {
		return &f.capitals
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
	// rasterise makes the image, which load keeps. It may be nil.
	rasterise func() *ebiten.Image
	image     *ebiten.Image
}

func (g *glyph) load() {
	if g.image == nil {
		g.image = g.rasterise()
	}
}

// shapeWith is typeface.shape for a face of Ebitengine's.
func shapeWith(face text.Face, s string, x float64, align text.Align) []glyph {
	// Ebitengine's origin is the top of the line.
	shift := image.Pt(int(math.Round(x)), -int(face.Metrics().HAscent))
	var glyphs []glyph
	for _, g := range text.AppendLazyGlyphs(nil, s, face, &text.LayoutOptions{PrimaryAlign: align}) {
		glyphs = append(glyphs, glyph{
			bounds: g.ImageBounds.Add(shift), offset: g.StartIndexInBytes, advance: g.AdvanceX,
			coloured: g.Colored(), rasterise: g.Image,
		})
	}
	return glyphs
}

// openTypeFont is a typeface from a font file.
type openTypeFont struct{ source *text.GoTextFaceSource }

var goFonts = sync.OnceValue(func() (fonts [2]openTypeFont) {
	for family, file := range [...][]byte{Body: gomedium.TTF, Bold: gobold.TTF} {
		source, err := text.NewGoTextFaceSource(bytes.NewReader(file))
		if err != nil {
			panic(err) // the files are embedded
		}
		fonts[family] = openTypeFont{source}
	}
	return fonts
})

func (f openTypeFont) shape(s string, x, size float64, rightToLeft bool) []glyph {
	// The shaper spaces letters as if a fractional size were the next whole one.
	face, leftEdge := &text.GoTextFace{Source: f.source, Size: max(math.Floor(size), 1)}, text.AlignStart
	if rightToLeft {
		face.Direction, leftEdge = text.DirectionRightToLeft, text.AlignEnd
	}
	return shapeWith(face, s, x, leftEdge)
}

// covers reports whether the font has all of a character's visible parts.
func (f openTypeFont) covers(character []rune) bool {
	return !slices.ContainsFunc(character, func(r rune) bool {
		_, ok := f.source.UnsafeInternal().(*font.Face).Cmap.Lookup(r)
		return !ok && !unicode.In(r, unicode.Cf, unicode.Variation_Selector)
	})
}
