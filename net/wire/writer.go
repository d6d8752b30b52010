// Package wire packs values into bits and unpacks them again.
//
// A message describes its layout once, in a Wire method that a [Codec] runs in
// either direction. [Writer] and [Reader] are the bit streams underneath, for
// formats whose two directions differ, such as delta compression.
//
// Bits fill each byte from its least significant end. No input makes a reader
// panic or allocate more than the limits that its caller states. Nothing here
// is safe for concurrent use.
package wire

import (
	"encoding/binary"
	"math/bits"
)

// MaxBits is the most that one call of [Writer.Bits] or [Reader.Bits] moves.
const MaxBits = 57

// A Writer appends bits to a buffer that it reuses. The zero value is empty and ready.
type Writer struct {
	buf     []byte // whole bytes; the byte after them always holds a copy of pending
	pending uint64
	used    uint // bits in pending, below 8
}

// Reset empties w and keeps its buffer.
func (w *Writer) Reset() { *w = Writer{buf: w.buf[:0]} }

// Len returns the number of bits written.
func (w *Writer) Len() int { return len(w.buf)*8 + int(w.used) }

// Bytes returns what was written, padded with zero bits. It is valid until the next write or Reset.
func (w *Writer) Bytes() []byte {
	if w.used == 0 {
		return w.buf
	}
	return w.buf[:len(w.buf)+1]
}

// Bits writes the low n bits of v, for n up to [MaxBits].
func (w *Writer) Bits(v uint64, n int) {
	word := w.pending | (v&(1<<uint(n)-1))<<w.used
	total := w.used + uint(n)
	whole := len(w.buf) + int(total/8)
	w.buf = binary.LittleEndian.AppendUint64(w.buf, word)[:whole]
	w.pending, w.used = word>>(total&^7), total%8
}

// Bool writes one bit.
func (w *Writer) Bool(b bool) {
	var v uint64
	if b {
		v = 1
	}
	w.Bits(v, 1)
}

// Uint writes v as an exponential Golomb code: 0 takes one bit, 1 and 2 take
// three, 3 to 6 take five, and so on.
func (w *Writer) Uint(v uint64) {
	v++ // the largest value wraps to zero, which stands for 1<<64
	width := bits.Len64(v) - 1
	if uint(width) <= MaxBits/2 {
		w.Bits((v<<1|1)<<uint(width), 2*width+1)
		return
	}
	if v == 0 {
		width = 64
	}
	w.wide(0, width)
	w.Bits(1, 1)
	w.wide(v, width)
}

// Int writes v like [Writer.Uint], in the order 0, -1, 1, -2, 2.
func (w *Writer) Int(v int64) { w.Uint(uint64(v<<1 ^ v>>63)) }

// wide is Bits for n up to 64.
func (w *Writer) wide(v uint64, n int) {
	if n == 64 && w.used == 0 {
		w.buf = binary.LittleEndian.AppendUint64(w.buf, v)
		return
	}
	if n > MaxBits {
		w.Bits(v, 32)
		v, n = v>>32, n-32
	}
	w.Bits(v, n)
}

// aligned pads to a byte boundary and appends b.
func aligned[T string | []byte](w *Writer, b T) {
	w.buf = append(w.Bytes(), b...)
	w.pending = 0
	w.used = 0
}
