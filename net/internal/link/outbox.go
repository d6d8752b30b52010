package link

import (
	"encoding/binary"
	"time"
)

const (
	streamWindow      = 1024 // segments between the oldest unacknowledged and the newest
	segmentHeaderSize = frameHeaderSize + 2
	minSplit          = 64 // less room than this is not worth cutting a segment for

	// On a lossy link a small segment is sent again without waiting to hear of its loss.
	smallSegment  = 256
	extraCopies   = 2
	repeatSpacing = 8 * time.Millisecond
)

// An outbox is the sending half of a reliable stream. Messages, each behind its
// length, form a run of bytes, which is cut into numbered segments as it is first sent.
type outbox struct {
	data     fifo[byte] // from the oldest segment on
	segments fifo[segment]
	oldest   uint16 // number of the first segment
	offset   int64  // of the first byte in data, since the stream began
	cut      int    // bytes of data that are in segments

	inFlight   int // bytes
	lost       int // segments waiting to be sent again
	repeating  int // segments that are still to be repeated in spare room
	progressAt time.Duration
}

type segment struct {
	offset           int64
	sentAt, copiedAt time.Duration
	size             uint16
	sample           uint16
	copies           uint8
	state            segmentState
	resent           bool
}

type segmentState uint8

const (
	unsent segmentState = iota
	flying
	lost
	acknowledged
)

// waiting reports whether there is something to send, congestion aside.
func (o *outbox) waiting() bool {
	return o.lost > 0 || o.cut < o.data.len() && o.segments.len() < streamWindow
}

func (o *outbox) stalled(now time.Duration) time.Duration {
	if o.segments.len() == 0 {
		return 0
	}
	return now - o.progressAt
}

// appendNext adds the oldest lost segment to p, or else a new one, if there is room.
func (o *outbox) appendNext(p []byte, now time.Duration, ch Channel, w *window) []byte {
	i := 0
	if o.lost > 0 {
		for o.segments.all()[i].state != lost {
			i++
		}
	} else if i = o.segments.len(); !o.cutSegment(now, packetRoom-len(p)-segmentHeaderSize) {
		return p
	}
	s := &o.segments.all()[i]
	if !s.fits(p) {
		return p
	}
	s.resent = s.state == lost
	s.sentAt = now
	s.copiedAt = now
	o.move(s, flying)
	w.track(s)
	if ch == Reliable && s.size <= smallSegment {
		s.copies = extraCopies
		o.repeating++
	}
	return o.appendSegment(p, ch, i)
}

func (o *outbox) cutSegment(now time.Duration, room int) bool {
	size := o.data.len() - o.cut
	if size == 0 || room < min(size, minSplit) || o.segments.len() == streamWindow {
		return false
	}
	if o.segments.len() == 0 {
		o.progressAt = now
	}
	size = min(size, room)
	o.segments.push(segment{offset: o.offset + int64(o.cut), size: uint16(size)})
	o.cut += size
	return true
}

func (s *segment) fits(p []byte) bool { return len(p)+segmentHeaderSize+int(s.size) <= packetRoom }

func (o *outbox) appendSegment(p []byte, ch Channel, i int) []byte {
	s := &o.segments.all()[i]
	p = appendFrameHeader(p, frameSegment+int(ch), 2+int(s.size))
	p = binary.BigEndian.AppendUint16(p, o.oldest+uint16(i))
	return append(p, o.data.all()[s.offset-o.offset:][:s.size]...)
}

func (o *outbox) appendRepeats(p []byte, now time.Duration) []byte {
	segments := o.segments.all()
	for i := 0; i < len(segments) && o.repeating > 0; i++ {
		if s := &segments[i]; s.copies > 0 && now-s.copiedAt >= repeatSpacing && s.fits(p) {
			p, s.copiedAt = o.appendSegment(p, Reliable, i), now
			if s.copies--; s.copies == 0 {
				o.repeating--
			}
		}
	}
	return p
}

func (o *outbox) appendUnacknowledged(p []byte, now time.Duration) []byte {
	for i := 0; i < o.segments.len() || o.cutSegment(now, packetRoom-len(p)-segmentHeaderSize); i++ {
		if s := &o.segments.all()[i]; s.state != acknowledged && s.fits(p) {
			p = o.appendSegment(p, Reliable, i)
		}
	}
	return p
}

// move changes the state of s and updates the outbox's counts.
func (o *outbox) move(s *segment, to segmentState) {
	count := func(sign int) {
		switch s.state {
		case flying:
			o.inFlight += sign * int(s.size)
		case lost:
			o.lost += sign
		}
	}
	count(-1)
	s.state = to
	count(+1)
	if s.copies > 0 {
		s.copies = 0
		o.repeating--
	}
}

// acknowledge records that every segment before next has arrived, and
// so have those after it whose bits are set.
func (o *outbox) acknowledge(now time.Duration, next uint16, bitmap []byte, w *window) {
	segments := o.segments.all()
	whole := int(next - o.oldest)
	if whole > len(segments) {
		return // a newer acknowledgement has arrived already
	}
	for i := range min(len(segments), whole+1+8*len(bitmap)) {
		s, bit := &segments[i], i-whole-1
		if s.state != acknowledged && (i < whole || bit >= 0 && bitmap[bit/8]&(1<<(bit%8)) != 0) {
			w.settle(s, false)
			o.move(s, acknowledged)
		}
	}
	for _, s := range o.segments.pop(whole) {
		o.data.pop(int(s.size))
		o.offset += int64(s.size)
		o.cut -= int(s.size)
		o.progressAt = now
	}
	o.oldest = next
}

// detectLoss marks the unacknowledged segments that were sent before horizon as lost.
func (o *outbox) detectLoss(horizon time.Duration, w *window) {
	segments := o.segments.all()
	for i := range segments {
		s := &segments[i]
		if s.sentAt >= horizon && !s.resent {
			return // the rest were first sent later still
		}
		if s.state == flying && s.sentAt < horizon {
			w.settle(s, true)
			o.move(s, lost)
		}
	}
}
