package replica

// A sample is an entity's state at a moment that need not be a whole tick.
type sample struct {
	fields []field
	// The smooth fields lie part of the way from before to after.
	before, after []int32
	part          float64
	// ahead is for how many ticks the velocities carry the entity further.
	ahead float64
	// offsets, if not nil, are added to the fields.
	offsets []float64
}

// between is the state part of the way from a to b, or a if there is a jump between them.
func between(fields []field, a, b []int32, part float64) sample {
	if isCut(fields, a, b) {
		part = 0
	}
	return sample{fields: fields, before: a, after: b, part: part}
}

func isCut(fields []field, a, b []int32) bool {
	for i := range fields {
		if fields[i].cut && a[i] != b[i] {
			return true
		}
	}
	return false
}

// exact reports whether the sample is just the state before.
func (s *sample) exact() bool { return s.part == 0 && s.ahead == 0 && s.offsets == nil }

// value is field i. The conversions round each product, so that all processors agree.
func (s *sample) value(i int) float64 {
	f, v := &s.fields[i], float64(s.before[i])
	if f.smooth && s.part != 0 {
		v += float64(f.distance(s.before[i], s.after[i]) * s.part)
	}
	if f.slope != 0 {
		v += float64(float64(s.before[f.velocity]) * s.ahead * f.slope)
	}
	if s.offsets != nil {
		v += s.offsets[i]
	}
	return v
}
