package render

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

var (
	//go:embed surface.kage
	surfaceSource string
	//go:embed sky.kage
	skySource string
	//go:embed held.kage
	heldSource string
	//go:embed smooth.kage
	smoothSource string
)

// cloudsBelow is how far a sea of clouds lies under an arena's lowest brush.
const cloudsBelow = 1400

// program names a shader.
type program int

const (
	// solid, plain and flared draw surfaces on slow machines. Each can do what the one before does,
	// and costs more: plain adds the tint and blending, and flared a moving light.
	solid program = iota
	plain
	flared
	// fine draws surfaces with sharper textures and every moving light.
	fine
	sky
	// held draws the weapon in view on slow machines.
	held
	smooth
	programs
)

// source is a shader's text for a world. What never changes is written into
// it: without a graphics card, each number read from a uniform costs about a
// fiftieth of the frame. For the same reason the shaders ask for no origin,
// which is zero in an unmanaged image.
func (w *World) source(p program, l layout) []byte {
	var text strings.Builder
	text.WriteString(cmp.Or([programs]string{sky: skySource, held: heldSource, smooth: smoothSource}[p], surfaceSource))
	weather := &w.arena.Sky
	taps, flares := [programs]int{solid: 1, plain: 1, flared: 1, fine: 4}, [programs]int{flared: 1, fine: 3}
	fmt.Fprintf(&text, "const taps, flares, solid = %d, %d, %t\n", taps[p], flares[p], p == solid)
	fmt.Fprintf(&text, "const lightLeft, lightTop, cloudCell = %d, %d, %d\n", l.light.X, l.light.Y, material.Cloud)
	fmt.Fprintf(&text, "const cells, columnCells, firstSurface = %d, %d, %d\n", l.cells, l.firstColumn, material.Sprites)
	fmt.Fprintf(&text, "const fog, stars = %.8f, %.8f\n", weather.Fog/1000, weather.Stars)
	fmt.Fprintf(&text, "const overClouds, cloudLevel = %t, %.3f\n", weather.Depths != geom.Vec{}, (w.arena.Bounds.Min.Z-cloudsBelow)/1000)
	vector := func(name string, v geom.Vec) {
		fmt.Fprintf(&text, "func %s() vec3 { return vec3(%f, %f, %f) }\n", name, v.X, v.Y, v.Z)
	}
	vector("fogColour", weather.FogColour)
	vector("zenith", weather.Zenith)
	vector("horizon", weather.Horizon)
	vector("depths", weather.Depths)
	vector("sun", weather.Sun)
	vector("toSun", weather.ToSun)
	return []byte(text.String())
}

// shader compiles a program when it is first needed.
func (r *Renderer) shader(p program) *ebiten.Shader {
	if r.shaders[p] == nil {
		shader, err := ebiten.NewShader(r.world.source(p, r.layout))
		if err != nil {
			panic(err) // a map gives the text nothing but finite numbers, and a test compiles it
		}
		r.shaders[p] = shader
	}
	return r.shaders[p]
}
