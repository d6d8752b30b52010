package material

import "github.com/lanfall-game/lanfall/entities/geom"

var rgb = geom.V

var (
	orange = rgb(1, 0.56, 0.12)
	blue   = rgb(0.16, 0.47, 1)
)

var catalogue = []Material{
	Plain:  {paint: func(_, _ float64) texel { return texel{colour: rgb(1, 1, 1)} }},
	Bevel:  {paint: bevel},
	Vents:  {paint: vents},
	Cloth:  {paint: cloth},
	Glow:   sprite(glow),
	Puff:   sprite(puff),
	Ring:   sprite(ring),
	Flash:  sprite(flash),
	Streak: sprite(streak),
	Scorch: sprite(scorch),
	Disc:   sprite(disc),
	Cloud:  {paint: func(u, v float64) texel { return texel{colour: rgb(1, 1, 1).Scale(0.5 + 0.5*broad(u, v))} }},

	{Name: "stone", Size: 128, paint: masonry(2, 4, 0.5, rgb(0.72, 0.68, 0.63), rgb(0.62, 0.61, 0.61))},
	{Name: "slate", Size: 128, paint: masonry(2, 4, 0.5, rgb(0.45, 0.47, 0.54), rgb(0.38, 0.39, 0.45))},
	{Name: "brick", Size: 128, paint: masonry(4, 10, 0.5, rgb(0.68, 0.42, 0.33), rgb(0.53, 0.36, 0.31))},
	{Name: "sandstone", Size: 128, paint: masonry(2, 3, 1.0/3, rgb(0.82, 0.70, 0.52), rgb(0.76, 0.61, 0.45))},
	{Name: "tile", Size: 128, paint: tile},
	{Name: "paving", Size: 128, paint: cobbles},
	{Name: "concrete", Size: 128, paint: concrete},
	{Name: "metal", Size: 128, paint: panels(rgb(0.47, 0.53, 0.58), 0.15)},
	{Name: "rust", Size: 128, paint: panels(rgb(0.56, 0.45, 0.37), 0.7)},
	{Name: "plate", Size: 128, paint: plate},
	{Name: "boiler", Size: 128, paint: boiler},
	{Name: "girder", Size: 32, paint: girder},
	{Name: "corrugated", Size: 160, paint: corrugated},
	{Name: "grating", Size: 96, paint: grating},
	{Name: "glaze_teal", Size: 96, paint: glazed(8, 8, 0, rgb(0.22, 0.68, 0.66), rgb(0.13, 0.52, 0.58))},
	{Name: "glaze_navy", Size: 64, paint: glazed(8, 8, 0, rgb(0.20, 0.42, 0.72), rgb(0.14, 0.31, 0.58))},
	{Name: "glaze_white", Size: 96, paint: glazed(4, 8, 0.5, rgb(0.86, 0.91, 0.87), rgb(0.74, 0.84, 0.82))},
	{Name: "mosaic", Size: 128, paint: mosaic},
	{Name: "verdigris", Size: 128, paint: panels(rgb(0.32, 0.60, 0.52), 0.55)},
	{Name: "caustics", Size: 224, Flow: 0.03, paint: caustics},
	{Name: "cascade", Size: 160, Flow: 1.1, Clarity: 0.4, Shine: rgb(0.12, 0.3, 0.36), paint: cascade},
	{Name: "marble", Size: 128, paint: marble(1, 2, rgb(0.64, 0.63, 0.64), rgb(0.32, 0.33, 0.42))},
	{Name: "starred", Size: 128, paint: starred},
	{Name: "molten", Size: 160, Flow: 0.12, Shine: rgb(1, 0.48, 0.12), paint: poured},
	{Name: "*magma", Size: 192, Flow: 0.03, Shine: rgb(1, 0.48, 0.12), paint: poured},
	{Name: "trim", Size: 64, paint: ribs},
	{Name: "hazard", Size: 64, paint: hazard},
	{Name: "wood", Size: 128, paint: planks},
	{Name: "crate", Size: 64, paint: crate},
	{Name: "rock", Size: 256, paint: rock(rgb(0.52, 0.51, 0.48), rgb(0.40, 0.41, 0.40))},
	{Name: "cliff", Size: 384, paint: rock(rgb(0.80, 0.55, 0.37), rgb(0.62, 0.37, 0.27))},
	{Name: "sand", Size: 256, paint: sand},
	{Name: "grass", Size: 192, paint: grass},
	{Name: "roof_orange", Size: 96, paint: masonry(6, 8, 0.5, rgb(0.78, 0.42, 0.17), rgb(0.64, 0.32, 0.15))},
	{Name: "roof_blue", Size: 96, paint: masonry(6, 8, 0.5, rgb(0.22, 0.40, 0.76), rgb(0.18, 0.30, 0.60))},
	{Name: "banner_orange", Size: 128, paint: banner(orange)},
	{Name: "banner_blue", Size: 128, paint: banner(blue)},
	{Name: "grille", Size: 64, Cutout: true, paint: grille},
	{Name: "glass", Size: 128, Clarity: 0.72, paint: panels(rgb(0.62, 0.82, 0.88), 0)},
	{Name: "lamp", Size: 32, Shine: rgb(0.5, 0.46, 0.38), paint: lamp},
	neon("glow_white", rgb(1, 0.92, 0.78)),
	neon("glow_orange", orange),
	neon("glow_blue", blue),
	neon("glow_cyan", rgb(0.2, 0.9, 1)),
	neon("glow_green", rgb(0.45, 1, 0.35)),
	neon("glow_violet", rgb(0.72, 0.40, 1)),
	{Name: "*lava", Size: 192, Flow: 0.02, Shine: rgb(1, 0.36, 0.08), paint: molten(rgb(0.30, 0.04, 0.02), rgb(1, 0.34, 0.04), rgb(1, 0.85, 0.35))},
	{Name: "*slime", Size: 192, Flow: 0.03, Shine: rgb(0.25, 0.7, 0.1), paint: molten(rgb(0.08, 0.26, 0.04), rgb(0.30, 0.72, 0.08), rgb(0.75, 1, 0.35))},
	{Name: "*teleport", Size: 128, Flow: 0.25, Shine: rgb(0.55, 0.3, 1), paint: molten(rgb(0.10, 0.03, 0.28), rgb(0.45, 0.22, 0.95), rgb(0.9, 0.8, 1))},
	{Name: "*water", Size: 160, Flow: 0.04, Clarity: 0.4, paint: molten(rgb(0.14, 0.40, 0.52), rgb(0.22, 0.54, 0.66), rgb(0.6, 0.86, 0.92))},
}

func neon(name string, colour geom.Vec) Material {
	pale := colour.Lerp(rgb(1, 1, 1), 0.22)
	return Material{Name: name, Size: 64, Shine: colour, paint: func(_, _ float64) texel { return texel{colour: pale} }}
}

// sprite is white, with a coverage given for x and y from -1 to 1.
func sprite(coverage func(x, y float64) float64) Material {
	return Material{Cutout: true, paint: func(u, v float64) texel {
		return texel{colour: rgb(1, 1, 1).Scale(clamp(coverage(2*u-1, 2*v-1)))}
	}}
}
