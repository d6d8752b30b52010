package link

import (
	"math"
	"time"
)

const (
	minWindow   = 2400
	startWindow = 8000
	maxWindow   = streamWindow * packetRoom

	minRound    = 50 * time.Millisecond
	baseSpan    = 5 * time.Second       // the lowest round trip is remembered for between one and two such spans
	queueTarget = 10 * time.Millisecond // queueing beyond this, and beyond jitter, is congestion
	never       = time.Duration(math.MaxInt64)

	minSample        = 64 // segments in one reading of loss
	maxSample        = 256
	lossMargin       = 0.1
	maxToleratedLoss = 0.4
)

// A window limits and paces the reliable bytes in flight.
//
// A link that is full queues, so the window shrinks when the round trip rises. Loss alone
// proves nothing on Wi-Fi, but a link with a short queue shows no other sign. So when loss
// rises, the window shrinks as a test. If the loss stays the same, it is random: the window is
// restored, and that much loss is tolerated from then on.
type window struct {
	size      float64
	starting  bool // slow start: there has been no sign of congestion yet
	limited   bool // the window held something back in this round
	congested bool
	calm      int // rounds since the last cut; negative while a cut takes effect

	roundEnd, baseEnd     time.Duration
	roundAcked, roundLost int
	roundLow              time.Duration
	base                  [2]time.Duration

	sample                   sample
	tolerated                float64
	lossOnTrial, sizeOnTrial float64

	credit   float64 // bytes that pacing allows now
	filledAt time.Duration
}

// A sample is a run of segments that gives one reading of loss. It waits until each is
// acknowledged or lost, because a loss is detected later than an arrival.
type sample struct {
	id                        uint16 // never zero
	size, sent, settled, lost int
}

func newWindow() window {
	return window{sample: sample{id: 1, size: minSample}, size: startWindow, starting: true, roundLow: never, base: [2]time.Duration{never, never}}
}

func (w *window) observe(rtt time.Duration) {
	w.roundLow, w.base[0] = min(w.roundLow, rtt), min(w.base[0], rtt)
}

func (w *window) allows(inFlight int) bool {
	open := float64(inFlight) < w.size && w.credit > 0
	w.limited = w.limited || !open
	return open
}

func (w *window) spend(bytes int) { w.credit = max(w.credit-float64(bytes), -minWindow) }

func (w *window) resize(size float64) { w.size = min(max(size, minWindow), maxWindow) }

// advance earns pacing credit and, once a round trip, judges the link.
func (w *window) advance(now time.Duration, p *path) {
	earned := 1.25 * w.size * float64(min(now-w.filledAt, minRound)) / float64(max(p.rtt, stampUnit))
	w.credit, w.filledAt = min(w.credit+earned, max(earned, minWindow)), now
	if now < w.roundEnd || w.roundLow == never {
		return
	}
	base := min(w.base[0], w.base[1])
	w.congested = w.roundLow-base > queueTarget+p.jitter*3/2
	switch {
	case w.calm < 0:
		w.calm++
	case w.congested && w.roundAcked > 0:
		w.cut(min(max(float64(base)/float64(w.roundLow), 0.5), 0.85))
	case float64(w.roundLost) > (w.tolerated+lossMargin)*float64(w.roundLost+w.roundAcked)+1:
		w.calm /= 2 // wait until the sample is complete
	case w.limited && w.roundAcked > 0 && !w.starting && w.lossOnTrial == 0:
		w.calm++
		w.resize(w.size * min(1+0.03*float64(w.calm), 1.5))
	}
	w.roundEnd = now + max(p.rtt, minRound)
	w.roundLow = never
	w.limited = false
	w.roundAcked, w.roundLost = 0, 0
	if now >= w.baseEnd {
		w.base, w.baseEnd = [2]time.Duration{never, w.base[0]}, now+baseSpan
	}
}

func (w *window) cut(factor float64) {
	w.resize(w.size * factor)
	w.starting, w.calm = false, -1
	w.newSample() // the last sample was taken with the old window
}

func (w *window) newSample() {
	w.sample = sample{id: max(w.sample.id+1, 1), size: min(max(int(w.size)/packetRoom, minSample), maxSample)}
}

// track notes that a segment is being sent.
func (w *window) track(s *segment) {
	if w.sample.sent < w.sample.size {
		w.sample.sent++
		s.sample = w.sample.id
	}
}

// settle records whether a segment was acknowledged or lost.
func (w *window) settle(s *segment, lost bool) {
	if lost {
		w.roundLost++
	} else {
		w.roundAcked++
		if w.starting && w.limited {
			w.resize(w.size + float64(s.size)/2)
		}
	}
	if s.sample != w.sample.id {
		return
	}
	s.sample = 0
	if lost {
		w.sample.lost++
	}
	if w.sample.settled++; w.sample.settled == w.sample.size {
		w.judgeLoss(float64(w.sample.lost) / float64(w.sample.size))
	}
}

func (w *window) judgeLoss(loss float64) {
	w.newSample()
	onTrial := w.lossOnTrial
	w.lossOnTrial = 0
	switch {
	case onTrial > 0 && loss <= maxToleratedLoss:
		if loss > onTrial*3/4 {
			w.tolerated = min(loss, onTrial)
			w.resize(w.sizeOnTrial)
		}
	case loss > w.tolerated+lossMargin:
		w.lossOnTrial, w.sizeOnTrial = loss, w.size
		w.cut(max(0.75*(1-loss), 0.25))
	case loss < w.tolerated:
		w.tolerated += (loss - w.tolerated) / 32
	}
}
