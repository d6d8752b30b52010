package replica

import (
	"slices"

	"github.com/lanfall-game/lanfall/net/wire"
)

// A list travels as edits to the baseline's list. A cursor starts at the first
// element of that, and moves on by one with each element that is written.
//
//	list:   change of length:int  { copied:uint edit }     until the length is reached
//	edit:   1 jump:int     the cursor moves to where the next element is
//	        0 delta        the next element, against the one at the cursor
//	        0 fields       the same, where the cursor is past the baseline's end

// elements are the values of one list within a state.
type elements struct {
	values        []int32
	length, width int
}

// elementsOf takes a state that begins with the list's length.
func elementsOf(length *field, state []int32) elements {
	return elements{state[1:], min(max(int(state[0]), 0), length.listLimit), length.elementWidth}
}

func (l elements) at(i int) []int32 { return l.values[i*l.width:][:l.width] }

// nearest returns the index of an equal element that is closest to around, or -1.
func (l elements) nearest(element []int32, around int) int {
	for distance := 1; distance <= max(around, l.length); distance++ {
		for _, i := range [...]int{around + distance, around - distance} {
			if i >= 0 && i < l.length && slices.Equal(l.at(i), element) {
				return i
			}
		}
	}
	return -1
}

// writeList takes fields and states that begin with the list's length.
func writeList(w *wire.Writer, fields []field, baseState, state []int32) {
	base, list := elementsOf(&fields[0], baseState), elementsOf(&fields[0], state)
	element := fields[1:][:list.width]
	w.Int(int64(list.length - base.length))
	for i, cursor := 0, 0; i < list.length; {
		copied := 0
		for i < list.length && cursor < base.length && slices.Equal(base.at(cursor), list.at(i)) {
			i++
			cursor++
			copied++
		}
		w.Uint(uint64(copied))
		if i == list.length {
			return
		}
		found := base.nearest(list.at(i), cursor)
		w.Bool(found >= 0)
		switch {
		case found >= 0:
			w.Int(int64(found - cursor))
			cursor = found
			continue
		case cursor < base.length:
			writeDelta(w, element, base.at(cursor), list.at(i), 1)
		default:
			writeWhole(w, element, list.at(i))
		}
		i++
		cursor++
	}
}

func readList(r *wire.Reader, fields []field, baseState, state []int32) {
	base := elementsOf(&fields[0], baseState)
	state[0] = int32(min(max(int64(base.length)+r.Int(), 0), int64(fields[0].listLimit)))
	list := elementsOf(&fields[0], state)
	element := fields[1:][:list.width]
	clear(list.values[:fields[0].listLimit*list.width])
	for i, cursor := 0, 0; i < list.length && r.Err() == nil; {
		for copied := r.Uint(); copied > 0 && i < list.length && cursor < base.length; copied-- {
			copy(list.at(i), base.at(cursor))
			i++
			cursor++
		}
		switch {
		case i == list.length:
			return
		case r.Bool():
			cursor = int(min(max(int64(cursor)+r.Int(), 0), int64(base.length)))
			continue
		case cursor < base.length:
			readDelta(r, element, base.at(cursor), list.at(i), 1)
		default:
			readWhole(r, element, list.at(i))
		}
		i++
		cursor++
	}
}
