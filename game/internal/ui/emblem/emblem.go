// Package emblem draws Lanfall's icon: a leaning L under falling streaks, at dusk.
package emblem

import (
	"image"
	"image/color"

	"golang.org/x/image/vector"
)

// Image is the icon as a square of some pixels a side.
func Image(side int) *image.RGBA {
	icon := image.NewRGBA(image.Rect(0, 0, side, side))
	// fill paints a polygon given as x and y in turn, from 0 to 100.
	fill := func(paint image.Image, lean float32, xy ...float32) {
		shape, k := vector.NewRasterizer(side, side), float32(side)/100
		at := func(i int) (x, y float32) { return (xy[i] + (50-xy[i+1])*lean) * k, xy[i+1] * k }
		shape.MoveTo(at(0))
		for i := 2; i < len(xy); i += 2 {
			shape.LineTo(at(i))
		}
		shape.ClosePath()
		shape.Draw(icon, icon.Rect, paint, image.Point{})
	}
	const lean = 0.22
	fill(dusk(side), 0, 22, 4, 96, 4, 96, 78, 78, 96, 4, 96, 4, 22)
	fill(image.NewUniform(color.RGBA{246, 244, 255, 255}), lean, 23, 20, 40, 20, 40, 65, 79, 65, 79, 81, 23, 81)
	fill(image.NewUniform(color.RGBA{255, 167, 51, 255}), lean, 47, 20, 60, 20, 60, 58, 47, 58)
	fill(image.NewUniform(color.RGBA{92, 225, 230, 255}), lean, 66, 20, 79, 20, 79, 42, 66, 42)
	return icon
}

func dusk(side int) image.Image {
	sky := image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		glow := y * y * 255 / (side * side)
		shade := color.RGBA{uint8(22 + glow*110/255), uint8(18 + glow*28/255), uint8(58 + glow*50/255), 255}
		for x := range side {
			sky.SetRGBA(x, y, shade)
		}
	}
	return sky
}
