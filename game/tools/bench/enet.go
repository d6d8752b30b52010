package bench

import (
	"fmt"
	"time"

	"github.com/lanfall-game/lanfall/game/tools/bench/netbench"
)

// throughput repeats ENet's first measurement: reliable 64-byte messages one
// way over loopback.
func throughput(r *run) error {
	for _, c := range []struct{ messages, batch int }{{300_000, 1}, {5_000_000, 32}} {
		result, err := netbench.MeasureThroughput(c.messages, c.batch)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%d a flush", c.batch)
		r.put(name, "messages", result.MessagesPerSecond, "a second")
		r.put(name, "allocations", result.AllocsPerDatagram, "a datagram")
	}
	perSecond, err := netbench.MeasureMatchThroughput(r.length / 2)
	if err != nil {
		return err
	}
	r.put("a game at 60 Hz", "messages", perSecond, "a second")
	return r.ctx.Err()
}

// delay repeats ENet's second: 60 messages a second over 50 ms and loss each way.
func delay(r *run) error {
	if err := delayCases(r, "", netbench.MeasureDelay); err != nil {
		return err
	}
	return delayCases(r, ", a game at 60 Hz", netbench.MeasureMatchDelay)
}

func delayCases(r *run, suffix string, measure func(loss float64, warmUp, length time.Duration, seed uint64) (netbench.Delay, error)) error {
	const warmUp = 5 * time.Second
	for _, loss := range []float64{0, 5, 10, 20} {
		result, err := measure(loss, warmUp, r.length, 1)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%v%% loss%s", loss, suffix)
		r.put(name, fmt.Sprintf("delivered of %d", result.Sent), float64(result.Delivered), "")
		r.put(name, "one way, p50", result.P50Millis, "ms")
		r.put(name, "one way, p99", result.P99Millis, "ms")
		r.put(name, "sent", result.BytesPerMessage, "B a message")
		if result.Disconnected {
			return fmt.Errorf("the connection ended at %s", name)
		}
		if r.ctx.Err() != nil {
			return r.ctx.Err()
		}
	}
	return nil
}
