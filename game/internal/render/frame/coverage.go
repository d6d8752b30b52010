package frame

import (
	"math/bits"
	"slices"
)

// rect is the pixels from left and top up to, but without, right and bottom.
type rect struct{ left, top, right, bottom int }

const full = ^uint64(0)

// coverage has a bit for each pixel that an opaque face has taken. It samples
// the middles of pixels, as a graphics card does, so the two agree.
type coverage struct {
	width, height int
	// words is stored by columns of 64 pixels, so a rectangle is a few straight runs.
	words []uint64
	// ends holds a polygon's first column in each row, and the one past its last.
	ends [2][]int32
}

func (c *coverage) reset(width, height int) {
	c.width, c.height = width, height
	size := (width + 63) / 64 * height
	c.words = slices.Grow(c.words[:0], size)[:size]
	clear(c.words)
	for side := range c.ends {
		c.ends[side] = slices.Grow(c.ends[side][:0], height)[:height]
	}
	if width%64 != 0 {
		for i := size - height; i < size; i++ {
			c.words[i] = full << (width % 64)
		}
	}
}

// hides reports whether all of r is covered.
func (c *coverage) hides(r rect) bool {
	last := (r.right - 1) >> 6
	outside := ^(full << (r.left & 63))
	for column := r.left >> 6; column <= last; column++ {
		if column == last {
			outside |= ^(full >> (63 - (r.right-1)&63))
		}
		for _, word := range c.words[column*c.height+r.top : column*c.height+r.bottom] {
			if word|outside != full {
				return false
			}
		}
		outside = 0
	}
	return true
}

// firstPixel is the first pixel whose middle is at x or past it, for a snapped x.
func firstPixel(x float32) int { return (int(x*256) + 127) >> 8 }

// bounds is the pixels whose middles a polygon may hold.
func (c *coverage) bounds(polygon []Vertex) rect {
	r := rect{c.width, c.height, 0, 0}
	for i := range polygon {
		x, y := firstPixel(polygon[i].DstX), firstPixel(polygon[i].DstY)
		r = rect{min(r.left, x), min(r.top, y), max(r.right, x), max(r.bottom, y)}
	}
	return rect{max(r.left, 0), max(r.top, 0), min(r.right, c.width), min(r.bottom, c.height)}
}

// outline fills in ends for a polygon that runs anticlockwise on the screen.
func (c *coverage) outline(polygon []Vertex) {
	const one = 1 << 32
	previous := &polygon[len(polygon)-1]
	for i := range polygon {
		from, to, ends := previous, &polygon[i], c.ends[0]
		previous = to
		if from.DstY > to.DstY {
			from, to, ends = to, from, c.ends[1]
		}
		top, bottom := max(firstPixel(from.DstY), 0), min(firstPixel(to.DstY), c.height)
		if top >= bottom {
			continue
		}
		slope := float64(to.DstX-from.DstX) / float64(to.DstY-from.DstY)
		x := int64((float64(from.DstX)+slope*(float64(top)+0.5-float64(from.DstY))+0.5)*one) - 1
		step := int64(slope * one)
		for y := range ends[top:bottom] {
			ends[top+y] = int32(x >> 32)
			x += step
		}
	}
}

// claim returns the bounds of a polygon's pixels, and of those that were still free.
// It covers them if the polygon is opaque.
func (c *coverage) claim(polygon []Vertex, opaque bool) (whole, free rect) {
	whole = c.bounds(polygon)
	if whole.area() == 0 || c.hides(whole) {
		return whole, rect{}
	}
	return whole, c.take(polygon, whole, opaque)
}

// take returns the bounds of a polygon's pixels that were still free, which
// is empty if there were none, and covers them if the polygon is opaque.
func (c *coverage) take(polygon []Vertex, within rect, opaque bool) (free rect) {
	c.outline(polygon)
	var keep uint64
	if opaque {
		keep = full
	}
	free = rect{within.right, within.bottom, within.left, within.top}
	lefts, rights := c.ends[0][within.top:within.bottom], c.ends[1][within.top:within.bottom]
	for start := within.left &^ 63; start < within.right; start += 64 {
		words := c.words[start/64*c.height+within.top:][:len(lefts)]
		var found uint64
		top, bottom := len(words), 0
		for y, word := range words {
			if word == full {
				continue
			}
			left, right := max(int(lefts[y])-start, 0), min(int(rights[y])-start, 64)
			if left >= right {
				continue
			}
			if fresh := full >> (uint(64-right+left) & 63) << (uint(left) & 63) &^ word; fresh != 0 {
				words[y] = word | fresh&keep
				found, top, bottom = found|fresh, min(top, y), y+1
			}
		}
		if found != 0 {
			free.left, free.right = min(free.left, start+bits.TrailingZeros64(found)), start+bits.Len64(found)
			free.top, free.bottom = min(free.top, within.top+top), max(free.bottom, within.top+bottom)
		}
	}
	return free
}

// gaps calls visit with rectangles that together hold every free pixel.
func (c *coverage) gaps(visit func(rect)) {
	// A short covered stretch is included, because that costs less than another polygon.
	const bridge = 8
	for left := 0; left < c.width; left += 64 {
		column := c.words[left/64*c.height:][:c.height]
		for y := 0; y < c.height; y++ {
			if column[y] == full {
				continue
			}
			top, bottom, free := y, y, uint64(0)
			for ; y < c.height && y < bottom+bridge; y++ {
				if column[y] != full {
					bottom, free = y+1, free|^column[y]
				}
			}
			visit(rect{left + bits.TrailingZeros64(free), top, left + bits.Len64(free), bottom})
			y--
		}
	}
}
