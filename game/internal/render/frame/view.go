package frame

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

// near is the least depth that is drawn.
const near = 1.0

// View is a camera and the picture that it fills.
type View struct {
	Eye, Forward, Right, Up geom.Vec
	Width, Height           float64
	// Focal is how many pixels a unit covers at a depth of one.
	Focal float64
	// across and down take a point to coordinates that equal its depth at the picture's edges.
	across, down geom.Vec
}

func newView(c scene.Camera, fovDegrees float64, width, height int) View {
	turn := mgl64.Rotate3DZ(c.Yaw).Mul3(mgl64.Rotate3DY(-c.Pitch)).Mul3(mgl64.Rotate3DX(c.Roll))
	v := View{
		Eye: c.Pos, Width: float64(width), Height: float64(height),
		Forward: geom.V(turn.Col(0).Elem()), Right: geom.V(turn.Col(1).Elem()).Scale(-1), Up: geom.V(turn.Col(2).Elem()),
	}
	v.zoom(fovDegrees)
	return v
}

func (v *View) zoom(fovDegrees float64) {
	v.Focal = v.Height * 8 / 9 / math.Tan(mgl64.DegToRad(mgl64.Clamp(fovDegrees, 10, 170))/2)
	v.across, v.down = v.Right.Scale(2*v.Focal/v.Width), v.Up.Scale(-2*v.Focal/v.Height)
}

// Depth is how far ahead of the eye p is.
func (v *View) Depth(p geom.Vec) float64 { return p.Sub(v.Eye).Dot(v.Forward) }

// CameraSpace is how far p is to the right of the eye, below it and ahead of it.
func (v *View) CameraSpace(p geom.Vec) geom.Vec {
	offset := p.Sub(v.Eye)
	return geom.V(offset.Dot(v.Right), -offset.Dot(v.Up), offset.Dot(v.Forward))
}

// Touches reports whether a polygon on the screen may reach into a sphere.
func (v *View) Touches(polygon []Vertex, centre geom.Vec, radius float64) bool {
	var bounds geom.Box
	for i := range polygon {
		corner := &polygon[i]
		p := geom.V((float64(corner.DstX)-v.Width/2)/v.Focal, (float64(corner.DstY)-v.Height/2)/v.Focal, 1).Scale(1 / float64(corner.Custom2))
		if i == 0 {
			bounds = geom.Box{Min: p, Max: p}
		}
		bounds = bounds.Union(geom.Box{Min: p, Max: p})
	}
	centre = v.CameraSpace(centre)
	return len(polygon) > 0 && bounds.Nearest(centre).Dist(centre) < radius
}

// Project is p's pixel, which may be off the picture. It fails behind the eye.
func (v *View) Project(p geom.Vec) (x, y float64, ok bool) {
	c := v.clipSpace(p.Sub(v.Eye))
	if c.Z < near {
		return 0, 0, false
	}
	return (c.X/c.Z + 1) * v.Width / 2, (c.Y/c.Z + 1) * v.Height / 2, true
}

// Through is the direction through a pixel, with a depth of one.
func (v *View) Through(x, y float64) geom.Vec {
	return v.Forward.Along(v.Right, (x-v.Width/2)/v.Focal).Along(v.Up, (v.Height/2-y)/v.Focal)
}

func (v *View) clipSpace(offset geom.Vec) geom.Vec {
	return geom.Vec{X: offset.Dot(v.across), Y: offset.Dot(v.down), Z: offset.Dot(v.Forward)}
}

// edges are the frustum's planes in clip space, facing in. The first lies at near.
var edges = [...]geom.Vec{{Z: 1}, {X: 1, Z: 1}, {X: -1, Z: 1}, {Y: 1, Z: 1}, {Y: -1, Z: 1}}

// outcode has a bit for each of edges that a point in clip space is outside of.
func outcode(c geom.Vec) (code uint8) {
	if c.Z < near {
		code = 1
	}
	if c.X < -c.Z {
		code |= 2
	}
	if c.X > c.Z {
		code |= 4
	}
	if c.Y < -c.Z {
		code |= 8
	}
	if c.Y > c.Z {
		code |= 16
	}
	return code
}

// inFrustum reports whether a sphere may reach into the picture.
func (v *View) inFrustum(centre geom.Vec, radius float64) bool {
	c := v.clipSpace(centre.Sub(v.Eye))
	return c.Z > -radius && math.Abs(c.X)-c.Z < radius*(1+2*v.Focal/v.Width) && math.Abs(c.Y)-c.Z < radius*(1+2*v.Focal/v.Height)
}

// footprint is the pixels that a box may touch.
func (v *View) footprint(b *geom.Box) (r rect, ok bool) {
	var corners [8]geom.Vec
	size := b.Max.Sub(b.Min)
	corners[0] = v.clipSpace(b.Min.Sub(v.Eye))
	corners[1] = corners[0].Along(geom.Vec{X: v.across.X, Y: v.down.X, Z: v.Forward.X}, size.X)
	y, z := geom.V(v.across.Y, v.down.Y, v.Forward.Y).Scale(size.Y), geom.V(v.across.Z, v.down.Z, v.Forward.Z).Scale(size.Z)
	corners[2], corners[3] = corners[0].Add(y), corners[1].Add(y)
	for i := range 4 {
		corners[4+i] = corners[i].Add(z)
	}
	all := uint8(0xff)
	r = rect{math.MaxInt32, math.MaxInt32, math.MinInt32, math.MinInt32}
	take := func(c geom.Vec) {
		scale := 0.5 / c.Z
		x, y := int((c.X*scale+0.5)*v.Width), int((c.Y*scale+0.5)*v.Height)
		r = rect{min(r.left, x), min(r.top, y), max(r.right, x+1), max(r.bottom, y+1)}
	}
	for i, c := range corners {
		all &= outcode(c)
		if c.Z >= near {
			take(c)
			continue
		}
		for _, axis := range [...]int{1, 2, 4} {
			if other := corners[i^axis]; other.Z >= near {
				take(c.Lerp(other, (near-c.Z)/(other.Z-c.Z)))
			}
		}
	}
	r = rect{max(r.left, 0), max(r.top, 0), min(r.right, int(v.Width)), min(r.bottom, int(v.Height))}
	return r, all == 0 && r.left < r.right && r.top < r.bottom
}
