package visibility

import (
	"math"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// A pair is what is remembered about two players. Sight is taken to be mutual,
// which halves the work.
type pair struct {
	// until is the tick up to which they count as in view of each other.
	until int64
	hints wallHints
}

// testsPair reports whether it is a that tests a pair, and not b. Of two people,
// each does so about as often. A bot never does, because it is sent nothing.
func testsPair(a, b *player) bool {
	return b.Bot || !a.Bot && (a.Slot < b.Slot) == ((a.Slot+b.Slot)%2 == 0)
}

func (v *player) pairWith(slot int) *pair {
	for len(v.pairs) <= slot {
		v.pairs = append(v.pairs, pair{})
	}
	return &v.pairs[slot]
}

// A spot is a place in a reach: one of eight bearings, counted
// anticlockwise from the line of sight, or one of these.
type spot uint8

const (
	centre spot = 8 + iota
	ahead
	above
	feet
)

// sightLines are the lines tried between two players' spots, the direct one
// first. Bearings are from the first player in both, so 2 and 2 look round the
// same side of a corner.
var sightLines = [...]struct{ from, to spot }{
	{centre, centre}, {ahead, ahead}, {ahead, centre}, {centre, ahead}, {above, above},
	{2, 2}, {6, 6}, {0, 4}, {2, 6}, {6, 2}, {ahead, feet}, {feet, ahead},
}

// wallHints holds what last blocked each of the sightLines.
type wallHints [len(sightLines)]arena.Wall

// couldSee reports whether two players could see each other soon, from where
// they are or from where a pad or a teleporter takes one of them.
func (v *player) couldSee(other *player, walls *arena.Walls, hints *wallHints) bool {
	if sees(&v.reach, &other.reach, walls, hints) {
		return true
	}
	var others wallHints
	for i := range v.beyond {
		if sees(&v.beyond[i], &other.reach, walls, &others) {
			return true
		}
	}
	for i := range other.beyond {
		if sees(&v.reach, &other.beyond[i], walls, &others) {
			return true
		}
	}
	return false
}

// sees reports whether there is a clear line between two reaches.
func sees(from, to *reach, walls *arena.Walls, hints *wallHints) bool {
	bearing := octant(to.pos.Sub(from.pos))
	line := func(i int) arena.Line {
		return arena.Line{From: from.eye(sightLines[i].from, bearing), To: to.eye(sightLines[i].to, bearing)}
	}
	direct := line(0)
	hints[0] = walls.Blocker(direct, hints[0], 0)
	if hints[0] == 0 {
		return true
	}
	// Two doorways in a row leave a slit that fixed lines would miss.
	const halvings = 5
	for i := 1; i < len(sightLines); i++ {
		outer := line(i)
		hints[i] = walls.Blocker(outer, hints[0], hints[i])
		if hints[i] == 0 || walls.Gap(direct, outer, hints[0], hints[i], halvings) {
			return true
		}
	}
	return from.glimpses(to, walls, hints[0]) || to.glimpses(from, walls, hints[0])
}

// glimpses is the fine search, for slits: it fans out over a whole reach, to
// the other's head and body at points along the other's way.
func (r *reach) glimpses(other *reach, walls *arena.Walls, wall arena.Wall) bool {
	const stops, halvings = 3, 6
	eye := r.pos.Up(sim.EyeHeight)
	var room [2*len(r.around) + 2]geom.Vec
	moves := append(append(room[:0], r.ahead, geom.Vec{Z: r.rise}), r.around[:]...)
	// A player in the air can still steer.
	if math.Abs(r.ahead.Z) > sim.StepHeight {
		for _, side := range r.around {
			moves = append(moves, r.ahead.Lerp(side.Up(r.ahead.Z), 0.5))
		}
	}
	for _, height := range [...]float64{sim.EyeHeight, 0} {
		for stop := range stops + 1 {
			direct := arena.Line{From: eye, To: other.pos.Along(other.ahead, float64(stop)/stops).Up(height)}
			wall = walls.Blocker(direct, wall, 0)
			if wall == 0 {
				return true
			}
			for _, move := range moves {
				outer := arena.Line{From: eye.Add(move), To: direct.To}
				if next := walls.Blocker(outer, wall, 0); next == 0 || walls.Gap(direct, outer, wall, next, halvings) {
					return true
				}
			}
		}
	}
	return false
}

// octant is the point of the compass nearest to v, anticlockwise from +X.
func octant(v geom.Vec) int { return int(math.Round(math.Atan2(v.Y, v.X) * 4 / math.Pi)) }

// eye is the place of a spot.
func (r *reach) eye(at spot, bearing int) geom.Vec {
	const head, foot = 30, -20
	switch at {
	case centre:
		return r.pos.Up(head)
	case ahead:
		return r.pos.Add(r.ahead).Up(head)
	case above:
		return r.pos.Up(head + r.rise)
	case feet:
		return r.pos.Up(foot)
	default:
		return r.pos.Add(r.around[(bearing+int(at))&7]).Up(head)
	}
}
