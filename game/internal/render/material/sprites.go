package material

import "math"

func grey(shade float64) texel { return texel{colour: rgb(shade, shade, shade)} }

// bevel covers one face of a model, and makes its edges catch the light.
func bevel(u, v float64) texel {
	edge := min(seam(u, 1), seam(v, 1))
	return grey(mix(1, 0.78+0.025*broad(u, v), smooth(8, 18, edge)))
}

func vents(u, v float64) texel {
	slot := smooth(9, 13, seam(u, 6)) * smooth(54, 62, seam(v, 1)) * smooth(40, 44, seam(u, 1))
	return grey(bevel(u, v).colour.X * (1 - 0.72*slot))
}

// cloth is a flag: a pale diamond on a field that takes the team's colour.
func cloth(u, v float64) texel {
	d := math.Abs(u-0.5) + math.Abs(v-0.5)
	return grey(0.66 + 0.34*max(smooth(0.07, 0.06, math.Abs(d-0.27)), smooth(0.1, 0.09, d), smooth(18, 16, seam(v, 1))))
}

func glow(x, y float64) float64 {
	fade := clamp(1 - length(x, y))
	return fade * fade * (1.9 - 0.9*fade)
}

func puff(x, y float64) float64 {
	billow, r := broad(x*0.5, y*0.5), length(x, y)
	return smooth(0.8, 0.45, r-0.25*billow) * smooth(0.95, 0.8, r) * (0.74 + 0.34*billow)
}

func ring(x, y float64) float64 {
	r := length(x, y)
	return smooth(0.95, 0.86, r) * (smooth(0.72, 0.86, r)*0.75 + 0.25*smooth(0.3, 0.86, r))
}

func flash(x, y float64) float64 {
	spike := math.Abs(fract(math.Atan2(y, x)*7/(2*math.Pi))-0.5) * 2
	return smooth(0.45+0.5*spike*spike, 0.08, length(x, y)) + 0.3*glow(x, y)
}

// streak runs along x.
func streak(x, y float64) float64 { return glow(0, y) * smooth(0.98, 0.8, math.Abs(x)) }

// scorch is soot that a blast has thrown out in rays and specks, thinning towards its rim.
func scorch(x, y float64) float64 {
	r := length(x, y)
	rays := fine(x/(r+0.01)*0.09, y/(r+0.01)*0.09)
	thin := smooth(0.95, 0, r*(1.05+0.45*rays*smooth(0, 0.4, r)))
	return thin * smooth(0.95, 0.7, r) * (0.8 + 0.3*fine(x/2, y/2) + 0.2*broad(x, y))
}

func disc(x, y float64) float64 { return smooth(0.95, 0.35, length(x, y)) }
