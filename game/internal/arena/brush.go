package arena

import (
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
	"github.com/lanfall-game/lanfall/game/internal/arena/picture"
)

// Content is what fills a brush.
type Content uint8

// The contents. Those up to Clip stop players, and those up to Fence stop shots.
const (
	Solid Content = iota
	// SkyContent is the sky: it is drawn as such, and lets the sun in.
	SkyContent
	// Fence can be seen through.
	Fence
	// Clip is invisible.
	Clip
	// Decor is drawn and stops nothing.
	Decor
	// Portal is the shimmering surface of a teleporter.
	Portal
	Water
	Slime
	Lava
	// nothing marks the helpers of map compilers, such as hints.
	nothing
)

// Liquid reports whether players swim in c.
func (c Content) Liquid() bool { return c >= Water && c <= Lava }

func stopsPlayers(c Content) bool { return c <= Clip }
func stopsShots(c Content) bool   { return c <= Fence }
func stopsSight(c Content) bool   { return c == Solid }

// Brush is a convex solid.
type Brush struct {
	Faces   []Face
	Bounds  geom.Box
	Content Content
	// Facet is set for a thin slab behind one flat piece of a curved patch, and
	// for a polygon of a mesh, which has no thickness.
	Facet bool
}

// Face is one side of a brush.
type Face struct {
	Plane   convex.Plane
	Polygon convex.Polygon
	// Texture is in lower case, and Folder is the path before it.
	Texture, Folder string
	// Content is what the face looks like, where that differs from its brush.
	Content Content
	// Texels gives a point's place in the texture, as its height above two
	// planes whose normals are not of unit length. Only drawing may use it.
	Texels [2]convex.Plane
	// Repeats is set if Texels counts copies of the texture instead of its pixels.
	Repeats bool
	// Picture is the map maker's own texture, or nil.
	Picture *picture.Picture
	// Curve is set on the visible side of a patch.
	Curve *Curve
}

// Drawn reports whether the face can be seen.
func (f *Face) Drawn() bool { return f.Content != Clip && f.Content != nothing }

var (
	errDegenerate = errors.New("it encloses no space")
	errOpen       = errors.New("its faces do not close")
)

// makeBrush works out the polygons of a brush that is moved by shift.
func makeBrush(src mapfile.Brush, shift geom.Vec, textures *textureReader) (Brush, error) {
	faces := make([]Face, 0, len(src.Faces))
	readings := make([]reading, 0, 8)
	for _, f := range src.Faces {
		plane, ok := mapfile.PlaneThrough(f.Points, shift)
		if !ok || slices.ContainsFunc(faces, func(g Face) bool { return g.Plane.Same(plane) }) {
			continue
		}
		faces = append(faces, Face{Plane: plane, Texels: texels(f, plane.Normal), Repeats: f.Matrix != nil})
		readings = append(readings, textures.read(f))
	}
	for i := range faces {
		polygon := faces[i].Plane.Square()
		for j := 0; j < len(faces) && polygon != nil; j++ {
			if j != i {
				_, polygon = polygon.Split(faces[j].Plane)
			}
		}
		for k, p := range polygon {
			polygon[k] = geom.V(snap(p.X), snap(p.Y), snap(p.Z))
		}
		faces[i].Polygon = polygon
	}
	b, kept := Brush{Faces: faces[:0]}, readings[:0]
	for i, f := range faces {
		if len(f.Polygon) >= 3 {
			b.Faces, kept = append(b.Faces, f), append(kept, readings[i])
		}
	}
	if len(b.Faces) == 0 {
		return b, errDegenerate
	}
	b.Bounds = b.Faces[0].Polygon.Bounds()
	thick := false
	for _, f := range b.Faces {
		b.Bounds = b.Bounds.Union(f.Polygon.Bounds())
		thick = thick || f.Polygon.Side(b.Faces[0].Plane) == convex.Back
	}
	switch size := b.Bounds.Max.Sub(b.Bounds.Min); {
	case max(size.X, size.Y, size.Z) > convex.Reach/2:
		return b, errOpen
	case len(b.Faces) < 4 || !thick:
		return b, errDegenerate
	}
	textures.apply(&b, kept)
	return b, nil
}

// snap removes the rounding error from a coordinate that is meant to be whole.
func snap(x float64) float64 {
	if whole := math.Round(x); math.Abs(x-whole) < 1e-4 {
		return whole
	}
	return x
}

// texels works out the texture's axes, which a Standard face leaves implicit.
func texels(f mapfile.Face, normal geom.Vec) (out [2]convex.Plane) {
	if f.Matrix != nil {
		s, t := mapfile.MatrixAxes(normal)
		for i, row := range f.Matrix {
			out[i] = convex.Plane{Normal: s.Scale(row.X).Along(t, row.Y), Dist: -math.Mod(row.Z, 1)}
		}
		return out
	}
	axes := f.Axes
	if axes == [2]geom.Vec{} {
		axes = NearestAxes(normal)
		turn := geom.Angle(math.Mod(f.Rotation, 360) * math.Pi / 180)
		sin, cos := geom.Sin(turn), geom.Cos(turn)
		axes = [2]geom.Vec{axes[0].Scale(cos).Along(axes[1], -sin), axes[1].Scale(cos).Along(axes[0], sin)}
	}
	for i, scale := range f.Scale {
		if math.Abs(scale) < 1e-3 {
			scale = 1
		}
		out[i] = convex.Plane{Normal: axes[i].Unit().Scale(1 / scale), Dist: -math.Mod(f.Offset[i], 4096)}
	}
	return out
}

// NearestAxes are the directions of an unturned texture on a face: across, then down.
func NearestAxes(normal geom.Vec) [2]geom.Vec {
	x, y, z := math.Abs(normal.X), math.Abs(normal.Y), math.Abs(normal.Z)
	switch {
	case z >= x && z >= y:
		return [2]geom.Vec{{X: 1}, {Y: -1}}
	case x >= y:
		return [2]geom.Vec{{Y: 1}, {Z: -1}}
	}
	return [2]geom.Vec{{X: 1}, {Z: -1}}
}

// DrawnFaces yields the faces that need a texture, those of movers too.
func (a *Arena) DrawnFaces() iter.Seq[*Face] {
	return func(yield func(*Face) bool) {
		all := [][]Brush{a.Brushes}
		for i := range a.Movers {
			all = append(all, a.Movers[i].Brushes)
		}
		for _, brushes := range all {
			for _, b := range brushes {
				for i := range b.Faces {
					if f := &b.Faces[i]; f.Drawn() && f.Content != SkyContent && !yield(f) {
						return
					}
				}
			}
		}
	}
}
