package replayfile

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// A Block is about a second of frames, not yet compressed. It does not change once it is sealed.
type Block struct {
	// Key says that the first frame holds every entity.
	Key           bool
	First, Frames int
	Events        []Event
	States        []byte
}

// An Encoder turns the states of entities into blocks, as differences from
// frame to frame. For each frame call Begin, then Set and Remove in the order
// of the slots, then End.
type Encoder struct {
	types []Type
	// blockFrames and keyFrames are the most frames in a block, and between two keyframes.
	blockFrames, keyFrames int

	entities []Entity
	values   int
	block    *Block
	// frames counts those ended. The last keyframe was frame keyAt, groupBytes ago.
	frames, keyAt, groupBytes int
	tick                      int64
	slot                      int
	lastSize                  int
}

const (
	keySeconds = 5
	// A crowded match seals its blocks and makes its keyframes by size, which keeps a seek quick.
	sealBytes, keyBytes = 256 << 10, 1 << 20
)

// NewEncoder returns an Encoder for the types of a header.
func NewEncoder(h *Header) *Encoder {
	return &Encoder{types: h.Types, blockFrames: min(h.TickRate, maxBlockFrames), keyFrames: keySeconds * h.TickRate}
}

// Frames returns how many frames have been ended.
func (e *Encoder) Frames() int { return e.frames }

// Begin starts the frame of a tick. If it is a keyframe, every entity must be
// Set, and the first event must be the roster.
func (e *Encoder) Begin(tick int64) (key bool) {
	if e.block == nil {
		key = e.frames == 0 || e.frames-e.keyAt >= e.keyFrames || e.groupBytes >= keyBytes
		e.block = &Block{Key: key, First: e.frames, States: make([]byte, 0, e.lastSize+e.lastSize/4)}
	}
	if key {
		for i := range e.entities {
			e.entities[i].Generation = 0
		}
		e.keyAt = e.frames
		e.groupBytes = 0
		e.values = 0
		e.tick = -1
	}
	e.block.States = binary.AppendVarint(e.block.States, tick-e.tick-1)
	e.tick, e.slot = tick, -1
	return key
}

// Add adds an event to the frame.
func (e *Encoder) Add(event Event) {
	event.Frame = e.block.Frames
	e.block.Events = append(e.block.Events, event)
}

func (e *Encoder) appendEntry(slot, op int) []byte {
	return binary.AppendUvarint(e.block.States, uint64((slot-e.slot-1)<<opBits|op))
}

// Set gives a slot its entity. Field i of the entity's type has the value state[from[i]].
func (e *Encoder) Set(slot int, generation uint16, number int, state []int32, from []int) {
	for len(e.entities) <= slot {
		e.entities = append(e.entities, Entity{})
	}
	entity, fields := &e.entities[slot], e.types[number].Fields
	isNew := entity.Generation != generation || entity.Type != number
	var out []byte
	if isNew {
		e.forget(entity)
		entity.reset(generation, number, len(fields))
		e.values += len(fields)
		out = binary.AppendUvarint(binary.AppendUvarint(e.appendEntry(slot, opCreate), uint64(generation)), uint64(number))
	} else {
		out = e.appendEntry(slot, opChange)
	}

	var masks [maxFields / groupSize]byte
	var misses [maxFields]uint32
	groups, count, same := uint64(0), 0, !isNew
	values := entity.Values[:len(fields)]
	for i := range fields {
		f, v := &fields[i], state[from[i]]
		if v == values[i] && f.Gain|f.Counts == 0 {
			continue
		}
		miss := f.shortest(v - f.expected(i, values))
		same, values[i] = same && v == values[i], v
		if miss != 0 {
			misses[count] = uint32(miss<<1^miss>>31) - 1
			count++
			groups |= 1 << (i / groupSize)
			masks[i/groupSize] |= 1 << (i % groupSize)
		}
	}
	if same {
		return
	}
	out = binary.AppendUvarint(out, groups)
	for _, mask := range masks[:(len(fields)+groupSize-1)/groupSize] {
		if mask != 0 {
			out = append(out, mask)
		}
	}
	for _, miss := range misses[:count] {
		out = binary.AppendUvarint(out, uint64(miss))
	}
	e.block.States, e.slot = out, slot
}

// Remove empties a slot, if it is not empty.
func (e *Encoder) Remove(slot int) {
	if slot < len(e.entities) && e.entities[slot].Generation != 0 {
		e.forget(&e.entities[slot])
		e.block.States = e.appendEntry(slot, opRemove)
		e.slot = slot
	}
}

func (e *Encoder) forget(entity *Entity) {
	if entity.Generation != 0 {
		entity.Generation, e.values = 0, e.values-len(entity.Values)
	}
}

// End ends the frame, and returns the block if that is full. It fails if a reader would refuse the frame.
func (e *Encoder) End() (*Block, error) {
	if e.values > MaxValues {
		return nil, fmt.Errorf("the entities have %d fields together; the limit is %d", e.values, MaxValues)
	}
	if e.tick > maxTick || e.tick < -maxTick {
		return nil, errors.New("the tick is out of range")
	}
	e.block.States = append(e.block.States, opEnd)
	e.block.Frames++
	e.frames++
	if e.block.Frames < e.blockFrames && len(e.block.States) < sealBytes {
		return nil, nil
	}
	return e.Seal(), nil
}

// Seal returns the frames that are in no block yet, or nil if there are none.
func (e *Encoder) Seal() *Block {
	sealed := e.block
	if sealed == nil || sealed.Frames == 0 {
		return nil
	}
	e.block, e.lastSize = nil, len(sealed.States)
	// Counting each block as at least this much keeps a group within maxGroupBlocks.
	e.groupBytes += max(len(sealed.States), 2*keyBytes/maxGroupBlocks)
	return sealed
}
