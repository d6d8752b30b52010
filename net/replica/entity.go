package replica

import "math/bits"

// An Entity is a Mirror's record of one entity's recent states. The Mirror
// reuses it for a later entity, which has another Since.
type Entity struct {
	present    bool
	generation uint8
	kind       Kind
	// Bit n of known says that states has the one of n ticks before newest.
	known         uint32
	since, newest int64
	fields        []Field
	states        []int32
}

func (e *Entity) begin(kind Kind, fields []Field, generation uint8, tick int64) {
	e.present, e.generation, e.kind, e.fields, e.since = true, generation, kind, fields, tick
	e.known, e.newest = 0, tick
	if size := History * len(fields); cap(e.states) < size {
		e.states = make([]int32, size)
	}
}

func (e *Entity) state(tick int64) []int32 {
	return e.states[ring(tick)*len(e.fields):][:len(e.fields)]
}

// record returns the place to store the state at tick, the newest so far.
func (e *Entity) record(tick int64) []int32 {
	// A snapshot that was refused halfway may have left newest ahead.
	e.known, e.newest = e.known<<uint64(tick-e.newest)|1, tick
	return e.state(tick)
}

func (e *Entity) has(tick int64) bool { return e.known>>uint64(e.newest-tick)&1 != 0 }

// Kind returns the entity's type.
func (e *Entity) Kind() Kind { return e.kind }

// Since returns the tick at which the entity came into view.
func (e *Entity) Since() int64 { return e.since }

// Latest returns the newest state, exactly as the server had it, and its tick.
// The caller must not change or keep the state.
func (e *Entity) Latest() (state []int32, tick int64) { return e.state(e.newest), e.newest }

// Sample fills out with the entity's state at a moment, in ticks. Between two
// known states it interpolates. Past the newest it reckons by the velocities,
// for at most reckon ticks, and returns for how many.
func (e *Entity) Sample(moment, reckon float64, out []float64) (reckoned float64) {
	before, after := e.newest, e.newest
	for older := e.known &^ 1; float64(before) > moment; older &= older - 1 {
		if after = before; older == 0 {
			break
		}
		before = e.newest - int64(bits.TrailingZeros32(older))
	}
	from, part := e.state(before), 0.0
	if before != after {
		part = (moment - float64(before)) / float64(after-before)
	}
	blend(e.fields, from, e.state(after), part, out)
	if before != e.newest {
		return 0
	}
	reckoned = min(max(moment-float64(before), 0), reckon)
	for i := range e.fields {
		if f := &e.fields[i]; f.Per != 0 {
			out[i] += float64(from[f.Rate]) * reckoned / float64(f.Per)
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
