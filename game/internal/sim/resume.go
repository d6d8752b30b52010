package sim

// Resume puts a new World at the point in time where another server's match
// stood. It is for a new host that lacks the whole saved state, so everybody
// spawns anew. Call it before anybody joins.
func (w *World) Resume(clock Clock) {
	w.enter(clock.Phase)
	w.Timed, w.PhaseEnds, w.Waiting = clock.Timed, clock.PhaseEnds, clock.Waiting
}
