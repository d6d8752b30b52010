package paint

import (
	"image"
	"math"
	"slices"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"
)

// A simpleFace is a font at one size in which each rune is one glyph, whatever its neighbours.
type simpleFace interface {
	advance(r rune) float64
	// mask draws r, shift pixels to the right. Its bounds are relative to the pen.
	mask(r rune, shift float64) *image.Alpha
}

const (
	// subpixels is how many positions within a pixel a glyph can start at.
	subpixels = 3
	// maxSimpleSizes is how many sizes are kept. Only resizing the window makes more.
	maxSimpleSizes = 96
)

// A simpleFont is a typeface that needs no shaping. It is safe for concurrent use.
type simpleFont struct {
	newFace func(size float64) simpleFace

	mu    sync.Mutex
	sizes map[float64]*simpleSize
}

type simpleSize struct {
	face   simpleFace
	glyphs map[simpleKey]glyph
}

type simpleKey struct {
	r        rune
	subpixel int
}

func (f *simpleFont) shape(s string, x, size float64, rightToLeft bool) (glyphs []glyph) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sizes == nil || len(f.sizes) > maxSimpleSizes {
		f.sizes = map[float64]*simpleSize{}
	}
	if f.sizes[size] == nil {
		f.sizes[size] = &simpleSize{f.newFace(size), map[simpleKey]glyph{}}
	}
	var offsets []int
	for offset := range s {
		offsets = append(offsets, offset)
	}
	runes := []rune(s)
	if rightToLeft {
		slices.Reverse(offsets)
		slices.Reverse(runes)
	}
	for i, r := range runes {
		if rightToLeft && mirrored[r] != 0 {
			r = mirrored[r]
		}
		whole, fraction := math.Modf(x)
		g := f.sizes[size].glyph(simpleKey{r, int(fraction * subpixels)})
		g.bounds, g.offset = g.bounds.Add(image.Pt(int(whole), 0)), offsets[i]
		glyphs = append(glyphs, g)
		x += g.advance
	}
	return glyphs
}

// mirrored are the brackets, which face the other way in right-to-left text.
var mirrored = map[rune]rune{'(': ')', ')': '(', '[': ']', ']': '[', '{': '}', '}': '{', '<': '>', '>': '<'}

func (s *simpleSize) glyph(key simpleKey) glyph {
	g, ok := s.glyphs[key]
	if !ok {
		mask := s.face.mask(key.r, float64(key.subpixel)/subpixels)
		g = glyph{bounds: mask.Rect, mask: mask, advance: s.face.advance(key.r)}
		g.rasterise = sync.OnceValue(func() *ebiten.Image { return ebiten.NewImageFromImage(mask) })
		s.glyphs[key] = g
	}
	return g
}
