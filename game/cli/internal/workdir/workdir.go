// Package workdir remembers the folder that the program was started in.
//
// On macOS, Ebitengine changes to the app bundle's Resources folder while it is
// initialised, before main runs. This package is initialised earlier: it imports
// only syscall and its path sorts before "os", so Go initialises it before
// package os, which Ebitengine imports. Do not add imports.
package workdir

import "syscall"

var start, startErr = syscall.Getwd()

// Restore returns to the folder that the program was started in, so that
// relative paths mean what they mean in the shell.
func Restore() error {
	if startErr != nil {
		return startErr
	}
	return syscall.Chdir(start)
}
