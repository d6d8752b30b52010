package viewport

import "slices"

// scales are the steps of automatic render scale, in percent.
var scales = [...]int{100, 85, 70, 60, 50, 40, 33}

const (
	// Frames slower than slowFrame lower the scale. Frames faster than headroom
	// try a higher one, because with vsync we cannot measure how much time is spare.
	slowFrame = 1.0 / 40
	headroom  = 1.0 / 48
	// span is how many seconds of frames each decision is based on.
	span = 1.0
	// minLines is the lowest height, in pixels, that the scale may lead to.
	minLines = 360
	// firstBackoff and longestBackoff bound the seconds before a failed step is tried again.
	firstBackoff, longestBackoff = 8.0, 240.0
)

// A governor chooses the render scale from the frame times alone.
type governor struct {
	step    int
	frames  []float64
	elapsed float64
	// from is the step before the latest change, and before is the frame time that it had.
	from   int
	before float64
	// noUp and noDown are the seconds until a step that way may be tried.
	noUp, noDown, backoff float64
}

func (g *governor) percent() int { return scales[g.step] }

// observe records how long a frame took. Lines is the window's height in pixels.
func (g *governor) observe(seconds float64, lines int) {
	g.frames, g.elapsed = append(g.frames, seconds), g.elapsed+seconds
	if g.elapsed < span || len(g.frames) < 5 {
		return
	}
	// The median ignores a single slow frame, as when the window is dragged.
	slices.Sort(g.frames)
	frame := g.frames[len(g.frames)/2]
	g.noUp, g.noDown = g.noUp-g.elapsed, g.noDown-g.elapsed
	g.frames, g.elapsed = g.frames[:0], 0

	from, before := g.from, g.before
	g.from, g.before = g.step, frame
	switch {
	case g.step > from && frame > 0.92*before:
		// Fewer pixels did not make frames faster, so restore the resolution.
		g.noDown = g.undo(from)
	case g.step < from && frame > 0.95*slowFrame:
		g.noUp = g.undo(from)
	case g.step > 0 && scales[g.step]*lines < 100*minLines:
		g.step--
		g.from = g.step
	case frame > slowFrame && g.noDown <= 0 && g.step+1 < len(scales) && scales[g.step+1]*lines >= 100*minLines:
		g.step++
	case g.noUp <= 0 && g.step > 0 && frame < headroom:
		g.step--
	}
}

// undo goes back to a step, and returns how long to wait: longer each time, so the picture settles.
func (g *governor) undo(step int) float64 {
	g.step, g.from = step, step
	g.backoff = min(max(2*g.backoff, firstBackoff), longestBackoff)
	return g.backoff
}
