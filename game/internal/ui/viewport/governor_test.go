package viewport

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// run plays some seconds on a machine whose frame costs fixed seconds, and
// pixels more at full scale. It returns the share of the time spent at each scale.
func (g *governor) run(seconds, fixed, pixels float64, lines int) map[int]float64 {
	shares := map[int]float64{}
	for t := 0.0; t < seconds; {
		side := float64(g.percent()) / 100
		frame := max(fixed+pixels*side*side, 1.0/60)
		shares[g.percent()] += frame / seconds
		g.observe(frame, lines)
		t += frame
	}
	return shares
}

func TestGovernorSettles(t *testing.T) {
	for name, c := range map[string]struct {
		fixed, pixels float64
		lines, want   int
	}{
		"a fast machine keeps every pixel":         {0.002, 0.005, 1080, 100},
		"a weak one drops just far enough":         {0.005, 0.036, 1080, 70},
		"a 30 Hz display is no reason to blur":     {1.0 / 30, 0, 1080, 100},
		"the picture never falls under 360 lines":  {0.01, 0.5, 720, 50},
		"a small window is left as it is":          {0.01, 0.5, 360, 100},
		"a cliff between two steps is not flapped": {0, 0.0335, 1080, 85},
	} {
		var g governor
		assert.Greater(t, g.run(600, c.fixed, c.pixels, c.lines)[c.want], 0.95, name)
	}
}

func TestGovernorClimbsBackAndIgnoresHitches(t *testing.T) {
	var g governor
	g.run(20, 0.005, 0.08, 1080)
	assert.Equal(t, 50, g.percent())
	g.run(20, 0.002, 0.005, 1080)
	assert.Equal(t, 100, g.percent())

	for range 10 {
		g.observe(3, 1080)
		assert.Len(t, g.run(2, 0.002, 0.005, 1080), 1)
	}
	assert.Equal(t, 100, g.percent())
}
