package bot

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// cost estimates the way between two nodes. It is unreachable or more if there
// is none.
func (m *Map) cost(from, to nodeID) int {
	if from == nowhere || to == nowhere || m.nodes[to].depth == unreachable {
		return unreachable
	}
	n := &m.nodes[to]
	return int(m.landmarks[n.landmark].costs[from]) + int(n.depth)
}

// seconds is cost as time.
func (m *Map) seconds(from, to nodeID) float64 { return float64(m.cost(from, to)) / costSecond }

// sensible reports whether there is a way from one node to another that does
// not end in a trap.
func (m *Map) sensible(from, to nodeID) bool {
	return m.cost(from, to) < unreachable && (m.nodes[to].marks&mainland != 0 || m.nodes[from].marks&mainland == 0)
}

// A route leads to a place: down the costs of its landmark until it meets the
// trail from that landmark to the place.
type route struct {
	pos   geom.Vec
	node  nodeID
	costs []uint16
	// trail[:length] runs backwards from node. If it is too long to hold, its
	// far end is kept, and the route is laid again from there.
	trail  [48]nodeID
	length int
}

// lay points the route at pos, which is at the node to, for a bot at from.
func (r *route) lay(m *Map, from, to nodeID, pos geom.Vec) {
	r.pos = pos
	r.node = to
	r.costs = m.landmarks[m.nodes[to].landmark].costs
	r.length = 0
	for id := to; id != nowhere; id = m.nodes[id].parent {
		if r.length == len(r.trail) {
			r.length = copy(r.trail[:], r.trail[len(r.trail)/2:])
		}
		r.trail[r.length] = id
		r.length++
		if id == from && r.trail[0] != to {
			break
		}
	}
}

// next is the link to take from a node, or false at the route's end.
func (r *route) next(m *Map, from nodeID) (best link, ok bool) {
	if from == r.trail[0] {
		return best, false
	}
	links, here := m.linksOf(from), m.nodes[from].pos
	if r.length > 1 && r.costs[from] < 2*m.nodes[r.node].depth+2*costSecond {
		// The trail is joined as near to its end as can be.
		for _, id := range r.trail[:r.length] {
			if id == from {
				break
			}
			for _, l := range links {
				if nodeID(l.to) == id && (l.leap == onFoot || m.nodes[id].parent == from) {
					return l, true
				}
			}
		}
	}
	// Many ways over a grid cost the same; the straightest of them looks best.
	towards, least := r.pos.Sub(here).Flat().Unit(), float64(unreachable)
	for _, l := range links {
		if r.costs[l.to] >= r.costs[from] {
			continue
		}
		const straightness = 1.5
		cost := float64(r.costs[l.to]) + float64(l.cost) - straightness*m.nodes[l.to].pos.Sub(here).Unit().Dot(towards)
		if cost < least {
			best = l
			least = cost
			ok = true
		}
	}
	return best, ok
}

// A leg is the next few steps of a route.
type leg struct {
	// next is the very next node, waypoint the furthest that can be reached in a
	// straight line, and gaze further still.
	next, waypoint, gaze geom.Vec
	// leap is set when the route leaves the ground from here.
	leap *leap
	// last is set when the waypoint is the route's end.
	last bool
	// narrow is set when a step aside could be a fall.
	narrow bool
	// leaving is set when a leap is a step or two away.
	leaving bool
}

// ahead is the leg for a bot at pos, on the node from.
func (r *route) ahead(m *Map, from nodeID, pos geom.Vec) leg {
	var path [7]*node
	l := leg{next: r.pos, waypoint: m.nodes[from].pos, narrow: m.nodes[from].marks&brink != 0}
	at, straight := from, true
	for i := range path {
		step, ok := r.next(m, at)
		if !ok {
			l.gaze = r.pos
			if straight && (i == 0 || at == r.node && roomFor(path[:i], pos, r.pos, m.cell)) {
				l.waypoint, l.last = r.pos, true
			}
			break
		}
		if step.leap != onFoot {
			leap := &m.leaps[step.leap]
			l.gaze = leap.via
			if i == 0 {
				l.leap = leap
			}
			l.leaving = i < 3
			l.narrow = l.narrow || l.leaving
			break
		}
		at = nodeID(step.to)
		path[i] = &m.nodes[at]
		l.next, l.gaze = path[0].pos, path[i].pos
		l.narrow = l.narrow || i < 2 && path[i].marks&brink != 0
		if straight = straight && roomFor(path[:i], pos, l.gaze, m.cell); straight {
			l.waypoint = l.gaze
		}
	}
	return l
}

// roomFor reports whether a straight line stays in the room around a path.
func roomFor(path []*node, from, to geom.Vec, cell float64) bool {
	side := left(to.Sub(from).Flat().Unit())
	for _, n := range path {
		room := float64(n.room)
		if n.room == 1 && math.Abs(n.pos.Z-from.Z) > 4 {
			room = 0 // stairs can be stepped onto only here and there from the side
		}
		if math.Abs(n.pos.Sub(from).Dot(side)) > 6+room*cell*0.6 || n.marks&wet != 0 {
			return false
		}
	}
	return true
}

// safeAlong reports whether a bot can run some cells in a direction without
// meeting a wall or coming near a fall.
func (m *Map) safeAlong(from nodeID, dir geom.Vec, cells int) bool {
	for ; int(m.nodes[from].room) <= cells && cells > 0; cells-- {
		here := m.nodes[from].pos
		next := nowhere
		most := 0.9
		for _, l := range m.linksOf(from) {
			if agree := m.nodes[l.to].pos.Sub(here).Flat().Unit().Dot(dir); l.leap == onFoot && agree > most {
				next, most = nodeID(l.to), agree
			}
		}
		from = next
		if next == nowhere || m.nodes[next].marks&(brink|harmful) != 0 {
			return false
		}
	}
	return true
}
