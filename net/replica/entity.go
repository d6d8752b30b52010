package replica

// An Entity is a Mirror's record of one entity, for as long as it stays in
// view. One that is hidden and shown again gets a new record.
type Entity struct {
	mirror *Mirror
	// latest outlasts the Mirror's pages, for an entity that stays as it is.
	latest []int32
	newest place
	// final is the state that the entity was removed in, if that is not latest.
	final []int32
	// The entity is in view from tick since, and no longer at tick until.
	since, until int64

	id      ID
	kind    Kind
	present bool
	hidden  bool
	// predicted is set while a Prediction draws the entity.
	predicted bool
	// listed is the entity's place in its View's list, plus one; 0 if it is not listed.
	listed int32
}

// ID returns the entity's ID, which is the same as on the server.
func (e *Entity) ID() ID { return e.id }

// Kind returns the entity's type.
func (e *Entity) Kind() Kind { return e.kind }

// Present reports whether the entity is still in view in the newest snapshot.
func (e *Entity) Present() bool { return e.present }

// Hidden reports whether an entity that is no longer Present was only taken out
// of this client's view, and not removed from the World.
func (e *Entity) Hidden() bool { return e.hidden }

// Tick returns the tick of the newest snapshot that held the entity.
func (e *Entity) Tick() int64 { return e.newest.tick }

// around returns the last state up to a moment and the one after it, with their
// ticks. Beyond either end of what is known, both are that end.
func (e *Entity) around(moment float64) (before, after []int32, from, to int64) {
	at := e.newest
	before = e.latest
	after = e.latest
	from = at.tick
	to = at.tick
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

// sample is the entity's state at a moment. Between two known states it
// interpolates. Past the newest it extrapolates, for at most maxAhead ticks.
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
