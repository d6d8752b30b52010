package replica

import (
	"math"
	"slices"
)

// A slotAllocator hands out a World's slots, and with them the IDs.
type slotAllocator struct {
	// Slots are made in blocks that belong to one kind, so that its entities lie
	// close and the gaps in a snapshot are small.
	blockKinds []Kind
	// free lists the free slots by the kind of their block, oldest first.
	free  [][]int
	slots []slotUse
	// mostUses is the highest count of any slot, and a slot's next is above skipTo.
	mostUses, skipTo int64
}

type slotUse struct {
	// count is how often the slot has been filled. It gives the generation in an ID.
	count   int64
	freedAt int64
}

// take returns the ID for a new entity, or zero if there is no free slot. It
// avoids slots that were freed after the tick rested, because the news of a
// removal may still be on its way.
func (a *slotAllocator) take(kind Kind, rested int64) ID {
	if free := a.free[kind]; (len(free) == 0 || a.slots[free[0]].freedAt > rested) && len(a.slots) < MaxEntities {
		a.addBlock(kind)
	}
	for step := range a.free {
		free := &a.free[(int(kind)+step)%len(a.free)]
		if len(*free) == 0 {
			continue
		}
		index := (*free)[0]
		*free = (*free)[1:]
		use := &a.slots[index]
		use.count = max(use.count, a.skipTo) + 1
		a.mostUses = max(a.mostUses, use.count)
		return makeID(index, uint16((use.count-1)%math.MaxUint16+1))
	}
	return 0
}

func (a *slotAllocator) addBlock(kind Kind) {
	var block []int
	for range blockSize {
		block = append(block, len(a.slots))
		a.slots = append(a.slots, slotUse{freedAt: never})
	}
	a.blockKinds = append(a.blockKinds, kind)
	a.free[kind] = append(block, a.free[kind]...)
}

// claim takes the slot of an ID that another World gave out.
func (a *slotAllocator) claim(id ID, kind Kind) {
	index := id.index()
	for len(a.slots) <= index {
		a.addBlock(kind)
	}
	a.slots[index].count = max(a.slots[index].count, int64(id.generation()))
	a.mostUses = max(a.mostUses, a.slots[index].count)
}

func (a *slotAllocator) release(index int, tick int64) {
	kind := a.blockKinds[index/blockSize]
	a.free[kind] = append(a.free[kind], index)
	a.slots[index].freedAt = tick
}

// reorder lists the slots that have no ID as free at once, lowest first.
func (a *slotAllocator) reorder(ids []ID) {
	for kind := range a.free {
		a.free[kind] = slices.Delete(a.free[kind], 0, len(a.free[kind]))
	}
	for index := range a.slots {
		if index >= len(ids) || ids[index] == 0 {
			a.release(index, never)
		}
	}
}
