package paint

import (
	"image"
	"math"
	"sync"

	"github.com/hajimehoshi/bitmapfont/v4"
	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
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

// A face is a font at a size in pixels.
type face struct {
	font Font
	size float32
}

var outlines = sync.OnceValue(func() [2]*opentype.Font {
	return [...]*opentype.Font{Body: must(opentype.Parse(gomedium.TTF)), Bold: must(opentype.Parse(gobold.TTF))}
})

// must is for the embedded fonts, which cannot fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// fonts measures and rasterises glyphs, from the first source that has each:
// the display capitals, the Go fonts, then a bitmap font of most other scripts.
type fonts struct {
	sized    map[face]font.Face
	advances map[glyphKey]float64
}

func (f *fonts) forgetSizes() {
	f.sized, f.advances = map[face]font.Face{}, map[glyphKey]float64{}
}

func (f *fonts) outline(fc face) font.Face {
	if f.sized[fc] == nil {
		f.sized[fc] = must(opentype.NewFace(outlines()[min(fc.font, Bold)], &opentype.FaceOptions{Size: float64(fc.size), DPI: 72}))
	}
	return f.sized[fc]
}

// advance is how far r moves the pen, in pixels.
func (f *fonts) advance(fc face, r rune) float64 {
	key := glyphKey{face: fc, r: r}
	width, ok := f.advances[key]
	if ok {
		return width
	}
	if letter, ok := displayLetter(fc, r); ok {
		width = letter.advance()
	} else if w, ok := f.outline(fc).GlyphAdvance(r); ok {
		width = float64(w) / 64
	} else {
		w, _ := bitmapfont.FaceSC.GlyphAdvance(inBitmapFont(r))
		width = math.Round(float64(w) / 64 * bitmapZoom(fc))
	}
	f.advances[key] = width
	return width
}

// rasterise draws a glyph. The mask's bounds are relative to the pen.
func (f *fonts) rasterise(key glyphKey) *image.Alpha {
	shift := float64(key.phase) / phases
	if letter, ok := displayLetter(key.face, key.r); ok {
		return letter.rasterise(shift)
	}
	area, src, from, _, ok := f.outline(key.face).Glyph(fixed.Point26_6{X: fixed.Int26_6(shift * 64)}, key.r)
	if !ok {
		return bitmapGlyph(inBitmapFont(key.r), bitmapZoom(key.face))
	}
	mask := image.NewAlpha(area)
	xdraw.Draw(mask, area, src, from, xdraw.Src)
	return mask
}

// inBitmapFont is r, or a stand-in beyond the plane that the bitmap font covers.
func inBitmapFont(r rune) rune {
	if r > 0xffff {
		return '□'
	}
	return r
}

// bitmapZoom never shrinks: under 12 pixels, Chinese cannot be read.
func bitmapZoom(fc face) float64 {
	if fc.size < 15 {
		return 1
	}
	return float64(fc.size) / 12.5
}

func bitmapGlyph(r rune, zoom float64) *image.Alpha {
	area, src, from, _, _ := bitmapfont.FaceSC.Glyph(fixed.Point26_6{}, r)
	mask := image.NewAlpha(area)
	if area.Empty() {
		return mask
	}
	xdraw.Draw(mask, area, src, from, xdraw.Src)
	if zoom == 1 {
		return mask
	}
	at := func(v int) int { return int(math.Round(float64(v) * zoom)) }
	zoomed := image.NewAlpha(image.Rect(at(area.Min.X), at(area.Min.Y), at(area.Max.X), at(area.Max.Y)))
	xdraw.CatmullRom.Scale(zoomed, zoomed.Rect, mask, area, xdraw.Src, nil)
	// Smoothing spreads thin strokes and dims them; this gives them back their weight.
	for i, v := range zoomed.Pix {
		zoomed.Pix[i] = uint8(min(max(int(v)*3/2-20, 0), 255))
	}
	return zoomed
}
