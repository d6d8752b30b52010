package bot

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	// maxWork bounds the sweeps of one flood fill.
	maxWork = 3_500_000
	// sameFloor is how far apart two heights in a cell can be and share a node.
	sameFloor = 20
	// swimLayer is the height between nodes under water, in cells.
	swimLayer = 2
	// squeeze is how much dearer a step is that only just clears a corner.
	squeeze = 4
)

// compass lists a cell's neighbours. Those at even places lie along an axis.
var compass = [8]cellKey{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}

func (c cellKey) next(dir int) cellKey { return cellKey{c.x + compass[dir].x, c.y + compass[dir].y} }

func heading(dir int) geom.Vec {
	return geom.V(float64(compass[dir].x), float64(compass[dir].y), 0).Unit()
}

// A mapper fills a Map with nodes and links, spreading out from the spawns.
type mapper struct {
	*Map
	probe probe
	// leapt has, for each node, a bit for each direction that it has a leap in.
	leapt []uint8
	// exits holds the rides on each lift that has been found.
	exits map[int][]leap
	// rehearsed is room for the states that a rehearsal changes.
	rehearsed []arena.MoverState
}

// floodFill reports whether the whole arena fitted within the limits.
func floodFill(m *Map) bool {
	s := mapper{Map: m, exits: map[int][]leap{}, probe: probe{space: &m.planned, zones: zonesOf(m.arena), pace: max(48, m.cell/2)}}
	for _, spawn := range m.arena.Spawns {
		if end, _, ok := s.rehearse(&leap{from: spawn.Pos, kind: coast}); ok {
			s.settle(end)
		}
	}
	for id := nodeID(0); int(id) < len(m.nodes); id++ {
		if len(m.nodes) == maxNodes || s.probe.work > maxWork {
			return false
		}
		s.explore(id)
	}
	return true
}

// place returns the node at pos, and adds it if it is new and there is space.
func (s *mapper) place(pos geom.Vec) nodeID {
	n, reach := node{pos: pos, stacked: nowhere, parent: nowhere, depth: unreachable}, sameFloor*s.cell/fineCell
	if s.arena.InLiquid(pos) {
		n.marks, reach = wet, s.cell*swimLayer/2-1
	}
	c := s.cellOf(pos)
	if id := s.inCell(c, pos.Z, reach); id != nowhere || len(s.nodes) == maxNodes {
		return id
	}
	if within(s.probe.near, mildZone, pos) {
		n.marks |= harmful
	}
	if first, ok := s.columns[c]; ok {
		n.stacked = first
	}
	s.columns[c] = nodeID(len(s.nodes))
	s.nodes, s.leapt = append(s.nodes, n), append(s.leapt, 0)
	return s.columns[c]
}

// settle is place for a position that is anywhere in its cell.
func (s *mapper) settle(pos geom.Vec) nodeID {
	s.probe.focus(pos, 2*s.cell)
	c := s.cellOf(pos)
	if end, how := s.probe.walk(pos, s.centre(c, 0)); how == arrived {
		return s.place(end)
	}
	for _, dir := range [...]int{0, 2, 4, 6, 1, 3, 5, 7} {
		if end, how := s.probe.walk(pos, s.centre(c.next(dir), 0)); how == arrived {
			return s.place(end)
		}
	}
	return s.place(pos)
}

func (s *mapper) connect(from, to nodeID, cost float64, leap int32) {
	if to != nowhere && to != from {
		s.links = append(s.links, link{uint16(to), uint16(min(max(cost+0.5, 1), maxLinkCost)), leap})
		s.nodes[from].links++
	}
}

// explore finds the links that leave a node.
func (s *mapper) explore(id nodeID) {
	s.nodes[id].firstLink = int32(len(s.links))
	pos, swimming := s.nodes[id].pos, s.nodes[id].marks&wet != 0
	s.probe.focus(pos, 3*s.cell)
	var ways [len(compass)]obstacle
	var neighbours [len(compass)]nodeID
	open := true
	for dir := range compass {
		neighbours[dir], ways[dir] = s.neighbour(pos, dir, swimming)
		stings := neighbours[dir] != nowhere && s.nodes[neighbours[dir]].marks&harmful != 0
		open = open && ways[dir].how == arrived && !stings
		if ways[dir].how > walled || stings {
			s.nodes[id].marks |= brink
		}
	}
	for dir, to := range neighbours {
		if to == nowhere {
			continue
		}
		cost := s.nodes[to].pos.Dist(pos) / costUnit
		if ways[dir].how != arrived || dir%2 == 1 && (ways[dir-1].how != arrived || ways[(dir+1)%8].how != arrived) {
			cost *= squeeze
		}
		s.connect(id, to, cost, onFoot)
	}
	s.board(id)
	if swimming {
		s.dive(id, 1)
		s.dive(id, -1)
	}
	if open {
		s.nodes[id].room = math.MaxUint8
		return
	}
	for dir, way := range ways {
		// Along a straight edge one direction is enough; diagonals are for corners.
		corner := ways[(dir+1)%8].how != arrived && ways[(dir+7)%8].how != arrived
		if way.how != arrived && (dir%2 == 0 || corner && way.how != walled) {
			s.overcome(id, dir, way)
		}
	}
}

// An obstacle is what stopped a walk, and where.
type obstacle struct {
	how  outcome
	at   geom.Vec
	zone zone
}

// neighbour walks or swims to the next cell in a direction.
func (s *mapper) neighbour(from geom.Vec, dir int, swimming bool) (nodeID, obstacle) {
	target := s.centre(s.cellOf(from).next(dir), from.Z)
	if swimming && s.canSwim(from, target) {
		return s.place(target), obstacle{}
	}
	end, how := s.probe.walk(from, target)
	way := obstacle{how, end, s.probe.met}
	if dir%2 == 0 && how == walled {
		end, how = s.sidestep(from, target, heading(dir))
	}
	if how != arrived {
		return nowhere, way
	}
	to := s.place(end)
	if to != nowhere && s.nodes[to].marks&wet == 0 && s.nodes[to].pos.Dist(end) > 1 {
		// The node is elsewhere in its cell, perhaps on the far side of something.
		if _, how := s.probe.walk(end, s.nodes[to].pos); how != arrived {
			return nowhere, obstacle{how: walled, at: end}
		}
	}
	return to, way
}

// sidestep enters a cell off its centre, in a passage that is too narrow to
// hold the centre of any.
func (s *mapper) sidestep(from, target, forward geom.Vec) (geom.Vec, outcome) {
	side := left(forward)
	for _, shift := range [...]float64{0.45, -0.45} {
		goal := target.Along(side, shift*s.cell)
		start, how := s.probe.walk(from, from.Along(side, goal.Sub(from).Dot(side)))
		if how != arrived {
			continue
		}
		end, how := s.probe.walk(start, goal)
		if how != arrived {
			continue
		}
		if _, beyond := s.probe.walk(end, target.Along(side, math.Copysign(s.cell, shift))); beyond != arrived {
			return end, arrived
		}
		if exit, how := s.probe.walk(end, target); how == arrived && start.Dist(from) < 1 {
			return exit, arrived
		}
	}
	return from, walled
}

func (s *mapper) canSwim(from, to geom.Vec) bool {
	return s.arena.InLiquid(to) && s.probe.sweep(from, to).Fraction == 1 && s.probe.crosses(from, to) == arrived
}

// dive links a node under water to the one below or above it.
func (s *mapper) dive(id nodeID, up float64) {
	from := s.nodes[id].pos
	to := s.probe.sweep(from, from.Up(up*swimLayer*s.cell)).End
	for range 3 {
		if s.canSwim(from, to) {
			s.connect(id, s.place(to), from.Dist(to)/costUnit, onFoot)
			return
		}
		to = to.Lerp(from, 0.25)
	}
}

// overcome looks for leaps past an obstacle.
func (s *mapper) overcome(id nodeID, dir int, way obstacle) {
	from, forward := s.nodes[id].pos, heading(dir)
	if way.how == triggered {
		s.ride(id, way.zone)
		return
	}
	for _, l := range s.linksOf(id) {
		// One leap serves the nodes to either side of it too.
		if l.leap == onFoot && s.leapt[l.to]&(1<<dir) != 0 && math.Abs(s.nodes[l.to].pos.Sub(from).Unit().Dot(forward)) < 0.5 {
			return
		}
	}
	links := len(s.links)
	if way.how == walled || s.nodes[id].marks&wet != 0 {
		s.climb(id, way.at, forward)
		s.scaleLadder(id, way.at, forward)
	} else {
		s.cross(id, way, forward)
		s.dropOntoPad(id, way.at, forward)
	}
	if len(s.links) > links {
		s.leapt[id] |= 1 << dir
	}
}

// climb jumps onto something too tall to step onto, or out of the water.
func (s *mapper) climb(id nodeID, wall, forward geom.Vec) {
	from, height := s.nodes[id].pos, float64(jumpHeight+stairRun)
	if s.nodes[id].marks&wet != 0 {
		height += swimLayer * fineCell
	}
	top := s.probe.sweep(wall, wall.Up(height)).End
	over := s.probe.sweep(top, top.Along(forward, fineCell))
	if over.Fraction < 0.75 {
		return
	}
	aim, ok := s.probe.floor(over.End, height+sim.StepHeight)
	if !ok || s.arena.InLiquid(aim) {
		return
	}
	if _, how := s.probe.walk(from, aim); how != arrived {
		s.attempt(id, leap{kind: climb, from: from, via: aim, aim: aim, speed: sim.RunSpeed}, aim.Z-sameFloor)
	}
}

// cross drops from a ledge, and jumps from it where that leads somewhere else.
func (s *mapper) cross(id nodeID, way obstacle, forward geom.Vec) {
	const maxDrop, maxGap, stride = 2048, 256, 24
	from, edge := s.nodes[id].pos, way.at
	below := math.Inf(-1)
	if way.how == ledge {
		near := edge.Along(forward, stride)
		bottom := s.probe.sweep(near, near.Up(-maxDrop)).End
		far := bottom.Along(forward, sim.RunSpeed*0.8*fallTime(edge.Z-bottom.Z, 0))
		if s.attempt(id, leap{kind: drop, from: from, via: far, aim: far, speed: sim.RunSpeed}, bottom.Z-jumpHeight) ||
			s.attempt(id, leap{kind: drop, from: from, via: near, aim: bottom, speed: sim.RunSpeed / 3}, -arena.MaxExtent) {
			below = bottom.Z
		}
	}
	top := s.probe.sweep(edge, edge.Up(jumpHeight)).End
	reach := s.probe.sweep(top, top.Along(forward, maxGap)).Fraction * maxGap
	for gap := 2.0 * stride; gap < reach; gap += stride {
		aim, ok := s.probe.floor(top.Along(forward, gap), min(top.Z-below-sameFloor, maxGap))
		if !ok || within(s.probe.zones, deadlyZone, aim) {
			continue
		}
		if inland, how := s.probe.stride(aim, aim.Along(forward, stride)); how == arrived {
			aim = inland
		}
		s.probe.focus(from, 3*s.cell)
		start, _ := s.probe.walk(edge, edge.Along(forward, -runUp))
		s.attempt(id, leap{kind: vault, from: start, via: edge, aim: aim, speed: sim.RunSpeed}, aim.Z-sameFloor)
		return
	}
}

// attempt adds a leap if it ends safely, and no lower than least.
func (s *mapper) attempt(id nodeID, l leap, least float64) bool {
	end, took, ok := s.rehearse(&l)
	if !ok || end.Z < least || end.Dist(s.nodes[id].pos) < sameFloor {
		return false
	}
	// A leap is counted as slower than it is, for the times that it goes wrong.
	cost := took.Seconds()*costSecond + costSecond/2
	if l.kind == vault {
		cost += costSecond / 2
	}
	if l.kind > steer && s.cell == fineCell && !s.forgiving(l, end) {
		cost += 4 * costSecond
	}
	s.leaps = append(s.leaps, l)
	s.connect(id, s.settle(end), cost, int32(len(s.leaps)-1))
	return true
}

// forgiving reports whether a leap ends in much the same place when it is begun
// a little to either side, as it will be by a bot that comes running.
func (s *mapper) forgiving(l leap, end geom.Vec) bool {
	const aside, astray = 12, 3 * fineCell
	from, side := l.from, left(l.via.Sub(l.from).Flat().Unit())
	for _, shift := range [...]float64{aside, -aside} {
		var how outcome
		if l.from, how = s.probe.stride(from, from.Along(side, shift)); how != arrived {
			continue
		}
		if other, _, ok := s.rehearse(&l); !ok || other.Dist(end) > astray || other.Z < end.Z-sameFloor {
			return false
		}
	}
	return true
}

func left(forward geom.Vec) geom.Vec { return geom.V(-forward.Y, forward.X, 0) }
