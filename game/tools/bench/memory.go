package bench

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

const megabyte = 1e6

// resident is the process's memory in MB: as Linux counts it, or elsewhere all
// that the Go runtime holds.
func resident() float64 {
	if status, err := os.ReadFile("/proc/self/status"); err == nil {
		var kilobytes float64
		_, rest, _ := strings.Cut(string(status), "VmRSS:")
		if _, err := fmt.Sscan(rest, &kilobytes); err == nil {
			return kilobytes * 1024 / megabyte
		}
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.Sys-stats.HeapReleased) / megabyte
}

// liveHeap is the heap in MB after a collection.
func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / megabyte
}
