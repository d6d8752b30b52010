package render

import (
	_ "embed"
	"image"
	"math"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/stage"
	"github.com/lanfall-game/lanfall/game/internal/scene"
)

var (
	//go:embed surface.kage
	surfaceSource []byte
	//go:embed sky.kage
	skySource []byte

	surfaceShader, skyShader = compiled(surfaceSource), compiled(skySource)
)

func compiled(source []byte) func() *ebiten.Shader {
	return sync.OnceValue(func() *ebiten.Shader {
		shader, err := ebiten.NewShader(source)
		if err != nil {
			panic(err) // the source is embedded, and a test compiles it
		}
		return shader
	})
}

// Renderer draws scenes in one world, and keeps the particles and animation
// that carry over between them. Use it from Ebitengine's goroutine.
type Renderer struct {
	world *World
	stage *stage.Stage
	// uploaded is the lightmap that the graphics card has.
	uploaded     *image.RGBA
	surface, sky ebiten.DrawTrianglesShaderOptions
	// The uniforms that change are written in place, through these.
	lens, flareAt, flareColour, clouds []float32

	corner   image.Point
	vertices []ebiten.Vertex
	indices  []uint32
}

// New makes a renderer for a world.
func New(w *World) *Renderer {
	sky := &w.arena.Sky
	cloud := material.Corner(int(material.Cloud))
	r := &Renderer{
		world: w, stage: stage.New(w.arena, w.faces, w.light),
		lens: make([]float32, 3), clouds: []float32{float32(cloud.X), float32(cloud.Y), 0},
	}
	r.flareAt, r.flareColour = make([]float32, 4*len(r.stage.Flares)), make([]float32, 3*len(r.stage.Flares))
	r.uploaded = w.light.Image()
	for i, img := range []*image.RGBA{r.uploaded, w.atlas.Brightness, w.atlas.Hue} {
		r.surface.Images[i] = ebiten.NewImageWithOptions(img.Rect, &ebiten.NewImageOptions{Unmanaged: true})
		r.surface.Images[i].WritePixels(img.Pix)
	}
	r.surface.Uniforms = map[string]any{
		"Lens": r.lens, "FlareAt": r.flareAt, "FlareColour": r.flareColour,
		"Fog": append(floats(nil, sky.FogColour), float32(sky.Fog/1000)),
	}
	r.sky.Images[0], r.sky.Blend = r.surface.Images[1], ebiten.BlendCopy
	r.sky.Uniforms = map[string]any{
		"Zenith": floats(nil, sky.Zenith), "Horizon": floats(nil, sky.Horizon), "FogColour": floats(nil, sky.FogColour),
		"ToSun": floats(nil, sky.ToSun), "Sun": floats(nil, sky.Sun), "Stars": float32(sky.Stars), "Clouds": r.clouds,
	}
	return r
}

func floats(to []float32, v geom.Vec) []float32 {
	return append(to, float32(v.X), float32(v.Y), float32(v.Z))
}

// Close frees the renderer's textures.
func (r *Renderer) Close() {
	for _, img := range r.surface.Images {
		if img != nil {
			img.Deallocate()
		}
	}
}

// Draw covers all of dst with a scene. The field of view is the horizontal one
// of a 16:9 picture; other shapes keep its vertical extent.
func (r *Renderer) Draw(dst *ebiten.Image, sc *scene.Scene, fovDegrees float64) {
	bounds := dst.Bounds()
	if bounds.Empty() {
		return
	}
	if img := r.world.light.Image(); img != r.uploaded {
		r.surface.Images[0].WritePixels(img.Pix)
		r.uploaded = img
	}
	s := r.stage
	r.corner = bounds.Min
	s.Compose(sc, fovDegrees, bounds.Dx(), bounds.Dy())
	r.setUniforms(sc.Time)
	for i, p := range s.Polygons {
		first := uint32(len(r.vertices))
		for k, v := range s.Vertices[p.First:][:p.Count] {
			v.DstX, v.DstY = v.DstX+float32(r.corner.X), v.DstY+float32(r.corner.Y)
			r.vertices = append(r.vertices, ebiten.Vertex(v))
			if k >= 2 {
				r.indices = append(r.indices, first, first+uint32(k)-1, first+uint32(k))
			}
		}
		if i+1 < len(s.Polygons) && s.Polygons[i+1].Sky == p.Sky {
			continue
		}
		if p.Sky {
			dst.DrawTrianglesShader32(r.vertices, r.indices, skyShader(), &r.sky)
		} else {
			dst.DrawTrianglesShader32(r.vertices, r.indices, surfaceShader(), &r.surface)
		}
		r.vertices, r.indices = r.vertices[:0], r.indices[:0]
	}
}

func (r *Renderer) setUniforms(seconds float64) {
	s := r.stage
	floats(r.lens[:0], geom.V(s.Width/2, s.Height/2, 1/s.Focal))
	r.clouds[2] = float32(math.Mod(seconds/500, 1))
	for i, f := range s.Flares {
		offset := f.Pos.Sub(s.Eye)
		floats(r.flareAt[4*i:4*i], geom.V(offset.Dot(s.Right), -offset.Dot(s.Up), offset.Dot(s.Forward)))
		r.flareAt[4*i+3] = float32(1 / max(f.Radius*f.Radius, 1))
		floats(r.flareColour[3*i:3*i], f.Colour)
	}
}

// Project is the pixel at which the last Draw put a point, through walls too.
// It may lie outside the picture; ok is false behind the camera.
func (r *Renderer) Project(pos geom.Vec) (x, y float64, ok bool) {
	x, y, ok = r.stage.Project(pos)
	return x + float64(r.corner.X), y + float64(r.corner.Y), ok
}
