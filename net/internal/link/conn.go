// Package link is one end of an established connection: encryption, channels,
// acknowledgements, congestion control and measurement. It takes times and
// bytes, and has no socket, clock or goroutine. A packet is
//
//	id:2  counter:2 | stamp:2  echo:2  loss:1  frames... | tag:12
//	     clear      |             encrypted              |
//
// and a frame is 5 bits of kind, 11 bits of length, and that many bytes. A short
// packet, marked by a bit of its first byte, holds one unreliable message and nothing else:
//
//	id:2  counter:2 | message | tag:12    from a client
//	      counter:2 | message | tag:12    from a server
//
// docs/protocol.md has the details.
package link

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/lanfall-game/lanfall/net/transport"
)

// A Channel is a way of delivering messages. The reliable ones index a Conn's streams.
type Channel uint8

// The channels, in the order of package session.
const (
	Reliable Channel = iota
	Bulk
	Unreliable
)

const (
	clearSize       = 4
	headerSize      = clearSize + 5
	tagSize         = 12
	frameHeaderSize = 2
	packetRoom      = transport.MaxDatagram - tagSize

	// At most maxShortRun short packets follow each other, because only full ones measure the link.
	maxShortRun = 3

	keepAlive = 125 * time.Millisecond
)

// Frame kinds. A segment or an acknowledgement adds its channel to its kind.
const (
	frameSegment    = 0
	frameUnreliable = 2
	frameAck        = 3
	frameGoodbye    = 5
)

// The largest message, with its type byte, and the most that may be queued, by channel.
var (
	maxMessage = [...]int{Reliable: 256<<10 + 1, Bulk: 8<<20 + 1<<10 + 1, Unreliable: 1172 + 1}
	maxQueued  = [...]int{Reliable: 1 << 20, Bulk: 17 << 20, Unreliable: 64 << 10}
)

// Why Send refuses a message.
var (
	ErrTooLarge  = errors.New("session: the message is too large for its channel")
	ErrQueueFull = errors.New("session: the channel's queue is full")
)

var errMalformed = errors.New("a malformed packet")

// A Conn is one end of a connection. Its times count from any fixed moment and never run backwards.
type Conn struct {
	ID   uint16
	side Side

	cipher cipherPair
	out    [2]outbox
	in     [2]inbox
	path   path
	window window
	meter  meter

	queued   fifo[byte] // unreliable frames to send
	unread   []byte     // frames of the last packet, not yet searched for unreliable messages
	lastSent time.Duration
	shortRun int
	// An acknowledgement may wait until rideUntil, by when an unreliable message should carry it.
	rideUntil time.Duration
	// onStream is set while packets travel over TCP, and behind while they pile up there.
	onStream, behind bool

	// PeerLimit, if not 0, is the largest message that the other end accepts.
	PeerLimit int
	// GraceUntil is for the session: no timeout applies before it.
	GraceUntil time.Duration
	// HeardAt is when the last authentic packet was read.
	HeardAt time.Duration
	// Goodbye is the reason that the other end gave, once it has closed.
	Goodbye []byte
	// Fault is set once the other end has broken the protocol.
	Fault error
}

// New returns one side's Conn, which queues messages until Start, and accepts none over limit bytes.
func New(side Side, limit int) *Conn {
	c := &Conn{side: side, window: newWindow()}
	for ch := range c.in {
		c.in[ch].limit = min(limit, maxMessage[ch]-1) + 1
	}
	return c
}

// Start gives c its keys.
func (c *Conn) Start(now time.Duration, sendKey, receiveKey [32]byte) {
	c.cipher = newCipherPair(sendKey, receiveKey)
	c.HeardAt = now
	c.lastSent = now - keepAlive
	c.meter.since = now
}

// Send queues msg.
func (c *Conn) Send(ch Channel, msg []byte) error {
	if len(msg) > maxMessage[ch] {
		return fmt.Errorf("%w: %d bytes, where the limit is %d", ErrTooLarge, len(msg)-1, maxMessage[ch]-1)
	}
	if c.PeerLimit != 0 && len(msg)-1 > c.PeerLimit {
		return fmt.Errorf("%w: %d bytes, where the other end accepts %d; raise its Config.MaxMessage", ErrTooLarge, len(msg)-1, c.PeerLimit)
	}
	queue := &c.queued
	if ch != Unreliable {
		queue = &c.out[ch].data
	}
	if queue.len()+len(msg) > maxQueued[ch] {
		return ErrQueueFull
	}
	if queue.makeRoom(binary.MaxVarintLen32 + len(msg)); ch == Unreliable {
		queue.items = append(appendFrameHeader(queue.items, frameUnreliable, len(msg)), msg...)
	} else {
		queue.items = append(binary.AppendUvarint(queue.items, uint64(len(msg))), msg...)
	}
	return nil
}

// Receive takes a packet that has passed PacketID and that arrived at the
// given time. It changes nothing unless the packet is authentic and new. The
// packet's messages stay in scratch until Next has returned them.
func (c *Conn) Receive(now, at time.Duration, packet, scratch []byte) (authentic, newest bool) {
	h, _ := parseHeader(packet, c.side.other())
	plain, newest, ok := c.cipher.open(scratch[frameHeaderSize:frameHeaderSize], packet, h)
	if !ok {
		return false, false
	}
	c.HeardAt = now
	c.meter.in.add(len(packet))
	if h.short {
		c.unread = appendFrameHeader(scratch[:0], frameUnreliable, len(plain))[:frameHeaderSize+len(plain)]
	} else {
		if rtt, ok := c.path.readHeader(at, plain); ok {
			c.window.observe(rtt)
		}
		c.unread = plain[headerSize-clearSize:]
	}
	for rest := c.unread; len(rest) > 0 && c.Fault == nil; {
		var kind int
		var body []byte
		kind, body, rest = splitFrame(rest)
		c.Fault = c.readFrame(now, kind, body)
	}
	return true, newest
}

func (c *Conn) readFrame(now time.Duration, kind int, body []byte) error {
	switch {
	case kind == frameUnreliable && len(body) > 0 && len(body) <= c.in[Reliable].limit:
	case kind == frameGoodbye && len(body) > 0:
		c.Goodbye = append(c.Goodbye[:0], body...)
	case (kind == frameSegment || kind == frameSegment+1) && len(body) > 2:
		return c.in[kind-frameSegment].accept(binary.BigEndian.Uint16(body), body[2:])
	case (kind == frameAck || kind == frameAck+1) && len(body) >= 2:
		c.out[kind-frameAck].acknowledge(now, binary.BigEndian.Uint16(body), body[2:], &c.window)
	default:
		return errMalformed
	}
	return nil
}

// Next returns the next message that has come on ch, or nil. It is valid until the next call on c.
func (c *Conn) Next(ch Channel) (msg []byte) {
	if c.Fault != nil {
		return nil
	}
	if ch != Unreliable {
		msg, c.Fault = c.in[ch].message()
		return msg
	}
	for len(c.unread) > 0 {
		var kind int
		if kind, msg, c.unread = splitFrame(c.unread); kind == frameUnreliable {
			return msg
		}
	}
	return nil
}

// Stalled returns how long the other end has left reliable data unacknowledged.
func (c *Conn) Stalled(now time.Duration) time.Duration {
	return max(c.out[Reliable].stalled(now), c.out[Bulk].stalled(now))
}

// Release frees the queues of a connection that will only say goodbye from now on.
func (c *Conn) Release() {
	c.out[Bulk] = outbox{}
	c.queued = fifo[byte]{}
	c.unread = nil
	c.in = [2]inbox{}
	if c.out[Reliable].data.len() > transport.MaxDatagram {
		c.out[Reliable] = outbox{}
	}
}

func appendFrameHeader(p []byte, kind, size int) []byte {
	return binary.BigEndian.AppendUint16(p, uint16(kind<<11|size))
}

// splitFrame returns the first frame in b, with kind -1 if it is cut short.
func splitFrame(b []byte) (kind int, body, rest []byte) {
	if len(b) < frameHeaderSize {
		return -1, nil, nil
	}
	header := int(binary.BigEndian.Uint16(b))
	end := frameHeaderSize + header&(1<<11-1)
	if end > len(b) {
		return -1, nil, nil
	}
	return header >> 11, b[frameHeaderSize:end], b[end:]
}
