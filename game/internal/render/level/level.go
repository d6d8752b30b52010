// Package level compiles an arena's brushes into what can be drawn without a
// depth buffer: the faces that can be seen, in a tree of planes that gives
// their order from any point.
package level

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/boxtree"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/arena/picture"
	"github.com/lanfall-game/lanfall/game/internal/arena/timeslice"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
)

// Cutting a map's faces makes pieces, each of which takes about 2 KB while the level
// is compiled. A map may have usualPieces, or piecesPerFace if that is more, up to
// maxPieces. OpenArena's most intricate map has 70,000.
const usualPieces, piecesPerFace, maxPieces = 1 << 17, 3, 1 << 19

func pieceLimit(a *arena.Arena) int {
	faces := 0
	for i := range a.Brushes {
		faces += len(a.Brushes[i].Faces)
	}
	return max(usualPieces, min(piecesPerFace*faces, maxPieces))
}

// None stands for a child that is solid or that no player can reach.
const None = -1

// Level is a compiled arena. It never changes.
type Level struct {
	// Surfaces holds those of movers last, after StaticSurfaces others.
	Surfaces       []Surface
	StaticSurfaces int
	// Nodes begins with the root.
	Nodes []Node
	Faces []Face
	// Movers holds, for each of the arena's movers, its brushes. They are not in the tree.
	Movers [][]Part
}

// Part is one convex brush of a mover, where the editor shows it.
type Part struct {
	Brush *arena.Brush
	// Faces are those of the brush that are drawn.
	Faces []Face
	// Opaque is set if nothing can be seen through the brush.
	Opaque bool
}

// Surface is a convex piece of wall with one look.
type Surface struct {
	Look
	Polygon convex.Polygon
}

// Look is what two surfaces must share to be joined.
type Look struct {
	Plane    convex.Plane
	Material material.ID
	// Picture, if not nil, is drawn in place of the material's texture.
	Picture *picture.Picture
	// Texels gives a point's place in the texture, in copies of it.
	Texels [2]convex.Plane
	Sky    bool
	// Curved is the facet of a patch that the surface is part of, if it is not flat.
	Curved *arena.Face
	// hidden surfaces only seal the arena.
	hidden bool
}

// Node is a convex cell of space. Unless it is a leaf, a plane divides it.
type Node struct {
	Bounds geom.Box
	Leaf   bool
	Plane  convex.Plane
	// Children are the cells before and behind the plane.
	Children [2]int32
	// Faces[First[0]:First[1]] of the level lie in the plane and look to its
	// front; those from there up to First[2] look to its back.
	First [3]int32
}

// Face is the part of a surface that lies in one node.
type Face struct {
	Surface int32
	Polygon convex.Polygon
}

// compiler holds what the steps of compiling share.
type compiler struct {
	ctx           context.Context
	arena         *arena.Arena
	brushes       *boxtree.Tree
	pieces, limit int
	// stack is room for the lists of brushes that unburied passes down.
	stack []int
}

// stopped reports whether to give up.
func (c *compiler) stopped() bool {
	timeslice.Yield()
	return c.pieces > c.limit || c.ctx.Err() != nil
}

// checked holds the level that [Check] compiled last, until [Compile] takes it.
// A host checks an arena and then draws it, and need not compile it twice.
var checked atomic.Pointer[compiled]

type compiled struct {
	hash  [32]byte
	level *Level
}

// Check returns the reason why an arena cannot be drawn, or nil.
func Check(a *arena.Arena) error {
	l, err := Compile(context.Background(), a)
	if err == nil {
		checked.Store(&compiled{a.Hash, l})
	}
	return err
}

// Compile builds the level of an arena.
func Compile(ctx context.Context, a *arena.Arena) (*Level, error) {
	if last := checked.Swap(nil); last != nil && last.hash == a.Hash {
		return last.level, ctx.Err()
	}
	c := &compiler{ctx: ctx, arena: a, limit: pieceLimit(a), brushes: boxtree.New(a.Brushes, func(b *arena.Brush) geom.Box { return b.Bounds })}
	surfaces, err := c.surfaces()
	if err != nil {
		return nil, err
	}
	t, err := c.enclose(surfaces, c.solid)
	if err != nil {
		return nil, err
	}
	// The outsides of an indoor map's walls have cut up the inside for nothing.
	if first, indices := t, t.seen(); len(indices) < len(surfaces)*7/8 {
		seen := make([]Surface, len(indices))
		for k, i := range indices {
			seen[k] = surfaces[i]
		}
		first.dropFaces()
		c.pieces = len(seen)
		if t, err = c.enclose(seen, func(p geom.Vec) bool { return !first.leafAt(p).reached }); err != nil {
			return nil, err
		}
	}
	l := t.level()
	fixTJunctions(l.Faces)
	l.addMovers(a)
	return l, nil
}

func (l *Level) addMovers(a *arena.Arena) {
	l.StaticSurfaces, l.Movers = len(l.Surfaces), make([][]Part, len(a.Movers))
	for i := range a.Movers {
		for k := range a.Movers[i].Brushes {
			b := &a.Movers[i].Brushes[k]
			part := Part{Brush: b, Opaque: b.Content == arena.Solid}
			for n := range b.Faces {
				if f := &b.Faces[n]; f.Drawn() && f.Content != arena.SkyContent {
					part.Faces = append(part.Faces, Face{int32(len(l.Surfaces)), f.Polygon})
					l.Surfaces = append(l.Surfaces, Surface{lookOf(f), f.Polygon})
				}
			}
			if len(part.Faces) > 0 {
				l.Movers[i] = append(l.Movers[i], part)
			}
		}
	}
}

// surfaces is the exposed parts of all faces, joined where they can be.
func (c *compiler) surfaces() (all []Surface, err error) {
	c.exposed(func(b *arena.Brush, f *arena.Face, pieces []convex.Polygon) {
		if len(pieces) > 0 {
			all = appendPieces(all, pieces, lookOf(f), b.Content)
		}
	})
	if err := c.failure(); err != nil {
		return nil, err
	}
	return join(all), nil
}

// failure is why compiling has stopped, or nil.
func (c *compiler) failure() error {
	if c.pieces > c.limit {
		return fmt.Errorf("%s is too intricate to draw: its faces cut each other into more than the limit of %d pieces; use fewer brushes that cross", c.arena.Name, c.limit)
	}
	return c.ctx.Err()
}

// enclose makes the tree of some surfaces, and finds the part that players can get to.
func (c *compiler) enclose(surfaces []Surface, solid func(geom.Vec) bool) (*tree, error) {
	t := c.partition(surfaces)
	if err := c.failure(); err != nil {
		return nil, err
	}
	t.flood(solid, starts(c.arena))
	return t, c.ctx.Err()
}

// starts are points in every space that players or cameras get to.
func starts(a *arena.Arena) (points []geom.Vec) {
	for _, s := range a.Spawns {
		points = append(points, s.Pos)
	}
	for _, t := range a.Teleporters {
		points = append(points, t.To)
	}
	for _, v := range a.Views {
		points = append(points, v.Pos)
	}
	return points
}

// solid reports whether p is inside a wall or the sky.
func (c *compiler) solid(p geom.Vec) bool {
	var room [16]int
	for _, i := range c.brushes.Touching(room[:0], geom.Box{Min: p, Max: p}) {
		b := &c.arena.Brushes[i]
		if seals(b) && !slices.ContainsFunc(b.Faces, func(f arena.Face) bool { return f.Plane.Height(p) > 1e-6 }) {
			return true
		}
	}
	return false
}

// seals reports whether nothing can be seen inside or through a brush.
func seals(b *arena.Brush) bool {
	return !b.Facet && (b.Content == arena.Solid || b.Content == arena.SkyContent)
}
