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
	baseSpan    = 5 * time.Second       // the lowest round trip is remembered for one to two of these
	queueTarget = 10 * time.Millisecond // queueing beyond this, and beyond jitter, is congestion
	never       = time.Duration(math.MaxInt64)

	lossSample       = 64 // segments in one reading of loss
	lossMargin       = 0.1
	maxToleratedLoss = 0.5
)

// A window limits and paces the reliable bytes in flight.
//
// A link that is full queues, so the window shrinks when the round trip rises.
// Loss alone proves nothing on Wi-Fi, but a link with a short queue shows no
// other sign. So new loss is put to a test: the window shrinks, and if the loss
// stays the same it is random, the window returns and that much is tolerated.
type window struct {
	size      float64
	starting  bool // nothing has pushed back yet
	limited   bool // the window held something back in this round
	delivered bool // something was acknowledged in this round
	congested bool
	calm      int // rounds since the last cut; negative while a cut takes effect

	roundEnd, baseEnd time.Duration
	roundLow          time.Duration
	base              [2]time.Duration

	cutAt                    time.Duration
	acked, lost              int
	tolerated                float64
	lossOnTrial, sizeOnTrial float64

	credit   float64 // bytes that pacing allows now
	filledAt time.Duration
}

func newWindow() window {
	return window{size: startWindow, starting: true, roundLow: never, base: [2]time.Duration{never, never}}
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
	case w.congested && w.delivered:
		w.cut(now, min(max(float64(base)/float64(w.roundLow), 0.5), 0.85))
	case w.limited && w.delivered && !w.starting && w.lossOnTrial == 0:
		w.calm++
		w.resize(w.size * min(1+0.03*float64(w.calm), 1.5))
	}
	w.roundEnd, w.roundLow, w.limited, w.delivered = now+max(p.rtt, minRound), never, false, false
	if now >= w.baseEnd {
		w.base, w.baseEnd = [2]time.Duration{never, w.base[0]}, now+baseSpan
	}
}

func (w *window) cut(now time.Duration, factor float64) {
	w.resize(w.size * factor)
	w.starting, w.calm, w.cutAt, w.acked, w.lost = false, -1, now, 0, 0
}

// settle records the fate of a segment.
func (w *window) settle(s *segment, lost bool) {
	if !lost {
		w.delivered = true
		if w.starting && w.limited {
			w.resize(w.size + float64(s.size)/2)
		}
	}
	switch {
	case s.sentAt < w.cutAt: // it tells of the window as it was
	case lost:
		w.lost++
	default:
		w.acked++
	}
	if w.acked+w.lost >= lossSample {
		w.judgeLoss(float64(w.lost) / float64(w.acked+w.lost))
	}
}

func (w *window) judgeLoss(loss float64) {
	w.acked, w.lost = 0, 0
	onTrial := w.lossOnTrial
	w.lossOnTrial = 0
	switch {
	case onTrial > 0 && loss > onTrial/2 && loss < maxToleratedLoss:
		w.tolerated = min(max(loss, onTrial), maxToleratedLoss-lossMargin)
		w.resize(w.sizeOnTrial)
	case loss > w.tolerated+lossMargin:
		w.lossOnTrial, w.sizeOnTrial = loss, w.size
		w.cut(w.filledAt, max(0.75*(1-loss), 0.25))
	case loss < w.tolerated:
		w.tolerated += (loss - w.tolerated) / 16
	}
}
