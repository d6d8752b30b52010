package paint

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func canvas(w, h int) *Canvas {
	c := new(Canvas)
	c.Begin(image.Pt(w, h))
	return c
}

func TestShaderCompiles(t *testing.T) {
	_, err := ebiten.NewShader([]byte(shaderSource))
	assert.NoError(t, err)
}

func TestAnyWindowHasRoomForTheLayout(t *testing.T) {
	for _, size := range []image.Point{{640, 360}, {3440, 1440}, {800, 1200}, {1, 1}, {0, 0}} {
		screen := canvas(size.X, size.Y).Screen
		assert.GreaterOrEqual(t, screen.W, MinWidth-1e-6)
		assert.GreaterOrEqual(t, screen.H, MinHeight-1e-6)
	}
}

func TestEveryScriptHasGlyphsOfItsOwn(t *testing.T) {
	const letters = "eéèßøłğЖжЯїΩ李明华龍あカ한"
	for _, font := range []Font{Body, Bold, Display} {
		for _, size := range []float32{9, 30} {
			c := canvas(960, 540)
			seen := map[string]rune{}
			for _, r := range letters + "\U0001F600" {
				key := glyphKey{face: face{font, size}, r: r}
				mask := c.fonts.rasterise(key)
				require.Greater(t, slices.Max(mask.Pix), uint8(100), "%c is blank", r)
				require.Zero(t, seen[string(mask.Pix)], "%c looks like another letter", r)
				assert.Positive(t, c.fonts.advance(key.face, r))
				seen[string(mask.Pix)] = r
			}
		}
	}
}

func TestLongTextIsCutToItsBox(t *testing.T) {
	c, style := canvas(640, 360), Style{Size: 15, Align: End}
	box := Box(100, 0, 80, 20)
	c.Text(box, style, strings.Repeat("龍W", 20))
	require.Len(t, c.Labels, 1)
	assert.True(t, c.Labels[0].Cut)
	assert.GreaterOrEqual(t, c.Labels[0].Area.X, box.X)
	assert.InDelta(t, box.Right(), c.Labels[0].Area.Right(), 1e-9)
}

func FuzzWrapLosesNothingAndFits(f *testing.F) {
	f.Add("a few words and /a/very/long/path/with/no/spaces/in/it/at/all")
	f.Add("没有空格的一句很长很长很长很长很长的话\n\xff\x00  x")
	c, style := canvas(1280, 720), Style{Size: 15}
	f.Fuzz(func(t *testing.T, text string) {
		lines := c.Wrap(style, text, 100)
		for _, line := range lines {
			require.LessOrEqual(t, c.Width(style, line), 100.001)
		}
		bare := strings.NewReplacer(" ", "", "\n", "")
		require.Equal(t, bare.Replace(text), bare.Replace(strings.Join(lines, "")))
	})
}

func TestAFullAtlasRecoversInTheNextFrame(t *testing.T) {
	c, style := canvas(960, 540), Style{Size: 100}
	for r := '一'; !c.glyphs.full; r++ {
		c.Text(c.Screen, style, string(r))
	}
	c.Begin(image.Pt(960, 540))
	c.Text(c.Screen, style, "好")
	assert.Len(t, c.vertices, 4)
}

func TestPolygonIsSolidInsideWhicheverWayItWinds(t *testing.T) {
	corners := []Point{{10, 10}, {20, 10}, {20, 20}, {10, 20}}
	for range 2 {
		c := canvas(960, 540)
		c.Polygon(White, corners...)
		for _, v := range c.vertices {
			inside := Box(10, 10, 10, 10).Holds(Pt(float64(v.DstX), float64(v.DstY)))
			assert.Equal(t, inside, v.ColorA == 1)
		}
		slices.Reverse(corners)
	}
}
