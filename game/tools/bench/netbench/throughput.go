package netbench

import (
	"errors"
	"runtime"
	"time"

	"github.com/lanfall-game/lanfall/net/session"
)

// window is how many messages the sender may be ahead of the receiver.
const window = 1024

// Throughput is the result of [MeasureThroughput].
type Throughput struct {
	Batch               int     `json:"batch"`
	MessagesPerSecond   float64 `json:"messages_per_s"`
	MessagesPerDatagram float64 `json:"messages_per_datagram"`
	AllocsPerDatagram   float64 `json:"allocs_per_datagram"` // in the whole process, warm-up included
}

// MeasureThroughput sends messages one way as fast as they go, batch to a flush.
func MeasureThroughput(messages, batch int) (Throughput, error) {
	if messages < 1 || batch < 1 || batch > window {
		return Throughput{}, errors.New("netbench: send at least one message, in batches of 1 to 1,024")
	}
	total := int64(messages)
	var end time.Time
	p, err := listen(func(_ *pair, m *message) {
		if m.number == total-1 {
			end = time.Now()
		}
	})
	if err != nil {
		return Throughput{}, err
	}
	if err := p.dial(p.address); err != nil {
		return Throughput{}, errors.Join(err, p.close())
	}
	allocs, start := allocations(), time.Now()
	err = p.flood(total, batch)
	allocs = allocations() - allocs
	datagrams := float64(p.client.Stats().PacketsOut)
	err = errors.Join(err, p.close())
	return Throughput{batch, float64(total) / end.Sub(start).Seconds(), float64(total) / datagrams, float64(allocs) / datagrams}, err
}

func (p *pair) flood(total int64, batch int) error {
	blocked := func() bool { return p.next.number == total || p.next.number-p.received.Load() >= window }
	for p.received.Load() < total {
		waiting := blocked()
		for i := 0; !waiting && i < batch && p.next.number < total; i++ {
			// A receiver that is busy reading may not have acknowledged what it has, and that stays in the queue.
			if err := p.send(); errors.Is(err, session.ErrQueueFull) {
				break
			} else if err != nil {
				return err
			}
		}
		if err := p.pump(); err != nil {
			return err
		}
		if waiting && blocked() {
			p.sock.Wait(time.Millisecond)
		}
	}
	return nil
}

func allocations() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.Mallocs
}
