package link

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// ackCopies is how many packets carry each acknowledgement while either end sees loss.
const ackCopies = 3

// An inbox is the receiving half of a reliable stream. It allocates for the bytes
// that have arrived, never for a length that the sender claims.
type inbox struct {
	limit int        // of one message
	next  uint16     // number of the first segment that is missing
	ready fifo[byte] // bytes in order that are not yet a whole message
	early []chunk    // segments after next, in order
	spare [][]byte

	unacked   int // segments since the last acknowledgement
	acksOwed  int
	justAcked bool // in the packet being built
}

type chunk struct {
	number uint16
	data   []byte
}

func (in *inbox) accept(number uint16, data []byte) error {
	in.acksOwed = ackCopies
	in.unacked++
	ahead := int(number - in.next)
	switch {
	case ahead >= streamWindow: // a repeat of one already taken
	case in.ready.len() > in.limit+maxWindow:
		return errMalformed
	case ahead > 0:
		in.keep(number, data)
	default:
		in.ready.push(data...)
		in.next++
		n := 0
		for ; n < len(in.early) && in.early[n].number == in.next; n++ {
			in.ready.push(in.early[n].data...)
			in.spare = append(in.spare, in.early[n].data)
			in.next++
		}
		in.early = slices.Delete(in.early, 0, n)
	}
	return nil
}

func (in *inbox) keep(number uint16, data []byte) {
	i, found := slices.BinarySearchFunc(in.early, number, func(c chunk, n uint16) int { return int(int16(c.number - n)) })
	if found {
		return
	}
	var buf []byte
	if n := len(in.spare) - 1; n >= 0 {
		buf, in.spare = in.spare[n][:0], in.spare[:n]
	}
	in.early = slices.Insert(in.early, i, chunk{number, append(buf, data...)})
}

// message returns the next whole message, or nil.
func (in *inbox) message() ([]byte, error) {
	size, prefix := binary.Uvarint(in.ready.all())
	switch {
	case prefix == 0:
		return nil, nil
	case prefix < 0 || size == 0:
		return nil, errMalformed
	case size > uint64(in.limit):
		return nil, fmt.Errorf("a message of %d bytes, where the limit is %d", size-1, in.limit-1)
	case prefix+int(size) > in.ready.len():
		return nil, nil
	}
	return in.ready.pop(prefix + int(size))[prefix:], nil
}

// progress returns how much of the message now arriving has come, and its size.
func (in *inbox) progress() (received, size int) {
	claimed, prefix := binary.Uvarint(in.ready.all())
	if prefix <= 0 || claimed > uint64(in.limit) {
		return 0, 0
	}
	return min(in.ready.len()-prefix, int(claimed)), int(claimed)
}

func (in *inbox) appendAck(p []byte, ch int) []byte {
	size := 0
	if n := len(in.early); n > 0 {
		size = int(in.early[n-1].number-in.next-1)/8 + 1
	}
	if len(p)+segmentHeaderSize+size > packetRoom {
		return p
	}
	p = binary.BigEndian.AppendUint16(appendFrameHeader(p, frameAck+ch, 2+size), in.next)
	bitmap := p[len(p) : len(p)+size]
	clear(bitmap)
	for _, c := range in.early {
		bit := c.number - in.next - 1
		bitmap[bit/8] |= 1 << (bit % 8)
	}
	in.unacked = 0
	in.acksOwed--
	in.justAcked = true
	return p[:len(p)+size]
}

func (in *inbox) trim() {
	if !in.ready.used && len(in.early) == 0 && len(in.spare) > 8 {
		in.early, in.spare = nil, nil
	}
	in.ready.trim()
}
