// Package window tests the real window on a virtual X display, through real
// key presses and clicks. The tests run on Linux, and not with -short.
package window
