package arena

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
	"github.com/lanfall-game/lanfall/game/internal/geom"
)

// Content is what fills a brush.
type Content uint8

// The contents. Those up to Clip stop players, and those up to Fence stop shots.
const (
	Solid Content = iota
	// Heaven is the sky: it is drawn as such, and lets the sun in.
	Heaven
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

// Brush is a convex solid.
type Brush struct {
	Faces   []Face
	Bounds  geom.Box
	Content Content
}

// Face is one side of a brush.
type Face struct {
	Plane   convex.Plane
	Polygon convex.Polygon
	// Texture is in lower case, without its folder.
	Texture string
	// Content is what the face looks like, where that differs from its brush.
	Content Content
	// Texels gives a point's place in the texture, as its height above two
	// planes whose normals are not of unit length. Only drawing may use it.
	Texels [2]convex.Plane
}

// Drawn reports whether the face can be seen.
func (f *Face) Drawn() bool { return f.Content != Clip && f.Content != nothing }

var (
	errDegenerate = errors.New("it encloses no space")
	errOpen       = errors.New("its faces do not close")
)

// makeBrush works out the polygons of a brush that is moved by shift.
func makeBrush(src mapfile.Brush, shift geom.Vec) (Brush, error) {
	faces := make([]Face, 0, len(src.Faces))
	for _, f := range src.Faces {
		plane, ok := planeThrough(f.Points, shift)
		if !ok || slices.ContainsFunc(faces, func(g Face) bool { return g.Plane.Same(plane) }) {
			continue
		}
		texture := strings.ToLower(f.Texture[strings.LastIndexAny(f.Texture, `/\`)+1:])
		faces = append(faces, Face{Plane: plane, Texture: texture, Content: contentOf(texture, f), Texels: texels(f, plane.Normal)})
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
	b := Brush{Faces: slices.DeleteFunc(faces, func(f Face) bool { return len(f.Polygon) < 3 })}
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
	b.Content = brushContent(b.Faces)
	return b, nil
}

func planeThrough(p [3]geom.Vec, shift geom.Vec) (convex.Plane, bool) {
	normal := p[0].Sub(p[1]).Cross(p[2].Sub(p[1]))
	if normal.Len() < 1e-9 {
		return convex.Plane{}, false
	}
	normal = normal.Unit()
	if axis := geom.V(math.Round(normal.X), math.Round(normal.Y), math.Round(normal.Z)); axis.Dist(normal) < 1e-7 {
		normal = axis.Add(geom.Vec{}) // the sum turns -0 into 0
	}
	return convex.Plane{Normal: normal, Dist: normal.Dot(p[1].Add(shift))}, true
}

// snap removes the rounding error from a coordinate that is meant to be whole.
func snap(x float64) float64 {
	if whole := math.Round(x); math.Abs(x-whole) < 1e-4 {
		return whole
	}
	return x
}

// Quake 2's flags for contents and surfaces.
const (
	q2Window, q2Lava, q2Slime, q2Water, q2Mist = 2, 8, 16, 32, 64
	q2PlayerClip, q2MonsterClip, q2Origin      = 1 << 16, 1 << 17, 1 << 24
	q2Sky, q2NoDraw, q2Hint, q2Skip            = 4, 1 << 7, 1 << 8, 1 << 9
)

// contentOf is what a face says of its brush.
func contentOf(texture string, f mapfile.Face) Content {
	starred := strings.HasPrefix(texture, "*") || strings.HasPrefix(texture, "!") || strings.HasPrefix(texture, "#")
	liquid := func(word string) bool { return texture == word || starred && strings.Contains(texture, word) }
	is := func(names ...string) bool { return slices.Contains(names, texture) }
	switch {
	case is("hint", "hintskip", "origin", "trigger", "aaatrigger", "areaportal", "clusterportal", "monsterclip", "botclip", "donotenter", "nodrop", "lightgrid"),
		f.Contents&q2Origin != 0, f.Surface&q2Hint != 0, f.Contents&(q2MonsterClip|q2PlayerClip) == q2MonsterClip:
		return nothing
	case is("clip", "playerclip", "weapclip", "full_clip"), f.Contents&q2PlayerClip != 0:
		return Clip
	case strings.HasPrefix(texture, "sky"), f.Surface&q2Sky != 0:
		return Heaven
	case liquid("lava"), f.Contents&q2Lava != 0:
		return Lava
	case liquid("slime"), f.Contents&q2Slime != 0:
		return Slime
	case liquid("tele"), is("teleport"):
		return Portal
	case starred, is("water"), f.Contents&q2Water != 0:
		return Water
	case isSkip(texture), f.Surface&(q2NoDraw|q2Skip) != 0:
		return Clip
	case f.Contents&q2Mist != 0:
		return Decor
	case strings.HasPrefix(texture, "{"), is("grille"), f.Contents&q2Window != 0:
		return Fence
	}
	return Solid
}

// isSkip reports whether a texture only hides its face, and leaves the brush as it is.
func isSkip(texture string) bool {
	return slices.Contains([]string{"skip", "caulk", "nodraw", "null", "bevel"}, texture)
}

// brushContent settles what a brush is when its faces disagree: anything that
// can be seen outweighs what cannot. One with only skipped faces is an unseen wall.
func brushContent(faces []Face) Content {
	var has [nothing + 1]bool
	skipped := true
	for _, f := range faces {
		has[f.Content] = true
		skipped = skipped && isSkip(f.Texture)
	}
	if skipped {
		return Fence
	}
	for _, c := range []Content{Lava, Slime, Water, Portal, Solid, Heaven, Fence, Decor, nothing} {
		if has[c] {
			return c
		}
	}
	return Clip
}

// texels works out the texture's axes, which a Standard face leaves implicit.
func texels(f mapfile.Face, normal geom.Vec) (out [2]convex.Plane) {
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
