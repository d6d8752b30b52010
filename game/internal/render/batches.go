package render

import (
	"math"

	"github.com/lanfall-game/lanfall/game/internal/render/compose"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
)

// worthACall is how many pixels a cheaper program must draw to make up for the draw call that it adds.
const worthACall = 6000

// shading says which programs a frame may use.
type shading struct {
	// fine draws all but the sky with that program, and solid allows that one.
	fine, solid bool
	// flare is the moving light to draw without fine, or nil.
	flare *compose.Flare
}

// cheapest is the program that draws a polygon in full at the least cost.
func (s shading) cheapest(f *frame.Frame, p frame.Polygon) program {
	vertices := f.Corners(p)
	switch {
	case p.Kind == frame.Sky:
		return sky
	case s.fine:
		return fine
	case p.Kind == frame.Held:
		return held
	// A polygon with no alpha only adds its own light.
	case s.flare != nil && f.Touches(vertices, s.flare.Pos, s.flare.Radius) && vertices[0].ColorA > 0:
		return flared
	case s.solid && p.Kind == frame.Solid:
		return solid
	}
	return plain
}

// A batch is the polygons of a frame from first up to end, which one call draws.
type batch struct {
	program    program
	first, end int
	pixels     float64
}

// absorbs reports whether b should also draw the batch after it.
func (b *batch) absorbs(next *batch) bool {
	return b.program == next.program || next.program < b.program && b.program <= flared && next.pixels < worthACall
}

// appendBatches divides a frame's polygons among programs, and keeps their order.
func appendBatches(batches []batch, f *frame.Frame, s shading) []batch {
	for i, p := range f.Polygons {
		use := s.cheapest(f, p)
		if len(batches) == 0 || batches[len(batches)-1].program != use {
			batches = append(batches, batch{program: use, first: i})
		}
		last := &batches[len(batches)-1]
		last.end = i + 1
		last.pixels += math.Abs(frame.Area(f.Corners(p)))
	}
	return joinBatches(batches)
}

// joinBatches gives each batch that is not worth a call to the one before it.
func joinBatches(batches []batch) []batch {
	joined := batches[:0]
	for _, b := range batches {
		if last := len(joined) - 1; last >= 0 && joined[last].absorbs(&b) {
			joined[last].end = b.end
			continue
		}
		joined = append(joined, b)
	}
	return joined
}
