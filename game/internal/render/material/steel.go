package material

import (
	"math"
)

// boiler is heavy plates that overlap under rows of rivets, blued by the heat.
func boiler(u, v float64) texel {
	row := int(v * 2)
	along := u + 0.5*float64(row)
	x, y := seam(along, 1), seam(v, 2)
	rivet := max(stud(seam(u, 12), y, 10, 4.5), stud(x, seam(v, 12), 10, 4.5))
	strap := smooth(21, 19, min(x, y))
	heat := smooth(-0.1, 0.9, broad(u, v+0.3*float64(row)))
	colour := rgb(0.40, 0.45, 0.53).Lerp(rgb(0.50, 0.41, 0.36), 0.55*heat)
	soot := 1 + 0.07*fine(u, 0.02*v) + 0.03*fine(u, v) - 0.22*smooth(0.4, 1, fract(v*2))
	colour = colour.Scale(soot * (1 - 0.2*strap + 0.55*rivet) * mix(0.35, 1, smooth(0.4, 2, min(x, y))))
	return texel{colour, 2*strap*smooth(0, 3, min(x, y)) + 3*rivet}
}

// girder is two flanges with crossed braces between them.
func girder(u, v float64) texel {
	flange := smooth(36, 33, seam(v, 1))
	brace := smooth(17, 14, min(seam(u+v, 1), seam(u-v, 1)))
	bolt := stud(seam(u, 4), seam(v, 1), 18, 9) * flange
	steel := max(flange, 0.8*brace)
	colour := rgb(0.10, 0.10, 0.12).Lerp(rgb(0.62, 0.30, 0.16), steel).Scale(1 + 0.12*broad(u, v) + 0.04*fine(u, v) + 0.3*bolt)
	return texel{colour, 6*steel + 3*bolt}
}

// corrugated is sheet with upright ridges, down which rust has run from the laps.
func corrugated(u, v float64) texel {
	ridge := math.Sin(u * 32 * math.Pi)
	run := smooth(0.1, 0.9, fine(u, 0)+0.7*broad(u, v)+0.5-1.2*fract(v))
	colour := rgb(0.50, 0.53, 0.55).Lerp(rgb(0.52, 0.30, 0.17), 0.7*run)
	lap := mix(0.45, 1, smooth(0.5, 3, seam(v, 1)))
	return texel{colour.Scale(lap * (0.9 + 0.13*ridge + 0.03*fine(u, v))), 1.5 * ridge}
}

// grating is a floor of steel bars in frames, with the dark below showing between them.
func grating(u, v float64) texel {
	edge := min(seam(u, 2), seam(v, 2))
	bar := max(smooth(3.4, 2.2, seam(u, 24)), smooth(3.4, 2.2, seam(v, 8)), smooth(10, 8, edge))
	colour := rgb(0.16, 0.13, 0.13).Lerp(rgb(0.55, 0.56, 0.60), bar).Scale(1 + 0.12*broad(u, v) + 0.04*fine(u, v))
	return texel{colour.Scale(mix(0.45, 1, smooth(0.4, 1.8, edge))), 1.6 * bar}
}

// poured is white-hot metal under a thin, broken skin of slag.
func poured(u, v float64) texel {
	swirl := broad(u+0.12*broad(v, u), v+0.12*broad(u+0.4, v))
	slag := smooth(0.45, 0.8, swirl+0.3*fine(u, v))
	glow := rgb(1, 0.42, 0.05).Lerp(rgb(1, 0.93, 0.55), smooth(0.5, -0.6, swirl))
	return texel{colour: glow.Lerp(rgb(0.55, 0.12, 0.03), 0.85*slag)}
}
