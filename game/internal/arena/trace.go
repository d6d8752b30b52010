package arena

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
)

const (
	// margin is how far short of a surface a trace stops.
	margin = 1.0 / 8
	// slack absorbs the rounding error in a move along a slanted surface.
	slack = 1e-6
)

// Trace is how a straight move ended.
type Trace struct {
	// Fraction is 1 when nothing was hit.
	Fraction    float64
	End, Normal geom.Vec
	// StartSolid is set when the move began inside a brush. That brush stops
	// the move at once, unless the move ends outside it.
	StartSolid bool
	// Sky is set when the thing hit was the sky.
	Sky bool
}

// Sweep moves a player's box, and stops it 1/8 of a unit short of a surface.
// From within that margin, a move along the surface or away from it is free.
func (a *Arena) Sweep(from, to geom.Vec) Trace { return a.body.trace(from, to, -slack) }

// Ray moves a point, such as a shot, which passes through clip brushes.
func (a *Arena) Ray(from, to geom.Vec) Trace { return a.shot.trace(from, to, 0) }

// Blocked reports whether something opaque lies between two points. It tries
// the brush *hint first and stores the blocker there; hint may be nil or hold
// any value.
func (a *Arena) Blocked(from, to geom.Vec, hint *int32) bool {
	t := &a.sight
	if hint != nil && uint(*hint) < uint(len(t.hulls)) && t.hulls[*hint].meets(from, to) {
		return true
	}
	i := t.first(from, to)
	if i >= 0 && hint != nil {
		*hint = i
	}
	return i >= 0
}

// InLiquid reports whether p is in water, slime or lava.
func (a *Arena) InLiquid(p geom.Vec) bool { return a.liquid.first(p, p) >= 0 }

// first is the index of some hull that the segment meets, or -1.
func (t *tree) first(from, to geom.Vec) int32 {
	var w walk
	w.start(from, to)
	for {
		if i := w.next(t.nodes, 1); i < 0 || t.hulls[i].meets(from, to) {
			return i
		}
	}
}

// span is the part of a segment that lies behind every plane so far.
type span struct{ enter, leave float64 }

// narrow takes in a plane, by the heights of the segment's ends above it.
func (s *span) narrow(start, end float64) bool {
	if start > 0 {
		if end > 0 {
			return false
		}
		s.enter = max(s.enter, start/(start-end))
	} else if end > 0 {
		s.leave = min(s.leave, start/(start-end))
	}
	return true
}

func (h *hull) meets(from, to geom.Vec) bool {
	s, lo, hi := span{0, 1}, &h.box.Min, &h.box.Max
	if !s.narrow(from.Z-hi.Z, to.Z-hi.Z) || !s.narrow(lo.Z-from.Z, lo.Z-to.Z) ||
		!s.narrow(from.X-hi.X, to.X-hi.X) || !s.narrow(lo.X-from.X, lo.X-to.X) ||
		!s.narrow(from.Y-hi.Y, to.Y-hi.Y) || !s.narrow(lo.Y-from.Y, lo.Y-to.Y) {
		return false
	}
	for _, pl := range h.slants {
		if s.enter > s.leave || !s.narrow(pl.Height(from), pl.Height(to)) {
			return false
		}
	}
	return s.enter <= s.leave
}

// trace counts a point as inside a hull when it is no higher than skin above
// every plane. A box may touch a wall; a ray may not slip along a seam.
func (t *tree) trace(from, to geom.Vec, skin float64) Trace {
	result := Trace{Fraction: 1, End: to}
	touch := math.Inf(1)
	var w walk
	w.start(from, to)
	for i := w.next(t.nodes, 1); i >= 0; i = w.next(t.nodes, min(touch, 1)) {
		h := &t.hulls[i]
		c := crossing{span: span{math.Inf(-1), 1}, touch: math.Inf(-1), skin: skin}
		switch {
		case !c.hull(h, from, to):
		case !c.startsOutside:
			result.StartSolid = true
			if c.leave == 1 {
				return Trace{End: from, StartSolid: true, Sky: h.sky}
			}
		case c.enter < c.leave && c.touch < touch:
			touch = c.touch
			result.Fraction = max(c.stop, 0)
			result.Normal = h.normal(c.plane)
			result.Sky = h.sky
		}
	}
	if result.Fraction < 1 {
		result.End = from.Lerp(to, result.Fraction)
	}
	return result
}

// crossing is a span that keeps the margin and remembers the plane entered by.
type crossing struct {
	span
	skin float64
	// The move would touch the plane at the fraction touch, and comes within the
	// margin of it at stop. Choosing by touch keeps a bevel that is buried in the
	// next brush from catching a player who slides along a seam.
	plane         int
	touch, stop   float64
	startsOutside bool
}

var boxNormals = [...]geom.Vec{{Z: 1}, {Z: -1}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}}

func (h *hull) normal(plane int) geom.Vec {
	if plane < len(boxNormals) {
		return boxNormals[plane]
	}
	return h.slants[plane-len(boxNormals)].Normal
}

// hull takes in every plane of h, and reports false on a certain miss.
func (c *crossing) hull(h *hull, from, to geom.Vec) bool {
	lo, hi := &h.box.Min, &h.box.Max
	if !c.cross(0, from.Z-hi.Z, to.Z-hi.Z) || !c.cross(1, lo.Z-from.Z, lo.Z-to.Z) ||
		!c.cross(2, from.X-hi.X, to.X-hi.X) || !c.cross(3, lo.X-from.X, lo.X-to.X) ||
		!c.cross(4, from.Y-hi.Y, to.Y-hi.Y) || !c.cross(5, lo.Y-from.Y, lo.Y-to.Y) {
		return false
	}
	for i, pl := range h.slants {
		if !c.cross(len(boxNormals)+i, pl.Height(from), pl.Height(to)) {
			return false
		}
	}
	return true
}

func (c *crossing) cross(plane int, start, end float64) bool {
	switch {
	case start > c.skin:
		if end >= margin || end >= start-slack && end > c.skin {
			return false
		}
		c.startsOutside = true
		touch, stop := start/(start-end), (start-margin)/(start-end)
		c.enter = max(c.enter, stop)
		if touch > c.touch {
			c.plane = plane
			c.touch = touch
			c.stop = stop
		}
	case end > c.skin:
		c.leave = min(c.leave, (start-c.skin)/(start-end))
	}
	return true
}
