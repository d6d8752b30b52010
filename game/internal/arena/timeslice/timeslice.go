// Package timeslice keeps long work from holding up the window. In a browser
// Go has one thread, and the page can draw and read the network only while every
// goroutine is blocked.
package timeslice

// Yield lets the window run, if the work has gone on for long enough. Call it
// every few milliseconds in a long loop, but never with a lock held that a frame
// needs, nor inside a callback from JavaScript.
func Yield() { yield() }
