//go:build !js

package paint

import (
	"bytes"
	"image"
	"math"
	"slices"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
)

// openTypeFont is a typeface from a font file, shaped and drawn by Ebitengine.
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
	// Ebitengine's origin is the top of the line.
	shift := image.Pt(int(math.Round(x)), -int(face.Metrics().HAscent))
	var glyphs []glyph
	for _, g := range text.AppendLazyGlyphs(nil, s, face, &text.LayoutOptions{PrimaryAlign: leftEdge}) {
		glyphs = append(glyphs, glyph{
			bounds: g.ImageBounds.Add(shift), offset: g.StartIndexInBytes, advance: g.AdvanceX,
			coloured: g.Colored(), rasterise: g.Image,
		})
	}
	return glyphs
}

// covers reports whether the font has all of a character's visible parts.
func (f openTypeFont) covers(character []rune) bool {
	return !slices.ContainsFunc(character, func(r rune) bool {
		_, ok := f.source.UnsafeInternal().(*font.Face).Cmap.Lookup(r)
		return !ok && !unicode.In(r, unicode.Cf, unicode.Variation_Selector)
	})
}
