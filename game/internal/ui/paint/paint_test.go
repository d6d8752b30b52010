package paint

import (
	"fmt"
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

func TestTheLayoutCacheIsBoundedAndKeepsWhatIsInUse(t *testing.T) {
	c, style := canvas(960, 540), Style{Size: 15}
	kept := c.layOut(style, "in every frame")
	for i := range 2000 {
		c.Begin(image.Pt(960, 540))
		c.Text(c.Screen, style, fmt.Sprintf("%060d", i))
		require.Same(t, kept, c.layOut(style, "in every frame"))
	}
	assert.Less(t, len(c.Fonts.lines)+len(c.Fonts.oldLines), 2*maxCachedBytes/60+4)
}

func TestZoomKeepsEdgesAndReportsLabelsInTheOuterUnits(t *testing.T) {
	c := canvas(1920, 1080)
	restore := c.Zoom(0.5)
	c.Text(c.Screen, Style{Size: 20, Align: End}, "x")
	restore()
	assert.Equal(t, Box(0, 0, 960, 540), c.Screen)
	assert.InDelta(t, 960, c.Labels[0].Area.Right(), 1e-9)
	assert.InDelta(t, 10*capHeight, c.Labels[0].Area.H, 1e-9)
}

func TestContrastCountsBackingsAndOutlines(t *testing.T) {
	c, style := canvas(960, 540), Style{Size: 15, Colour: White}
	c.Text(Box(0, 0, 100, 20), style, "bare")
	c.Text(Box(0, 30, 100, 20), style.Shadowed(), "outlined")
	c.Slab(Box(0, 60, 100, 20), Ink)
	c.Text(Box(0, 60, 100, 20), style, "backed")
	c.Fill(c.Screen, Ink)
	assert.InDelta(t, 1, c.Contrast(c.Labels[0], White), 0.01, "a later shape is no backing")
	assert.Greater(t, c.Contrast(c.Labels[1], White), 10.0)
	assert.InDelta(t, 18.5, c.Contrast(c.Labels[2], White), 1)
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
