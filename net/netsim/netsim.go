// Package netsim makes a good link bad: it delays, drops, repeats and reorders
// a socket's datagrams, the same way each time for the same seed and traffic.
//
// It has no goroutine. A delayed datagram leaves during the first call on the
// socket after it is due, so call Receive regularly, as a game loop does.
package netsim

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/batch"
	"github.com/lanfall-game/lanfall/net/transport"
)

// A Link says how bad a link is. The zero value is perfect. Shares run from 0
// to 1, and apply to each direction separately.
type Link struct {
	Lag    time.Duration // added to the round trip, half each way
	Jitter time.Duration // the round trip varies by up to this much either side of Lag

	Loss      float64 // share of datagrams dropped
	Duplicate float64 // share delivered twice
	Reorder   float64 // share held back 20 to 50 ms, so that others overtake

	Bandwidth int           // bytes a second each way; 0 is unlimited
	Buffer    time.Duration // longest wait for bandwidth before a drop; 0 means 250 ms

	// For Hold out of every HoldEvery nothing passes, and then all of it does
	// at once, as when a Wi-Fi adapter scans.
	Hold, HoldEvery time.Duration

	Down bool // sends fail at once, and nothing arrives
}

const (
	maxDelayed    = 1 << 14 // datagrams held in each direction
	defaultBuffer = 250 * time.Millisecond
)

var errDown = errors.New("netsim: the link is down")

// A Socket is a [transport.Socket] behind a bad link.
type Socket struct {
	transport.Socket
	link    atomic.Pointer[Link]
	random  *rand.Rand
	epoch   time.Time
	now     time.Duration
	in, out lane
	spare   [][]byte
	lent    []byte // the data of the datagram last received
	// late is how long after they were due datagrams leave, because the socket was not called in time.
	// Arrivals are delayed that much less, so that the round trip stays true.
	late time.Duration
}

type lane struct {
	delayed   []delayed // the next one due is last
	busyUntil time.Duration
}

type delayed struct {
	due  time.Duration
	addr netip.AddrPort
	data []byte
}

// Wrap puts sock behind link. Wrap one end of a connection: both directions suffer.
func Wrap(sock transport.Socket, link Link, seed uint64) *Socket {
	s := &Socket{Socket: sock, random: rand.New(rand.NewPCG(seed, 0))}
	s.SetLink(link)
	return s
}

// SetLink changes the link for datagrams to come. Any goroutine may call it.
func (s *Socket) SetLink(link Link) { s.link.Store(&link) }

// Link returns the link in force. Any goroutine may call it.
func (s *Socket) Link() Link { return *s.link.Load() }

// Unwrap returns the socket behind the link, or nil while the link is down.
// Package session looks for this method.
func (s *Socket) Unwrap() transport.Socket {
	if s.link.Load().Down {
		return nil
	}
	return s.Socket
}

// Send passes data to the link.
func (s *Socket) Send(now time.Time, data []byte, to netip.AddrPort) error {
	s.advance(now)
	link := s.link.Load()
	if link.Down {
		return errDown
	}
	if *link == (Link{}) || len(data) > transport.MaxDatagram {
		s.late = 0
		return s.Socket.Send(now, data, to)
	}
	s.admit(&s.out, link, s.now, 0, data, to)
	s.advance(now)
	return nil
}

// Receive returns the next datagram that has crossed the link.
func (s *Socket) Receive(now time.Time) (transport.Datagram, error) {
	s.advance(now)
	if s.lent != nil {
		s.spare, s.lent = append(s.spare, s.lent), nil
	}
	link := s.link.Load()
	if *link == (Link{}) && len(s.in.delayed) == 0 {
		return s.Socket.Receive(now)
	}
	for range maxDelayed {
		d, err := s.Socket.Receive(now)
		if errors.Is(err, transport.ErrEmpty) {
			break
		}
		if err != nil {
			return d, err
		}
		if !link.Down {
			s.admit(&s.in, link, d.At.Sub(s.epoch), s.late, d.Data, d.From)
		}
	}
	d, ok := s.in.pop(s.now)
	if !ok {
		return transport.Datagram{}, transport.ErrEmpty
	}
	s.lent = d.data
	return transport.Datagram{Data: d.data, From: d.addr, At: s.epoch.Add(d.due)}, nil
}

// Wait also returns when a delayed datagram is due.
func (s *Socket) Wait(timeout time.Duration) {
	for _, l := range [...]*lane{&s.in, &s.out} {
		if n := len(l.delayed); n > 0 {
			timeout = min(timeout, l.delayed[n-1].due-s.now)
		}
	}
	s.Socket.Wait(timeout)
}

// Close sends what is still on its way out, such as a goodbye, and closes the
// socket. Only the goroutine that sends and receives may call it.
func (s *Socket) Close() error {
	for _, d := range slices.Backward(s.out.delayed) {
		_ = s.Socket.Send(s.epoch.Add(s.now), d.data, d.addr) // a failure is one more loss
	}
	s.out.delayed = nil
	return s.Socket.Close()
}

// advance sends the datagrams that are due.
func (s *Socket) advance(now time.Time) {
	if s.epoch.IsZero() {
		s.epoch = now
	}
	s.now = now.Sub(s.epoch)
	for d, ok := s.out.pop(s.now); ok; d, ok = s.out.pop(s.now) {
		s.late += (min(s.now-d.due, 20*time.Millisecond) - s.late) / 16
		_ = s.Socket.Send(now, d.data, d.addr) // a failure is one more loss
		s.spare = append(s.spare, d.data)
	}
}

// admit drops, delays or duplicates a datagram that enters a lane at the given time.
func (s *Socket) admit(l *lane, link *Link, at, credit time.Duration, data []byte, addr netip.AddrPort) {
	if s.random.Float64() < link.Loss {
		return
	}
	if link.Bandwidth > 0 {
		if l.busyUntil-at > cmp.Or(link.Buffer, defaultBuffer) {
			return
		}
		l.busyUntil = max(l.busyUntil, at) + time.Duration(len(data))*time.Second/time.Duration(link.Bandwidth)
		at = l.busyUntil
	}
	copies := 1
	if s.random.Float64() < link.Duplicate {
		copies++
	}
	for range min(copies, maxDelayed-len(l.delayed)) {
		due := at + max(0, (link.Lag+s.between(-link.Jitter, link.Jitter))/2-credit)
		if s.random.Float64() < link.Reorder {
			due += s.between(20*time.Millisecond, 50*time.Millisecond)
		}
		if link.HoldEvery > 0 {
			due += max(0, link.Hold-due%link.HoldEvery)
		}
		var buf []byte
		if n := len(s.spare) - 1; n >= 0 {
			buf, s.spare = s.spare[n][:0], s.spare[:n]
		}
		l.push(delayed{due, addr, append(buf, data...)})
	}
}

func (s *Socket) between(low, high time.Duration) time.Duration {
	return low + time.Duration(s.random.Float64()*float64(high-low))
}

func (l *lane) push(d delayed) {
	i, _ := slices.BinarySearchFunc(l.delayed, d.due, func(e delayed, due time.Duration) int { return cmp.Compare(due, e.due) })
	l.delayed = slices.Insert(l.delayed, i, d)
}

func (l *lane) pop(now time.Duration) (delayed, bool) {
	last := len(l.delayed) - 1
	if last < 0 || l.delayed[last].due > now {
		return delayed{}, false
	}
	d := l.delayed[last]
	l.delayed = l.delayed[:last]
	return d, true
}

// SendBatch passes a batch of datagrams, all but the last of the largest size,
// to the kernel in one call if the link is perfect and the socket can do that.
// Package session looks for this method.
func (s *Socket) SendBatch(now time.Time, data []byte, to netip.AddrPort) error {
	if *s.link.Load() == (Link{}) {
		s.advance(now)
		return batch.Send(s.Socket, now, data, to)
	}
	return batch.SendEach(s, now, data, to)
}
