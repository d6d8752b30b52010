package render

import "time"

const (
	// batchFrames is how many frames are judged together.
	batchFrames = 40
	// Frames that take less than fastFrame leave room for fine drawing; more than slowFrame ends it.
	fastFrame, slowFrame = 18 * time.Millisecond, 21 * time.Millisecond
)

// quality decides whether the machine can afford fine drawing. It starts
// without, tries it once frames are fast, and gives it up for good if they
// then slow down, so that the picture does not flicker between the two.
type quality struct {
	fine, tried  bool
	last         time.Time
	frames, slow int
}

// frame notes that a frame begins.
func (q *quality) frame(now time.Time) {
	limit := fastFrame
	if q.fine {
		limit = slowFrame
	}
	if now.Sub(q.last) > limit {
		q.slow++
	}
	q.last = now
	q.frames++
	// Counting slow frames, not their time, forgives a stall.
	switch {
	case q.slow > batchFrames/2:
		q.fine = false
	case q.frames < batchFrames:
		return
	case !q.tried && q.slow < batchFrames/4:
		q.fine, q.tried = true, true
	}
	q.frames, q.slow = 0, 0
}
