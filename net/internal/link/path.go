package link

import (
	"encoding/binary"
	"math"
	"time"
)

const (
	stampUnit = 100 * time.Microsecond
	noEcho    = math.MaxUint16
	maxHold   = time.Second // an older stamp is not echoed
	// Rounding and drift can put an echo this many units into the future.
	maxEchoLead = 5000
	// unknownRTT stands in until the first measurement.
	unknownRTT = 200 * time.Millisecond
)

// A path measures the round trip. Each packet carries its sender's clock, and
// echoes the last stamp that came, advanced by the time since it came. Neither
// end's wait for its next tick is counted.
type path struct {
	stamp     uint16 // the last that came
	arrivedAt time.Duration
	heard     bool

	rtt, latest time.Duration
	jitter      time.Duration // mean change from one round trip to the next
	samples     time.Duration // a count, typed for division
	peerLoss    float64       // the share of our packets that the other end has not received
}

func (p *path) writeHeader(now time.Duration, h []byte, loss float64) {
	echo := uint16(noEcho)
	if hold := now - p.arrivedAt; p.heard && hold < maxHold {
		echo = min(p.stamp+uint16((hold+stampUnit/2)/stampUnit), noEcho-1)
	}
	binary.BigEndian.PutUint16(h, uint16(now/stampUnit))
	binary.BigEndian.PutUint16(h[2:], echo)
	h[4] = byte(loss*255 + 0.5)
}

func (p *path) readHeader(at time.Duration, h []byte) (rtt time.Duration, ok bool) {
	p.stamp = binary.BigEndian.Uint16(h)
	p.arrivedAt = at
	p.heard = true
	p.peerLoss = float64(h[4]) / 255
	echo := binary.BigEndian.Uint16(h[2:])
	if echo == noEcho {
		return 0, false
	}
	if units := uint16(at/stampUnit) - echo; units < math.MaxUint16-maxEchoLead {
		rtt = time.Duration(units) * stampUnit
	}
	// The first samples are averaged equally, and later ones form a moving average.
	if p.samples > 0 {
		p.jitter += ((rtt - p.latest).Abs() - p.jitter) / min(p.samples, 32)
	}
	p.samples++
	p.rtt += (rtt - p.rtt) / min(p.samples, 16)
	p.latest = rtt
	return rtt, true
}

// horizon returns the time before which everything sent had its chance to be
// acknowledged. It moves only when a packet comes, so a silent or stalled peer
// is sent nothing twice.
func (p *path) horizon() time.Duration {
	if p.samples == 0 {
		return p.arrivedAt - unknownRTT
	}
	return p.arrivedAt - max(p.rtt, p.latest) - 2*p.jitter - 20*time.Millisecond
}
