package replayfile

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func testHeader() *Header {
	wide := Type{Name: "wide"}
	for bits := 1; bits <= 32; bits++ {
		wide.Fields = append(wide.Fields, Field{Bits: bits, Step: 1}, Field{Bits: bits, Signed: true, Step: 1, Velocity: 32 - bits, Gain: 70000, Counts: int32(bits % 2)})
	}
	return &Header{TickRate: 10, Types: []Type{{Name: "empty"}, {Name: "one", Fields: []Field{{Bits: 8, Step: 1}}}, wide}}
}

func fileOf(t testing.TB, h *Header, blocks ...*Block) (*File, error) {
	var out bytes.Buffer
	w, err := NewWriter(&out, h, nil)
	require.NoError(t, err)
	for _, b := range blocks {
		require.NoError(t, w.Write(b))
	}
	require.NoError(t, w.Close(true))
	f, err := Open(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		return nil, err
	}
	return f, f.Index()
}

// randomBlocks encodes random changes to a few slots, and returns what each frame held.
func randomBlocks(h *Header, frames int) (blocks []*Block, truth [][]Entity) {
	chance, encoder, slots := rand.New(rand.NewPCG(5, 6)), NewEncoder(h), make([]Entity, 12)
	from := make([]int, maxFields)
	for i := range from {
		from[i] = i
	}
	for frame := range frames {
		encoder.Begin(int64(frame * frame % 1000))
		for slot, e := range slots {
			if chance.IntN(10) == 0 {
				e.Generation, e.Type = uint16(chance.IntN(3)), chance.IntN(len(h.Types))
				e.Values = make([]int32, len(h.Types[e.Type].Fields))
			}
			if e.Generation == 0 {
				slots[slot] = Entity{}
				encoder.Remove(slot)
				continue
			}
			e.Values = slices.Clone(e.Values)
			for i := range e.Values {
				if frame%3 == 0 && chance.IntN(4) == 0 {
					e.Values[i] = h.Types[e.Type].Fields[i].wrap(int32(chance.Uint32()) >> chance.IntN(32))
				}
			}
			slots[slot] = e
			encoder.Set(slot, e.Generation, e.Type, e.Values, from)
		}
		truth = append(truth, slices.Clone(slots))
		if b, _ := encoder.End(); b != nil {
			blocks = append(blocks, b)
		}
	}
	return blocks, truth
}

func TestValuesOfEveryWidthComeBackExactly(t *testing.T) {
	h := testHeader()
	blocks, truth := randomBlocks(h, 300)
	f, err := fileOf(t, h, blocks...)
	require.NoError(t, err)
	require.Equal(t, len(truth), f.Frames)
	c := f.NewCursor()
	for _, frame := range rand.New(rand.NewPCG(7, 8)).Perm(len(truth)) {
		require.NoError(t, c.Seek(frame))
		require.EqualValues(t, frame*frame%1000, c.Tick)
		for slot, want := range truth[frame] {
			var got Entity
			if slot < len(c.Entities) && c.Entities[slot].Generation != 0 {
				got = c.Entities[slot]
			}
			require.True(t, want.Generation == got.Generation && want.Type == got.Type && slices.Equal(want.Values, got.Values), "frame %d, slot %d", frame, slot)
		}
	}
}

// The bytes were worked out from docs/replays.md. If this fails, the format has changed and old replays are lost.
func TestTheEncodingOfAFrameIsFrozen(t *testing.T) {
	e := NewEncoder(&Header{TickRate: 2, Types: []Type{{Fields: []Field{{Bits: 8, Signed: true}, {Bits: 16, Velocity: 0, Gain: 1 << 15}}}}})
	from := []int{0, 1}
	e.Begin(5)
	e.Set(2, 9, 0, []int32{-4, 300}, from)
	e.Set(3, 1, 0, []int32{0, 0}, from)
	_, _ = e.End()
	e.Begin(6)
	e.Set(2, 9, 0, []int32{-6, 297}, from)
	e.Remove(3)
	block, err := e.End()
	require.NoError(t, err)
	assert.Equal(t, []byte{
		10, 2<<2 | 2, 9, 0, 1, 0b11, 6, 0xdb, 0x04, 2, 1, 0, 0, 0,
		0, 2<<2 | 1, 1, 0b01, 2, 3, 0,
	}, block.States)
}

func TestAFileCannotAskForMuchMoreThanItsSize(t *testing.T) {
	h := testHeader()
	idle := &Block{Key: true, Frames: 1, States: make([]byte, 1<<20)}
	f, err := fileOf(t, h, idle)
	require.NoError(t, err)
	assert.Greater(t, f.size, int64(len(idle.States)/maxRatio), "the writer keeps to the ratio")
	bomb := input{rest: []byte{0x80, 0x80, 0x40, 2, 0, 0}}
	assert.Zero(t, bomb.section().size)

	_, err = fileOf(t, h, append([]*Block{idle}, slices.Repeat([]*Block{{Frames: 1, States: []byte{0, 0}}}, maxGroupBlocks)...)...)
	assert.ErrorIs(t, err, ErrDamaged, "keyframes too far apart")

	crowd := &Block{Key: true, Frames: 1, States: slices.Concat([]byte{0}, bytes.Repeat([]byte{opCreate, 1, 2, 0}, MaxValues/64+1), []byte{opEnd})}
	f, err = fileOf(t, h, crowd)
	require.NoError(t, err)
	assert.ErrorIs(t, f.NewCursor().Next(), ErrDamaged)
}

// FuzzBlock changes what lies under the checksums and the compression.
func FuzzBlock(f *testing.F) {
	blocks, _ := randomBlocks(testHeader(), 10)
	header, _ := json.Marshal(testHeader())
	f.Add(header, []byte(`[{"frame":0,"roster":[{"id":1,"key":"2"}]},{"frame":3,"left":1}]`), blocks[0].States)
	f.Fuzz(func(t *testing.T, header, events, states []byte) {
		h, block := new(Header), &Block{Key: true, Frames: 10, States: states}
		if json.Unmarshal(header, h) != nil || json.Unmarshal(events, &block.Events) != nil {
			return
		}
		if _, err := json.Marshal(h); err != nil {
			return
		}
		file, err := fileOf(t, h, block)
		if err == nil {
			err = file.NewCursor().Seek(9)
		}
		if err != nil {
			require.ErrorIs(t, err, ErrDamaged)
		}
	})
}
