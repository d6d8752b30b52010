package replica

// An Entity is a Mirror's record of one entity, for as long as it stays in
// view. One that is hidden and shown again gets a new record.
type Entity struct {
	mirror *Mirror
	// latest outlasts the Mirror's pages, for an entity that stays as it is.
	latest []int32
	newest place
	// The entity is in view from tick since, and no longer at tick until.
	since, until int64

	id      ID
	kind    Kind
	present bool
	// listed is the entity's place in its View's list, plus one; 0 if it is not listed.
	listed int32
}

// ID returns the entity's ID, which is the same as on the server.
func (e *Entity) ID() ID { return e.id }

// Kind returns the entity's type.
func (e *Entity) Kind() Kind { return e.kind }

// Since returns the tick at which the entity came into view.
func (e *Entity) Since() int64 { return e.since }

// Present reports whether the entity is still in view in the newest snapshot.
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
		at, known = e.mirror.pages.earlier(at)
		if !known {
			break
		}
		before, from = e.mirror.pages.state(at, len(e.latest)), at.tick
	}
	return before, after, from, to
}

// Sample fills out with the entity's state at a moment, in ticks. Between two
// known states it interpolates. Past the newest it extrapolates by the
// velocities, for at most reckon ticks, and returns for how many.
func (e *Entity) Sample(moment, reckon float64, out []float64) (reckoned float64) {
	s := e.sample(moment, reckon)
	s.fill(out)
	return s.ahead
}

func (e *Entity) sample(moment, maxAhead float64) sample {
	before, after, from, to := e.around(moment)
	part := 0.0
	if to > from {
		part = (moment - float64(from)) / float64(to-from)
	}
	s := between(e.mirror.kinds[e.kind].fields, before, after, part)
	s.ahead = min(max(moment-float64(e.newest.tick), 0), maxAhead)
	return s
}
