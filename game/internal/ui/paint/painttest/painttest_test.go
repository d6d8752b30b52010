package painttest

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

func TestEachKindOfFaultIsFound(t *testing.T) {
	var c paint.Canvas
	c.Begin(image.Pt(960, 540))
	style := paint.Style{Size: 16}
	c.Text(paint.Box(0, 0, 20, 20), style, "too long")
	c.Text(paint.Box(0, 30, 20, 20), style.Elided(), "a long name")
	c.Text(paint.Box(950, 0, 99, 20), style, "outside")
	c.Text(paint.Box(0, 60, 99, 20), style, "under")
	c.Text(paint.Box(9, 64, 99, 20), style, "over")
	assert.Equal(t, []string{`"too long" does not fit its box`, `"outside" leaves the screen`, `"over" runs into "under"`}, Faults(c.Screen, c.Labels))
}
