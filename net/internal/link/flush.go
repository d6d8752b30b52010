package link

import "time"

const (
	// On a lossy link a packet is sent at least this often while there is data to repeat.
	lossyKeepAlive = 25 * time.Millisecond
	// The Reliable channel may have this much in flight whatever the window
	// says, so that a transfer on Bulk never holds it up.
	reliableAllowance = 2400
	// An end that flushes very often acknowledges after this many segments or this long.
	ackBatch   = 16
	ackSpacing = time.Millisecond
	// If an unreliable message was sent within this time, another will follow soon,
	// so the acknowledgement of a single segment waits for it.
	ackRide = 20 * time.Millisecond
)

// Flush passes to send each packet that is due, built in buf. After burst
// packets only what is urgent still goes. It reports whether data is left waiting.
func (c *Conn) Flush(now time.Duration, burst int, buf []byte, send func([]byte)) (backlog bool) {
	c.window.advance(now, &c.path)
	lossy := c.path.peerLoss > 0 || c.cipher.seen.recentLoss() > 0
	for ch := range c.out {
		c.out[ch].detectLoss(c.horizon(now, lossy), &c.window)
	}
	if c.meter.advance(now) {
		c.trim()
	}
	idle := now - c.lastSent
	if c.queued.len() > 0 {
		c.rideUntil = now + ackRide
	}
	for sent := 0; ; sent++ {
		p := c.appendUnreliable(buf[:headerSize])
		for ch := range c.in {
			in := &c.in[ch]
			rides := Channel(ch) == Reliable && in.unacked == 1 && now < c.rideUntil
			if in.unacked >= ackBatch || in.unacked > 0 && idle >= ackSpacing && !rides {
				p = in.appendAck(p, ch)
			}
		}
		for ch := range c.out {
			p = c.appendSegments(p, now, Channel(ch), sent < burst)
		}
		backlog = c.out[Reliable].waiting() || c.out[Bulk].waiting()
		if len(p) == headerSize && now-c.lastSent < c.silence(lossy) {
			return backlog
		}
		if sent == 0 {
			p = c.appendRepeats(p, now, lossy)
		}
		send(c.seal(now, p))
	}
}

// silence returns how long c may go without sending.
func (c *Conn) silence(lossy bool) time.Duration {
	if lossy && (c.out[Reliable].repeating > 0 || c.in[Reliable].acksOwed > 0 || c.in[Bulk].acksOwed > 0) {
		return lossyKeepAlive
	}
	return keepAlive
}

func (c *Conn) appendUnreliable(p []byte) []byte {
	for c.queued.len() > 0 {
		_, body, _ := splitFrame(c.queued.all())
		size := frameHeaderSize + len(body)
		if len(p)+size > packetRoom {
			break
		}
		p = append(p, c.queued.pop(size)...)
	}
	return p
}

func (c *Conn) appendSegments(p []byte, now time.Duration, ch Channel, withinBurst bool) []byte {
	out := &c.out[ch]
	for out.waiting() {
		urgent := ch == Reliable && out.inFlight < reliableAllowance
		if !urgent && (!withinBurst || !c.window.allows(c.out[Reliable].inFlight+c.out[Bulk].inFlight)) {
			break
		}
		before := len(p)
		if p = out.appendNext(p, now, ch, &c.window); len(p) == before {
			break
		}
		c.window.spend(len(p) - before)
	}
	return p
}

// appendRepeats fills spare room with acknowledgements that were waiting for a packet
// and, on a lossy link, with what was sent before and may have been lost.
func (c *Conn) appendRepeats(p []byte, now time.Duration, lossy bool) []byte {
	for ch := range c.in {
		if in := &c.in[ch]; (in.unacked > 0 || lossy && in.acksOwed > 0) && !in.justAcked {
			p = in.appendAck(p, ch)
		}
	}
	if out := &c.out[Reliable]; lossy && !out.waiting() {
		p = out.appendRepeats(p, now)
	}
	return p
}

// Farewell returns a packet that closes the connection for the given reason.
// It carries the oldest unacknowledged Reliable data too, so that the final
// messages arrive whenever the goodbye does.
func (c *Conn) Farewell(now time.Duration, reason, buf []byte) []byte {
	p := append(appendFrameHeader(buf[:headerSize], frameGoodbye, len(reason)), reason...)
	return c.seal(now, c.out[Reliable].appendUnacknowledged(p, now))
}

func (c *Conn) seal(now time.Duration, p []byte) []byte {
	kind, message, rest := splitFrame(p[headerSize:])
	// Measurements matter most while they are new and while reliable data is on its way.
	const settled = 8
	if kind == frameUnreliable && len(rest) == 0 && c.shortRun < maxShortRun && c.path.samples > settled && c.Stalled(now) == 0 {
		c.shortRun++
		header := appendHeader(p[:0], c.side, true, c.ID, c.cipher.counter)
		p = c.cipher.seal(append(header, message...), len(header))
	} else {
		c.shortRun = 0
		c.path.writeHeader(now, p[clearSize:], c.cipher.seen.recentLoss())
		header := appendHeader(p[:0], c.side, false, c.ID, c.cipher.counter)
		p = c.cipher.seal(p, len(header))
	}
	c.lastSent = now
	c.in[Reliable].justAcked, c.in[Bulk].justAcked = false, false
	c.meter.out.add(len(p))
	return p
}

// trim gives back the memory of queues that have gone quiet.
func (c *Conn) trim() {
	for ch := range c.out {
		c.out[ch].data.trim()
		c.out[ch].segments.trim()
		c.in[ch].trim()
	}
	c.queued.trim()
}
