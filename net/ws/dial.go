package ws

import (
	"context"
	"net/netip"
	"net/url"
	"time"

	"golang.org/x/time/rate"
)

const (
	maxTargets = 256
	// An address is forgotten when nothing has been sent to it for this long.
	targetLife  = 5 * time.Second
	dialTimeout = 10 * time.Second
	// At most maxDials are begun in any dialSpan, and a failed one is repeated
	// after a pause that doubles. Browsers delay a page that fails many at once.
	maxDials                 = 6
	dialSpan                 = time.Second
	firstPause, longestPause = 250 * time.Millisecond, 2 * time.Second
	// udpCopies of a new WebSocket's first datagrams go over UDP as well. If UDP
	// works after all, as when the server had only just started, its answer ends the WebSocket.
	udpCopies = 8
)

// A target is an address that this end dials.
type target struct {
	addr netip.AddrPort
	// conn is nil between dials, and open is set once it has connected.
	conn      *conn
	open      bool
	sent      int
	dialledAt time.Time
	retryAt   time.Time
	pause     time.Duration
	expiry    *time.Timer
}

// SetURL has an address dialled at a "ws://" URL in place of [Path] at the
// address itself. A page uses it to reach the server that it came from.
func (s *Socket) SetURL(addr netip.AddrPort, url string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.urls[addr] = url
}

// FallBack has datagrams to an address go over a WebSocket as soon as one can be
// opened, until a UDP datagram comes from there. Package session calls it when
// UDP has had no answer for a second.
func (s *Socket) FallBack(to netip.AddrPort) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.addTarget(to)
	}
}

func (s *Socket) addTarget(addr netip.AddrPort) {
	if s.targets[addr] != nil || len(s.targets) >= maxTargets {
		return
	}
	t := &target{addr: addr, pause: firstPause}
	t.expiry = time.AfterFunc(targetLife, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.targets[addr] == t {
			s.removeTarget(addr)
		}
	})
	s.targets[addr] = t
	s.inUse.Store(true)
}

func (s *Socket) removeTarget(addr netip.AddrPort) {
	t := s.targets[addr]
	if t == nil {
		return
	}
	if t.conn != nil {
		t.conn.stop()
	}
	t.expiry.Stop()
	delete(s.targets, addr)
}

// sendToTarget dials if need be, and reports whether data needs no sending over UDP.
func (s *Socket) sendToTarget(t *target, data []byte) (done bool) {
	t.expiry.Reset(targetLife)
	if t.open {
		t.conn.send(data)
		t.sent++
		return t.sent > udpCopies
	}
	now := time.Now()
	if t.conn == nil && !now.Before(t.retryAt) && s.recentDials(now) < maxDials {
		c, address := newConn(t.addr), s.url(t.addr)
		t.conn = c
		t.sent = 0
		t.dialledAt = now
		// Without UDP nothing else would carry this datagram, and the caller would have to repeat it.
		if s.udp == nil {
			c.send(data)
		}
		s.running.Go(func() { s.dial(t, c, address) })
	}
	return false
}

func (s *Socket) recentDials(now time.Time) (n int) {
	for _, t := range s.targets {
		if !t.open && now.Sub(t.dialledAt) < dialSpan {
			n++
		}
	}
	return n
}

func (s *Socket) url(addr netip.AddrPort) string {
	if known, ok := s.urls[addr]; ok {
		return known
	}
	u := url.URL{Scheme: "ws", Host: addr.String(), Path: Path}
	if s.pass != "" {
		u.RawQuery = url.Values{passParameter: {s.pass}}.Encode()
	}
	return u.String()
}

func (s *Socket) dial(t *target, c *conn, address string) {
	ctx, cancel := context.WithTimeout(c.stopped, dialTimeout)
	ws, err := dialPipe(ctx, address)
	cancel()
	if err == nil {
		s.mu.Lock()
		t.open, t.pause = true, firstPause
		s.mu.Unlock()
		c.run(s.ctx, ws, s.inbox, rate.NewLimiter(rate.Inf, 0))
	}
	c.stop()
	s.mu.Lock()
	defer s.mu.Unlock()
	t.conn = nil
	t.open = false
	t.retryAt = t.dialledAt.Add(t.pause)
	t.pause = min(2*t.pause, longestPause)
}

const passParameter = "pass"

// SetPass sets a secret that the players of one match share. The Socket gives it
// when it dials, and takes WebSockets that give it from a page of any origin. So
// a browser can follow the match to a new host. Package migrate calls it.
func (s *Socket) SetPass(pass string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pass = pass
}
