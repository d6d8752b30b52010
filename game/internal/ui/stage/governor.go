package stage

import "slices"

// scales are the steps of automatic render scale, in percent.
var scales = [...]int{100, 85, 70, 60, 50, 40, 33}

const (
	// Frames slower than slowFrame lower the scale. Those faster than headroom
	// try a higher one: a 60 Hz display hides how much time is to spare.
	slowFrame = 1.0 / 40
	headroom  = 1.0 / 48
	// span is how many seconds of frames make one judgement.
	span = 1.0
	// leastLines is the lowest picture worth playing in.
	leastLines = 360
	// firstRest and longestRest bound the seconds before a failed step is tried again.
	firstRest, longestRest = 8.0, 240.0
)

// A governor chooses the render scale from the frame times alone.
type governor struct {
	step   int
	frames []float64
	spent  float64
	// from is the step before the change on trial, and before was its frame time.
	from   int
	before float64
	// noUp and noDown are the seconds until a step that way may be tried.
	noUp, noDown, rest float64
}

func (g *governor) percent() int { return scales[g.step] }

// observe takes one frame's seconds, in a window some lines high.
func (g *governor) observe(seconds float64, lines int) {
	g.frames, g.spent = append(g.frames, seconds), g.spent+seconds
	if g.spent < span || len(g.frames) < 5 {
		return
	}
	// The median takes no notice of a hitch or a dragged window.
	slices.Sort(g.frames)
	frame := g.frames[len(g.frames)/2]
	g.noUp, g.noDown = g.noUp-g.spent, g.noDown-g.spent
	g.frames, g.spent = g.frames[:0], 0

	from, before := g.from, g.before
	g.from, g.before = g.step, frame
	switch {
	case g.step > from && frame > 0.92*before:
		// Pixels are not what holds the frames back, so have them back.
		g.noDown = g.undo(from)
	case g.step < from && frame > 0.95*slowFrame:
		g.noUp = g.undo(from)
	case g.step > 0 && scales[g.step]*lines < 100*leastLines:
		g.step--
		g.from = g.step
	case frame > slowFrame && g.noDown <= 0 && g.step+1 < len(scales) && scales[g.step+1]*lines >= 100*leastLines:
		g.step++
	case g.noUp <= 0 && g.step > 0 && frame < headroom:
		g.step--
	}
}

// undo goes back to a step, and returns how long to wait: longer each time, so the picture settles.
func (g *governor) undo(step int) float64 {
	g.step, g.from = step, step
	g.rest = min(max(2*g.rest, firstRest), longestRest)
	return g.rest
}
