package replica

import (
	"math/bits"
	"slices"

	"github.com/lanfall-game/lanfall/net/wire"
)

// zeros is the baseline of an entity that is sent whole.
var zeros [maxLayoutFields]int32

// writeWhole writes every field at its full width, but a group of zeros in one bit.
func writeWhole(w *wire.Writer, fields []field, state []int32) {
	for i := 0; i < len(fields); i++ {
		if n := fields[i].group; n > 0 {
			allZero := slices.Equal(zeros[:n], state[i:i+n])
			w.Bool(!allZero)
			if allZero {
				i += n - 1
				continue
			}
		}
		if f := &fields[i]; f.listLimit > 0 {
			writeList(w, fields[i:], zeros[:], state[i:])
			i += f.listLimit * f.elementWidth
			continue
		}
		w.Bits(uint64(state[i]), fields[i].width)
	}
}

func readWhole(r *wire.Reader, fields []field, state []int32) {
	for i := 0; i < len(fields); i++ {
		if n := fields[i].group; n > 0 && !r.Bool() {
			clear(state[i : i+n])
			i += n - 1
			continue
		}
		if f := &fields[i]; f.listLimit > 0 {
			readList(r, fields[i:], zeros[:], state[i:])
			i += f.listLimit * f.elementWidth
			continue
		}
		state[i] = fields[i].wrap(int32(r.Bits(fields[i].width)))
	}
}

// asExpected reports whether the group of fields that begins at first has the expected values.
func asExpected(fields []field, first int, base, state []int32, age int32) bool {
	end := first + fields[first].group
	if !fields[first].groupMoves {
		return slices.Equal(base[first:end], state[first:end])
	}
	for i := first; i < end; i++ {
		if state[i] != fields[i].wrap(fields[i].expected(i, base, state, age)) {
			return false
		}
	}
	return true
}

// setExpected gives the group of fields that begins at first the expected values.
func setExpected(fields []field, first int, base, state []int32, age int32) {
	end := first + fields[first].group
	copy(state[first:end], base[first:])
	for i := first; i < end && fields[first].groupMoves; i++ {
		state[i] = fields[i].wrap(fields[i].expected(i, base, state, age))
	}
}

// expected is the likeliest value of field i, age ticks after base. It reads
// only those fields of state that come before i, which the reader has by then.
func (f *field) expected(i int, base, state []int32, age int32) int32 {
	switch {
	case f.counts:
		return base[i] + age
	case f.gain == 0:
		return base[i]
	}
	// With both velocities known, the change between them is taken to be steady.
	before, after := int64(base[f.velocity]), int64(base[f.velocity])
	if f.velocity < i {
		after = int64(state[f.velocity])
	}
	twice := before*int64(age-1) + after*int64(age+1)
	return base[i] + int32((twice*f.gain+1<<16)>>17)
}

// order is the order of the Golomb code for the field's error. The error of
// something that moves grows with the age of the baseline.
func (f *field) order(age int32) int {
	if f.smooth || f.gain != 0 {
		return min(f.typical+bits.Len32(uint32(age))-1, f.width)
	}
	return f.typical
}

// writeDelta spends one bit on a field that went as expected. Any other
// follows as its error: zigzagged, less one, in a Golomb code.
func writeDelta(w *wire.Writer, fields []field, base, state []int32, age int32) {
	for i := 0; i < len(fields); i++ {
		f := &fields[i]
		if f.group > 0 {
			expected := asExpected(fields, i, base, state, age)
			w.Bool(!expected)
			if expected {
				i += f.group - 1
				continue
			}
		}
		if f.listLimit > 0 {
			writeList(w, fields[i:], base[i:], state[i:])
			i += f.listLimit * f.elementWidth
			continue
		}
		miss := f.shortest(state[i] - f.expected(i, base, state, age))
		w.Bool(miss != 0)
		if miss != 0 {
			writeGolomb(w, uint64(uint32(miss<<1^miss>>31)-1), f.order(age))
		}
	}
}

func readDelta(r *wire.Reader, fields []field, base, state []int32, age int32) {
	for i := 0; i < len(fields); i++ {
		f := &fields[i]
		if f.group > 0 && !r.Bool() {
			setExpected(fields, i, base, state, age)
			i += f.group - 1
			continue
		}
		if f.listLimit > 0 {
			readList(r, fields[i:], base[i:], state[i:])
			i += f.listLimit * f.elementWidth
			continue
		}
		v := f.expected(i, base, state, age)
		if r.Bool() {
			code := uint32(readGolomb(r, f.order(age))) + 1
			v += int32(code>>1) ^ -int32(code&1)
		}
		state[i] = f.wrap(v)
	}
}

func writeGolomb(w *wire.Writer, v uint64, order int) {
	high := v>>order + 1
	width := bits.Len64(high) - 1
	if size := 2*width + 1; size+order <= wire.MaxBits {
		// These are the same bits as below, in one write.
		w.Bits((high<<1|1)<<width&(1<<size-1)|v<<size, size+order)
		return
	}
	w.Uint(v >> order)
	w.Bits(v, order)
}

func readGolomb(r *wire.Reader, order int) uint64 {
	high := r.Uint()
	return high<<order | r.Bits(order)
}
