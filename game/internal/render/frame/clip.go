package frame

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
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
	first := len(f.Vertices)
	// Most polygons are wholly inside, so their vertices are written on the way.
	f.Vertices = slices.Grow(f.Vertices, len(polygon))[:first+len(polygon)]
	vertices := f.Vertices[first:]
	all, some := uint8(0xff), uint8(0)
	for i := range polygon {
		p := &polygon[i]
		pos := f.clipSpace(p.Pos.Sub(f.Eye))
		code := outcode(pos)
		if all, some = all&code, some|code; some == 0 {
			f.write(&vertices[i], pos, p, paint, drift)
		}
	}
	if some != 0 {
		f.Vertices = f.Vertices[:first]
		for i, points := 0, f.clip(polygon, all, some); i < len(points); i++ {
			f.Vertices = append(f.Vertices, Vertex{})
			f.write(&f.Vertices[first+i], points[i].Pos, &points[i], paint, drift)
		}
	}
	if len(f.Vertices) < first+3 {
		f.Vertices = f.Vertices[:first]
	}
	return Polygon{First: int32(first), Count: int32(len(f.Vertices) - first)}
}

// clip is the part of a polygon inside the picture, in clip space, given the
// edges that all and that some of its points are outside of.
func (f *Frame) clip(polygon []Point, all, some uint8) []Point {
	if all != 0 {
		return nil
	}
	f.clipped = append(f.clipped[:0], polygon...)
	for i := range polygon {
		f.clipped[i].Pos = f.clipSpace(polygon[i].Pos.Sub(f.Eye))
	}
	for i, dist := range [len(edges)]float64{near} {
		if some>>i&1 != 0 {
			f.clipped, f.spare = keep(f.spare[:0], f.clipped, edges[i], dist), f.clipped
		}
	}
	return f.clipped
}

// write makes the vertex of a point that is at pos in clip space.
func (f *Frame) write(v *Vertex, pos geom.Vec, p *Point, paint *Paint, drift float32) {
	inverse := 1 / pos.Z
	w := float32(inverse)
	v.DstX, v.DstY = snap((pos.X*inverse+1)*f.Width*0.5), snap((pos.Y*inverse+1)*f.Height*0.5)
	v.SrcX, v.SrcY = (p.s+light.Unlit)*w, (p.t+light.Unlit)*w
	v.ColorR, v.ColorG, v.ColorB, v.ColorA = paint.R, paint.G, paint.B, paint.A
	v.Custom0, v.Custom1, v.Custom2, v.Custom3 = (p.U+drift)*w, p.V*w, w, paint.Cell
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
