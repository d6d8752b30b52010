package bot

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	// fineCell is the width of a player, so that no wall fits between two nodes
	// unnoticed. An arena with more than maxNodes of them gets wider cells.
	fineCell = 32
	maxCell  = 1024
	maxNodes = 48000
	// gridShift keeps nodes off the multiples of 16, where walls tend to be.
	gridShift = 8

	// costUnit is the length of level ground that costs 1.
	costUnit = 4
	// costSecond is the cost of running for one second.
	costSecond  = sim.RunSpeed / costUnit
	unreachable = math.MaxUint16
)

// Map is what bots know of an arena: where a player can be, how to get from
// each such place to the next, and which way is shortest. It never changes, and
// is safe for concurrent use.
type Map struct {
	arena *arena.Arena
	cell  float64
	nodes []node
	links []link
	leaps []leap
	// columns holds the first node of each cell; node.stacked leads to the rest.
	columns   map[cellKey]nodeID
	landmarks []landmark
	// pickups holds the node at each of the arena's pickups, or nowhere.
	pickups []nodeID
	// planned is the arena with its movers as routes assume them, and switches
	// holds, for each mover, those that set it off.
	planned  arena.Space
	switches [][]int
}

type nodeID int32

const nowhere nodeID = -1

// A node is a place to stand or swim. Each cell has one on each floor.
type node struct {
	pos       geom.Vec
	firstLink int32
	stacked   nodeID
	// landmark is the one from which this node is reached soonest. That takes
	// depth, and the last step is from parent.
	parent   nodeID
	depth    uint16
	landmark uint8
	links    uint8
	// room is how many cells it is to the nearest node that lacks a neighbour.
	room  uint8
	marks marks
}

type marks uint8

const (
	// brink is beside a drop, a hazard, a pad or a teleporter.
	brink marks = 1 << iota
	wet
	// harmful is in a hazard mild enough to cross.
	harmful
	// mainland can be reached from most of the arena, and left again.
	mainland
)

// A link leads one way to another node.
type link struct {
	to, cost uint16
	// leap indexes Map.leaps, or is onFoot.
	leap int32
}

const onFoot = -1

type cellKey struct{ x, y int16 }

// NewMap studies an arena, by walking and jumping about in it from its spawns.
// It takes some tenths of a second, so call it off the tick.
func NewMap(a *arena.Arena) *Map {
	for cell := float64(fineCell); ; cell *= 2 {
		m := &Map{arena: a, cell: cell, columns: map[cellKey]nodeID{}}
		m.planMovers()
		if floodFill(m) || cell >= maxCell {
			m.findRoutes()
			return m
		}
	}
}

func (m *Map) linksOf(id nodeID) []link {
	n := &m.nodes[id]
	return m.links[n.firstLink:][:n.links]
}

func (m *Map) cellOf(p geom.Vec) cellKey {
	return cellKey{int16(math.Round((p.X - gridShift) / m.cell)), int16(math.Round((p.Y - gridShift) / m.cell))}
}

func (m *Map) centre(c cellKey, z float64) geom.Vec {
	return geom.V(float64(c.x)*m.cell+gridShift, float64(c.y)*m.cell+gridShift, z)
}

// inCell is the node of a cell that is nearest to a height, if within reach of it.
func (m *Map) inCell(c cellKey, z, reach float64) nodeID {
	best := nowhere
	id, ok := m.columns[c]
	for ; ok && id != nowhere; id = m.nodes[id].stacked {
		if off := math.Abs(m.nodes[id].pos.Z - z); off <= reach {
			best, reach = id, off
		}
	}
	return best
}

// locate is the node that a player at p is on, or else one close by.
func (m *Map) locate(p geom.Vec) nodeID {
	if id := m.inCell(m.cellOf(p), p.Z, m.cell*3/4); id != nowhere {
		return id
	}
	return m.nearest(p, 1, m.cell*2)
}

// confirm is id, unless that is up some stairs that a player at p is only beside.
func (m *Map) confirm(id nodeID, p geom.Vec) nodeID {
	const level = 4
	if n := &m.nodes[id]; n.room <= 1 && n.pos.Z > p.Z+level {
		feet := probe{space: &m.planned}
		if _, how := feet.stride(p, n.pos); how != arrived {
			if beside := m.nearest(p, 1, level); beside != nowhere {
				return beside
			}
		}
	}
	return id
}

// nearest looks for a node up to some cells to each side and reach up or down.
// A difference in height counts double, since it may be a ledge.
func (m *Map) nearest(p geom.Vec, cells int16, reach float64) nodeID {
	c, best, least := m.cellOf(p), nowhere, math.Inf(1)
	for dx := -cells; dx <= cells; dx++ {
		for dy := -cells; dy <= cells; dy++ {
			id := m.inCell(cellKey{c.x + dx, c.y + dy}, p.Z, reach)
			if id == nowhere {
				continue
			}
			off := m.nodes[id].pos.Sub(p)
			if d := off.Up(off.Z).Len(); d < least {
				best, least = id, d
			}
		}
	}
	return best
}
