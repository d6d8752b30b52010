package frame

import (
	"math"

	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
)

// Point is a corner of a polygon, and its place in the texture.
type Point struct {
	Pos  geom.Vec
	U, V float32
	// s and t are its place in the lightmap, counted from the luxel that is unlit.
	s, t float32
}

func (a *Point) lerp(b *Point, share float64) Point {
	k := float32(share)
	return Point{a.Pos.Lerp(b.Pos, share), a.U + (b.U-a.U)*k, a.V + (b.V-a.V)*k, a.s + (b.s-a.s)*k, a.t + (b.t-a.t)*k}
}

// Paint is a material's cell in the atlas, and a premultiplied colour to multiply it by.
type Paint struct{ Cell, R, G, B, A float32 }

// keep appends the part of a polygon whose scalar product with normal is at
// least dist. Cuts run from the kept end, so neighbours get the same point.
func keep(out, polygon []Point, normal geom.Vec, dist float64) []Point {
	if len(polygon) == 0 {
		return out
	}
	a := &polygon[len(polygon)-1]
	ha := a.Pos.Dot(normal) - dist
	for i := range polygon {
		b := &polygon[i]
		hb := b.Pos.Dot(normal) - dist
		if ha > 0 && hb < 0 {
			out = append(out, a.lerp(b, ha/(ha-hb)))
		} else if ha < 0 && hb > 0 {
			out = append(out, b.lerp(a, hb/(hb-ha)))
		}
		if hb >= 0 {
			out = append(out, *b)
		}
		a, ha = b, hb
	}
	return out
}

// project clips a polygon to the picture and appends its vertices. The result may be empty.
func (f *Frame) project(polygon []Point, paint *Paint, drift float32) Polygon {
	all, some := uint8(0xff), uint8(0)
	points := append(f.clipped[:0], polygon...)
	for i := range points {
		points[i].Pos = f.clipSpace(points[i].Pos.Sub(f.Eye))
		code := outcode(points[i].Pos)
		all, some = all&code, some|code
	}
	for i := 0; all == 0 && some != 0; i, some = i+1, some>>1 {
		if some&1 != 0 {
			dist := 0.0
			if i == 0 {
				dist = near
			}
			points, f.spare = keep(f.spare[:0], points, edges[i], dist), points
		}
	}
	f.clipped = points
	if all != 0 || len(points) < 3 {
		return Polygon{}
	}
	first := len(f.Vertices)
	for i := range points {
		p := &points[i]
		inverse := 1 / p.Pos.Z
		w := float32(inverse)
		f.Vertices = append(f.Vertices, Vertex{
			snap((p.Pos.X*inverse + 1) * f.Width / 2), snap((p.Pos.Y*inverse + 1) * f.Height / 2), (p.s + light.Unlit) * w, (p.t + light.Unlit) * w,
			paint.R, paint.G, paint.B, paint.A,
			(p.U + drift) * w, (p.V + drift/2) * w, w, paint.Cell,
		})
	}
	return Polygon{First: int32(first), Count: int32(len(points))}
}

// snap rounds a coordinate to the grid of graphics cards, so that they draw the edges that coverage expects.
func snap(x float64) float32 { return float32(math.RoundToEven(x*256) / 256) }

// crop cuts the newest polygon down to r. All of a vertex's values are linear on the screen.
func (f *Frame) crop(p Polygon, r rect) Polygon {
	for _, edge := range [...][3]int{{1, 0, r.left}, {-1, 0, -r.right}, {0, 1, r.top}, {0, -1, -r.bottom}} {
		height := func(v *Vertex) float32 { return v.DstX*float32(edge[0]) + v.DstY*float32(edge[1]) - float32(edge[2]) }
		f.cropped = append(f.cropped[:0], f.Vertices[p.First:]...)
		f.Vertices = f.Vertices[:p.First]
		for i := range f.cropped {
			a, b := &f.cropped[i], &f.cropped[(i+1)%len(f.cropped)]
			ha, hb := height(a), height(b)
			if ha >= 0 {
				f.Vertices = append(f.Vertices, *a)
			}
			if ha*hb < 0 {
				f.Vertices = append(f.Vertices, a.Lerp(b, ha/(ha-hb)))
			}
		}
	}
	p.Count = int32(len(f.Vertices)) - p.First
	return p
}

// Lerp is the vertex a share of the way to another of the same polygon.
func (a *Vertex) Lerp(b *Vertex, share float32) Vertex {
	mix := func(x, y float32) float32 { return x + (y-x)*share }
	v := *a
	v.DstX, v.DstY, v.SrcX, v.SrcY = mix(a.DstX, b.DstX), mix(a.DstY, b.DstY), mix(a.SrcX, b.SrcX), mix(a.SrcY, b.SrcY)
	v.Custom0, v.Custom1, v.Custom2 = mix(a.Custom0, b.Custom0), mix(a.Custom1, b.Custom1), mix(a.Custom2, b.Custom2)
	return v
}
