package replica

import (
	"math/bits"
	"slices"
)

// grades is how many classes of priority there are: four to each doubling.
const grades = 17 * 4

// priorityOrder orders entities by priority with a counting sort, so that a crowd
// costs no more for each entity than a few do.
type priorityOrder struct {
	added  []graded
	counts [grades]int32
	order  []uint16
}

type graded struct {
	index uint16
	grade uint8
}

func (t *priorityOrder) reset() {
	t.added = t.added[:0]
	t.counts = [grades]int32{}
}

func (t *priorityOrder) add(index, priority uint16) {
	size := bits.Len16(priority)
	grade := size*4 + int(uint32(priority)<<3>>size&3)
	t.added = append(t.added, graded{index, uint8(grade)})
	t.counts[grade]++
}

// sorted returns the indexes, highest priority first.
func (t *priorityOrder) sorted() []uint16 {
	var next int32
	for grade := grades - 1; grade >= 0; grade-- {
		t.counts[grade], next = next, next+t.counts[grade]
	}
	t.order = slices.Grow(t.order[:0], len(t.added))[:len(t.added)]
	for _, g := range t.added {
		t.order[t.counts[g.grade]] = g.index
		t.counts[g.grade]++
	}
	return t.order
}
