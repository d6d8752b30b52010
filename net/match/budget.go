package match

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/net/replica"
)

const (
	// A client's snapshots take at least minBudget bytes a second, and at first up
	// to startBudget. That is for 60 ticks a second, and grows with a faster rate.
	minBudget, startBudget = 1500, 32_000
	// maxSavings pays for a burst, such as on turning a corner into a crowd.
	maxSavings = 4 * packetSize
	// queueing is the added delay that shows that a queue has formed on the link.
	queueing = 40 * time.Millisecond
	// A delay that has stayed the same for this many readings is the link's own.
	settleReadings = 8
)

// A budget is the bytes that one client's snapshots may take. It follows the
// link: it shrinks while acknowledgements take longer and longer or mostly stay
// away, and grows back when they do not. It grows past its start only while
// some snapshots are full. Some loss alone is no sign, because
// Wi-Fi loses packets however few it carries.
type budget struct {
	rate, credit float64
	// recent is a running mean of the bytes that were sent in a tick.
	recent float64

	// These describe the time since the last reading. delay is the fewest ticks
	// that an acknowledgement was behind.
	bytes, sent, full, confirmed int
	delay                        int64
	everConfirmed                int

	// lastDelay is the reading before, and baseDelay that of the link with no queue.
	lastDelay, baseDelay int64
	// strained counts the bad readings in a row, and steady those with a raised but even delay.
	strained, steady int
}

func newBudget(rate tickRate) budget {
	return budget{rate: usualBudget(rate), credit: maxSavings, delay: math.MaxInt32, lastDelay: math.MaxInt32, baseDelay: math.MaxInt32}
}

func usualBudget(rate tickRate) float64 { return startBudget * max(float64(rate)/60, 1) }

// packets is how many datagrams a snapshot may take. It is lost with any of
// them, so on a lossy link it takes only as many as arrive together four times in five.
func (b *budget) packets(rate tickRate, loss float64) int {
	if b.rate <= usualBudget(rate) {
		return 1
	}
	most := min(math.Ceil(b.rate/float64(rate)/packetSize), 1<<partBits)
	if loss > 0 {
		most = min(most, math.Round(math.Log(0.8)/math.Log1p(-loss)))
	}
	return max(int(most), 1)
}

// recentWeight is the share of one tick in budget.recent.
const recentWeight = 1.0 / 32

// earn adds one tick's bytes, and notes what the client has acknowledged.
func (b *budget) earn(rate tickRate, feed *replica.Feed, tick int64) {
	b.credit = min(b.credit+b.rate/float64(rate), max(min(b.rate/4, maxSavings), packetSize/2, 2*b.rate/float64(rate)))
	b.recent -= recentWeight * b.recent
	if confirmed, newest := feed.Confirmed(); confirmed != b.everConfirmed {
		b.confirmed += confirmed - b.everConfirmed
		b.everConfirmed, b.delay = confirmed, min(b.delay, tick-newest)
	}
}

func (b *budget) spend(bytes int) {
	b.credit -= float64(bytes)
	b.recent += recentWeight * float64(bytes)
	b.bytes += bytes
	b.sent++
}

// adjust takes a reading, and lets the budget grow up to most. Call it every statsInterval.
func (b *budget) adjust(rate tickRate, most float64) {
	if b.everConfirmed > 0 {
		b.judge(rate, most)
	}
	b.bytes = 0
	b.sent = 0
	b.full = 0
	b.confirmed = 0
	b.delay = math.MaxInt32
}

func (b *budget) judge(rate tickRate, most float64) {
	threshold := max(rate.ticks(queueing), 1)
	queued := b.delay > b.baseDelay+threshold
	if queued && (b.delay > b.lastDelay || b.confirmed*3 < b.sent*2) || b.confirmed*3 < b.sent {
		b.strained, b.steady = b.strained+1, 0
	} else {
		b.strained = 0
	}
	switch {
	case b.strained >= 2:
		// Coming down step by step from a large budget would keep the queue full for seconds.
		arrived := b.sentRate() * float64(b.confirmed) / float64(max(b.sent, 1))
		b.rate = min(b.lessThanSent(), max(arrived, usualBudget(rate)/2))
	case !queued && b.rate < usualBudget(rate):
		b.rate = min(b.rate*1.08+100, usualBudget(rate))
	case !queued:
		// Loss can keep snapshots small, and a budget that is not used says nothing about the link.
		if b.full > 0 && b.rate < 2*b.sentRate() {
			b.rate *= 1.25
		}
		b.rate = min(b.rate, most)
	case b.delay+threshold <= b.lastDelay:
		b.steady = 0
	case b.confirmed > 0:
		b.steady++
		switch {
		case b.steady == settleReadings/2:
			// Sending exactly what the link carries keeps a queue even too. Sending less shortens it.
			b.rate = b.lessThanSent()
		case b.steady >= settleReadings:
			b.baseDelay = b.delay
		}
	}
	b.lastDelay, b.baseDelay = b.delay, min(b.baseDelay, b.delay)
}

// lessThanSent is the rate to fall back to when the link is strained.
func (b *budget) lessThanSent() float64 {
	return max(0.7*min(b.rate, b.sentRate()), minBudget)
}

// sentRate is the bytes a second since the last reading.
func (b *budget) sentRate() float64 { return float64(b.bytes) / statsInterval.Seconds() }
