// Package boxtree finds which of many boxes overlap another.
package boxtree

import (
	"cmp"
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
)

const leafSize = 6

// Tree indexes a list of boxes. It never changes.
type Tree struct {
	items []item
	nodes []node
}

type item struct {
	box   geom.Box
	index int
}

// node is followed by its descendants, which end before skip. Only a leaf has items.
type node struct {
	box   geom.Box
	skip  int
	items []item
}

// New indexes the box of each of a list's values.
func New[T any](list []T, box func(*T) geom.Box) *Tree {
	t := &Tree{items: make([]item, len(list))}
	for i := range list {
		t.items[i] = item{box(&list[i]), i}
	}
	if len(list) > 0 {
		t.grow(t.items)
	}
	return t
}

func (t *Tree) grow(items []item) {
	box := items[0].box
	for _, it := range items {
		box = box.Union(it.box)
	}
	at := len(t.nodes)
	t.nodes = append(t.nodes, node{box: box})
	if len(items) <= leafSize {
		t.nodes[at].items = items
	} else {
		axis, size := geom.V(0, 0, 1), box.Max.Sub(box.Min)
		if size.X >= max(size.Y, size.Z) {
			axis = geom.V(1, 0, 0)
		} else if size.Y >= size.Z {
			axis = geom.V(0, 1, 0)
		}
		half := divide(items, axis)
		t.grow(items[:half])
		t.grow(items[half:])
	}
	t.nodes[at].skip = len(t.nodes)
}

// divide moves the items whose centres lie below the mean along an axis to the
// front, and returns their number. If that is very uneven, it sorts and halves them.
func divide(items []item, axis geom.Vec) (below int) {
	place := func(it *item) float64 { return it.box.Min.Add(it.box.Max).Dot(axis) }
	mean := 0.0
	for i := range items {
		mean += place(&items[i]) / float64(len(items))
	}
	for i := range items {
		if place(&items[i]) < mean {
			items[i], items[below] = items[below], items[i]
			below++
		}
	}
	if min(below, len(items)-below) > len(items)/8 {
		return below
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(place(&a), place(&b)) })
	return len(items) / 2
}

// Touching appends to found the indices of the boxes that share a point with box.
func (t *Tree) Touching(found []int, box geom.Box) []int {
	for at := 0; at < len(t.nodes); {
		n := &t.nodes[at]
		if !n.box.Overlaps(box) {
			at = n.skip
			continue
		}
		for i := range n.items {
			if n.items[i].box.Overlaps(box) {
				found = append(found, n.items[i].index)
			}
		}
		at++
	}
	return found
}
