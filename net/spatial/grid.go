// Package spatial finds the things near a point without testing all of them.
package spatial

import (
	"fmt"
	"iter"
	"math"
	"math/bits"
	"slices"
)

// A Grid holds things by their place on a plane of any size. Fill it afresh
// each tick: once it has grown, neither that nor a search allocates. Any number
// of goroutines may search it while none changes it.
type Grid[T any] struct {
	cellSize float64
	// buckets holds, for each hash of a cell, the number of its latest item plus one.
	buckets []int32
	items   []item[T]
}

type item[T any] struct {
	x, y  float64
	cell  cell
	next  int32 // the bucket's item before this one, plus one
	value T
}

type cell struct{ x, y int32 }

// NewGrid returns an empty Grid. Searches are quickest with a cell about half
// as wide as their radius. It panics unless cellSize is positive.
func NewGrid[T any](cellSize float64) *Grid[T] {
	if !(cellSize > 0) {
		panic(fmt.Sprintf("spatial: a cell size of %v: give a positive width", cellSize))
	}
	return &Grid[T]{cellSize: cellSize, buckets: make([]int32, 64)}
}

// Clear empties the Grid and keeps its memory.
func (g *Grid[T]) Clear() {
	clear(g.buckets)
	clear(g.items)
	g.items = g.items[:0]
}

// Insert adds a thing at a point.
func (g *Grid[T]) Insert(x, y float64, value T) {
	g.items = append(g.items, item[T]{x: x, y: y, cell: g.cellAt(x, y), value: value})
	first := len(g.items) - 1
	if len(g.items) > len(g.buckets) {
		first, g.buckets = 0, slices.Grow(g.buckets, len(g.buckets))[:2*len(g.buckets)]
		clear(g.buckets)
	}
	for i := first; i < len(g.items); i++ {
		bucket := g.bucket(g.items[i].cell)
		g.items[i].next, *bucket = *bucket, int32(i+1)
	}
}

func (g *Grid[T]) cellAt(x, y float64) cell {
	const limit = 1 << 30
	number := func(v float64) int32 { return int32(min(max(math.Floor(v/g.cellSize), -limit), limit)) }
	return cell{number(x), number(y)}
}

func (g *Grid[T]) bucket(c cell) *int32 {
	hash := (uint64(uint32(c.x))<<32 | uint64(uint32(c.y))) * 0x9e3779b97f4a7c15
	return &g.buckets[hash>>(bits.LeadingZeros64(uint64(len(g.buckets)))+1)]
}

// Near yields the things within radius of a point, in no stated order.
func (g *Grid[T]) Near(x, y, radius float64) iter.Seq[T] {
	return func(yield func(T) bool) {
		within := func(it *item[T]) bool { return (it.x-x)*(it.x-x)+(it.y-y)*(it.y-y) <= radius*radius }
		low, high := g.cellAt(x-radius, y-radius), g.cellAt(x+radius, y+radius)
		// With more cells to visit than things, going through the things is quicker.
		if cells := (float64(high.x) - float64(low.x) + 1) * (float64(high.y) - float64(low.y) + 1); cells > float64(len(g.items)) {
			for i := range g.items {
				if within(&g.items[i]) && !yield(g.items[i].value) {
					return
				}
			}
			return
		}
		for c := low; c.y <= high.y; c.y++ {
			for c.x = low.x; c.x <= high.x; c.x++ {
				for i := *g.bucket(c); i != 0; i = g.items[i-1].next {
					if it := &g.items[i-1]; it.cell == c && within(it) && !yield(it.value) {
						return
					}
				}
			}
		}
	}
}
