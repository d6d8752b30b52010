package arena

import (
	"cmp"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
)

const (
	// maxWalls keeps the search among them short.
	maxWalls = 256
	// A region is a cube of 1<<regionShift units.
	regionShift = 7
	regionBits  = 18
)

// Walls answers many similar questions of sight faster than Blocked. It tries
// the largest brushes first: they are few, and one that hid a player a moment
// ago most likely still does. It belongs to one goroutine.
type Walls struct {
	largest, all tree
	// recent holds what last blocked a line between two regions, by their hash.
	recent    []Wall
	doors     []*door
	doorParts []doorPart
}

// A Wall is a brush that one Walls has named. The zero Wall is none.
type Wall int32

// Line is a line of sight.
type Line struct{ From, To geom.Vec }

// Walls picks out the arena's largest brushes.
func (a *Arena) Walls() *Walls {
	// Floors and outer walls are large, but hide nobody unless there are
	// players on both sides.
	var inner []Brush
	played := a.PlayedIn()
	for _, b := range a.Brushes {
		if b.Content == Solid && b.Bounds.Overlaps(played) {
			inner = append(inner, b)
		}
	}
	slices.SortStableFunc(inner, func(b, c Brush) int { return cmp.Compare(surface(c.Bounds), surface(b.Bounds)) })
	w := &Walls{recent: make([]Wall, 1<<regionBits), all: a.sight, largest: newTree(inner[:min(len(inner), maxWalls)], pointHull, func(Content) bool { return true })}
	w.doors, w.doorParts = a.findDoors()
	return w
}

// PlayedIn is roughly where players go.
func (a *Arena) PlayedIn() geom.Box {
	box := geom.Box{Min: a.Spawns[0].Pos, Max: a.Spawns[0].Pos}
	for _, s := range a.Spawns {
		box = box.Union(geom.Box{Min: s.Pos, Max: s.Pos.Up(PlayerBox.Max.Z)})
	}
	for _, p := range a.Pickups {
		box = box.Union(geom.Box{Min: p.Pos, Max: p.Pos})
	}
	return box
}

// Blocker returns a wall that blocks a line, or 0 if it is clear. It tries the
// two likely ones first.
func (w *Walls) Blocker(l Line, likely, next Wall) Wall {
	switch {
	case w.blocks(likely, l):
		return likely
	case next != likely && w.blocks(next, l):
		return next
	}
	recent := &w.recent[(region(l.From)+region(l.To))>>(64-regionBits)]
	if *recent != likely && *recent != next && w.blocks(*recent, l) {
		return *recent
	}
	wall := Wall(w.largest.first(l.From, l.To) + 1)
	if wall == 0 {
		wall = -Wall(w.all.first(l.From, l.To) + 1)
	}
	if wall == 0 {
		wall = w.firstDoor(l)
	}
	if wall != 0 {
		*recent = wall
	}
	return wall
}

// region is a hash of the region that p lies in.
func region(p geom.Vec) uint64 {
	const spread = 0x9e3779b97f4a7c15
	h := uint64(int64(p.X)>>regionShift<<40+int64(p.Y)>>regionShift<<20+int64(p.Z)>>regionShift) * spread
	return (h ^ h>>32) * spread
}

func (w *Walls) blocks(wall Wall, l Line) bool {
	if wall < 0 {
		return w.all.hulls[-wall-1].pierced(l)
	}
	if wall > maxWalls {
		return w.doorParts[wall-maxWalls-1].blocks(l)
	}
	return wall > 0 && w.largest.hulls[wall-1].pierced(l)
}

// pierced is meets with few branches. It may miss a line that lies in a face.
func (h *hull) pierced(l Line) bool {
	if len(h.slants) > 0 {
		return h.meets(l.From, l.To)
	}
	const tiny = 1e-30
	slab := func(lo, hi, from, to float64) (enter, leave int64) {
		inverse := 1 / (to - from + tiny)
		a, b := bits((lo-from)*inverse), bits((hi-from)*inverse)
		return min(a, b), max(a, b)
	}
	enterX, leaveX := slab(h.box.Min.X, h.box.Max.X, l.From.X, l.To.X)
	enterY, leaveY := slab(h.box.Min.Y, h.box.Max.Y, l.From.Y, l.To.Y)
	enterZ, leaveZ := slab(h.box.Min.Z, h.box.Max.Z, l.From.Z, l.To.Z)
	return max(enterX, enterY, enterZ, 0) <= min(leaveX, leaveY, leaveZ, bits(1))
}

// Gap reports whether there is a clear line between two that the given
// walls block. A brush is convex, so where one blocks both there is none.
// Otherwise the space between is halved, at most so many times.
func (w *Walls) Gap(a, b Line, onA, onB Wall, halvings int) bool {
	if onA == onB || halvings == 0 || w.blocks(onB, a) {
		return false
	}
	middle := Line{a.From.Lerp(b.From, 0.5), a.To.Lerp(b.To, 0.5)}
	onMiddle := w.Blocker(middle, onA, onB)
	return onMiddle == 0 || w.Gap(a, middle, onA, onMiddle, halvings-1) || w.Gap(middle, b, onMiddle, onB, halvings-1)
}
