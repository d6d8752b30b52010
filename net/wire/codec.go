package wire

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

var errTrailing = errors.New("wire: bytes are left after the message")

// A Message lists its fields to a Codec, which either writes or fills them.
// Fields that Wire skips keep their old values when a message is reused.
type Message interface {
	Wire(c *Codec)
}

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// A Codec runs a Message's Wire method in one direction. The zero value is
// ready, and one that is reused does not allocate.
type Codec struct {
	w       Writer
	r       Reader // its error serves both directions
	reading bool
}

// Marshal returns the encoding of msg.
func Marshal(msg Message) ([]byte, error) { return new(Codec).Append(nil, msg) }

// Unmarshal fills msg from b, which must hold exactly one message.
func Unmarshal(b []byte, msg Message) error { return new(Codec).Decode(b, msg) }

// Append appends the encoding of msg to dst. It may overwrite dst's spare capacity.
func (c *Codec) Append(dst []byte, msg Message) ([]byte, error) {
	c.w.buf = dst
	c.w.pending = 0
	c.w.used = 0
	c.r.err = nil
	c.reading = false
	msg.Wire(c)
	if c.r.err != nil {
		return dst, c.r.err
	}
	return c.w.Bytes(), nil
}

// Decode is [Unmarshal] with a reused Codec. msg keeps no reference to b.
func (c *Codec) Decode(b []byte, msg Message) error {
	c.r.buf = b
	c.r.pos = 0
	c.r.err = nil
	c.reading = true
	msg.Wire(c)
	if c.r.Left() >= 8 {
		c.Fail(errTrailing)
	}
	c.r.buf = nil
	return c.r.err
}

// Reading reports whether c fills the message, as opposed to writing it.
func (c *Codec) Reading() bool { return c.reading }

// Stream returns the bits underneath, for a part of a message whose two
// directions differ. Use r if c is Reading, and otherwise w.
func (c *Codec) Stream() (r *Reader, w *Writer) { return &c.r, &c.w }

// Fail rejects the message. The first error is the one reported.
func (c *Codec) Fail(err error) { c.r.fail(err) }

// Bits carries v in exactly n bits, up to 64; a signed type as two's
// complement. A value that does not fit is an error.
func Bits[T Integer](c *Codec, v *T, n int) {
	if c.reading {
		store(c, v, extend[T](c.r.wide(n), n))
		return
	}
	if extend[T](uint64(*v), n) != uint64(*v) {
		c.Fail(fmt.Errorf("%w: %d needs more than %d bits", ErrRange, *v, n))
	}
	c.w.wide(uint64(*v), n)
}

// Uint carries a value that is never negative, in few bits if it is small.
func Uint[T Integer](c *Codec, v *T) {
	if c.reading {
		store(c, v, c.r.Uint())
	} else {
		c.w.Uint(uint64(*v))
	}
	if *v < 0 {
		c.Fail(fmt.Errorf("%w: %d is negative", ErrRange, *v))
	}
}

// Int carries a value of either sign, in few bits if it is near zero.
func Int[T Integer](c *Codec, v *T) {
	if c.reading {
		store(c, v, uint64(c.r.Int()))
	} else {
		c.w.Int(int64(*v))
	}
}

// extend keeps the low n bits of v, with their sign if T has one.
func extend[T Integer](v uint64, n int) uint64 {
	spare := uint(64 - n)
	if ^T(0) < 0 {
		return uint64(int64(v<<spare) >> spare)
	}
	return v << spare >> spare
}

func store[T Integer](c *Codec, dst *T, v uint64) {
	if *dst = T(v); uint64(*dst) != v {
		*dst = 0
		c.Fail(ErrRange)
	}
}

// Bool carries one bit.
func (c *Codec) Bool(b *bool) {
	if c.reading {
		*b = c.r.Bool()
	} else {
		c.w.Bool(*b)
	}
}

// Float32 carries a finite number. NaN and the infinities are errors, because
// one of them from a peer would poison a simulation.
func (c *Codec) Float32(f *float32) {
	v := math.Float32bits(*f)
	if Bits(c, &v, 32); c.finite(float64(math.Float32frombits(v))) && c.reading {
		*f = math.Float32frombits(v)
	}
}

// Float64 is like [Codec.Float32].
func (c *Codec) Float64(f *float64) {
	v := math.Float64bits(*f)
	if Bits(c, &v, 64); c.finite(math.Float64frombits(v)) && c.reading {
		*f = math.Float64frombits(v)
	}
}

func (c *Codec) finite(f float64) bool {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		c.Fail(fmt.Errorf("%w: %v is not a finite number", ErrRange, f))
		return false
	}
	return true
}

// String carries at most limit bytes, which need not be valid UTF-8.
func (c *Codec) String(s *string, limit int) {
	n := c.length(len(*s), limit)
	if !c.reading {
		aligned(&c.w, (*s)[:n])
	} else if b := c.r.aligned(n); string(b) != *s {
		*s = string(b)
	}
}

// Bytes carries at most limit bytes. Reading reuses the capacity of *b.
func (c *Codec) Bytes(b *[]byte, limit int) {
	n := c.length(len(*b), limit)
	if c.reading {
		*b = append((*b)[:0], c.r.aligned(n)...)
	} else {
		aligned(&c.w, (*b)[:n])
	}
}

// Rest is like [Codec.Bytes] for a message's last field, and spends no bits on the length.
func (c *Codec) Rest(b *[]byte) {
	if c.reading {
		*b = append((*b)[:0], c.r.aligned(c.r.Left()/8)...)
	} else {
		aligned(&c.w, *b)
	}
}

// Array carries exactly len(b) bytes, such as a key or a hash.
func (c *Codec) Array(b []byte) {
	if c.reading {
		clear(b[copy(b, c.r.aligned(len(b))):])
	} else {
		aligned(&c.w, b)
	}
}

// Slice carries at most limit elements, each by calling each. Reading reuses
// the capacity of *s, and with it the old elements.
func Slice[S ~[]T, T any](c *Codec, s *S, limit int, each func(*Codec, *T)) {
	n := c.length(len(*s), limit)
	if c.reading {
		*s = (*s)[:0]
	}
	for i := 0; i < n && c.r.err == nil; i++ {
		if c.reading {
			*s = slices.Grow(*s, 1)[:i+1] // grow by one, because the peer's count may be false
		}
		each(c, &(*s)[i])
	}
}

func (c *Codec) length(n, limit int) int {
	if Uint(c, &n); n < 0 || n > limit {
		c.Fail(fmt.Errorf("%w: a length of %d is over the limit of %d", ErrRange, n, limit))
		return 0
	}
	return n
}
