package match

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
)

const (
	// maxSnapshot leaves room in a datagram for a few reliable messages.
	maxSnapshot = 1100
	// minSnapshot is the least that a snapshot may take beside the player's own entity.
	minSnapshot = 48
	// packetOverhead is about what a datagram adds to its snapshot.
	packetOverhead = 21

	// A server writes at most maxSnapshotRate snapshots a second for all its
	// clients together, as long as each gets minSnapshotRate.
	maxSnapshotRate = 20_000
	minSnapshotRate = 20
	// snapshotsPerWorker is how many snapshots in one tick are worth another goroutine.
	snapshotsPerWorker = 48
	maxWorkers         = 8
)

// A snapshotter writes the clients' snapshots.
type snapshotter struct {
	server   *Server
	due      []*connection
	encoders [maxWorkers]replica.Encoder
	packet   snapshotPacket
}

// gap is the ticks between one client's snapshots.
func (w *snapshotter) gap() int64 {
	rate := int(w.server.rate)
	needed := (len(w.server.roster.peers)*rate + maxSnapshotRate - 1) / maxSnapshotRate
	return int64(min(max(needed, 1), rate/minSnapshotRate))
}

// send queues the snapshots that are due in this tick, and returns how many.
func (w *snapshotter) send() int {
	s, gap := w.server, w.gap()
	tick := s.World().Tick()
	w.due = w.due[:0]
	for p := range s.roster.all {
		if p.Feed() == nil {
			continue
		}
		p.conn.budget.earn(s.rate, p.conn.feed, tick)
		if (tick+int64(p.ID))%gap == 0 && p.conn.budget.credit > 0 {
			w.due = append(w.due, p.conn)
		}
	}
	w.encode()
	for _, conn := range w.due {
		conn.budget.spend(len(conn.snapshot) + packetOverhead)
		w.packet = snapshotPacket{conn.stamp, conn.commands.state(), conn.snapshot}
		// A snapshot that cannot be queued is a lost one, which the feed copes with.
		_ = s.link.Send(conn.peer, session.Unreliable, &w.packet)
	}
	return len(w.due)
}

// encode writes the due snapshots, on several cores if there are many.
func (w *snapshotter) encode() {
	workers := min(len(w.due)/snapshotsPerWorker, runtime.GOMAXPROCS(0), maxWorkers)
	if workers <= 1 {
		for _, conn := range w.due {
			w.encodeOne(conn, &w.encoders[0])
		}
		return
	}
	var next atomic.Int64
	work := func(enc *replica.Encoder) {
		for i := next.Add(1) - 1; i < int64(len(w.due)); i = next.Add(1) - 1 {
			w.encodeOne(w.due[i], enc)
		}
	}
	var others sync.WaitGroup
	for i := 1; i < workers; i++ {
		others.Go(func() { work(&w.encoders[i]) })
	}
	work(&w.encoders[0])
	others.Wait()
}

func (w *snapshotter) encodeOne(conn *connection, enc *replica.Encoder) {
	limit := min(max(int(conn.budget.credit)-packetOverhead, w.server.rules.minSnapshot), maxSnapshot)
	conn.snapshot = conn.feed.SnapshotWith(enc, limit)
}

const (
	// A client's snapshots take between minBudget and maxBudget bytes a second.
	// The upper bound is for 60 ticks a second, and grows with a faster rate.
	minBudget, maxBudget = 1500, 32_000
	// maxSavings pays for a burst, such as on turning a corner into a crowd.
	maxSavings = 4 * maxSnapshot
	// queueing is the added delay that shows that a queue has formed on the link.
	queueing = 40 * time.Millisecond
	// A delay that has stayed the same for this many readings is the link's own.
	settleReadings = 8
)

// A budget is the bytes that one client's snapshots may take. It follows the
// link: it shrinks while acknowledgements take longer and longer or mostly stay
// away, and grows back when they do not. Some loss alone is no sign, because
// Wi-Fi loses packets however few it carries.
type budget struct {
	rate, credit float64

	// These describe the time since the last reading. delay is the fewest ticks
	// that an acknowledgement was behind.
	bytes, sent, confirmed int
	delay                  int64
	everConfirmed          int

	// lastDelay is the reading before, and baseDelay that of the link with no queue.
	lastDelay, baseDelay int64
	// strained counts the bad readings in a row, and steady those with a raised but even delay.
	strained, steady int
}

func newBudget(rate tickRate) budget {
	return budget{rate: mostBytes(rate), credit: maxSavings, delay: math.MaxInt32, lastDelay: math.MaxInt32, baseDelay: math.MaxInt32}
}

func mostBytes(rate tickRate) float64 { return maxBudget * max(float64(rate)/60, 1) }

// earn adds one tick's bytes, and notes what the client has acknowledged.
func (b *budget) earn(rate tickRate, feed *replica.Feed, tick int64) {
	b.credit = min(b.credit+b.rate/float64(rate), max(min(b.rate/4, maxSavings), maxSnapshot/2))
	if confirmed, newest := feed.Confirmed(); confirmed != b.everConfirmed {
		b.confirmed += confirmed - b.everConfirmed
		b.everConfirmed, b.delay = confirmed, min(b.delay, tick-newest)
	}
}

func (b *budget) spend(bytes int) {
	b.credit -= float64(bytes)
	b.bytes += bytes
	b.sent++
}

// adjust takes a reading. Call it every statsInterval.
func (b *budget) adjust(rate tickRate) {
	if b.everConfirmed > 0 {
		b.judge(rate)
	}
	b.bytes, b.sent, b.confirmed, b.delay = 0, 0, 0, math.MaxInt32
}

func (b *budget) judge(rate tickRate) {
	queued := b.delay > b.baseDelay+max(rate.ticks(queueing), 1)
	if queued && (b.delay > b.lastDelay || b.confirmed*3 < b.sent*2) || b.confirmed*3 < b.sent {
		b.strained, b.steady = b.strained+1, 0
	} else {
		b.strained = 0
	}
	switch {
	case b.strained >= 2:
		b.rate = b.lessThanSent()
	case !queued:
		b.rate = min(b.rate*1.08+100, mostBytes(rate))
	case b.delay < b.lastDelay:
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
	return max(0.7*min(b.rate, float64(b.bytes)/statsInterval.Seconds()), minBudget)
}
