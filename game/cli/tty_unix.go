//go:build unix

package cli

import (
	"os/signal"
	"syscall"
)

// ignoreBackgroundReads keeps "lanfall serve &" running: a shell stops a
// background job that reads the terminal, unless it ignores this signal.
func ignoreBackgroundReads() { signal.Ignore(syscall.SIGTTIN) }
