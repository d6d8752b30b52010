package netbench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThroughputDeliversEveryMessageInBatches(t *testing.T) {
	result, err := MeasureThroughput(20_000, 32)
	require.NoError(t, err)
	assert.Positive(t, result.MessagesPerSecond)
	assert.Greater(t, result.MessagesPerDatagram, 4.0)
}

func TestThroughputWaitsWhileTheSendersQueueIsFull(t *testing.T) {
	const moreThanTheQueueHolds = 20_000
	p, err := listen(func(*pair, *message) {})
	require.NoError(t, err)
	require.NoError(t, p.dial(p.address))
	assert.NoError(t, p.flood(moreThanTheQueueHolds, moreThanTheQueueHolds))
	require.NoError(t, p.close(), "every message came once, and in order")
	assert.EqualValues(t, moreThanTheQueueHolds, p.received.Load())
}

func TestDelayIncludesTheRelay(t *testing.T) {
	t.Parallel()
	result, err := MeasureDelay(10, 0, 500*time.Millisecond, 1)
	require.NoError(t, err)
	assert.Equal(t, 30, result.Delivered)
	assert.GreaterOrEqual(t, result.P50Millis, 50.0)
	assert.Greater(t, result.BytesPerMessage, 64.0)
}

func BenchmarkThroughput(b *testing.B) {
	for _, batch := range []int{1, 32} {
		b.Run(fmt.Sprint("batch=", batch), func(b *testing.B) {
			result, err := MeasureThroughput(b.N, batch)
			require.NoError(b, err)
			b.ReportMetric(result.MessagesPerSecond, "msg/s")
			b.ReportMetric(result.MessagesPerDatagram, "msg/datagram")
			b.ReportMetric(result.AllocsPerDatagram, "allocs/datagram")
		})
	}
}

func BenchmarkDelay(b *testing.B) {
	for _, loss := range []float64{0, 5, 10, 20} {
		for seed := range uint64(3) {
			b.Run(fmt.Sprintf("loss=%v/seed=%d", loss, seed+1), func(b *testing.B) {
				result, err := MeasureDelay(loss, 5*time.Second, time.Minute, seed+1)
				require.NoError(b, err)
				require.False(b, result.Disconnected)
				b.ReportMetric(result.P50Millis, "p50-ms")
				b.ReportMetric(result.P99Millis, "p99-ms")
				b.ReportMetric(result.BytesPerMessage, "B/msg")
			})
		}
	}
}

func TestAMatchCarriesMessagesInOrder(t *testing.T) {
	t.Parallel()
	perSecond, err := MeasureMatchThroughput(500 * time.Millisecond)
	require.NoError(t, err)
	assert.Positive(t, perSecond)

	result, err := MeasureMatchDelay(10, 0, 500*time.Millisecond, 1)
	require.NoError(t, err)
	assert.Equal(t, 30, result.Delivered)
	assert.GreaterOrEqual(t, result.P50Millis, 50.0)
}
