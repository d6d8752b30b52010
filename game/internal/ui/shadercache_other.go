//go:build !linux

package ui

// guardShaderCache has nothing to do: only Mesa's cache crashes on a full disk.
func guardShaderCache() error { return nil }
