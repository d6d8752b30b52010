package paint

import (
	"image"
	"image/draw"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// openTypeFont is one of the embedded fonts. Their scripts need no shaping and
// the browser draws all others, so the page is spared text/v2, which adds
// 1.1 MB to a download of 5.9 MB, and 5.1 MB for the browser to compile.
type openTypeFont struct {
	*simpleFont
	file *opentype.Font
}

var goFonts = sync.OnceValue(func() (fonts [2]openTypeFont) {
	for family, data := range [...][]byte{Body: gomedium.TTF, Bold: gobold.TTF} {
		file, err := opentype.Parse(data)
		if err != nil {
			panic(err) // the files are embedded
		}
		fonts[family] = openTypeFont{&simpleFont{newFace: func(size float64) simpleFace {
			// Whole sizes match the other systems' layout.
			face, _ := opentype.NewFace(file, &opentype.FaceOptions{Size: max(math.Floor(size), 1), DPI: 72}) // it never fails
			return openTypeFace{face}
		}}, file}
	}
	return fonts
})

func (f openTypeFont) covers(character []rune) bool {
	index, _ := f.file.GlyphIndex(nil, character[0])
	return index != 0 && len(character) == 1
}

type openTypeFace struct{ font.Face }

func (f openTypeFace) advance(r rune) float64 {
	advance, _ := f.GlyphAdvance(r)
	return float64(advance) / 64
}

func (f openTypeFace) mask(r rune, shift float64) *image.Alpha {
	area, src, from, _, ok := f.Glyph(fixed.Point26_6{X: fixed.Int26_6(shift * 64)}, r)
	mask := image.NewAlpha(area)
	if ok {
		draw.Draw(mask, area, src, from, draw.Src)
	}
	return mask
}
