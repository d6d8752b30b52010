//go:build !js

package input

func focusTextInput() {}
