package predict

import (
	"math"
	"time"
)

const (
	// maxDelay bounds how far behind the newest snapshot a Clock runs: 200 ms.
	maxDelay = 12
	// snapBeyond is the error past which a Clock jumps instead of slewing: 333 ms.
	snapBeyond = 20
	clockSlew  = 0.1
)

// A Clock says which moment of the server's time to draw: far enough behind
// that the snapshot after it has nearly always arrived, and no further. The
// delay follows the measured jitter, and changes without jumps.
type Clock struct {
	period time.Duration
	epoch  time.Time
	// The limits, in this Clock's ticks.
	maxDelay, snapBeyond float64
	// offset is the mean of a snapshot's tick less the local time of its
	// arrival, and jitter its mean deviation; gap is the mean spacing.
	offset, jitter, gap float64
	newest              int64
	// shown is the offset in use, as of local time shownAt.
	shown, shownAt float64
}

// NewClock returns a Clock for a server that ticks once a period.
func NewClock(period time.Duration) *Clock {
	return &Clock{period: period, gap: 1, maxDelay: float64(scaled(maxDelay, period)), snapBeyond: float64(scaled(snapBeyond, period))}
}

func (c *Clock) local(now time.Time) float64 { return float64(now.Sub(c.epoch)) / float64(c.period) }

// Observe notes that the snapshot of a tick arrived now.
func (c *Clock) Observe(now time.Time, tick int64) {
	if c.epoch.IsZero() {
		c.epoch = now
		c.newest = tick
		c.offset = float64(tick)
		c.shown = c.offset - c.delay()
		return
	}
	if tick <= c.newest {
		return
	}
	const smoothing = 0.04
	c.gap += smoothing * (min(float64(tick-c.newest), c.maxDelay) - c.gap)
	c.newest = tick
	miss := float64(tick) - c.local(now) - c.offset
	if math.Abs(miss) > c.snapBeyond {
		c.offset += miss
		return
	}
	c.offset += smoothing * miss
	c.jitter += smoothing * (math.Abs(miss) - c.jitter)
}

// delay is one snapshot's spacing, which interpolation needs, and a margin.
func (c *Clock) delay() float64 { return min(c.gap+max(2.5*c.jitter, 0.5), c.maxDelay) }

// Delay returns how far the drawn moment lies behind a snapshot that arrives now.
func (c *Clock) Delay() time.Duration {
	return time.Duration((c.offset - c.shown) * float64(c.period))
}

// At returns the moment to draw, in ticks with a fraction. It is 0 until the
// first Observe.
func (c *Clock) At(now time.Time) float64 {
	if c.epoch.IsZero() {
		return 0
	}
	local := c.local(now)
	miss := c.offset - c.delay() - c.shown
	if math.Abs(miss) <= c.snapBeyond {
		reach := clockSlew * max(local-c.shownAt, 0)
		miss = min(max(miss, -reach), reach)
	}
	c.shown += miss
	c.shownAt = local
	return local + c.shown
}
