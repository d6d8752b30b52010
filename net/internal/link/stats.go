package link

import "time"

// Stats has the fields of session.Stats, which explains them.
type Stats struct {
	RTT, Jitter            time.Duration
	Loss                   float64
	InRate, OutRate        float64
	BytesIn, BytesOut      int64
	PacketsIn, PacketsOut  int64
	PacketsLost            int64
	Silence                time.Duration
	Congested              bool
	Queued                 int
	BulkReceived, BulkSize int
}

// Stats returns c's measurements.
func (c *Conn) Stats(now time.Duration) Stats {
	in, out := &c.meter.in, &c.meter.out
	received, size := c.in[Bulk].progress()
	return Stats{
		RTT: c.path.rtt, Jitter: c.path.jitter,
		Loss:   (c.path.peerLoss + c.cipher.seen.recentLoss()) / 2,
		InRate: in.rate, OutRate: out.rate,
		BytesIn: in.bytes, BytesOut: out.bytes,
		PacketsIn: in.packets, PacketsOut: out.packets,
		PacketsLost:  int64(c.cipher.seen.lost),
		Silence:      now - c.HeardAt,
		Congested:    c.window.congested,
		Queued:       c.out[Reliable].data.len() + c.out[Bulk].data.len(),
		BulkReceived: received, BulkSize: size,
	}
}

// A meter counts traffic, and turns it into rates once a second.
type meter struct {
	in, out flow
	since   time.Duration
}

type flow struct {
	bytes, packets int64
	mark           int64 // bytes when the rate was last taken
	rate           float64
}

func (f *flow) add(size int) {
	f.bytes += int64(size)
	f.packets++
}

// advance reports whether a second has ended.
func (m *meter) advance(now time.Duration) bool {
	if now-m.since < time.Second {
		return false
	}
	for _, f := range [...]*flow{&m.in, &m.out} {
		f.rate, f.mark = float64(f.bytes-f.mark)/(now-m.since).Seconds(), f.bytes
	}
	m.since = now
	return true
}
