//go:build !linux

package sound

// quietDriver has nothing to do: only ALSA writes to the terminal.
func quietDriver() {}
