package level

import (
	"errors"
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/convex"
	"github.com/lanfall-game/lanfall/game/internal/arena/timeslice"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// exportVersion changes with the layout in [transfer.Wire], and with what Compile makes of an arena.
	exportVersion = 2
	maxCorners    = 1 << 12
)

var (
	errOtherLevel = errors.New("the level is of another arena or release")
	errMalformed  = errors.New("the level is malformed")
)

// Export encodes the level of an arena, for another program's Import. That takes far less time than Compile.
func Export(a *arena.Arena, l *Level) ([]byte, error) {
	t := newTransfer(a, &Level{Surfaces: l.Surfaces[:l.StaticSurfaces], Nodes: l.Nodes, Faces: l.Faces})
	t.sourceOf, t.indexOf = map[Look]int{}, map[uint64]int{}
	for i, f := range t.sources {
		t.sourceOf[withoutPlane(lookOf(f))] = i
	}
	return wire.Marshal(t)
}

// Import takes what Export made for the same arena.
func Import(a *arena.Arena, data []byte) (*Level, error) {
	l := new(Level)
	if err := wire.Unmarshal(data, newTransfer(a, l)); err != nil {
		return nil, err
	}
	if !l.isTree() {
		return nil, errMalformed
	}
	l.addMovers(a)
	return l, nil
}

// A transfer writes or reads a level without its movers, which are quick to add.
type transfer struct {
	level *Level
	hash  [32]byte
	// sources are the arena's faces. A surface's look is sent as the index of a face that has it.
	sources []*arena.Face
	// Few numbers differ, so each is sent once and then by its index. Numbers holds those read so far.
	numbers []float64
	// These find the indices when writing.
	sourceOf map[Look]int
	indexOf  map[uint64]int
}

func newTransfer(a *arena.Arena, l *Level) *transfer {
	t := &transfer{level: l, hash: a.Hash}
	for _, b := range a.Brushes {
		for i := range b.Faces {
			t.sources = append(t.sources, &b.Faces[i])
		}
	}
	return t
}

// withoutPlane leaves out the plane, because the underside of a liquid has another than its face.
func withoutPlane(look Look) Look {
	look.Plane = convex.Plane{}
	return look
}

func (t *transfer) Wire(c *wire.Codec) {
	version, hash := exportVersion, t.hash
	wire.Uint(c, &version)
	if c.Array(hash[:]); version != exportVersion || hash != t.hash {
		c.Fail(errOtherLevel)
	}
	wire.Slice(c, &t.level.Surfaces, maxPieces, t.surface)
	wire.Slice(c, &t.level.Faces, maxPieces, t.face)
	wire.Slice(c, &t.level.Nodes, 2*maxPieces, t.node)
}

func (t *transfer) surface(c *wire.Codec, s *Surface) {
	source, known := t.sourceOf[withoutPlane(s.Look)]
	if wire.Uint(c, &source); c.Reading() {
		if known = source >= 0 && source < len(t.sources); known {
			s.Look = lookOf(t.sources[source])
		}
	}
	if !known {
		c.Fail(errMalformed)
	}
	t.plane(c, &s.Plane)
	t.polygon(c, &s.Polygon)
}

func (t *transfer) face(c *wire.Codec, f *Face) {
	if wire.Uint(c, &f.Surface); int(f.Surface) >= len(t.level.Surfaces) {
		c.Fail(errMalformed)
	}
	t.polygon(c, &f.Polygon)
}

func (t *transfer) node(c *wire.Codec, n *Node) {
	t.vec(c, &n.Bounds.Min)
	t.vec(c, &n.Bounds.Max)
	if c.Bool(&n.Leaf); n.Leaf {
		return
	}
	t.plane(c, &n.Plane)
	for i := range n.Children {
		wire.Int(c, &n.Children[i])
	}
	for i := range n.First {
		wire.Uint(c, &n.First[i])
	}
}

func (t *transfer) polygon(c *wire.Codec, p *convex.Polygon) {
	timeslice.Yield()
	if c.Reading() {
		*p = make(convex.Polygon, 0, 4)
	}
	if wire.Slice(c, p, maxCorners, t.vec); len(*p) < 3 {
		c.Fail(errMalformed)
	}
}

func (t *transfer) plane(c *wire.Codec, p *convex.Plane) {
	t.vec(c, &p.Normal)
	t.number(c, &p.Dist)
}

func (t *transfer) vec(c *wire.Codec, v *geom.Vec) {
	t.number(c, &v.X)
	t.number(c, &v.Y)
	t.number(c, &v.Z)
}

// number carries an index, which is followed by the value if it is the next unused one.
func (t *transfer) number(c *wire.Codec, x *float64) {
	r, w := c.Stream()
	if !c.Reading() {
		index, known := t.indexOf[math.Float64bits(*x)]
		if !known {
			index = len(t.indexOf)
			t.indexOf[math.Float64bits(*x)] = index
		}
		if w.Uint(uint64(index)); !known {
			c.Float64(x)
		}
		return
	}
	switch index := r.Uint(); {
	case index < uint64(len(t.numbers)):
		*x = t.numbers[index]
	case index == uint64(len(t.numbers)):
		c.Float64(x)
		t.numbers = append(t.numbers, *x)
	default:
		c.Fail(errMalformed)
	}
}

// isTree reports whether a walk from the root stays within the level and meets no node twice.
func (l *Level) isTree() bool {
	isChild := make([]bool, len(l.Nodes))
	for i, n := range l.Nodes {
		if n.Leaf {
			continue
		}
		if n.First[0] > n.First[1] || n.First[1] > n.First[2] || int(n.First[2]) > len(l.Faces) {
			return false
		}
		for _, child := range n.Children {
			if child == None {
				continue
			}
			if int(child) <= i || int(child) >= len(l.Nodes) || isChild[child] {
				return false
			}
			isChild[child] = true
		}
	}
	return len(l.Nodes) > 0
}
