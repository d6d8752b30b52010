package arena

import (
	"iter"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// A door is a mover as [Walls] sees it: something that hides players only for
// as long as it is sure to stay where it is.
type door struct {
	mover int
	// openers are the fields that set it off, directly or through triggers.
	openers []geom.Box
	// shut is set while it hides, at offset.
	shut   bool
	offset geom.Vec
}

// A doorPart is one convex piece of a door.
type doorPart struct {
	*door
	*hull
}

// findDoors lists the movers that could hide a player. It leaves out those that
// a shot can set off, because anybody may fire one at any time.
func (a *Arena) findDoors() (doors []*door, parts []doorPart) {
	causes := make([][]int, len(a.Movers))
	for i := range a.Movers {
		m := &a.Movers[i]
		for _, other := range slices.Concat(m.team, m.Targets, m.removes) {
			causes[other] = append(causes[other], i)
		}
	}
	for i := range a.Movers {
		hulls := a.Movers[i].sight.hulls
		if len(hulls) == 0 {
			continue
		}
		d, shootable := &door{mover: i}, false
		chain, listed := []int{i}, map[int]bool{i: true}
		for k := 0; k < len(chain); k++ {
			m := &a.Movers[chain[k]]
			d.openers, shootable = append(d.openers, m.Fields...), shootable || m.Shootable
			for _, cause := range causes[chain[k]] {
				if !listed[cause] {
					chain, listed[cause] = append(chain, cause), true
				}
			}
		}
		if shootable || len(d.openers) > maxFields || len(parts)+len(hulls) > maxWalls {
			continue
		}
		doors = append(doors, d)
		for h := range hulls {
			parts = append(parts, doorPart{d, &hulls[h]})
		}
	}
	return doors, parts
}

// ShutDoors makes Blocker count the movers that will stay where they are for
// some ticks: those at rest, with no player within reach of setting them off.
// Until the first call, no mover blocks anything.
func (w *Walls) ShutDoors(s Space, ticks int64, players iter.Seq[geom.Vec], reach float64) {
	later := s.Earlier(-float64(ticks))
	for _, d := range w.doors {
		d.offset = s.Offset(d.mover)
		d.shut = s.Present(d.mover) && !s.state(d.mover).Pending && d.offset == later.Offset(d.mover) && d.offset == s.Earlier(-1).Offset(d.mover)
	}
	if len(w.doors) == 0 {
		return
	}
	for pos := range players {
		within := PlayerBox.At(pos).Grow(reach)
		for _, d := range w.doors {
			d.shut = d.shut && !slices.ContainsFunc(d.openers, within.Overlaps)
		}
	}
}

func (p doorPart) blocks(l Line) bool {
	return p.shut && p.pierced(Line{l.From.Sub(p.offset), l.To.Sub(p.offset)})
}

// firstDoor returns a shut door that blocks a line, or 0. Doors are numbered after the largest brushes.
func (w *Walls) firstDoor(l Line) Wall {
	for i, part := range w.doorParts {
		if part.blocks(l) {
			return Wall(maxWalls + 1 + i)
		}
	}
	return 0
}
