package netbench

import (
	"errors"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/session"
)

const (
	messagesPerSecond = 60
	oneWay            = 50 * time.Millisecond
)

// Delay is the result of [MeasureDelay]. Times are one way, and include the relay's 50 ms.
type Delay struct {
	LossPercent     float64 `json:"loss_percent"`
	Sent            int     `json:"sent"`
	Delivered       int     `json:"delivered"`
	Disconnected    bool    `json:"disconnected"`
	P50Millis       float64 `json:"p50_ms"`
	P99Millis       float64 `json:"p99_ms"`
	MaxMillis       float64 `json:"max_ms"`
	BytesPerMessage float64 `json:"bytes_per_message"` // UDP payload from the sender, after the warm-up
}

// MeasureDelay sends 60 messages a second through a relay that adds 50 ms and
// drops lossPercent each way. It takes warmUp without loss, which ENet is
// given 5 s of, and then length.
func MeasureDelay(lossPercent float64, warmUp, length time.Duration, seed uint64) (Delay, error) {
	warm, measured := int64(warmUp*messagesPerSecond/time.Second), int64(length*messagesPerSecond/time.Second)
	if warm < 0 || measured < 1 || lossPercent < 0 || lossPercent > 90 {
		return Delay{}, errors.New("netbench: measure at least one message, at 0 to 90% loss")
	}
	var delays []time.Duration
	p, err := listen(func(p *pair, m *message) {
		if m.number >= warm {
			delays = append(delays, time.Since(p.start)-m.sentAt)
		}
	})
	if err != nil {
		return Delay{}, err
	}
	link, err := p.startRelay(lossPercent/100, seed)
	if err == nil {
		err = p.dial(link.sock.Addr())
	}
	if err != nil {
		return Delay{}, errors.Join(err, p.close())
	}

	var warmBytes int64
	for start := time.Now(); err == nil && p.received.Load() < warm+measured; p.sock.Wait(time.Millisecond) {
		for err == nil && p.next.number < warm+measured && time.Since(start) >= time.Duration(p.next.number)*time.Second/messagesPerSecond {
			if p.next.number == warm {
				link.lossy.Store(true)
				warmBytes = p.client.Stats().BytesOut
			}
			err = p.send()
		}
		err = errors.Join(err, p.pump())
	}
	result := Delay{LossPercent: lossPercent, Sent: int(measured), BytesPerMessage: float64(p.client.Stats().BytesOut-warmBytes) / float64(measured)}
	if _, result.Disconnected = errors.AsType[session.Reason](err); result.Disconnected {
		err = nil
	}
	err = errors.Join(err, p.close())
	if slices.Sort(delays); len(delays) > 0 {
		at := func(i int) float64 { return delays[i].Seconds() * 1000 }
		n := len(delays)
		result.Delivered, result.P50Millis, result.P99Millis, result.MaxMillis = n, at(n/2), at(n*99/100), at(n-1)
	}
	return result, err
}
