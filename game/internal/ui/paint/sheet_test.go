package paint

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func maskedGlyph(width, height int) *glyph {
	return &glyph{mask: image.NewAlpha(image.Rect(0, -height, width, 0))}
}

func TestShapesAndTextShareOneBatch(t *testing.T) {
	c := canvas(1280, 720)
	for range 3 {
		c.Polygon(Ink, Pt(0, 0), Pt(200, 0), Pt(200, 30))
		c.Text(Box(0, 0, 200, 30), Style{Font: Display, Size: 15, Colour: Mist}, "ADA 12")
	}
	assert.Len(t, c.batches, 1)
	assert.Len(t, c.sheet.pending, len(c.sheet.places), "a glyph is uploaded once")
}

func TestGlyphsOnTheSheetDoNotOverlap(t *testing.T) {
	var s sheet
	s.beginFrame()
	random, taken := rand.New(rand.NewPCG(1, 2)), []image.Rectangle{image.Rect(0, 0, whiteSide, whiteSide)}
	for !s.full {
		g := maskedGlyph(1+random.IntN(tallestOnSheet), 1+random.IntN(tallestOnSheet))
		if at, ok := s.place(g); ok {
			area := image.Rectangle{Min: at, Max: at.Add(g.mask.Rect.Size())}
			require.True(t, area.In(image.Rect(0, 0, sheetWidth, sheetHeight)), area)
			for _, other := range taken {
				require.False(t, area.Overlaps(other), "%v and %v", area, other)
			}
			taken = append(taken, area)
		}
	}
	assert.Greater(t, len(taken), 100)
}

func TestAFullSheetIsClearedAfterAWhile(t *testing.T) {
	c := canvas(1280, 720)
	early := maskedGlyph(10, 10)
	c.sheet.place(maskedGlyph(10, 10))
	before, _ := c.sheet.place(early)
	for !c.sheet.full {
		c.sheet.place(maskedGlyph(tallestOnSheet, tallestOnSheet))
	}
	late := maskedGlyph(tallestOnSheet, tallestOnSheet)
	late.bounds = late.mask.Rect
	batchesOfLate := func() int {
		c.Begin(image.Pt(1280, 720))
		c.drawGlyph(late, Pt(100, 100), Mist, c.Screen)
		require.Len(t, c.indices, 6)
		return len(c.batches)
	}
	assert.Equal(t, 2, batchesOfLate(), "it is drawn from an image of its own")
	for range clearAfter {
		c.Begin(image.Pt(1280, 720))
	}
	assert.Equal(t, 1, batchesOfLate())
	after, ok := c.sheet.place(early)
	require.True(t, ok)
	assert.NotEqual(t, before, after, "its old place belongs to another glyph now")
}
