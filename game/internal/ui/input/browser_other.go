//go:build !js

package input

import "github.com/hajimehoshi/ebiten/v2"

// listen has nothing to do outside a browser.
func (*Devices) listen() {}

// KeyName is the keyboard's Layout.
func (*Devices) KeyName(key ebiten.Key) string { return ebiten.KeyName(key) }

func focusTextInput() {}
