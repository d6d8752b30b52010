package frame

import (
	"slices"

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

// between sets p in place: copying whole points about is most of what cutting would cost.
func (p *Point) between(a, b *Point, share float64) {
	k := float32(share)
	p.Pos = a.Pos.Lerp(b.Pos, share)
	p.U, p.V, p.s, p.t = a.U+(b.U-a.U)*k, a.V+(b.V-a.V)*k, a.s+(b.s-a.s)*k, a.t+(b.t-a.t)*k
}

// Paint is a material's cell in the atlas, and a premultiplied colour to multiply it by.
type Paint struct{ Cell, R, G, B, A float32 }

// keep appends the part of a polygon whose scalar product with normal is at
// least dist. Cuts run from the kept end, so neighbours get the same point.
func keep(out, polygon []Point, normal geom.Vec, dist float64) []Point {
	if len(polygon) == 0 {
		return out
	}
	n := len(out)
	out = slices.Grow(out, 2*len(polygon))[:n+2*len(polygon)]
	a := &polygon[len(polygon)-1]
	ha := a.Pos.Dot(normal) - dist
	for i := range polygon {
		b := &polygon[i]
		hb := b.Pos.Dot(normal) - dist
		if ha*hb < 0 {
			if ha > 0 {
				out[n].between(a, b, ha/(ha-hb))
			} else {
				out[n].between(b, a, hb/(hb-ha))
			}
			n++
		}
		if hb >= 0 {
			out[n] = *b
			n++
		}
		a, ha = b, hb
	}
	return out[:n]
}

// project clips a polygon to the picture and appends its vertices. The result may be empty.
func (f *Frame) project(polygon []Point, paint *Paint, drift float32) Polygon {
	all, some := uint8(0xff), uint8(0)
	points := slices.Grow(f.clipped[:0], len(polygon))[:len(polygon)]
	for i := range polygon {
		from, to := &polygon[i], &points[i]
		pos := f.clipSpace(from.Pos.Sub(f.Eye))
		to.Pos, to.U, to.V, to.s, to.t = pos, from.U+drift, from.V+drift/2, from.s+light.Unlit, from.t+light.Unlit
		code := outcode(pos)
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
	f.Vertices = slices.Grow(f.Vertices, len(points))[:first+len(points)]
	vertices, halfWidth, halfHeight := f.Vertices[first:], f.Width/2, f.Height/2
	for i := range points {
		p, v := &points[i], &vertices[i]
		inverse := 1 / p.Pos.Z
		w := float32(inverse)
		v.DstX, v.DstY, v.SrcX, v.SrcY = snap((p.Pos.X*inverse+1)*halfWidth), snap((p.Pos.Y*inverse+1)*halfHeight), p.s*w, p.t*w
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = paint.R, paint.G, paint.B, paint.A
		v.Custom0, v.Custom1, v.Custom2, v.Custom3 = p.U*w, p.V*w, w, paint.Cell
	}
	return Polygon{First: int32(first), Count: int32(len(points))}
}

// snap rounds a coordinate to the grid of graphics cards, so that they draw the edges that coverage expects.
func snap(x float64) float32 { return float32(int32(x*256+0.5)) / 256 }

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
