package paint

import "image/color"

// Colour has its alpha multiplied in. The zero Colour is clear.
type Colour struct{ R, G, B, A float32 }

// The game's palette.
var (
	Ink   = hex(0x0d0b1e)
	Slate = hex(0x2a2750)
	Mist  = hex(0xaaa8cc)
	White = hex(0xf6f4ff)
	Ember = hex(0xffa733)
	Aqua  = hex(0x5ce1e6)
	Sky   = hex(0x8cc4ff)
	Green = hex(0x7fe58a)
	Red   = hex(0xff5a5f)
)

func hex(rgb uint32) Colour {
	return From(color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255})
}

// From converts a colour of the scene.
func From(c color.RGBA) Colour {
	return Colour{float32(c.R) / 255, float32(c.G) / 255, float32(c.B) / 255, float32(c.A) / 255}
}

// Fade is c at an opacity from 0 to 1.
func (c Colour) Fade(opacity float64) Colour { return Colour{}.Mix(c, opacity) }

// Mix is c at t=0 and d at t=1.
func (c Colour) Mix(d Colour, t float64) Colour {
	k := float32(min(max(t, 0), 1))
	return Colour{c.R + (d.R-c.R)*k, c.G + (d.G-c.G)*k, c.B + (d.B-c.B)*k, c.A + (d.A-c.A)*k}
}
