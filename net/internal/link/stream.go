package link

import "time"

// streamPatience is how long a segment that went over TCP may stay unacknowledged,
// with no sign of loss, before it is sent again all the same.
const streamPatience = 3 * time.Second

// SetStream says, before a Flush, whether packets travel over TCP, and whether the
// other end is behind in reading them. Unreliable messages would then be stale
// on arrival, and are dropped.
func (c *Conn) SetStream(on, behind bool) {
	c.onStream, c.behind = on, behind
	if behind {
		c.queued.pop(c.queued.len())
	}
}

// horizon returns the time before which an unacknowledged segment counts as lost.
// TCP delivers late rather than never. Packets go missing there only when the
// stream breaks or a simulated link drops them, and then an end sees gaps.
func (c *Conn) horizon(now time.Duration, lossy bool) time.Duration {
	switch {
	case c.behind:
		return 0
	case c.onStream && !lossy:
		return min(c.path.horizon(), now-streamPatience)
	}
	return c.path.horizon()
}
