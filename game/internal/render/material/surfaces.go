package material

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// texel is one point of a texture. Slopes of height, in texels, become light and shade.
type texel struct {
	colour geom.Vec
	height float64
}

// painter paints a texture that repeats, for u and v from 0 to 1.
type painter func(u, v float64) texel

// block is a worn stone, edge texels in from its joint.
func block(u, v, variant, edge float64, pale, dark geom.Vec) texel {
	blotch, grain := broad(u+variant*3, v+variant*5), fine(u, v)
	edge += 0.9*grain + 0.6*blotch
	colour := pale.Lerp(dark, variant).Scale((1 + 0.09*blotch + 0.035*grain) * mix(0.9, 1, smooth(0, 12, edge)))
	return texel{dark.Scale(0.52).Lerp(colour, smooth(0.4, 1.8, edge)), 2.2*smooth(0, 4, edge) + 1.6*blotch + 0.22*grain}
}

func masonry(across, down int, stagger float64, pale, dark geom.Vec) painter {
	return func(u, v float64) texel {
		row := int(v * float64(down))
		along := u + float64(row)*stagger/float64(across)
		return block(u, v, hash2(int(along*float64(across))%across, row), min(seam(along, across), seam(v, down)), pale, dark)
	}
}

// tile is large slabs with a small diamond where they meet.
func tile(u, v float64) texel {
	x, y := seam(u, 2), seam(v, 2)
	if corner := (x + y - 17) * math.Sqrt2 / 2; corner < 0 {
		return block(u, v, 0.5, -corner, rgb(0.50, 0.49, 0.52), rgb(0.44, 0.44, 0.48))
	}
	return block(u, v, hash2(int(u*2), int(v*2)+7), min(x, y, (x+y-17)*math.Sqrt2/2)+0.4, rgb(0.74, 0.70, 0.66), rgb(0.65, 0.63, 0.62))
}

func cobbles(u, v float64) texel {
	variant, edge := cell(u, v, 4, 4)
	return block(u, v, variant, edge*Side/4+0.3, rgb(0.66, 0.63, 0.59), rgb(0.55, 0.54, 0.54))
}

// stud is 1 on a round boss at a distance in from each corner of a panel.
func stud(x, y, inset, radius float64) float64 {
	return smooth(radius, radius-2, length(x-inset, y-inset))
}

func concrete(u, v float64) texel {
	x, y := seam(u, 1), seam(v, 2)
	t := block(u, v, 0.5*hash2(3, int(v*2)), min(x, y)+0.5, rgb(0.66, 0.66, 0.64), rgb(0.54, 0.55, 0.55))
	hole := stud(x, y, 30, 5)
	return texel{t.colour.Scale((1 - 0.4*hole) * (1 + 0.03*fine(u, 0))), 0.6*t.height - 2*hole}
}

func panels(steel geom.Vec, rusty float64) painter {
	return func(u, v float64) texel {
		x, y := seam(u, 2), seam(v, 1)
		if u >= 0.5 {
			y = seam(v, 2)
		}
		edge, variant := min(x, y), hash2(int(u*2), int(u*2)*int(v*2))
		bolt, inlay := stud(x, y, 10, 4), smooth(19, 22, edge)
		colour := steel.Scale(0.93 + 0.14*variant + 0.04*fine(u, 0) + 0.05*broad(u, v) - 0.07*inlay + 0.15*bolt)
		colour = colour.Lerp(rgb(0.50, 0.29, 0.17), rusty*smooth(0, 0.9, broad(v, u)+0.3*fine(u, v)))
		return texel{colour.Scale(mix(0.4, 1, smooth(0.5, 2, edge))), 2*smooth(0, 3, edge) + 2*bolt - 1.5*inlay}
	}
}

func plate(u, v float64) texel {
	x, y := seam(u, 2), seam(v, 2)
	a, b := fract(u*16)-0.5, fract(v*16)-0.5
	if (int(u*16)+int(v*16))%2 == 0 {
		a = -a
	}
	edge := min(x, y)
	tread := smooth(1, 0.6, length((a+b)*1.7, (a-b)*5.5))*smooth(13, 16, edge) + stud(x, y, 8, 3.5)
	shade := (1 + 0.09*broad(u, v) + 0.03*fine(u, v) + 0.12*tread) * mix(0.45, 1, smooth(0.5, 2, edge))
	return texel{rgb(0.46, 0.48, 0.51).Scale(shade), 2*smooth(0, 3, edge) + 1.3*tread}
}

func ribs(u, v float64) texel {
	rib := smooth(1, 5, seam(v, 8)) * smooth(1, 5, seam(u, 1))
	return texel{rgb(0.36, 0.37, 0.41).Scale(mix(0.65, 1, rib) * (1 + 0.1*broad(u, v) + 0.04*fine(0, v))), 3 * rib}
}

func hazard(u, v float64) texel {
	paint := smooth(31, 33, seam(u+v, 2)) * smooth(1.05, 0.8, broad(u, v)+0.4*fine(u, v))
	return texel{rgb(0.17, 0.17, 0.18).Lerp(rgb(0.90, 0.70, 0.16), paint).Scale(1 + 0.08*broad(v, u)), 0.3 * paint}
}

// board is wood whose grain runs along u.
func board(u, v, variant, edge float64) texel {
	grain := fine(variant, v+0.012*broad(u, v+variant))
	colour := rgb(0.60, 0.43, 0.27).Lerp(rgb(0.49, 0.34, 0.23), variant).Scale(1 + 0.09*grain + 0.06*broad(u+variant, v))
	return texel{colour.Scale(mix(0.4, 1, smooth(0.4, 2, edge))), 2*smooth(0, 3, edge) + 0.2*grain}
}

func planks(u, v float64) texel {
	row := int(v * 8)
	return board(u, v, hash2(row, 1), min(seam(v, 8), seam(u+hash2(row, 2), 1)))
}

func crate(u, v float64) texel {
	x, y := seam(u, 1), seam(v, 1)
	frame, brace := 30-min(x, y), 17-math.Abs(u-v)*Side/math.Sqrt2
	var t texel
	switch {
	case max(x, y) < 44 && frame > 0:
		bolt := stud(x, y, 15, 6)
		return texel{rgb(0.36, 0.37, 0.40).Scale(1 + 0.3*bolt + 0.1*broad(u, v)), 9 + 3*bolt}
	case frame > 0 && x < y:
		t = board(v, u, 0, frame)
	case frame > 0:
		t = board(u, v, 0.1, frame)
	case brace > 0:
		t = board(u+v, u-v, 0.2, min(brace, -frame))
	default:
		t = board(u, v, 0.5+0.5*hash2(int(v*6), 5), seam(v, 6))
		return texel{t.colour.Scale(mix(0.6, 1, smooth(0, 14, min(-frame, -brace)))), t.height}
	}
	return texel{t.colour.Scale(1.2), t.height + 4}
}

func rock(pale, dark geom.Vec) painter {
	return func(u, v float64) texel {
		blotch, grain := broad(u, v), fine(u, v)
		variant, edge := cell(u+0.03*blotch, v+0.012*broad(v, u), 3, 9)
		layer := broad(0, v+0.025*blotch)
		colour := pale.Lerp(dark, clamp(0.3+0.45*layer+0.3*variant)).Scale((1 + 0.04*grain) * mix(0.8, 1, smooth(0, 0.04, edge)))
		return texel{colour, 2.5*smooth(0, 0.14, edge)*variant + 4*blotch + 0.3*grain}
	}
}

func sand(u, v float64) texel {
	ripple := math.Abs(fract(u*4+v*9+0.5*broad(u, v)) - 0.5)
	return texel{rgb(0.80, 0.67, 0.49).Scale(1 + 0.04*broad(v, u) + 0.025*fine(u, v)), 2.4*ripple + 0.15*fine(v, u)}
}

func grass(u, v float64) texel {
	tuft := fine(u, v)
	colour := rgb(0.33, 0.48, 0.24).Lerp(rgb(0.47, 0.51, 0.28), 0.4+0.25*broad(2*u, 2*v))
	return texel{colour.Scale(1 + 0.1*tuft), 0.6 * fine(v, u)}
}

// banner hangs chevrons between two borders, around u = 0.
func banner(colour geom.Vec) painter {
	return func(u, v float64) texel {
		x := seam(u, 1)
		mark := smooth(15, 13, seam(v+x/Side*0.8, 2))*smooth(76, 74, x) + smooth(6, 4, math.Abs(x-104))
		fold := math.Sin(u*10*math.Pi + 0.5*broad(u, v))
		return texel{colour.Scale(0.85).Lerp(rgb(0.95, 0.92, 0.85), mark).Scale(0.92 + 0.08*fold + 0.03*fine(u, v)), 0}
	}
}

func grille(u, v float64) texel {
	return texel{colour: rgb(0.9, 0.95, 1).Scale(smooth(7, 5, min(seam(u+v, 4), seam(u-v, 4))))}
}

func lamp(u, v float64) texel {
	edge := min(seam(u, 1), seam(v, 1))
	return texel{colour: rgb(0.2, 0.2, 0.22).Lerp(rgb(1, 0.95, 0.8).Scale(mix(0.8, 1, smooth(24, 80, edge))), smooth(20, 28, edge))}
}

// molten is dark islands in a net of bright veins.
func molten(dark, middle, bright geom.Vec) painter {
	return func(u, v float64) texel {
		_, edge := cell(u+0.06*broad(u, v), v+0.06*broad(v+0.5, u), 5, 5)
		heat := 1 - 3.2*edge + 0.3*broad(u+0.3, v) + 0.05*fine(u, v)
		return texel{colour: dark.Lerp(middle, smooth(-0.1, 0.7, heat)).Lerp(bright, smooth(0.7, 1.15, heat))}
	}
}
