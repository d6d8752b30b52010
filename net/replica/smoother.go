package replica

import "math"

// A Smoother makes a predicted value fit to draw. It interpolates between the
// last two ticks, and eases a correction in over several ticks instead of jumping.
type Smoother[T any] struct {
	of     *Type[T]
	smooth []*Number
	// decay is what is left of a correction after each tick.
	decay float64
	// The value is drawn between before and current, plus offsets.
	before, current, scratch []int32
	offsets, drawn           []float64
}

// NewSmoother returns a Smoother that starts at a value, and that halves what
// is left of a correction every halfLife ticks.
func (t *Type[T]) NewSmoother(start T, halfLife float64) *Smoother[T] {
	width := len(t.fields)
	s := &Smoother[T]{
		of: t, smooth: t.smoothNumbers(), decay: math.Pow(0.5, 1/halfLife),
		before: make([]int32, width), current: make([]int32, width), scratch: make([]int32, width),
		offsets: make([]float64, width), drawn: make([]float64, width),
	}
	copy(s.before, t.packWrapped(&start, s.current))
	return s
}

// Step takes the value after the next tick.
func (s *Smoother[T]) Step(next T) {
	s.before, s.current = s.current, s.of.packWrapped(&next, s.before)
	for _, n := range s.smooth {
		s.offsets[n.number] *= s.decay
	}
	if isCut(s.of.fields, s.before, s.current) {
		s.snap()
	}
}

// Correct replaces the latest value by a better prediction, when part of the tick
// has passed. What is drawn at that moment stays the same. It reports whether a
// Smooth number was wrong, other than by a jump that a Cut number marks.
func (s *Smoother[T]) Correct(value T, part float64) (moved bool) {
	right := s.of.packWrapped(&value, s.scratch)
	jumped, tooFar := isCut(s.of.fields, s.current, right), false
	for _, n := range s.smooth {
		miss := n.distance(s.current[n.number], right[n.number])
		moved = moved || miss != 0
		tooFar = tooFar || n.snapBeyond > 0 && math.Abs(miss) > n.snapBeyond
		s.before[n.number] += int32(miss)
		s.offsets[n.number] -= miss / math.Pow(s.decay, part)
	}
	s.current, s.scratch = right, s.current
	if jumped || tooFar {
		s.snap()
	}
	return moved && !jumped
}

func (s *Smoother[T]) snap() {
	copy(s.before, s.current)
	clear(s.offsets)
}

// At returns the value to draw when part of the tick has passed, from 0 to 1.
// Numbers that are not Smooth have their newest values.
func (s *Smoother[T]) At(part float64) T {
	left := math.Pow(s.decay, part)
	for _, n := range s.smooth {
		i := n.number
		s.drawn[i] = n.distance(s.current[i], s.before[i])*(1-part) + s.offsets[i]*left
	}
	return s.of.unpack(sample{fields: s.of.fields, before: s.current, offsets: s.drawn})
}
