package netsim_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/transport"
)

const (
	ms    = time.Millisecond
	count = 5000
)

// cross sends 100 numbered bytes each millisecond, and returns what came and how long each took.
func cross(link netsim.Link, seed uint64, inward bool) (numbers []int, delays []time.Duration) {
	var memory transport.Memory
	from, to := transport.Socket(netsim.Wrap(memory.Open(), link, seed)), memory.Open()
	if inward {
		from, to = to, from
	}
	start, data := time.Now(), make([]byte, 100)
	for i := range count + 1000 {
		now := start.Add(time.Duration(i) * ms)
		if binary.BigEndian.PutUint16(data, uint16(i)); i < count {
			_ = from.Send(now, data, to.Addr())
		}
		_, _ = from.Receive(now)
		for d, err := to.Receive(now); err == nil; d, err = to.Receive(now) {
			n := int(binary.BigEndian.Uint16(d.Data))
			numbers, delays = append(numbers, n), append(delays, time.Duration(i-n)*ms)
		}
	}
	return numbers, delays
}

func TestEachFaultHasItsStatedSizeInBothDirections(t *testing.T) {
	for _, c := range []struct {
		link             netsim.Link
		arrive           float64
		fastest, slowest time.Duration
		inOrder          bool
	}{
		{netsim.Link{}, count, 0, 0, true},
		{netsim.Link{Lag: 100 * ms}, count, 50 * ms, 50 * ms, true},
		{netsim.Link{Lag: 100 * ms, Jitter: 20 * ms}, count, 41 * ms, 60 * ms, false},
		{netsim.Link{Loss: 0.2}, count * 0.8, 0, 0, true},
		{netsim.Link{Duplicate: 0.2}, count * 1.2, 0, 0, true},
		{netsim.Link{Reorder: 0.2}, count, 0, 50 * ms, false},
		{netsim.Link{Bandwidth: 50_000, Buffer: 100 * ms}, count/2 + 50, 2 * ms, 102 * ms, true},
		{netsim.Link{Hold: 200 * ms, HoldEvery: time.Second}, count, 0, 200 * ms, true},
	} {
		for _, inward := range []bool{false, true} {
			numbers, delays := cross(c.link, 1, inward)
			name := fmt.Sprintf("%+v, inward %v", c.link, inward)
			assert.InEpsilon(t, c.arrive, len(numbers), 0.02, name)
			assert.Equal(t, []time.Duration{c.fastest, c.slowest}, []time.Duration{slices.Min(delays), slices.Max(delays)}, name)
			assert.Equal(t, c.inOrder, slices.IsSorted(numbers), name)
		}
	}
}

func TestSeedDecidesTheFaults(t *testing.T) {
	run := func(seed uint64) []int {
		numbers, _ := cross(netsim.Link{Loss: 0.1, Reorder: 0.1}, seed, false)
		return numbers
	}
	first := run(1)
	assert.Equal(t, first, run(1))
	assert.NotEqual(t, first, run(2))
}

func TestLinkGoesDownFromAnotherGoroutineAndCloseSendsWhatIsLeft(t *testing.T) {
	var memory transport.Memory
	sock, other, now := netsim.Wrap(memory.Open(), netsim.Link{Lag: time.Hour}, 1), memory.Open(), time.Now()
	require.NoError(t, sock.Send(now, []byte("bye"), other.Addr()))
	go sock.SetLink(netsim.Link{Down: true})
	require.Eventually(t, func() bool { return sock.Send(now, nil, other.Addr()) != nil }, 20*time.Second, ms)
	require.NoError(t, other.Send(now, nil, sock.Addr()))
	_, err := sock.Receive(now)
	assert.ErrorIs(t, err, transport.ErrEmpty)

	require.NoError(t, sock.Close())
	d, err := other.Receive(now)
	require.NoError(t, err)
	assert.Equal(t, "bye", string(d.Data))
}

func ExampleWrap() {
	var memory transport.Memory
	far := memory.Open()
	near := netsim.Wrap(memory.Open(), netsim.Link{Lag: 100 * time.Millisecond}, 1)

	start := time.Now()
	_ = far.Send(start, []byte("hello"), near.Addr())
	_, err := near.Receive(start)
	fmt.Println(err)
	d, _ := near.Receive(start.Add(time.Second))
	fmt.Println(string(d.Data), "after", d.At.Sub(start))
	// Output:
	// transport: no datagram is waiting
	// hello after 50ms
}
