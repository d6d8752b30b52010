//go:build !js

package paint

import (
	"cmp"
	"image"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// onScreen returns the characters of text from left to right.
func onScreen(c *Canvas, s Style, text string) (order string) {
	for _, ch := range slices.SortedStableFunc(slices.Values(c.layOut(s, text).clusters), func(a, b cluster) int { return cmp.Compare(a.x, b.x) }) {
		order += text[ch.start:ch.end]
	}
	return order
}

// withSystemFonts returns a canvas that has finished looking for the fonts of text.
func withSystemFonts(t *testing.T, text string) *Canvas {
	c := canvas(960, 540)
	c.Fonts.UseSystem(t.TempDir())
	for c.layOut(Style{Size: 15}, text); c.Fonts.system.result != nil; c.layOut(Style{Size: 15}, text) {
		time.Sleep(time.Millisecond)
		c.Begin(image.Pt(960, 540))
	}
	return c
}

func TestEachDirectionIsDrawnInItsOrder(t *testing.T) {
	for _, c := range []*Canvas{canvas(960, 540), withSystemFonts(t, "א")} {
		for _, font := range []Font{Body, Display} {
			for text, want := range map[string]string{
				"Dana אבג":        "Dana גבא",
				"אב גד!":          "!דג בא",
				"אב 12 גד":        "דג 12 בא",
				"אב גד wins by 3": "דג בא wins by 3",
			} {
				assert.Equal(t, want, onScreen(c, Style{Font: font, Size: 15}, text))
			}
		}
	}
}

func TestAMissingGlyphIsABox(t *testing.T) {
	for _, font := range []Font{Body, Bold, Display} {
		l := canvas(960, 540).layOut(Style{Font: font, Size: 15}, "न李\U0003FFF0")
		require.Len(t, l.glyphs, 3)
		assert.Greater(t, l.glyphs[0].bounds.Dy(), 8)
	}
}

func TestEveryScriptHasGlyphsOfItsOwn(t *testing.T) {
	const letters = "eéèßøłğЖжЯїΩệ李明华龍あカ한नสשم"
	c := withSystemFonts(t, letters)
	for _, font := range []Font{Body, Bold, Display} {
		for _, r := range letters {
			face, isFile := c.Fonts.typefaceFor(font, []rune{r}).(openTypeFont)
			if isFile && !face.covers([]rune{r}) {
				require.NotEqual(t, "true", os.Getenv("CI"), "no font has %c", r)
				t.Skipf("needs a system font that has %c", r)
			}
			l := c.layOut(Style{Font: font, Size: 9}, string(r))
			assert.NotEmpty(t, l.glyphs, "%c is blank", r)
			assert.Positive(t, l.width)
		}
	}
	style := Style{Size: 30}
	assert.Less(t, c.Width(style, "ببب"), 0.8*3*c.Width(style, "ب"), "Arabic letters are joined")
}

func TestTheCaretStepsOverWholeCharacters(t *testing.T) {
	const text = "ae\u0301אב"
	r := canvas(1920, 1080).Ruler(Style{Size: 15}, text)
	assert.Equal(t, []int{1, 4, 6, 8, 8}, []int{r.After(0), r.After(1), r.After(4), r.After(6), r.After(8)})
	assert.Equal(t, []int{0, 0, 1, 6}, []int{r.Before(0), r.Before(1), r.Before(4), r.Before(8)})
	assert.Greater(t, r.X(6), r.X(8), "in Hebrew it moves to the left")
	for _, position := range []int{0, 1, 6} {
		assert.Equal(t, position, r.Nearest(r.X(position)+0.5))
	}
}
