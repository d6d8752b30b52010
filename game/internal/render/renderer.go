package render

import (
	"image"
	"math"
	"runtime"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/compose"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

const (
	// settledFrame is the first frame that may compile more shaders than a picture needs.
	settledFrame = 3
	inBrowser    = runtime.GOOS == "js"
)

// Renderer draws scenes in one world, and keeps the particles and animation
// that carry over between them. Use it from Ebitengine's goroutine.
type Renderer struct {
	world    *World
	composer *compose.Composer
	quality  quality
	frames   int

	shaders [programs]*ebiten.Shader
	layout  layout
	// standIns holds, for each cell past those that fit, the one to draw instead.
	standIns []float32
	// textures is the atlas and the lightmap, of which uploaded is the latest.
	textures *ebiten.Image
	uploaded *image.RGBA
	// lightRows is how much of it has been uploaded.
	lightRows int
	// rough is the picture before its edges are smoothed.
	rough   *ebiten.Image
	options ebiten.DrawTrianglesShaderOptions
	// The uniforms are written in place, through these.
	lens, flareAt, flareColour, drift, eye []float32

	corner   image.Point
	batches  []batch
	vertices []ebiten.Vertex
	indices  []uint32
}

func unmanaged(size image.Point) *ebiten.Image {
	return ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true})
}

// New makes a renderer for a world.
func New(w *World) *Renderer { return newRenderer(w, max(ebiten.MaxImageSize(), leastTextureSide)) }

func newRenderer(w *World, maxSide int) *Renderer {
	r := &Renderer{world: w, composer: compose.New(w.arena, w.faces, w.light), lens: make([]float32, 4), drift: make([]float32, 1), eye: make([]float32, 3)}
	r.flareAt, r.flareColour = make([]float32, 4*len(r.composer.Flares)), make([]float32, 3*len(r.composer.Flares))
	r.layout = newLayout(w.atlas.Cells(), w.light.Image().Rect.Dy(), maxSide)
	for cell := r.layout.cells; cell < w.atlas.Cells(); cell++ {
		r.standIns = append(r.standIns, float32(w.atlas.StandIn(cell, r.layout.cells)))
	}
	r.textures = unmanaged(r.layout.size)
	r.options.Images[0] = r.textures
	r.options.Uniforms = map[string]any{"Lens": r.lens, "FlareAt": r.flareAt, "FlareColour": r.flareColour, "Drift": r.drift, "Eye": r.eye}
	return r
}

func (r *Renderer) upload(pixels []byte, to image.Rectangle) {
	r.textures.SubImage(to).(*ebiten.Image).WritePixels(pixels[:4*to.Dx()*to.Dy()])
}

func (r *Renderer) uploadAtlas() {
	const width, height = material.CellWidth, material.CellHeight
	pixels, left := r.world.atlas.Image.Pix, r.layout.firstColumn
	r.upload(pixels, image.Rect(0, 0, width, left*height))
	if right := r.layout.cells - left; right > 0 {
		r.upload(pixels[4*width*height*left:], image.Rect(width, 0, 2*width, right*height))
	}
}

// uploadLight sends the first lightmap whole, and a better one a band in each frame, so that no frame is long.
func (r *Renderer) uploadLight() {
	img, band := r.world.light.Image(), 24
	if r.uploaded == nil {
		band = img.Rect.Dy()
	}
	if img != r.uploaded {
		r.uploaded, r.lightRows = img, 0
	}
	if end := min(r.lightRows+band, img.Rect.Dy()); end > r.lightRows {
		rows := image.Rect(0, r.lightRows, img.Rect.Dx(), end)
		r.upload(img.Pix[img.PixOffset(0, r.lightRows):], rows.Add(r.layout.light))
		r.lightRows = end
	}
}

// Close frees what the renderer holds on the graphics card.
func (r *Renderer) Close() {
	r.textures.Deallocate()
	if r.rough != nil {
		r.rough.Deallocate()
	}
	for _, shader := range r.shaders {
		if shader != nil {
			shader.Deallocate()
		}
	}
}

// Draw covers all of dst with a scene. See Compose for the field of view.
func (r *Renderer) Draw(dst *ebiten.Image, sc *scene.Scene, fovDegrees float64) {
	if !dst.Bounds().Empty() {
		r.Compose(dst.Bounds(), sc, fovDegrees)
		r.present(dst, false)
	}
}

// Compose works out the picture of a scene for some bounds. The field of view
// is the horizontal one of a 16:9 picture; other shapes keep its vertical extent.
func (r *Renderer) Compose(bounds image.Rectangle, sc *scene.Scene, fovDegrees float64) {
	// Outside a frame, Ebitengine would make one more copy of the pixels.
	if r.frames == 0 {
		r.uploadAtlas()
	}
	r.uploadLight()
	r.corner = bounds.Min
	// The first frames need every core, to compile shaders.
	if r.frames++; r.frames == settledFrame+1 {
		go r.world.finishLight()
	}
	r.quality.frame(time.Now())
	r.composer.Compose(sc, fovDegrees, bounds.Dx(), bounds.Dy())
	r.setUniforms(sc.Time)
}

// PaintScreen draws what Compose worked out on the screen itself. That saves a
// copy of the picture, which without a graphics card is a sixth of the frame.
func (r *Renderer) PaintScreen(screen ebiten.FinalScreen) {
	var info ebiten.DebugInfo
	ebiten.ReadDebugInfo(&info)
	r.present(screen, info.GraphicsLibrary == ebiten.GraphicsLibraryOpenGL)
}

// present paints on an image or the screen. On OpenGL's screen, shaders count rows from the bottom.
func (r *Renderer) present(dst ebiten.FinalScreen, rowsUpwards bool) {
	r.lens[3] = r.lens[2]
	if rowsUpwards && !r.quality.fine {
		r.lens[3] = -r.lens[2]
	}
	// A driver compiles a shader on first use, which had better not be when the sky comes into view, or at the first shot.
	switch {
	case r.frames == 1:
		r.precompile(sky, dst)
	case r.frames == settledFrame && !inBrowser:
		r.precompile(flared, dst)
	}
	if r.quality.fine {
		r.drawFine(dst)
	} else {
		r.paint(dst)
	}
}

func (r *Renderer) precompile(p program, dst ebiten.FinalScreen) {
	r.drawWith(p, dst, make([]ebiten.Vertex, 1), make([]uint32, 3))
}

func (r *Renderer) drawFine(dst ebiten.FinalScreen) {
	size := dst.Bounds().Size()
	if r.rough == nil || r.rough.Bounds().Size() != size {
		if r.rough != nil {
			r.rough.Deallocate()
		}
		r.rough = unmanaged(size)
	}
	r.paint(r.rough)
	options := ebiten.DrawRectShaderOptions{Images: [4]*ebiten.Image{r.rough}, Blend: ebiten.BlendCopy}
	options.GeoM.Translate(float64(r.corner.X), float64(r.corner.Y))
	dst.DrawRectShader(size.X, size.Y, r.shader(smooth), &options)
}

// paint draws the frame's polygons, in one call for each batch.
func (r *Renderer) paint(dst ebiten.FinalScreen) {
	corner := dst.Bounds().Min
	r.batches = appendBatches(r.batches[:0], r.composer.Frame, r.shading())
	for _, b := range r.batches {
		r.vertices, r.indices = r.vertices[:0], r.indices[:0]
		for _, p := range r.composer.Polygons[b.first:b.end] {
			r.addPolygon(p, corner)
		}
		r.drawWith(b.program, dst, r.vertices, r.indices)
	}
}

// shading is what this frame is drawn with. The first frames, and a browser, which
// stands still while it compiles a shader, do without the solid and flared programs.
func (r *Renderer) shading() shading {
	s := shading{fine: r.quality.fine}
	if r.frames < settledFrame || inBrowser {
		return s
	}
	s.solid = true
	if flare := &r.composer.Flares[0]; flare.Bright() {
		s.flare = flare
	}
	return s
}

func (r *Renderer) addPolygon(p frame.Polygon, corner image.Point) {
	r.indices = r.composer.AppendTriangles(r.indices, p, uint32(len(r.vertices)))
	for _, v := range r.composer.Corners(p) {
		v.DstX, v.DstY = v.DstX+float32(corner.X), v.DstY+float32(corner.Y)
		if past := int(v.Custom3) - r.layout.cells; past >= 0 {
			v.Custom3 = r.standIns[past]
		}
		r.vertices = append(r.vertices, ebiten.Vertex(v))
	}
}

func (r *Renderer) drawWith(p program, dst ebiten.FinalScreen, vertices []ebiten.Vertex, indices []uint32) {
	r.options.Blend = ebiten.BlendSourceOver
	// These are opaque, and without a graphics card blending takes time.
	if p == sky || p == held || p == solid {
		r.options.Blend = ebiten.BlendCopy
	}
	dst.DrawTrianglesShader32(vertices, indices, r.shader(p), &r.options)
}

func (r *Renderer) setUniforms(seconds float64) {
	set := func(to []float32, v geom.Vec) {
		to[0] = float32(v.X)
		to[1] = float32(v.Y)
		to[2] = float32(v.Z)
	}
	s := r.composer
	set(r.lens, geom.V(s.Width/2, s.Height/2, 1/s.Focal))
	set(r.eye, s.Eye.Scale(1.0/1000))
	r.drift[0] = float32(math.Mod(seconds/500, 1))
	for i, f := range s.Flares {
		set(r.flareAt[4*i:], s.CameraSpace(f.Pos))
		r.flareAt[4*i+3] = float32(1 / max(f.Radius*f.Radius, 1))
		set(r.flareColour[3*i:], f.Colour)
	}
}

// Project is the pixel at which the last Draw put a point, through walls too.
// It may lie outside the picture; ok is false behind the camera.
func (r *Renderer) Project(pos geom.Vec) (x, y float64, ok bool) {
	x, y, ok = r.composer.Project(pos)
	return x + float64(r.corner.X), y + float64(r.corner.Y), ok
}
