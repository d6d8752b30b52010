package paint

import (
	"fmt"
	"image"
	"math"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"
)

// systemFonts has the browser draw the characters that the embedded fonts
// lack. A page cannot read font files, and this way it downloads none.
type systemFonts struct{ context js.Value }

func newSystemFonts(string) *systemFonts {
	canvas := js.Global().Get("document").Call("createElement", "canvas")
	return &systemFonts{canvas.Call("getContext", "2d", map[string]any{"willReadFrequently": true})}
}

func (s *systemFonts) find([]rune) typeface { return s }

func (s *systemFonts) poll() bool { return false }

// shape returns the whole run as one glyph.
func (s *systemFonts) shape(text string, x, size float64, rightToLeft bool) []glyph {
	prepare := func() {
		s.context.Set("font", fmt.Sprintf("500 %gpx sans-serif", size))
		s.context.Set("fillStyle", "#fff")
		s.context.Set("textAlign", "left")
		s.context.Set("direction", map[bool]string{false: "ltr", true: "rtl"}[rightToLeft])
	}
	prepare()
	metrics := s.context.Call("measureText", text)
	reach := func(side string) int { return int(math.Ceil(metrics.Get("actualBoundingBox"+side).Float())) + 1 }
	bounds := image.Rect(-reach("Left"), -reach("Ascent"), reach("Right"), reach("Descent"))
	rasterise := func() *ebiten.Image {
		// Resizing the canvas clears it, and its settings too.
		s.context.Get("canvas").Set("width", bounds.Dx())
		s.context.Get("canvas").Set("height", bounds.Dy())
		prepare()
		s.context.Call("fillText", text, -bounds.Min.X, -bounds.Min.Y)
		pixels := image.NewNRGBA(image.Rectangle{Max: bounds.Size()})
		js.CopyBytesToGo(pixels.Pix, s.context.Call("getImageData", 0, 0, bounds.Dx(), bounds.Dy()).Get("data"))
		return ebiten.NewImageFromImage(pixels)
	}
	glyphs := []glyph{{bounds: bounds.Add(image.Pt(int(math.Round(x)), 0)), rasterise: rasterise}}
	// The browser does not tell where each character is, so they share the width equally.
	share := metrics.Get("width").Float() / float64(len([]rune(text)))
	for offset := range text {
		glyphs = append(glyphs, glyph{offset: offset, advance: share})
	}
	return glyphs
}
