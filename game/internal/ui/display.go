package ui

import (
	"runtime"
	"time"
)

// fullscreenSync keeps the game's idea of fullscreen and the system's in step.
// The system changes it too: by the green button or Control+Command+F on a Mac,
// and by Esc in a browser.
type fullscreenSync struct{ asked, seen bool }

// update takes what the game wants and what the window is. It returns what the
// game should now want, and whether the system must be asked for it.
func (f *fullscreenSync) update(wanted, actual bool) (fullscreen, ask bool) {
	changedBySystem := actual != f.seen && wanted == f.asked
	f.seen = actual
	if changedBySystem {
		f.asked = actual
		return actual, false
	}
	ask, f.asked = wanted != f.asked, wanted
	return wanted, ask
}

// fullscreenKeys names the keys for a system. On a Mac, F11 shows the desktop.
func fullscreenKeys(goos string) string {
	if goos == "darwin" {
		return "Control+Command+F and Option+Return"
	}
	return "F11 and Alt+Enter"
}

// pacesFrames is false in a browser, which alone decides when a frame is drawn.
const pacesFrames = runtime.GOOS != "js"

// A frameLimiter spaces frames evenly.
type frameLimiter struct{ due time.Duration }

// delay is how long to wait before a frame, at a time since the start. A rate of 0 is no limit.
func (l *frameLimiter) delay(now time.Duration, rate int) time.Duration {
	if rate == 0 {
		return 0
	}
	period := time.Second / time.Duration(rate)
	// A wait that ran a little long is made up for, but a long stall is not.
	l.due = max(l.due+period, now-period/2)
	return max(l.due-now, 0)
}
