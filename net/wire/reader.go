package wire

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

var (
	// ErrShort reports input that ends in the middle of a value.
	ErrShort = errors.New("wire: the data ends too soon")
	// ErrRange reports a number or a length beyond its limit, in either direction.
	ErrRange = errors.New("wire: a value is out of range")
)

// A Reader takes bits from a byte slice. After its first error every read
// returns zero, so it is enough to check [Reader.Err] at the end.
type Reader struct {
	buf []byte
	pos int // in bits
	err error
}

// Reset makes r read b from its start. It does not copy b.
func (r *Reader) Reset(b []byte) { *r = Reader{buf: b} }

// Left returns the number of bits not yet read.
func (r *Reader) Left() int { return len(r.buf)*8 - r.pos }

// Err returns the first error since Reset.
func (r *Reader) Err() error { return r.err }

// Bits reads n bits, for n up to [MaxBits].
func (r *Reader) Bits(n int) uint64 {
	if n > r.Left() {
		r.fail(ErrShort)
		return 0
	}
	v := r.peek() & (1<<uint(n) - 1)
	r.pos += n
	return v
}

// Bool reads one bit.
func (r *Reader) Bool() bool { return r.Bits(1) == 1 }

// Uint reads what [Writer.Uint] wrote.
func (r *Reader) Uint() uint64 {
	if width := bits.TrailingZeros64(r.peek()); width <= MaxBits/2 {
		code := r.Bits(2*width + 1)
		if code == 0 {
			return 0
		}
		return (code>>(width+1) | 1<<width) - 1
	}
	width := 0
	for !r.Bool() && r.err == nil {
		if width++; width > 64 {
			r.fail(ErrRange)
		}
	}
	low := r.wide(width)
	if width == 64 && low != 0 {
		r.fail(ErrRange)
	}
	if r.err != nil {
		return 0
	}
	return (low | 1<<width) - 1
}

// Int reads what [Writer.Int] wrote.
func (r *Reader) Int() int64 {
	v := r.Uint()
	return int64(v>>1) ^ -int64(v&1)
}

// peek returns at least the next MaxBits bits, with zeros past the end.
func (r *Reader) peek() uint64 {
	rest := r.buf[r.pos>>3:]
	if len(rest) >= 8 {
		return binary.LittleEndian.Uint64(rest) >> (r.pos & 7)
	}
	var tail [8]byte
	copy(tail[:], rest)
	return binary.LittleEndian.Uint64(tail[:]) >> (r.pos & 7)
}

// wide is Bits for n up to 64.
func (r *Reader) wide(n int) uint64 {
	if n <= MaxBits {
		return r.Bits(n)
	}
	if n > r.Left() {
		r.fail(ErrShort)
		return 0
	}
	return r.Bits(32) | r.Bits(n-32)<<32
}

// aligned skips to a byte boundary and returns the next n bytes without copying them.
func (r *Reader) aligned(n int) []byte {
	if n > r.Left()/8 {
		r.fail(ErrShort)
		return nil
	}
	start := (r.pos + 7) / 8
	r.pos = (start + n) * 8
	return r.buf[start : start+n]
}

func (r *Reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.pos = len(r.buf) * 8
}
