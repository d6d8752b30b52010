//go:build !windows

package cli

// openConsole and showFailure are for Windows, where a program that is started
// with a double-click has nowhere to print.
func openConsole() (opened bool) { return false }

func showFailure(error) {}
