package hud

import (
	"math"

	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// A NamedColour is a choice in the settings, which store its name.
type NamedColour struct {
	Name   string
	Colour paint.Colour
}

// CrosshairColours are all light, so that the dark outline shows where they do not.
var CrosshairColours = []NamedColour{
	{"white", paint.White},
	{"green", paint.Colour{R: 0.2, G: 1, B: 0.3, A: 1}},
	{"cyan", paint.Colour{R: 0.1, G: 1, B: 1, A: 1}},
	{"yellow", paint.Colour{R: 1, G: 1, B: 0.1, A: 1}},
	{"magenta", paint.Colour{R: 1, G: 0.35, B: 1, A: 1}},
	{"red", paint.Colour{R: 1, G: 0.3, B: 0.25, A: 1}},
}

// CrosshairShapes are the names that the settings store. An unknown one is the first.
var CrosshairShapes = []string{"cross", "dot", "circle", "tee"}

// DrawCrosshair draws a crosshair whose middle is open by gap, which shows the weapon's spread.
func DrawCrosshair(u *kit.UI, centre paint.Point, gap float64, style settings.Crosshair) {
	tint := CrosshairColours[0].Colour
	for _, c := range CrosshairColours {
		if c.Name == style.Colour {
			tint = c.Colour
		}
	}
	// Whole pixels, and an even thickness, keep all four arms alike.
	size := float64(style.Size) / 100
	pixels := func(units float64) float64 { return max(math.Round(units*u.Scale), 1) / u.Scale }
	thick, length, open := 2*pixels(0.8*size), pixels(5*size), gap > 5
	gap = pixels(gap * size)

	for _, pass := range []struct {
		grow float64
		tint paint.Colour
	}{{pixels(0.8), paint.Ink}, {0, tint}} {
		mark := func(x, y, w, h float64) { u.Fill(centre.Plus(x, y).Around(w+2*pass.grow, h+2*pass.grow), pass.tint) }
		switch out := gap + length/2; style.Shape {
		case "dot":
			mark(0, 0, 2*pixels(1.4*size), 2*pixels(1.4*size))
		case "circle":
			u.Ring(centre, gap+length/2, thick+2*pass.grow, pass.tint)
			mark(0, 0, thick, thick)
		default:
			mark(-out, 0, length, thick)
			mark(out, 0, length, thick)
			mark(0, out, thick, length)
			if style.Shape != "tee" {
				mark(0, -out, thick, length)
			}
			if open {
				mark(0, 0, thick, thick)
			}
		}
	}
}
