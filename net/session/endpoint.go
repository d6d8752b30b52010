package session

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/link"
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
	time  time.Time     // as last told
	now   time.Duration // since epoch, and never running backwards

	in, out [transport.MaxDatagram]byte
	train   train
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
	e.time, e.now = now, max(e.now, now.Sub(e.epoch))
}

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
	return conn.Receive(e.now, e.now-max(e.time.Sub(d.At), 0), d.Data, e.in[:])
}

func (e *endpoint) send(conn *link.Conn, ch Channel, msg wire.Message) error {
	if ch > Unreliable {
		return fmt.Errorf("session: there is no channel %d", ch)
	}
	b, err := e.coder.encode(msg)
	if err != nil {
		return err
	}
	return conn.Send(link.Channel(ch), b, 0)
}

// flush sends conn's packets, and reports whether it has a backlog.
func (e *endpoint) flush(conn *link.Conn, burst int, sock transport.Socket, to netip.AddrPort) bool {
	backlog := conn.Flush(e.now, burst, e.out[:], func(packet []byte) { e.train.add(e.time, sock, packet, to) })
	e.train.depart(e.time, sock, to)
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

// verdict returns why this end must give up on conn, or no code.
func (e *endpoint) verdict(conn *link.Conn) (code Code, detail string) {
	switch {
	case conn.Fault != nil:
		return BadMessage, conn.Fault.Error()
	case e.now-conn.HeardAt > e.cfg.Timeout:
		return TimedOut, ""
	case conn.Stalled(e.now) > 3*e.cfg.Timeout:
		return TooSlow, ""
	}
	return 0, ""
}
