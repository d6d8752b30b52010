//go:build !js

package timeslice

import (
	"runtime"
	"sync/atomic"
	"time"
)

// slice is well under the 10 ms for which Go lets a goroutine keep a core. Opening a window
// takes dozens of steps between goroutines, and each would wait that long while all cores are busy.
const slice = time.Millisecond

var (
	start = time.Now()
	// due is the time since start from which the next call yields.
	due atomic.Int64
)

func yield() {
	if now := time.Since(start); now >= time.Duration(due.Load()) {
		due.Store(int64(now + slice))
		runtime.Gosched()
	}
}
