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
	m, err := newDelayMeter(lossPercent, warmUp, length)
	if err != nil {
		return Delay{}, err
	}
	p, err := listen(m.arrive)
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
	for start := time.Now(); err == nil && p.received.Load() < m.total(); p.sock.Wait(time.Millisecond) {
		for err == nil && p.next.number < m.total() && time.Since(start) >= time.Duration(p.next.number)*time.Second/messagesPerSecond {
			if p.next.number == m.warm {
				link.lossy.Store(true)
				warmBytes = p.client.Stats().BytesOut
			}
			err = p.send()
		}
		err = errors.Join(err, p.pump())
	}
	return m.result(p.client.Stats().BytesOut-warmBytes, err, p.close())
}

// A delayMeter times the messages that follow the warm-up.
type delayMeter struct {
	lossPercent    float64
	warm, measured int64
	delays         []time.Duration
}

func newDelayMeter(lossPercent float64, warmUp, length time.Duration) (*delayMeter, error) {
	m := &delayMeter{lossPercent: lossPercent, warm: int64(warmUp * messagesPerSecond / time.Second), measured: int64(length * messagesPerSecond / time.Second)}
	if m.warm < 0 || m.measured < 1 || lossPercent < 0 || lossPercent > 90 {
		return nil, errors.New("netbench: measure at least one message, at 0 to 90% loss")
	}
	return m, nil
}

func (m *delayMeter) total() int64 { return m.warm + m.measured }

func (m *delayMeter) arrive(p *pair, msg *message) {
	if msg.number >= m.warm {
		m.delays = append(m.delays, time.Since(p.start)-msg.sentAt)
	}
}

// result sums the run up, once the receiver has stopped. A lost connection is a result and no error.
func (m *delayMeter) result(bytes int64, runErr, closeErr error) (Delay, error) {
	result := Delay{LossPercent: m.lossPercent, Sent: int(m.measured), BytesPerMessage: float64(bytes) / float64(m.measured)}
	_, result.Disconnected = errors.AsType[session.Reason](runErr)
	if result.Disconnected {
		runErr = nil
	}
	slices.Sort(m.delays)
	if n := len(m.delays); n > 0 {
		at := func(i int) float64 { return m.delays[i].Seconds() * 1000 }
		result.Delivered = n
		result.P50Millis = at(n / 2)
		result.P99Millis = at(n * 99 / 100)
		result.MaxMillis = at(n - 1)
	}
	return result, errors.Join(runErr, closeErr)
}
