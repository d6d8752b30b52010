package transport

import (
	"net"
	"net/netip"
	"sync"
	"time"
)

// What one socket holds before it drops arrivals, as a kernel would.
const (
	bufferBytes     = 4 << 20
	bufferDatagrams = 1 << 15
)

// A queue passes datagrams from any goroutine to one reader. Writers fill one
// batch while the reader works through the other, so neither allocates.
type queue struct {
	mu      sync.Mutex
	filling batch
	closed  bool
	wake    chan struct{}

	reading batch
	next    int
	offset  int
	timer   *time.Timer
}

type batch struct {
	data    []byte
	entries []entry
}

type entry struct {
	size int
	from netip.AddrPort
	at   time.Time
}

func newQueue() *queue { return &queue{wake: make(chan struct{}, 1)} }

func (q *queue) put(data []byte, from netip.AddrPort, at time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	b := &q.filling
	if q.closed || len(b.data) >= bufferBytes || len(b.entries) >= bufferDatagrams {
		return
	}
	b.data = append(b.data, data...)
	b.entries = append(b.entries, entry{len(data), from, at})
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *queue) take() (Datagram, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return Datagram{}, net.ErrClosed
	}
	if q.next == len(q.reading.entries) {
		q.reading, q.filling = q.filling, batch{q.reading.data[:0], q.reading.entries[:0]}
		q.next, q.offset = 0, 0
		select {
		case <-q.wake:
		default:
		}
	}
	if len(q.reading.entries) == 0 {
		return Datagram{}, ErrEmpty
	}
	e := q.reading.entries[q.next]
	q.next++
	q.offset += e.size
	return Datagram{q.reading.data[q.offset-e.size : q.offset : q.offset], e.from, e.at}, nil
}

func (q *queue) Wait(timeout time.Duration) {
	if q.next < len(q.reading.entries) {
		return
	}
	if q.timer == nil {
		q.timer = time.NewTimer(timeout)
	} else {
		q.timer.Reset(timeout)
	}
	defer q.timer.Stop()
	select {
	case <-q.wake:
	case <-q.timer.C:
	}
}

func (q *queue) close() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return net.ErrClosed
	}
	q.closed = true
	close(q.wake)
	return nil
}
