package arena

import (
	"iter"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// Space is an arena at one moment, with its movers in their places. It is a
// small value to make anew for each use. The methods that set movers off write
// to States.
type Space struct {
	Arena *Arena
	// States holds one for each of the arena's movers. If it is nil, they are all
	// at rest and cannot be set off.
	States []MoverState
	// The moment is Share of a tick after Tick, at Rate ticks a second. Only
	// drawing uses a Share.
	Tick  int64
	Share float64
	Rate  int
	// NoMovers leaves them all out of traces.
	NoMovers bool
}

// A Gate names the mover that turns a teleporter, a hazard or an item on and off. The
// zero Gate is always on.
type Gate int

func (s *Space) now() int32 { return int32(s.Tick) }

func (s *Space) rate() tickRate { return tickRate(max(s.Rate, 1)) }

func (s *Space) state(i int) MoverState {
	if s.States == nil {
		return MoverState{}
	}
	return s.States[i]
}

// Present reports whether mover i is in the match, and not removed or turned off by a trigger.
func (s *Space) Present(i int) bool {
	m := &s.Arena.Movers[i]
	return !m.Absent && !s.state(i).Removed && (m.Kind != toggle || s.On(Gate(i+1)))
}

// Offset is how far mover i is from where the editor shows it.
func (s *Space) Offset(i int) geom.Vec {
	return s.Arena.Movers[i].offset(s.state(i), s.now(), s.Share, s.rate())
}

// Opening reports whether mover i has been set off and has not turned back, or
// will be set off after a delay.
func (s *Space) Opening(i int) bool {
	st := s.Arena.Movers[i].settled(s.state(i), s.now(), s.rate())
	return st.Pending || outward(st, s.now())
}

// Earlier is the same space some ticks before, which may be a fraction or negative.
func (s Space) Earlier(ticks float64) *Space {
	whole := math.Floor(s.Share - ticks)
	s.Tick, s.Share = s.Tick+int64(whole), s.Share-ticks-whole
	return &s
}

// On reports whether a gated teleporter, hazard or item is in play.
func (s *Space) On(g Gate) bool {
	if g == 0 {
		return true
	}
	m := &s.Arena.Movers[g-1]
	st := m.settled(s.state(int(g-1)), s.now(), s.rate())
	if m.Kind == toggle {
		return !st.Removed && st.Held != m.beginsOn()
	}
	return !st.Removed && outward(st, s.now())
}

// near yields the movers that a player's box could meet or set off on a straight move.
func (s *Space) near(from, to geom.Vec) iter.Seq[int] {
	return func(yield func(int) bool) {
		nodes := s.Arena.moverIndex.nodes
		if len(nodes) == 0 || s.NoMovers {
			return
		}
		var w walk
		w.start(from, to)
		for i := w.next(nodes, 1); i >= 0; i = w.next(nodes, 1) {
			if s.Present(int(i)) && !yield(int(i)) {
				return
			}
		}
	}
}

// noMover stands for the static part of the arena, or for nothing.
const noMover = -1

// Sweep is [Arena.Sweep], with the movers in the way too.
func (s *Space) Sweep(from, to geom.Vec) Trace {
	if len(s.Arena.Movers) == 0 {
		return s.Arena.Sweep(from, to)
	}
	t, _ := s.sweep(from, to, noMover)
	return t
}

// sweep passes through one mover, and also returns the mover that it hit.
func (s *Space) sweep(from, to geom.Vec, through int) (t Trace, hit int) {
	t, hit = s.Arena.Sweep(from, to), noMover
	for i := range s.near(from, to) {
		if i != through && t.merge(s.sweepMover(i, from, to), from, to) {
			hit = i
		}
	}
	return t, hit
}

// sweepMover traces against mover i alone. The result's End is not set.
func (s *Space) sweepMover(i int, from, to geom.Vec) Trace {
	offset := s.Offset(i)
	return s.Arena.Movers[i].body.trace(from.Sub(offset), to.Sub(offset), -slack)
}

// merge takes in another trace of the same move, and reports whether that ends sooner.
func (t *Trace) merge(other Trace, from, to geom.Vec) bool {
	t.StartSolid = t.StartSolid || other.StartSolid
	if other.Fraction >= t.Fraction {
		return false
	}
	t.Fraction = other.Fraction
	t.End = from.Lerp(to, other.Fraction)
	t.Normal = other.Normal
	t.Sky = false
	return true
}

// Ray is [Arena.Ray], with the movers in the way too.
func (s *Space) Ray(from, to geom.Vec) Trace {
	t, _ := s.ray(from, to)
	return t
}

func (s *Space) ray(from, to geom.Vec) (t Trace, hit int) {
	t, hit = s.Arena.Ray(from, to), noMover
	for i := range s.near(from, to) {
		offset := s.Offset(i)
		if t.merge(s.Arena.Movers[i].shot.trace(from.Sub(offset), to.Sub(offset), 0), from, to) {
			hit = i
		}
	}
	return t, hit
}

// Blocked is [Arena.Blocked], with the movers in the way too.
func (s *Space) Blocked(from, to geom.Vec, hint *int32) bool {
	if s.Arena.Blocked(from, to, hint) {
		return true
	}
	for i := range s.near(from, to) {
		if s.Arena.Movers[i].Hides(s.Offset(i), from, to) {
			return true
		}
	}
	return false
}

// Hides reports whether an opaque part of the mover, at an offset, lies between two points.
func (m *Mover) Hides(offset, from, to geom.Vec) bool {
	return m.sight.first(from.Sub(offset), to.Sub(offset)) >= 0
}

// Obstacle is the mover that first stops a player's box on a move, if one does.
func (s *Space) Obstacle(from, to geom.Vec) (mover int, ok bool) {
	if len(s.Arena.Movers) == 0 {
		return noMover, false
	}
	_, mover = s.sweep(from, to, noMover)
	return mover, mover != noMover
}

// Carried is where a player who was at pos some ticks ago would be now, if it
// had only ridden the mover beneath it.
//
// A client draws movers at its predicted tick, and other players at an earlier
// one. This keeps a rider on its lift, and the server judges shots by it too.
func (s *Space) Carried(pos geom.Vec, ticks float64) geom.Vec {
	// A rider may be jumping, and one drawn between snapshots may have sunk in a little.
	const above, below = 8, 64
	for range s.near(pos.Up(above), pos.Up(-below)) {
		then := s.Earlier(ticks)
		if i, ok := then.Obstacle(pos.Up(above), pos.Up(-below)); ok {
			return pos.Add(s.Offset(i).Sub(then.Offset(i)))
		}
		break
	}
	return pos
}

// Start sets off the movers that run from the beginning of a match.
func (s *Space) Start() {
	for i := range s.Arena.Movers {
		if s.Arena.Movers[i].automatic {
			s.Use(i)
		}
	}
}

// Touch sets off what a player at pos touches.
func (s *Space) Touch(pos geom.Vec) {
	box := PlayerBox.At(pos)
	for i := range s.near(pos, pos) {
		m := &s.Arena.Movers[i]
		// A lift that begins at the top waits for its trigger.
		if slices.ContainsFunc(m.Fields, box.Overlaps) && (!m.startsOn || s.state(i).Uses != 0) && (!m.toggles || s.Offset(i) == m.path[0].offset) {
			s.Use(i)
		}
	}
}

// Shoot sets off what a shot between two points hits.
func (s *Space) Shoot(from, to geom.Vec) {
	if !s.Arena.shootable {
		return
	}
	t, hit := s.ray(from, to)
	for i := range s.near(from, t.End) {
		m := &s.Arena.Movers[i]
		if _, crosses := m.Bounds.Hit(from, t.End); m.Shootable && (i == hit || m.Kind == Trigger && crosses) {
			s.useShot(i)
		}
	}
}

// Blast sets off what an explosion reaches.
func (s *Space) Blast(centre geom.Vec, radius float64) {
	if !s.Arena.shootable {
		return
	}
	for i := range s.Arena.Movers {
		if m := &s.Arena.Movers[i]; m.Shootable && s.Present(i) {
			nearest := m.Bounds.At(s.Offset(i)).Nearest(centre)
			if nearest.Dist(centre) < radius && s.Arena.Ray(centre, nearest).End.Dist(nearest) < 2 {
				s.useShot(i)
			}
		}
	}
}

// useShot is Use, except that a door on its way out cannot be shot back.
func (s *Space) useShot(i int) {
	if !outward(s.state(i), s.now()) {
		s.Use(i)
	}
}

// Use sets off mover i, the doors that move with it, and what they target.
func (s *Space) Use(i int) {
	if s.States != nil {
		// A map's triggers may form a loop.
		budget := 2 * MaxMovers
		s.useTeam(i, s.now(), &budget)
	}
}

func (s *Space) useTeam(i int, at int32, budget *int) {
	for _, member := range s.Arena.Movers[i].team {
		s.useAt(member, at, budget)
	}
}

// useAt sets a mover off at a tick, which a delay may put in the future. The
// whole chain of targets is followed at once, so that nothing has to run in the
// ticks between. A mover remembers only one use to come.
func (s *Space) useAt(i int, at int32, budget *int) {
	if *budget--; *budget < 0 {
		return
	}
	m := &s.Arena.Movers[i]
	now := s.now()
	r := s.rate()
	st := m.settled(s.States[i], now, r)
	after, fires := m.used(st, at, r)
	switch {
	case at == now || m.Kind == Trigger || m.Kind == counter:
		s.States[i] = after
	case st.Pending:
		return
	case after != st:
		st.Pending, st.Next = true, at
		s.States[i] = st
	}
	if !fires {
		return
	}
	at += r.ticks(m.delay)
	if m.Kind == Button {
		at += m.travelTicks(r)
	}
	for _, target := range m.removes {
		s.States[target].Removed = true
	}
	for _, target := range m.Targets {
		s.useTeam(target, at, budget)
	}
}
