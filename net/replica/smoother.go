package replica

import (
	"math"
	"slices"
)

// A smoothing makes a predicted state fit to draw. It interpolates between the
// last two ticks, and eases a correction in over several ticks instead of jumping.
type smoothing struct {
	fields []field
	// smooth lists the fields that are Smooth.
	smooth []int
	// decay is what is left of a correction after each tick.
	decay float64
	// The value is drawn between before and current, plus offsets.
	before, current []int32
	offsets, drawn  []float64
}

func newSmoothing(fields []field, start []int32, halfLife float64) smoothing {
	s := smoothing{
		fields: fields, decay: math.Pow(0.5, 1/halfLife), before: slices.Clone(start), current: slices.Clone(start),
		offsets: make([]float64, len(fields)), drawn: make([]float64, len(fields)),
	}
	for i := range fields {
		if fields[i].smooth {
			s.smooth = append(s.smooth, i)
		}
	}
	return s
}

func (s *smoothing) step(next []int32) {
	s.before, s.current = s.current, s.before
	copy(s.current, next)
	for _, i := range s.smooth {
		s.offsets[i] *= s.decay
	}
	if isCut(s.fields, s.before, s.current) {
		s.snap()
	}
}

func (s *smoothing) correct(right []int32, part float64) (moved bool) {
	if slices.Equal(right, s.current) {
		return false
	}
	jumped, tooFar := isCut(s.fields, s.current, right), false
	for _, i := range s.smooth {
		f := &s.fields[i]
		miss := f.distance(s.current[i], right[i])
		moved = moved || miss != 0
		tooFar = tooFar || f.snapBeyond > 0 && math.Abs(miss) > f.snapBeyond
		s.before[i] += int32(miss)
		s.offsets[i] -= miss / math.Pow(s.decay, part)
	}
	copy(s.current, right)
	if jumped || tooFar {
		s.snap()
	}
	return moved && !jumped
}

func (s *smoothing) snap() {
	copy(s.before, s.current)
	clear(s.offsets)
}

func (s *smoothing) at(part float64) sample {
	left := math.Pow(s.decay, part)
	for _, i := range s.smooth {
		s.drawn[i] = s.fields[i].distance(s.current[i], s.before[i])*(1-part) + s.offsets[i]*left
	}
	return sample{fields: s.fields, before: s.current, offsets: s.drawn}
}

// A Smoother makes one predicted value fit to draw. It interpolates between the
// last two ticks, and eases a correction in over several ticks instead of jumping.
type Smoother[T any] struct {
	of        *Type[T]
	smoothing smoothing
	scratch   []int32
}

// NewSmoother returns a Smoother that starts at a value, and that halves what
// is left of a correction every halfLife ticks.
func (t *Type[T]) NewSmoother(start T, halfLife float64) *Smoother[T] {
	scratch := t.packWrapped(&start, make([]int32, len(t.fields)))
	return &Smoother[T]{t, newSmoothing(t.fields, scratch, halfLife), scratch}
}

// Step takes the value after the next tick.
func (s *Smoother[T]) Step(next T) { s.smoothing.step(s.of.packWrapped(&next, s.scratch)) }

// Correct replaces the latest value by a better prediction, when part of the tick
// has passed. What is drawn at that moment stays the same. It reports whether a
// Smooth number was wrong, other than by a jump that a Cut number marks.
func (s *Smoother[T]) Correct(value T, part float64) (moved bool) {
	return s.smoothing.correct(s.of.packWrapped(&value, s.scratch), part)
}

// At returns the value to draw when part of the tick has passed, from 0 to 1.
// Numbers that are not Smooth have their newest values.
func (s *Smoother[T]) At(part float64) T { return s.of.unpack(s.smoothing.at(part)) }
