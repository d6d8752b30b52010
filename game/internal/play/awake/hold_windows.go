package awake

import (
	"runtime"

	"golang.org/x/sys/windows"
)

var setExecutionState = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadExecutionState")

// hold must be released on the same goroutine, because the request is its thread's.
func hold() (release func()) {
	const continuous, systemRequired = 0x80000000, 0x1
	runtime.LockOSThread()
	_, _, _ = setExecutionState.Call(continuous | systemRequired) // it fails only for wrong flags
	return func() {
		_, _, _ = setExecutionState.Call(continuous)
		runtime.UnlockOSThread()
	}
}
