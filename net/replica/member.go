package replica

import (
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// A member is one field of a game's struct. A layout function runs only once,
// in Define. From then on its members are reached by their offsets, which is
// many times faster than reflection; Layout.member has checked that they lie
// within the struct.
type member struct {
	name         string
	offset, size uintptr
	storage      storage
	// first is the number of the member's first integer in a state.
	first int

	signed, bounded, unsigned32 bool
	// low and high bound a number, in steps, or the length of a string or a list.
	low, high int32
	step      float64
	list      *listCodec
}

type storage uint8

const (
	storeInteger storage = iota
	storeFloat
	storeString
	storeList
	storeKey
)

// anySlice stands for a slice of any type while its header is copied.
type anySlice = []byte

// A listCodec packs and unpacks the elements of one List.
type listCodec struct {
	width  int
	pack   func(list anySlice, limit int, state []int32) (length int)
	unpack func(length int, state []int32) anySlice
}

func newListCodec[E any](element *Layout) *listCodec {
	members, width := element.members, len(element.fields)
	return &listCodec{
		width: width,
		pack: func(header anySlice, limit int, state []int32) int {
			list := *(*[]E)(unsafe.Pointer(&header))
			list = list[:min(len(list), limit)]
			for i := range list {
				pack(members, unsafe.Pointer(&list[i]), state[i*width:])
			}
			return len(list)
		},
		unpack: func(length int, state []int32) anySlice {
			if length == 0 {
				return nil
			}
			list := make([]E, length)
			for i := range list {
				unpack(members, unsafe.Pointer(&list[i]), &sample{before: state[i*width:]})
			}
			return *(*anySlice)(unsafe.Pointer(&list))
		},
	}
}

// pack turns the struct at p into integers.
func pack(members []member, p unsafe.Pointer, state []int32) {
	for i := range members {
		m := &members[i]
		at := unsafe.Add(p, m.offset)
		switch m.storage {
		case storeInteger:
			state[m.first] = m.clamp(m.loadInteger(at))
		case storeFloat:
			state[m.first] = m.packFloat(at)
		case storeKey:
			key := *(*uint64)(at)
			state[m.first], state[m.first+1] = int32(key), int32(key>>32)
		case storeString:
			packString(*(*string)(at), int(m.high), state[m.first:])
		case storeList:
			elements := state[m.first+1:][:int(m.high)*m.list.width]
			clear(elements)
			state[m.first] = int32(m.list.pack(*(*anySlice)(at), int(m.high), elements))
		}
	}
}

// unpack fills the struct at p from a sample.
func unpack(members []member, p unsafe.Pointer, s *sample) {
	exact := s.exact()
	for i := range members {
		m := &members[i]
		at, whole := unsafe.Add(p, m.offset), s.before[m.first]
		switch m.storage {
		case storeInteger:
			if !exact {
				whole = int32(int64(math.Round(s.value(m.first))))
				if !m.bounded {
					whole = s.fields[m.first].wrap(whole)
				}
			}
			m.storeInteger(at, m.clamp(int64(whole)))
		case storeFloat:
			steps := float64(whole)
			if !exact {
				steps = s.value(m.first)
			}
			m.storeFloat(at, steps)
		case storeKey:
			*(*uint64)(at) = joinKey(s.before[m.first:])
		case storeString:
			*(*string)(at) = unpackString(int(min(whole, m.high)), s.before[m.first+1:])
		case storeList:
			*(*anySlice)(at) = m.list.unpack(int(min(whole, m.high)), s.before[m.first+1:])
		}
	}
}

// joinKey returns the key whose halves are the first two integers.
func joinKey(halves []int32) uint64 { return uint64(uint32(halves[0])) | uint64(uint32(halves[1]))<<32 }

func (m *member) clamp(v int64) int32 {
	if m.bounded {
		v = min(max(v, int64(m.low)), int64(m.high))
	}
	return int32(v)
}

func (m *member) loadInteger(at unsafe.Pointer) int64 {
	var v uint64
	switch m.size {
	case 1:
		v = uint64(*(*uint8)(at))
	case 2:
		v = uint64(*(*uint16)(at))
	case 4:
		v = uint64(*(*uint32)(at))
	default:
		v = *(*uint64)(at)
	}
	if spare := 64 - 8*m.size; m.signed {
		return int64(v<<spare) >> spare
	}
	if m.bounded {
		v = min(v, math.MaxInt64)
	}
	return int64(v)
}

func (m *member) storeInteger(at unsafe.Pointer, v int32) {
	switch {
	case m.size == 1:
		*(*int8)(at) = int8(v)
	case m.size == 2:
		*(*int16)(at) = int16(v)
	case m.size == 4:
		*(*int32)(at) = v
	case m.unsigned32:
		*(*uint64)(at) = uint64(uint32(v))
	default:
		*(*int64)(at) = int64(v)
	}
}

func (m *member) packFloat(at unsafe.Pointer) int32 {
	var v float64
	if m.size == 4 {
		v = float64(*(*float32)(at))
	} else {
		v = *(*float64)(at)
	}
	// The bound keeps the conversion defined. An angle then wraps around in its field.
	const bound = 1 << 52
	steps := math.Floor(v/m.step + 0.5)
	if math.IsNaN(steps) {
		return 0
	}
	return m.clamp(int64(min(max(steps, -bound), bound)))
}

func (m *member) storeFloat(at unsafe.Pointer, steps float64) {
	var v float64
	if m.bounded {
		v = min(max(steps, float64(m.low)), float64(m.high)) * m.step
	} else if v = steps * m.step; math.Abs(v) > math.Pi {
		v = math.Remainder(v, 2*math.Pi)
	}
	if m.size == 4 {
		*(*float32)(at) = float32(v)
	} else {
		*(*float64)(at) = v
	}
}

// packString writes the length of a text, and then four of its bytes to each integer.
func packString(text string, limit int, state []int32) {
	length := min(len(text), limit)
	for length < len(text) && length > 0 && !utf8.RuneStart(text[length]) {
		length--
	}
	state[0] = int32(length)
	words := state[1:][:(limit+3)/4]
	clear(words)
	for i := range length {
		words[i/4] |= int32(text[i]) << (i % 4 * 8)
	}
}

func unpackString(length int, words []int32) string {
	var text strings.Builder
	text.Grow(length)
	for i := range length {
		text.WriteByte(byte(words[i/4] >> (i % 4 * 8)))
	}
	return text.String()
}
