package material

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// glazed is small tiles with a gleam on each, and darker streaks where water runs down.
func glazed(across, down int, stagger float64, pale, dark geom.Vec) painter {
	return func(u, v float64) texel {
		row := int(v * float64(down))
		along := u + float64(row)*stagger/float64(across)
		x, y := fract(along*float64(across)), fract(v*float64(down))
		edge, variant := min(seam(along, across), seam(v, down)), hash2(int(along*float64(across))%across, row)
		wet := smooth(0, 0.7, fine(u, 0)*0.6+broad(2*u, 0.5)*0.7+0.4*broad(u, v))
		gleam := smooth(0.30, 0.16, y) * smooth(0.1, 0.2, x) * smooth(0.45+0.4*variant, 0.3, x) * smooth(1.5, 3.5, edge)
		colour := pale.Lerp(dark, variant).Scale(1.04-0.1*y-0.17*wet).Lerp(rgb(1, 1, 1), gleam*(0.2+0.35*wet))
		return texel{rgb(0.20, 0.29, 0.28).Lerp(colour, smooth(0.5, 1.5, edge)), 1.6 * smooth(0, 3, edge)}
	}
}

// mosaic is a floor of small squares in a pattern of diamonds, with puddles on it.
func mosaic(u, v float64) texel {
	const count = 16
	i, j := int(u*count), int(v*count)
	colour := rgb(0.80, 0.85, 0.82)
	switch math.Abs(float64(i)-7.5) + math.Abs(float64(j)-7.5) {
	case 1, 2, 8:
		colour = rgb(0.14, 0.38, 0.56)
	case 5, 14, 15:
		colour = rgb(0.36, 0.68, 0.68)
	}
	edge := min(seam(u, count), seam(v, count))
	colour = rgb(0.36, 0.44, 0.43).Lerp(colour.Scale(0.92+0.14*hash2(i, j)), smooth(0.3, 1.3, edge))
	depth := broad(u, v)
	puddle, rim := smooth(0.1, 0.2, depth), smooth(0.05, 0, math.Abs(depth-0.12))
	colour = colour.Lerp(colour.Scale(0.55).Add(rgb(0.10, 0.20, 0.26)), 0.7*puddle).Lerp(rgb(0.9, 1, 1), 0.14*rim)
	return texel{colour, 1.1 * smooth(0, 2, edge) * (1 - puddle)}
}

// caustics is pale plaster with the net of light that water throws on a ceiling.
func caustics(u, v float64) texel {
	_, edge := cell(u+0.05*broad(u, v), v+0.05*broad(v+0.5, u), 6, 6)
	return texel{colour: rgb(0.50, 0.68, 0.70).Lerp(rgb(0.85, 1, 1), smooth(0.14, 0, edge)*(0.55+0.4*broad(v, u)))}
}

// cascade is water in streaks that run along u, as a texture drifts.
func cascade(u, v float64) texel {
	foam := smooth(-0.2, 0.9, fine(0, v)+0.8*broad(u, 4*v))
	return texel{colour: rgb(0.40, 0.72, 0.82).Lerp(rgb(0.95, 1, 1), foam)}
}

// marble is polished slabs with veins, and gold in the joints.
func marble(across, down int, ground, vein geom.Vec) painter {
	return func(u, v float64) texel {
		variant := hash2(int(u*float64(across)), int(v*float64(down)))
		line := smooth(0.12, 0, math.Abs(broad(u+variant, v+u)+0.12*fine(u, v)))
		edge := min(seam(u, across), seam(v, down))
		colour := ground.Scale(0.95+0.07*variant+0.04*broad(v, u)).Lerp(vein, 0.45*line)
		return texel{rgb(0.72, 0.54, 0.22).Lerp(colour, smooth(1.8, 2.8, edge)), 0.8 * smooth(2, 4, edge)}
	}
}

// starred is a dark floor with a star of pale stone in each slab.
func starred(u, v float64) texel {
	x, y := math.Abs(u-0.5), math.Abs(v-0.5)
	inside := Side * (0.40 - min(max(x, y)+2.6*min(x, y), 0.9*(x+y)+2.2*math.Abs(x-y)))
	if inside > 0 {
		return texel{rgb(0.72, 0.54, 0.22).Lerp(rgb(0.64, 0.63, 0.66), smooth(6, 9, inside)).Scale(1 + 0.04*broad(u, v)), 0.8}
	}
	return marble(1, 1, rgb(0.29, 0.29, 0.40), rgb(0.5, 0.5, 0.62))(u, v)
}
