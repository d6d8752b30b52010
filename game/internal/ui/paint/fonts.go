package paint

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"sync"

	"github.com/hajimehoshi/bitmapfont/v4"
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
	draw.Draw(mask, area, src, from, draw.Src)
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
	draw.Draw(mask, area, src, from, draw.Src)
	if zoom == 1 {
		return mask
	}
	at := func(v int) int { return int(math.Round(float64(v) * zoom)) }
	zoomed := image.NewAlpha(image.Rect(at(area.Min.X), at(area.Min.Y), at(area.Max.X), at(area.Max.Y)))
	for y := zoomed.Rect.Min.Y; y < zoomed.Rect.Max.Y; y++ {
		for x := zoomed.Rect.Min.X; x < zoomed.Rect.Max.X; x++ {
			// Smoothing spreads thin strokes and dims them; the contrast gives them back their weight.
			level := 1.9*sample(mask, (float64(x)+0.5)/zoom-0.5, (float64(y)+0.5)/zoom-0.5) - 70
			zoomed.SetAlpha(x, y, color.Alpha{uint8(min(max(level, 0), 255))})
		}
	}
	return zoomed
}

// sample reads between a mask's pixels. The scalers of x/image/draw would add 0.2 MB to the executable.
func sample(mask *image.Alpha, x, y float64) (level float64) {
	for _, px := range []float64{math.Floor(x), math.Floor(x) + 1} {
		for _, py := range []float64{math.Floor(y), math.Floor(y) + 1} {
			level += float64(mask.AlphaAt(int(px), int(py)).A) * (1 - math.Abs(x-px)) * (1 - math.Abs(y-py))
		}
	}
	return level
}
