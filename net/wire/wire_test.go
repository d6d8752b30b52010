package wire_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanfall-game/lanfall/net/wire"
)

type sample struct {
	Small  int8
	Wide   uint64
	Count  uint16
	Delta  int64
	On     bool
	Speed  float32
	Mass   float64
	Name   string
	Blob   []byte
	Key    [3]byte
	Scores []int32
	Tail   []byte
}

func (s *sample) Wire(c *wire.Codec) {
	wire.Bits(c, &s.Small, 5)
	wire.Bits(c, &s.Wide, 64)
	wire.Uint(c, &s.Count)
	wire.Int(c, &s.Delta)
	c.Bool(&s.On)
	c.Float32(&s.Speed)
	c.Float64(&s.Mass)
	c.String(&s.Name, 8)
	c.Bytes(&s.Blob, 8)
	c.Array(s.Key[:])
	wire.Slice(c, &s.Scores, 4, wire.Int)
	c.Rest(&s.Tail)
}

var full = sample{-16, math.MaxUint64, 65535, math.MinInt64, true, 1.5, -2.25, "Zoë", []byte{1}, [3]byte{7, 8, 9}, []int32{-1, 5}, []byte{4, 2}}

type fields func(*wire.Codec)

func (f fields) Wire(c *wire.Codec) { f(c) }

func TestBitsComeBackAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOf(rapid.Uint64()).Draw(t, "values")
		var w wire.Writer
		for _, v := range values {
			w.Bits(v, int(v%58))
			w.Uint(v)
			w.Int(int64(v))
			w.Bool(v%3 == 0)
		}
		var r wire.Reader
		r.Reset(w.Bytes())
		for _, v := range values {
			require.Equal(t, v&(1<<(v%58)-1), r.Bits(int(v%58)))
			require.Equal(t, v, r.Uint())
			require.Equal(t, int64(v), r.Int())
			require.Equal(t, v%3 == 0, r.Bool())
		}
		require.NoError(t, r.Err())
		require.Equal(t, len(w.Bytes())*8-w.Len(), r.Left())
	})
}

func TestSmallNumbersAreShort(t *testing.T) {
	for v, want := range map[uint64]int{0: 1, 1: 3, 2: 3, 3: 5, 6: 5, 7: 7, math.MaxUint64: 129} {
		var w wire.Writer
		w.Uint(v)
		assert.Equal(t, want, w.Len(), v)
	}
}

func TestReaderErrorIsSticky(t *testing.T) {
	var r wire.Reader
	r.Reset([]byte{0xff})
	assert.Zero(t, r.Bits(9))
	assert.False(t, r.Bool())
	assert.Zero(t, r.Uint())
	assert.ErrorIs(t, r.Err(), wire.ErrShort)

	r.Reset(make([]byte, 40))
	assert.Zero(t, r.Uint())
	assert.ErrorIs(t, r.Err(), wire.ErrRange)
}

func TestReusedCodecRoundTripsWithoutAllocating(t *testing.T) {
	var c wire.Codec
	var got sample
	var buf []byte
	var err error
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		buf, _ = c.Append(buf[:0], &full)
		err = c.Decode(buf, &got)
	}))
	require.NoError(t, err)
	assert.Equal(t, full, got)
	for n := range len(buf) - len(full.Tail) {
		assert.ErrorIs(t, c.Decode(buf[:n], &got), wire.ErrShort, n)
	}
}

func TestLimitsHoldInBothDirections(t *testing.T) {
	for _, bad := range []sample{{Small: 16}, {Name: "123456789"}, {Blob: make([]byte, 9)}, {Scores: make([]int32, 5)}, {Mass: math.NaN()}} {
		_, err := wire.Marshal(&bad)
		assert.ErrorIs(t, err, wire.ErrRange, "%+v", bad)
	}
	big, err := wire.Marshal(fields(func(c *wire.Codec) { wire.Uint(c, new(300)) }))
	require.NoError(t, err)
	assert.ErrorIs(t, wire.Unmarshal(big, fields(func(c *wire.Codec) { wire.Uint(c, new(uint8)) })), wire.ErrRange)
	assert.ErrorIs(t, wire.Unmarshal(big, fields(func(c *wire.Codec) { c.String(new(string), 299) })), wire.ErrRange)
	assert.ErrorContains(t, wire.Unmarshal(big, fields(func(*wire.Codec) {})), "left after")
	own := errors.New("no such team")
	assert.Equal(t, own, wire.Unmarshal(big, fields(func(c *wire.Codec) { c.Fail(own) })))
}

func FuzzUnmarshal(f *testing.F) {
	seed, _ := wire.Marshal(&full)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, b []byte) {
		var first, second sample
		if wire.Unmarshal(b, &first) != nil {
			return
		}
		again, err := wire.Marshal(&first)
		require.NoError(t, err)
		require.NoError(t, wire.Unmarshal(again, &second))
		require.Equal(t, first, second)
	})
}

type Move struct {
	X, Y int
	Jump bool
}

func (m *Move) Wire(c *wire.Codec) {
	wire.Int(c, &m.X)
	wire.Int(c, &m.Y)
	c.Bool(&m.Jump)
}

func Example() {
	b, _ := wire.Marshal(&Move{X: -1, Y: 0, Jump: true})
	var m Move
	err := wire.Unmarshal(b, &m)
	fmt.Println(len(b), "byte:", m, err)
	// Output: 1 byte: {-1 0 true} <nil>
}
