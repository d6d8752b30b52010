package replayfile

import (
	"math"
	"math/bits"
)

// A Cursor stands at one frame of a File that has been indexed.
type Cursor struct {
	// Frame is the number of the frame, and Tick the game's tick in it.
	Frame int
	Tick  int64
	// Entities is indexed by slot. Changed lists the slots that the frame has touched.
	Entities []Entity
	Changed  []int
	// Events are the frame's.
	Events []Event

	file *File
	// values counts the fields of all entities.
	values int
	// The present block ends before frame blockEnd. states and events are what is left of it.
	block, blockEnd int
	states          input
	events          []Event
}

// NewCursor returns a Cursor that stands before the first frame.
func (f *File) NewCursor() *Cursor { return &Cursor{file: f, Frame: -1, block: -1} }

// Seek goes to a frame, by way of the keyframe before it unless the Cursor is past that already.
func (c *Cursor) Seek(frame int) error {
	if key := c.file.keyBlock(frame); frame < c.Frame || key > c.block {
		first := c.file.blocks[key].first
		c.Frame, c.block, c.blockEnd = first-1, key-1, first
	}
	for c.Frame < frame {
		if err := c.Next(); err != nil {
			return err
		}
	}
	return nil
}

// Next goes to the next frame, which must exist. After an error the Cursor is of no more use.
func (c *Cursor) Next() error {
	c.Frame++
	c.Changed = c.Changed[:0]
	if c.Frame == c.blockEnd {
		if err := c.nextBlock(); err != nil {
			return err
		}
	}
	count := 0
	for count < len(c.events) && c.events[count].Frame == c.Frame {
		count++
	}
	c.Events, c.events = c.events[:count], c.events[count:]

	in := &c.states
	zigzag := in.uvarint()
	c.Tick += 1 + (int64(zigzag>>1) ^ -int64(zigzag&1))
	for slot := -1; ; {
		entry := in.upTo(MaxSlots << opBits)
		if entry == opEnd {
			break
		}
		slot += entry>>opBits + 1
		if slot >= MaxSlots || !c.readEntry(slot, entry%(1<<opBits)) {
			in.fail()
		}
	}
	if in.failed || c.values > MaxValues || c.Tick > maxTick || c.Tick < -maxTick {
		return c.file.damagedAt(c.Frame)
	}
	return nil
}

func (c *Cursor) nextBlock() error {
	c.block++
	if c.block == len(c.file.blocks) {
		return c.file.damagedAt(c.Frame)
	}
	b, err := c.file.block(c.block)
	if err != nil {
		return err
	}
	states, err := b.states.inflate()
	if err != nil {
		return c.file.damagedAt(c.Frame)
	}
	c.states, c.blockEnd = input{rest: states}, b.first+b.frames
	if c.file.blocks[c.block].key {
		c.Tick = -1
		for slot := range c.Entities {
			if c.remove(&c.Entities[slot]) {
				c.Changed = append(c.Changed, slot)
			}
		}
	}
	c.events, err = c.file.readEvents(b)
	return err
}

func (c *Cursor) remove(e *Entity) (existed bool) {
	if e.Generation == 0 {
		return false
	}
	e.Generation, c.values = 0, c.values-len(e.Values)
	return true
}

func (c *Cursor) readEntry(slot, op int) (ok bool) {
	for len(c.Entities) <= slot {
		c.Entities = append(c.Entities, Entity{})
	}
	e, types := &c.Entities[slot], c.file.Types
	c.Changed = append(c.Changed, slot)
	switch op {
	case opRemove:
		return c.remove(e)
	case opCreate:
		generation, number := c.states.upTo(math.MaxUint16), c.states.upTo(len(types)-1)
		if c.states.failed || generation == 0 {
			return false
		}
		c.remove(e)
		e.reset(uint16(generation), number, len(types[number].Fields))
		c.values += len(e.Values)
	case opEnd:
		return false
	}
	return e.Generation != 0 && c.readValues(types[e.Type].Fields, e.Values)
}

func (c *Cursor) readValues(fields []Field, values []int32) (ok bool) {
	in := &c.states
	groups := in.uvarint()
	masks := in.take(bits.OnesCount64(groups))
	if in.failed {
		return false
	}
	var mask byte
	for i := range fields {
		if i%groupSize == 0 {
			mask = 0
			if groups&(1<<(i/groupSize)) != 0 {
				mask, masks = masks[0], masks[1:]
			}
		}
		f, differs := &fields[i], mask&(1<<(i%groupSize)) != 0
		if !differs && f.Gain|f.Counts == 0 {
			continue
		}
		v := f.expected(i, values)
		if differs {
			zigzag := uint32(in.uvarint()) + 1
			v += int32(zigzag>>1) ^ -int32(zigzag&1)
		}
		values[i] = f.wrap(v)
	}
	return len(masks) == 0
}
