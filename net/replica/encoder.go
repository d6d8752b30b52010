package replica

import "github.com/lanfall-game/lanfall/net/wire"

// An Encoder is the working memory for writing snapshots. Many clients need the
// same entity against the same baseline, so it encodes each such entry once a tick.
//
// Feeds of one World may write at the same time, each goroutine with an Encoder
// of its own, while nothing changes the World. The zero value is ready.
type Encoder struct {
	world   *World
	version uint64
	// starts[age][index] is where an entry lies in words, or 0. There it begins
	// with its length in bits, and goes on with wordBits bits to the word. The
	// entries without their private fields follow from maxHistory on.
	starts  [2 * maxHistory][]int32
	filled  []*int32
	words   []uint64
	scratch wire.Writer
	masked  [2][maxLayoutFields]int32

	// The rest describes the snapshot being written. entries is by slot.
	entries []entry
	due     []uint16
	order   priorityOrder
	// chosen lists the slots that go into it, the most urgent first.
	chosen                       []uint16
	isChosen, unwritten, inChain bitset
}

const wordBits = 56

// prepare drops the entries of an earlier state of the World.
func (enc *Encoder) prepare(w *World) {
	if len(enc.entries) < len(w.ids) {
		enc.entries = make([]entry, cap(w.ids))
	}
	if enc.world == w && enc.version == w.version {
		return
	}
	for _, start := range enc.filled {
		*start = 0
	}
	enc.world = w
	enc.version = w.version
	enc.filled = enc.filled[:0]
	enc.words = append(enc.words[:0], 0)
}

// body returns where in words an entity is encoded against its state of age ticks ago, or
// whole for age 0.
func (enc *Encoder) body(index, age int, masked bool) int32 {
	starts := &enc.starts[age]
	if masked {
		starts = &enc.starts[maxHistory+age]
	}
	if len(*starts) <= index {
		*starts = make([]int32, cap(enc.world.ids))
	}
	start := &(*starts)[index]
	if *start == 0 {
		*start, enc.filled = int32(len(enc.words)), append(enc.filled, start)
		enc.encode(index, int64(age), masked)
	}
	return *start
}

func (enc *Encoder) encode(index int, age int64, masked bool) {
	w, out := enc.world, &enc.scratch
	e := &w.entities[index]
	kind := &w.kinds[e.kind]
	out.Reset()
	if age == 0 {
		out.Bits(uint64(w.ids[index].generation()), generationBits)
		out.Bits(uint64(e.kind), kindBits)
	}
	if kind.smooth && age != 1 {
		enc.writeTiming(e, age)
	}
	base, state := w.state(e, w.tick-age), w.state(e, w.tick)
	if masked {
		base, state = kind.mask(base, enc.masked[0][:]), kind.mask(state, enc.masked[1][:])
	}
	if age == 0 {
		writeWhole(out, kind.fields, state)
	} else {
		writeDelta(out, kind.fields, base, state, int32(age))
	}
	enc.keepScratch()
}

func (enc *Encoder) writeTiming(e *entity, age int64) {
	w, out := enc.world, &enc.scratch
	if age == 0 {
		age = w.history
	}
	jumpedAgo, restedAgo := w.tick-e.jumpedAt, w.tick-e.restUntil
	// A jump in this tick is not marked, because the client draws it at this tick anyway.
	jumped := jumpedAgo > 0 && jumpedAgo < age && e.jumpedAt >= e.restFrom
	out.Bool(jumped || restedAgo < age)
	switch {
	case jumped:
		out.Bool(true)
		out.Uint(uint64(jumpedAgo - 1))
	case restedAgo < age:
		out.Bool(false)
		out.Uint(uint64(restedAgo - 1))
		out.Uint(uint64(e.restUntil - e.restFrom))
	}
}

// removalBody returns, as body does, what follows the start of an entry for an
// entity that left the view ago ticks back. gone is nil if it is only hidden.
func (enc *Encoder) removalBody(ago int64, gone *removal) int32 {
	out, start := &enc.scratch, len(enc.words)
	out.Reset()
	out.Uint(uint64(min(max(ago, 0), enc.world.history-1)))
	out.Bool(gone == nil)
	if gone != nil {
		out.Bool(gone.state != nil)
	}
	if gone != nil && gone.state != nil {
		out.Bits(uint64(gone.id.generation()), generationBits)
		out.Bits(uint64(gone.kind), kindBits)
		writeWhole(out, enc.world.kinds[gone.kind].fields, gone.state)
	}
	enc.keepScratch()
	return int32(start)
}

// keepScratch appends what has been written to the words.
func (enc *Encoder) keepScratch() {
	out := &enc.scratch
	enc.words = append(enc.words, uint64(out.Len()))
	var in wire.Reader
	in.Reset(out.Bytes())
	for left := out.Len(); left > 0; left -= wordBits {
		enc.words = append(enc.words, in.Bits(min(left, wordBits)))
	}
}

// bodySize is the bits of the body of a slot's entry.
func (enc *Encoder) bodySize(index uint16) int { return int(enc.words[enc.entries[index].body]) }

func (enc *Encoder) copyBody(out *wire.Writer, index uint16) {
	body := enc.words[enc.entries[index].body:]
	for i, left := 1, int(body[0]); left > 0; i, left = i+1, left-wordBits {
		out.Bits(body[i], min(left, wordBits))
	}
}
