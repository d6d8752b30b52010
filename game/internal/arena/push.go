package arena

import "github.com/lanfall-game/lanfall/entities/geom"

// Crush is what a mover does to a player who cannot get out of its way.
type Crush struct {
	// Damage is 0 if there was no such mover.
	Damage int
	// Lasting is set if the mover keeps pressing, and so will do it in every tick.
	Lasting bool
}

// Push carries a player who stands on a mover, and pushes one who is in its way,
// as far as the movers go in the tick that ends at s. A mover that cannot push
// a living player stays where it was, and turns back unless it is a crusher.
func (s *Space) Push(pos geom.Vec, grounded, alive bool) (geom.Vec, Crush) {
	const groundReach = 0.5
	var crush Crush
	for i := range s.near(pos, pos.Up(-groundReach)) {
		m, before := &s.Arena.Movers[i], s.Earlier(1)
		moved, to := s.Offset(i).Sub(before.Offset(i)), pos
		if moved != (geom.Vec{}) && grounded {
			if below := before.sweepMover(i, pos, pos.Up(-groundReach)); below.Fraction < 1 && below.Normal.Z > 0 {
				carried, _ := s.sweep(pos, pos.Add(moved), i)
				to = carried.End
			}
		}
		if !s.inside(i, to) {
			pos = to
			continue
		}
		// A player whose commands skipped some ticks is deeper in than one tick's move.
		const skippedTicks = 16
		if out, ok := s.wayOut(i, to, moved.Unit(), geom.Mul(moved.Len(), skippedTicks)+1); ok {
			pos = out
			continue
		}
		if moved != (geom.Vec{}) && alive && s.States != nil {
			s.States[i] = m.blocked(s.States[i], s.now(), s.rate())
			crush = Crush{m.damage, m.crusher}
		}
		if alive && s.inside(i, pos) {
			pos = s.escape(i, pos)
		}
	}
	return pos, crush
}

func (s *Space) inside(i int, pos geom.Vec) bool { return s.sweepMover(i, pos, pos).StartSolid }

// wayOut is the place just outside mover i in a direction from pos, if that is
// within reach and nothing else is in the way.
func (s *Space) wayOut(i int, pos, dir geom.Vec, reach float64) (geom.Vec, bool) {
	far := pos.Along(dir, reach)
	back := s.sweepMover(i, far, pos)
	if back.StartSolid {
		return pos, false
	}
	out := far.Lerp(pos, back.Fraction)
	way, _ := s.sweep(pos, out, i)
	return out, way.Fraction == 1
}

// escape frees a player who is inside a mover without having been pushed there,
// such as one who spawned where a door has closed. It takes the shortest way.
func (s *Space) escape(i int, pos geom.Vec) geom.Vec {
	best := pos
	for reach := 32.0; reach <= 512 && best == pos; reach *= 2 {
		for _, dir := range boxNormals {
			if out, ok := s.wayOut(i, pos, dir, reach); ok && (best == pos || out.Dist(pos) < best.Dist(pos)) {
				best = out
			}
		}
	}
	return best
}
