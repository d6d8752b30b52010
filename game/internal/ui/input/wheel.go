package input

import "math"

const (
	// wheelPause is the seconds of stillness that separate two notches, or two swipes.
	wheelPause = 0.06
	// A swipe takes another step after swipeDistance, which is 40 points, and swipeInterval seconds.
	swipeDistance, swipeInterval = 4, 0.25
)

// A wheel turns scrolling into whole steps. The zero wheel suits Windows and
// X11, where a notch is 1 and a touchpad gives fractions of that.
type wheel struct {
	// distanceUnit, if set, means that the system reports distance and not
	// notches. It converts that distance to tens of points.
	distanceUnit float64

	travel             float64
	moving             bool
	movedAt, steppedAt float64
}

func newWheel(goos string) wheel {
	return wheel{distanceUnit: map[string]float64{"darwin": 1, "js": 0.1}[goos], movedAt: math.Inf(-1)}
}

// steps takes one frame's scrolling, at a time in seconds.
func (w *wheel) steps(by, now float64) int {
	if w.distanceUnit == 0 {
		notches, rest := math.Modf(w.travel + by)
		w.travel = rest
		return int(notches)
	}
	// macOS accelerates the wheel, so one notch can be 0.1 or 10. Any movement
	// after a pause is therefore one step, and unbroken movement is a swipe.
	paused := !w.moving && now-w.movedAt >= wheelPause
	if w.moving = by != 0; !w.moving {
		return 0
	}
	w.movedAt = now
	w.travel += by * w.distanceUnit
	if !paused && (math.Abs(w.travel) < swipeDistance || now-w.steppedAt < swipeInterval) {
		return 0
	}
	w.travel, w.steppedAt = 0, now
	return int(math.Copysign(1, by))
}
