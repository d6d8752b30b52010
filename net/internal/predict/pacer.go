package predict

import (
	"math"
	"time"
)

const (
	// maxCatchUp is the most that one call makes up for, 133 ms; time beyond
	// it is given up, so that a stalled process does not race afterwards.
	maxCatchUp = 8
	// maxSlew is how far a steered Pacer strays from its period.
	maxSlew = 0.15
)

// A Pacer turns time into ticks of a fixed period. Late calls are made up
// for, so the mean rate holds on coarse timers.
type Pacer struct {
	period time.Duration
	next   time.Time
	// slew stretches the period; backlog and spread describe the server's queue.
	slew, backlog, spread float64
}

// NewPacer returns a Pacer whose first tick is due at once.
func NewPacer(period time.Duration) *Pacer { return &Pacer{period: period, backlog: 1} }

// Due returns how many ticks to run now: at most 8, or those of 133 ms if that is more.
func (p *Pacer) Due(now time.Time) int {
	if p.next.IsZero() {
		p.next = now
	}
	step := p.step()
	if now.Before(p.next) {
		return 0
	}
	due := now.Sub(p.next)/step + 1
	p.next = p.next.Add(due * step)
	return int(min(due, time.Duration(scaled(maxCatchUp, p.period))))
}

func (p *Pacer) step() time.Duration { return p.period + time.Duration(p.slew*float64(p.period)) }

// Next returns when the next tick is due.
func (p *Pacer) Next() time.Time { return p.next }

// Phase returns how much of the current tick has passed, from 0 to 1, for
// drawing between two states.
func (p *Pacer) Phase(now time.Time) float64 {
	return min(max(1-float64(p.next.Sub(now))/float64(p.step()), 0), 1)
}

// Steer takes the server's [Queue.Lead] and speeds the ticks up or slows
// them down a little, so that the queue is as short as the link's jitter allows
// without running dry. It also cancels the drift between the two clocks.
func (p *Pacer) Steer(backlog int) {
	const (
		smoothing = 0.1
		// The gain is low, because the server's report is a round trip old and a high one would oscillate.
		usualGain = 0.015
		leastAim  = 0.6
	)
	mostAim := float64(scaled(3, p.period))
	// A faster rate has more ticks in a round trip, and needs a gentler gain.
	gain := usualGain * 3 / mostAim
	p.backlog += smoothing * (float64(backlog) - p.backlog)
	p.spread += smoothing / 4 * (min(math.Abs(float64(backlog)-p.backlog), mostAim) - p.spread)
	aim := min(max(2*p.spread, leastAim), mostAim)
	p.slew = min(max(gain*(p.backlog-aim), -maxSlew), maxSlew)
}
