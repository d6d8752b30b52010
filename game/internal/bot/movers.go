package bot

import (
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// Bots plan as if every door that they can open were open, every lift at the
// bottom, and no train there. They deal with a mover when it is in their way.

// leastPlatform is the least width of a door that a player can ride or stand on.
const leastPlatform = 48

// atEnd is the state of a mover that has long been at the end of its path, as of tick 0.
var atEnd = arena.MoverState{Uses: 1, Held: true, Began: -1 << 30}

// findSwitches lists, for each mover, those that set it off when they are touched or shot.
func findSwitches(a *arena.Arena) [][]int {
	switches := make([][]int, len(a.Movers))
	for i := range a.Movers {
		if m := &a.Movers[i]; m.Absent || len(m.Fields) == 0 && !m.Shootable {
			continue
		}
		// Trying it out follows teams, relays and delays exactly as a match does.
		trial := arena.Space{Arena: a, States: make([]arena.MoverState, len(a.Movers)), Rate: int(sim.DefaultRate)}
		trial.Use(i)
		for j, st := range trial.States {
			if st != (arena.MoverState{}) {
				switches[j] = append(switches[j], i)
			}
		}
	}
	return switches
}

// carries reports whether a mover is a platform that takes players straight up.
func carries(m *arena.Mover) bool {
	start, end := m.Travel()
	size := m.Bounds.Max.Sub(m.Bounds.Min)
	return m.Kind == arena.Lift || m.Kind == arena.Door && end.Z > start.Z && start.Flat() == end.Flat() && min(size.X, size.Y) >= leastPlatform && size.Z <= 4*min(size.X, size.Y)
}

// planMovers chooses the state of each mover that the map is made with.
func (m *Map) planMovers() {
	m.switches = findSwitches(m.arena)
	m.planned = arena.Space{Arena: m.arena, States: make([]arena.MoverState, len(m.arena.Movers)), Rate: int(sim.DefaultRate)}
	for i := range m.arena.Movers {
		mover := &m.arena.Movers[i]
		start, end := mover.Travel()
		size := mover.Bounds.Max.Sub(mover.Bounds.Min)
		// A flat door that a switch moves is a trapdoor, which is walked over as it
		// is, or else a bridge, which starts open and has to be brought out.
		flat, startsOpen := size.Z < min(size.X, size.Y) && !mover.Shootable && len(mover.Fields) == 0, start != geom.Vec{}
		helps := !flat && !startsOpen || flat && startsOpen && start.Z == end.Z
		switch {
		case mover.Kind == arena.Train:
			m.planned.States[i].Removed = true
		case mover.Kind == arena.Door && len(m.switches[i]) > 0 && helps && !m.isPlatform(i):
			m.planned.States[i] = atEnd
		}
	}
}

// isPlatform tells a door that lifts players from a thick one that rises out of a passage.
func (m *Map) isPlatform(i int) bool {
	mover := &m.arena.Movers[i]
	if !carries(mover) {
		return false
	}
	_, end := mover.Travel()
	top := standingOn(mover.Bounds.At(end))
	return !m.arena.Sweep(top, top).StartSolid
}

// beside is the node from which to work a switch at pos.
func (m *Map) beside(pos geom.Vec) nodeID { return m.nearest(pos, 2, 3*jumpHeight) }

// standingOn is the origin of a player in the middle of a box's top.
func standingOn(b geom.Box) geom.Vec {
	return geom.V(b.Centre().X, b.Centre().Y, b.Max.Z-arena.PlayerBox.Min.Z+0.25)
}

// board links a node that stands on a lift to the ledges at the lift's top.
func (s *mapper) board(id nodeID) {
	pos := s.nodes[id].pos
	i, ok := s.planned.Obstacle(pos, pos.Up(-1))
	if !ok || s.planned.States[i] == atEnd || !s.isPlatform(i) {
		return
	}
	exits, known := s.exits[i]
	if !known {
		exits = s.findExits(i, pos.Z)
		s.exits[i] = exits
	}
	for _, l := range exits {
		s.leaps = append(s.leaps, l)
		cost := (s.arena.Movers[i].Seconds()+1)*costSecond + (pos.Dist(l.via)+l.aim.Sub(l.via).Flat().Len())/costUnit
		s.connect(id, s.settle(l.aim), cost, int32(len(s.leaps)-1))
	}
	s.probe.focus(pos, 3*s.cell)
}

// findExits is the rides that a lift offers to a player who stands on it at a height.
func (s *mapper) findExits(i int, height float64) (rides []leap) {
	mover := &s.arena.Movers[i]
	start, end := mover.Travel()
	bottom := mover.Bounds.At(start)
	via := bottom.Centre()
	via.Z = height
	// The lift has to be set off from where its rider stands.
	reach := arena.PlayerBox.At(via).Union(bottom.Grow(8))
	k := slices.IndexFunc(s.switches[i], func(j int) bool { return slices.ContainsFunc(s.arena.Movers[j].Fields, reach.Overlaps) })
	if k < 0 {
		return nil
	}
	press := via
	if field := s.arena.Movers[s.switches[i][k]].Fields[0]; !field.Overlaps(arena.PlayerBox.At(via)) {
		press = field.Centre()
	}
	raised := s.planned
	raised.States = slices.Clone(raised.States)
	raised.States[i] = atEnd
	feet := probe{space: &raised, pace: s.probe.pace}
	top := via.Add(end.Sub(start))
	for dir := range compass {
		const beyond = 40
		edge := mover.Bounds.At(end).Grow(beyond).Nearest(top.Along(heading(dir), arena.MaxExtent))
		ledge, how := feet.walk(top, edge)
		if _, onMover := raised.Obstacle(ledge, ledge.Up(-1)); how == arrived && !onMover && !within(s.probe.zones, deadlyZone, ledge) {
			rides = append(rides, leap{kind: lift, from: press, via: via, aim: ledge, speed: sim.RunSpeed, mover: i})
		}
	}
	return rides
}

// rideLift is the next move of a leap that takes a lift: set it off, wait in its middle, step off.
func (l *leaper) rideLift(a *arena.Arena, pos, vel geom.Vec) (move, bool) {
	const arrival, spare = 16, 2500 * time.Millisecond
	goal := l.via
	switch {
	case pos.Z > l.aim.Z-sim.StepHeight:
		goal = l.aim
	case pos.Z < l.via.Z+1:
		goal = l.from
	}
	way := goal.Sub(pos).Flat()
	late := l.elapsed > spare+time.Duration(a.Movers[l.mover].Seconds()*float64(time.Second))
	return move{push: pursue(approach(way), vel), exact: true}, !late && (goal != l.aim || way.Len() > arrival)
}
