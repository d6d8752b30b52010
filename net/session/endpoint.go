package session

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/link"
	"github.com/lanfall-game/lanfall/net/internal/stream"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	maxReads      = 8192 // from one socket in one Poll, so that a flood cannot hold up the tick
	maxBurst      = 64   // packets of reliable data to one peer in one Flush
	goodbyeCopies = 10   // at 30% loss, all of them go missing once in 170,000 times
)

// An endpoint is what a Server and a Client have in common.
type endpoint struct {
	cfg    Config
	public PublicKey
	coder  coder

	epoch time.Time
	time  time.Time     // as passed to the last Poll or Flush
	now   time.Duration // since epoch, and never running backwards

	// flushedAt is the time of the last Flush, and resumedAt that of the first
	// call after this program last stood still.
	flushedAt, resumedAt time.Duration
	guard                guard

	in, out [transport.MaxDatagram]byte
	batch   sendBatch
}

func (e *endpoint) init(cfg Config) (err error) {
	e.cfg, err = cfg.withDefaults()
	e.public, e.coder.types = e.cfg.Identity.Public(), cfg.Types
	return err
}

func (e *endpoint) setTime(now time.Time) {
	if e.epoch.IsZero() {
		e.epoch = now.Add(-time.Nanosecond)
	}
	elapsed := now.Sub(e.epoch)
	if elapsed-e.now > e.cfg.Timeout/2 {
		e.resumedAt = elapsed
	}
	e.time, e.now = now, max(e.now, elapsed)
}

// beginFlush enters the guard, which the caller leaves.
func (e *endpoint) beginFlush(now time.Time) {
	e.guard.enter()
	e.setTime(now)
	e.flushedAt = e.now
}

const missingFlush = "this program does not call Flush, so nothing is sent: call it after every Poll"

// unflushed reports whether the program has been polling without flushing.
func (e *endpoint) unflushed() bool { return e.now-max(e.flushedAt, e.resumedAt) > e.cfg.Timeout/2 }

// A guard notices two goroutines inside one Server or Client, which would corrupt its queues.
type guard struct{ busy atomic.Bool }

func (g *guard) enter() {
	if !g.busy.CompareAndSwap(false, true) {
		panic("session: used by two goroutines at once: make all calls from one goroutine, or hold a mutex round them")
	}
}

func (g *guard) leave() { g.busy.Store(false) }

// read returns a datagram from sock, if one is waiting and the budget allows.
func (e *endpoint) read(sock transport.Socket, budget *int) (transport.Datagram, bool) {
	for *budget > 0 {
		*budget--
		d, err := sock.Receive(e.time)
		if err == nil {
			return d, true
		}
		if errors.Is(err, transport.ErrEmpty) || errors.Is(err, net.ErrClosed) {
			*budget = 0
		}
	}
	return transport.Datagram{}, false
}

func (e *endpoint) open(conn *link.Conn, d transport.Datagram) (authentic, newest bool) {
	e.guard.enter()
	defer e.guard.leave()
	return conn.Receive(e.now, e.now-max(e.time.Sub(d.At), 0), d.Data, e.in[:])
}

func (e *endpoint) send(conn *link.Conn, ch Channel, msg wire.Message) error {
	e.guard.enter()
	defer e.guard.leave()
	b, err := e.encode(ch, msg)
	if err != nil {
		return err
	}
	return e.enqueue(conn, ch, b)
}

func (e *endpoint) encode(ch Channel, msg wire.Message) ([]byte, error) {
	if ch > Unreliable {
		return nil, fmt.Errorf("session: there is no channel %d", ch)
	}
	return e.coder.encode(msg)
}

func (e *endpoint) enqueue(conn *link.Conn, ch Channel, b []byte) error {
	err := conn.Send(link.Channel(ch), b)
	if err != nil && errors.Is(err, ErrQueueFull) && e.unflushed() {
		return fmt.Errorf("%w: %s", err, missingFlush)
	}
	return err
}

// flush sends conn's packets, and reports whether it has a backlog.
func (e *endpoint) flush(conn *link.Conn, burst int, sock transport.Socket, to netip.AddrPort) bool {
	conn.SetStream(stream.Of(sock).Stream(to))
	backlog := conn.Flush(e.now, burst, e.out[:], func(packet []byte) { e.batch.add(e.time, sock, packet, to) })
	e.batch.send(e.time, sock, to)
	return backlog
}

// nextMessage returns a message that has come on a channel up to last, or nil.
func (e *endpoint) nextMessage(conn *link.Conn, last link.Channel) (msg wire.Message) {
	for ch := range last + 1 {
		if b := conn.Next(ch); b != nil {
			msg, conn.Fault = e.coder.decode(b)
			return msg
		}
	}
	return nil
}

// failure returns why this end must give up on conn, or no code.
func (e *endpoint) failure(conn *link.Conn) (code Code, detail string) {
	// After this program has stood still, as under a debugger, the other end gets
	// a moment to be heard: it may be in the same process and have stood still too.
	if e.resumedAt > conn.HeardAt && conn.GraceUntil <= conn.HeardAt {
		conn.GraceUntil = e.resumedAt + min(e.cfg.Timeout, time.Second)
	}
	switch {
	case conn.Fault != nil:
		return BadMessage, conn.Fault.Error()
	case e.now < conn.GraceUntil:
	case e.now-conn.HeardAt > e.cfg.Timeout && e.unflushed():
		return TimedOut, missingFlush
	case e.now-conn.HeardAt > e.cfg.Timeout:
		return TimedOut, ""
	case conn.Stalled(e.now) > 3*e.cfg.Timeout:
		return TooSlow, ""
	}
	return 0, ""
}
