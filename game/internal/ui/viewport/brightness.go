package viewport

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
)

// brightness multiplies what is on the screen. At 100 percent it costs nothing.
type brightness struct {
	percent int
	white   *ebiten.Image
}

func (b *brightness) apply(screen ebiten.FinalScreen) {
	if b.percent == 0 || b.percent == 100 {
		return
	}
	if b.white == nil {
		b.white = ebiten.NewImage(1, 1)
		b.white.Fill(color.White)
	}
	// The blend gives twice the product of the screen and a grey, so half grey would change nothing.
	op := &ebiten.DrawImageOptions{Blend: ebiten.Blend{
		BlendFactorSourceRGB: ebiten.BlendFactorDestinationColor, BlendFactorDestinationRGB: ebiten.BlendFactorSourceColor,
		BlendFactorSourceAlpha: ebiten.BlendFactorZero, BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
	}}
	grey := float32(b.percent) / 200
	op.ColorScale.Scale(grey, grey, grey, 1)
	op.GeoM.Scale(float64(screen.Bounds().Dx()), float64(screen.Bounds().Dy()))
	screen.DrawImage(b.white, op)
}
