package geom

// Box is an axis-aligned box. The zero Box is a point at the origin.
type Box struct{ Min, Max Vec }

// At is b moved by offset.
func (b Box) At(offset Vec) Box { return Box{b.Min.Add(offset), b.Max.Add(offset)} }

// Grow is b with every side pushed out by margin.
func (b Box) Grow(margin float64) Box {
	m := Vec{margin, margin, margin}
	return Box{b.Min.Sub(m), b.Max.Add(m)}
}

// Union is the smallest box that holds b and c.
func (b Box) Union(c Box) Box { return Box{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Centre is the middle of b.
func (b Box) Centre() Vec { return b.Min.Add(b.Max).Scale(0.5) }

// Overlaps reports whether b and c share a point.
func (b Box) Overlaps(c Box) bool {
	return b.Min.X <= c.Max.X && b.Max.X >= c.Min.X &&
		b.Min.Y <= c.Max.Y && b.Max.Y >= c.Min.Y &&
		b.Min.Z <= c.Max.Z && b.Max.Z >= c.Min.Z
}

// Nearest is the point of b closest to p.
func (b Box) Nearest(p Vec) Vec { return p.Max(b.Min).Min(b.Max) }

// Hit reports whether the segment from from to to meets b, and how far along.
func (b Box) Hit(from, to Vec) (fraction float64, ok bool) {
	d := to.Sub(from)
	enter, leave := slab(from.X, d.X, b.Min.X, b.Max.X, 0, 1)
	enter, leave = slab(from.Y, d.Y, b.Min.Y, b.Max.Y, enter, leave)
	enter, leave = slab(from.Z, d.Z, b.Min.Z, b.Max.Z, enter, leave)
	return enter, enter <= leave
}

// slab narrows a span of a segment to the part between lo and hi on one axis.
func slab(from, delta, lo, hi, enter, leave float64) (float64, float64) {
	switch {
	case delta > 0:
		return max(enter, (lo-from)/delta), min(leave, (hi-from)/delta)
	case delta < 0:
		return max(enter, (hi-from)/delta), min(leave, (lo-from)/delta)
	case from < lo || from > hi:
		return 1, 0
	}
	return enter, leave
}
