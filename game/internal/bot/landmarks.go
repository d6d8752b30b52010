package bot

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

const (
	// maxLandmarks and maxCosts bound the tables of costs, at two bytes an entry.
	maxLandmarks = 100
	maxCosts     = 3_000_000
	// landmarkSpacing is the least cost between two landmarks, and landmarkRange the
	// most from one to any node, while there are landmarks to spare.
	landmarkSpacing = costSecond / 3
	landmarkRange   = 2 * costSecond
	maxLinkCost     = 1023
)

// A landmark is a node that every other knows the way to. The way to any node
// leads through its landmark, so no bot ever has to search.
type landmark struct {
	node nodeID
	// costs holds what it costs to get here from each node.
	costs []uint16
	// spawns counts those that are nearer to it than to any other landmark.
	spawns int
}

// findRoutes works out the ways through a map that has its nodes and links.
func (m *Map) findRoutes() {
	m.nodes = slices.Clone(m.nodes)
	m.links = slices.Clone(m.links)
	m.leaps = slices.Clone(m.leaps)
	m.measureRoom()
	m.weighLinks()
	m.pickups = make([]nodeID, len(m.arena.Pickups))
	for i, pickup := range m.arena.Pickups {
		m.pickups[i] = m.reaching(pickup.Pos)
	}
	m.placeLandmarks()
	m.markMainland()
	for _, spawn := range m.arena.Spawns {
		if id := m.locate(spawn.Pos); id != nowhere {
			m.landmarks[m.nodes[id].landmark].spawns++
		}
	}
}

// reaching is the node from which a player can touch a thing at pos.
func (m *Map) reaching(pos geom.Vec) nodeID {
	id := m.locate(pos)
	if id == nowhere {
		return nowhere
	}
	const touch = 32
	from := m.nodes[id].pos
	if off := m.arena.Sweep(from, geom.V(pos.X, pos.Y, from.Z)).End.Sub(pos); m.cell == fineCell && max(math.Abs(off.X), math.Abs(off.Y), math.Abs(off.Z)-stairRun) > touch {
		return nowhere
	}
	return id
}

func (m *Map) measureRoom() {
	var queue []nodeID
	for id := range m.nodes {
		if m.nodes[id].room == 0 {
			queue = append(queue, nodeID(id))
		}
	}
	for i := 0; i < len(queue); i++ {
		room := int(m.nodes[queue[i]].room) + 1
		for _, l := range m.linksOf(queue[i]) {
			if next := &m.nodes[l.to]; l.leap == onFoot && int(next.room) > room {
				next.room = uint8(room)
				queue = append(queue, nodeID(l.to))
			}
		}
	}
}

// weighLinks makes the ways keep clear of walls, and well clear of edges.
func (m *Map) weighLinks() {
	for i := range m.links {
		l := &m.links[i]
		if l.leap != onFoot {
			continue
		}
		weight := 1.0
		switch to := &m.nodes[l.to]; {
		case to.marks&harmful != 0:
			weight = 8
		case to.marks&brink != 0:
			weight = 3
		case to.marks&wet != 0:
			weight = 2
		case to.room == 0:
			weight = 1.6
		case to.room == 1:
			weight = 1.15
		}
		l.cost = uint16(min(float64(l.cost)*weight+0.5, maxLinkCost))
	}
}

// placeLandmarks puts them at the flags, the buttons, the best items and the spawns, and then
// wherever is furthest from any so far.
func (m *Map) placeLandmarks() {
	if len(m.nodes) == 0 {
		return
	}
	var wanted []nodeID
	for _, flag := range m.arena.Flags {
		wanted = append(wanted, m.locate(flag.Pos))
	}
	for i := range m.arena.Movers {
		if button := &m.arena.Movers[i]; button.Kind == arena.Button {
			wanted = append(wanted, m.beside(button.Bounds.Centre()))
		}
	}
	order := make([]int, len(m.pickups))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Compare(itemWorth[m.arena.Pickups[j].Item], itemWorth[m.arena.Pickups[i].Item])
	})
	for _, i := range order {
		wanted = append(wanted, m.pickups[i])
	}
	for _, spawn := range m.arena.Spawns {
		wanted = append(wanted, m.locate(spawn.Pos))
	}

	limit, search := min(maxLandmarks, maxCosts/len(m.nodes)), newSearch(m)
	for _, id := range wanted {
		if id != nowhere && len(m.landmarks) < limit*2/3 && m.nodes[id].depth > landmarkSpacing {
			search.addLandmark(id)
		}
	}
	for len(m.landmarks) < limit {
		furthest := 0
		for id := range m.nodes {
			if m.nodes[id].depth > m.nodes[furthest].depth {
				furthest = id
			}
		}
		if m.nodes[furthest].depth <= landmarkRange {
			return
		}
		search.addLandmark(m.inland(nodeID(furthest)))
	}
}

// inland is a node close to id and clear of edges, or else id.
func (m *Map) inland(id nodeID) nodeID {
	for at := id; at != nowhere && m.nodes[at].pos.Dist(m.nodes[id].pos) < 3*m.cell; at = m.nodes[at].parent {
		if n := &m.nodes[at]; n.room > 0 && m.nodes[id].depth-n.depth < costSecond {
			return at
		}
	}
	return id
}

// markMainland marks the nodes from which the best connected landmark can be
// reached. The rest are traps, which no item is worth.
func (m *Map) markMainland() {
	var best []uint16
	most := 0
	for _, hub := range m.landmarks {
		mutual := 0
		for _, other := range m.landmarks {
			if hub.costs[other.node] != unreachable && other.costs[hub.node] != unreachable {
				mutual++
			}
		}
		if mutual > most {
			best, most = hub.costs, mutual
		}
	}
	for id, cost := range best {
		if cost != unreachable {
			m.nodes[id].marks |= mainland
		}
	}
}

// A search runs Dijkstra's algorithm with a bucket for each cost, which is
// several times as fast as a heap.
type search struct {
	*Map
	// The links that arrive at node i are arrivals[firstArrival[i]:firstArrival[i+1]].
	firstArrival []int32
	arrivals     []arrival
	buckets      [maxLinkCost + 1][]uint16
	waiting      int
}

type arrival struct{ from, cost uint16 }

func newSearch(m *Map) *search {
	s := &search{Map: m, firstArrival: make([]int32, len(m.nodes)+1), arrivals: make([]arrival, len(m.links))}
	for _, l := range m.links {
		s.firstArrival[l.to]++
	}
	for i := range m.nodes {
		s.firstArrival[i+1] += s.firstArrival[i]
	}
	for id := range m.nodes {
		for _, l := range m.linksOf(nodeID(id)) {
			s.firstArrival[l.to]--
			s.arrivals[s.firstArrival[l.to]] = arrival{uint16(id), l.cost}
		}
	}
	return s
}

func (s *search) push(id uint16, cost int) {
	bucket := &s.buckets[cost%len(s.buckets)]
	*bucket = append(*bucket, id)
	s.waiting++
}

// spread visits the nodes that are pushed, the cheapest first.
func (s *search) spread(start nodeID, visit func(id uint16, cost int)) {
	s.push(uint16(start), 0)
	for cost := 0; s.waiting > 0; cost++ {
		bucket := &s.buckets[cost%len(s.buckets)]
		for _, id := range *bucket {
			visit(id, cost)
		}
		s.waiting -= len(*bucket)
		*bucket = (*bucket)[:0]
	}
}

func (s *search) addLandmark(at nodeID) {
	costs := slices.Repeat([]uint16{unreachable}, len(s.nodes))
	costs[at] = 0
	s.spread(at, func(id uint16, cost int) {
		if int(costs[id]) < cost {
			return
		}
		for _, a := range s.arrivals[s.firstArrival[id]:s.firstArrival[id+1]] {
			if total := cost + int(a.cost); total < int(costs[a.from]) {
				costs[a.from] = uint16(total)
				s.push(a.from, total)
			}
		}
	})

	index := uint8(len(s.landmarks))
	s.landmarks = append(s.landmarks, landmark{node: at, costs: costs})
	s.nodes[at].depth = 0
	s.nodes[at].parent = nowhere
	s.nodes[at].landmark = index
	s.spread(at, func(id uint16, cost int) {
		if int(s.nodes[id].depth) < cost {
			return
		}
		for _, l := range s.linksOf(nodeID(id)) {
			total := cost + int(l.cost)
			if l.leap != onFoot && s.leaps[l.leap].kind <= ride {
				// A ride may end off the trail, so its far side had better have a landmark.
				total = cost + maxLinkCost
			}
			if next := &s.nodes[l.to]; total < int(next.depth) {
				next.depth = uint16(total)
				next.parent = nodeID(id)
				next.landmark = index
				s.push(l.to, total)
			}
		}
	})
}
