// Package raster draws frames without a graphics card: slowly and more
// plainly, for previews and tests.
package raster

import (
	"image"
	"image/color"
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// Scan visits the pixels of a picture whose middles lie in a convex polygon,
// with the polygon's values there and at the next pixel to the right.
func Scan(polygon []frame.Vertex, width, height int, visit func(x, y int, here, next *frame.Vertex)) {
	first := func(x float32, limit int) int { return max(0, min(int(math.Ceil(float64(x)-0.5)), limit)) }
	top, bottom := height, 0
	for _, v := range polygon {
		top, bottom = min(top, first(v.DstY, height)), max(bottom, first(v.DstY, height))
	}
	here, next := new(frame.Vertex), new(frame.Vertex)
	for y := top; y < bottom; y++ {
		middle := float32(y) + 0.5
		left, right := frame.Vertex{DstX: math.MaxFloat32}, frame.Vertex{DstX: -1}
		for i := range polygon {
			a, b := &polygon[i], &polygon[(i+1)%len(polygon)]
			if a.DstY > b.DstY {
				a, b = b, a
			}
			if a.DstY <= middle && middle < b.DstY {
				v := a.Lerp(b, (middle-a.DstY)/(b.DstY-a.DstY))
				if v.DstX < left.DstX {
					left = v
				}
				if v.DstX > right.DstX {
					right = v
				}
			}
		}
		at := func(x int) frame.Vertex { return left.Lerp(&right, (float32(x)+0.5-left.DstX)/(right.DstX-left.DstX)) }
		start, end := first(left.DstX, width), first(right.DstX, width)
		*next = at(start)
		for x := start; x < end; x++ {
			here, next = next, here
			*next = at(x + 1)
			visit(x, y, here, next)
		}
	}
}

// Paint draws a finished frame.
func Paint(f *frame.Frame, atlas *material.Atlas, lightmap *image.RGBA, sky *arena.Sky) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, int(f.Width), int(f.Height)))
	for _, p := range f.Polygons {
		Scan(f.Corners(p), img.Rect.Dx(), img.Rect.Dy(), func(x, y int, here, next *frame.Vertex) {
			var colour geom.Vec
			if p.Kind == frame.Sky {
				up := geom.V(float64(here.Custom0), float64(here.Custom1), float64(here.Custom2)).Unit().Z
				low := 1 - max(up, 0)
				colour = sky.Zenith.Lerp(sky.Horizon, low*low*low).Lerp(sky.FogColour, max(0, min(-10*up, 1)))
			} else {
				own, alpha := shade(here, next, atlas, lightmap, sky)
				colour = own.Along(toVec(img.RGBAAt(x, y)), 1-alpha)
			}
			c := colour.Max(geom.Vec{}).Min(geom.V(1, 1, 1)).Scale(255)
			img.SetRGBA(x, y, color.RGBA{uint8(c.X), uint8(c.Y), uint8(c.Z), 255})
		})
	}
	return img
}

func toVec(c color.RGBA) geom.Vec {
	return geom.V(float64(c.R), float64(c.G), float64(c.B)).Scale(1.0 / 255)
}

func shade(here, next *frame.Vertex, atlas *material.Atlas, lightmap *image.RGBA, sky *arena.Sky) (colour geom.Vec, alpha float64) {
	place := func(v *frame.Vertex) geom.Vec {
		return geom.V(float64(v.Custom0/v.Custom2), float64(v.Custom1/v.Custom2), 0)
	}
	uv := place(here)
	texel, coverage := atlas.Sample(int(here.Custom3), uv.X, uv.Y, 1.5*uv.Dist(place(next)))

	s, across := math.Modf(float64(here.SrcX / here.Custom2))
	t, down := math.Modf(float64(here.SrcY / here.Custom2))
	row := func(y int) geom.Vec {
		return toVec(lightmap.RGBAAt(int(s), y)).Lerp(toVec(lightmap.RGBAAt(int(s)+1, y)), across)
	}
	light := row(int(t)).Lerp(row(int(t)+1), down).Scale(2)

	colour = geom.V(texel.X*light.X*float64(here.ColorR), texel.Y*light.Y*float64(here.ColorG), texel.Z*light.Z*float64(here.ColorB))
	alpha = coverage * float64(here.ColorA)
	return colour.Lerp(sky.FogColour.Scale(alpha), min(sky.Fog/1000/float64(here.Custom2), 0.55)), alpha
}

// Halve shrinks a picture to half its size, which smooths its edges.
func Halve(img *image.RGBA) *image.RGBA {
	half := image.NewRGBA(image.Rectangle{Max: img.Rect.Size().Div(2)})
	for i := range half.Pix {
		at := i/half.Stride*2*img.Stride + i%half.Stride/4*8 + i%4
		half.Pix[i] = uint8((int(img.Pix[at]) + int(img.Pix[at+4]) + int(img.Pix[at+img.Stride]) + int(img.Pix[at+img.Stride+4])) / 4)
	}
	return half
}
