// Package timeslice keeps long work from freezing a browser's page. Go has one
// thread there, and the page can draw and read the network only while every
// goroutine is blocked.
package timeslice

// Yield lets the page run, if the work has gone on for long enough. Call it
// every few milliseconds in a long loop, but never with a lock held that a frame
// needs, nor inside a callback from JavaScript. Outside a browser it does nothing.
func Yield() { yield() }
