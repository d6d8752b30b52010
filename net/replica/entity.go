package replica

// An Entity is a Mirror's record of one entity's recent states. The Mirror
// reuses it for a later entity, which has another Since.
type Entity struct {
	mirror *Mirror
	// latest outlasts the Mirror's pages, for an entity that stays as it is.
	latest []int32
	since  int64
	newest place

	present    bool
	generation uint8
	kind       Kind
}

// Kind returns the entity's type.
func (e *Entity) Kind() Kind { return e.kind }

// Since returns the tick at which the entity came into view.
func (e *Entity) Since() int64 { return e.since }

// Present reports whether the entity is still in view.
func (e *Entity) Present() bool { return e.present }

// Latest returns the newest state, exactly as the server had it, and its tick.
// The caller must not change or keep the state.
func (e *Entity) Latest() (state []int32, tick int64) { return e.latest, e.newest.tick }

// around returns the last state up to a moment and the one after it, with their
// ticks. Beyond either end of what is known, both are that end.
func (e *Entity) around(moment float64) (before, after []int32, from, to int64) {
	at := e.newest
	before, after, from, to = e.latest, e.latest, at.tick, at.tick
	for float64(from) > moment {
		after, to = before, from
		var known bool
		if at, known = e.mirror.pages.earlier(at); !known {
			break
		}
		before, from = e.mirror.pages.state(at, len(e.latest)), at.tick
	}
	return before, after, from, to
}

// Sample fills out with the entity's state at a moment, in ticks. Between two
// known states it interpolates. Past the newest it reckons by the velocities,
// for at most reckon ticks, and returns for how many.
func (e *Entity) Sample(moment, reckon float64, out []float64) (reckoned float64) {
	fields := e.mirror.schema[e.kind]
	before, after, from, to := e.around(moment)
	blend(fields, before, after, (moment-float64(from))/float64(max(to-from, 1)), out)
	reckoned = min(max(moment-float64(e.newest.tick), 0), reckon)
	for i := range fields {
		if f := &fields[i]; f.Per != 0 {
			out[i] += float64(before[f.Rate]) * reckoned / float64(f.Per)
		}
	}
	return reckoned
}

// blend fills out with the state that lies part of the way from a to b.
func blend(fields []Field, a, b []int32, part float64, out []float64) {
	for i := range fields {
		if fields[i].Cut && a[i] != b[i] {
			part = 0
		}
	}
	for i := range fields {
		out[i] = float64(a[i])
		if fields[i].Smooth {
			out[i] += float64(float64(fields[i].shortest(b[i]-a[i])) * part)
		}
	}
}
