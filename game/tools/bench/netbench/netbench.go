// Package netbench takes the two measurements by which the networking module is
// compared with ENet: the throughput and the delay of reliable 64-byte
// messages, over real UDP on 127.0.0.1, with encryption on. It takes each for a
// game on package match, and for a program that drives package session itself.
// The folder enet has the same measurements for ENet.
//
// Sender, receiver and relay each have a goroutine and a socket of their own.
package netbench

import (
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

const loopback = "127.0.0.1:0"

// A message is 64 bytes on the wire.
type message struct {
	number  int64
	sentAt  time.Duration
	padding [48]byte
}

func (m *message) Wire(c *wire.Codec) {
	wire.Bits(c, &m.number, 64)
	wire.Bits(c, &m.sentAt, 64)
	c.Array(m.padding[:])
}

// A pair is a client that sends, and a server in the background that receives.
type pair struct {
	cfg      session.Config
	start    time.Time
	address  netip.AddrPort // of the receiver
	received atomic.Int64
	stop     atomic.Bool
	running  sync.WaitGroup
	misorder error // set by the receiver

	client *session.Client
	sock   transport.Socket
	next   message
}

// listen starts the receiver, which calls arrive for each message.
func listen(arrive func(p *pair, m *message)) (*pair, error) {
	var types session.Types
	session.Register[message](&types)
	p := &pair{cfg: session.Config{Name: "netbench", Types: &types}, start: time.Now()}
	sock, err := transport.ListenUDP(loopback)
	if err != nil {
		return nil, err
	}
	srv, err := session.Listen(p.cfg, sock)
	if err != nil {
		return nil, errors.Join(err, sock.Close())
	}
	p.address = sock.Addr()
	p.running.Go(func() {
		defer func() { srv.Close(time.Now()) }()
		for ; !p.stop.Load(); sock.Wait(time.Millisecond) {
			for ev := range srv.Poll(time.Now()) {
				if m, ok := ev.Message.(*message); ok {
					p.receive(m, arrive)
				}
			}
			srv.Flush(time.Now())
		}
	})
	return p, nil
}

func (p *pair) receive(m *message, arrive func(p *pair, m *message)) {
	if count := p.received.Load(); m.number != count {
		p.misorder = fmt.Errorf("message %d came in place of %d", m.number, count)
	}
	arrive(p, m)
	p.received.Add(1)
}

func (p *pair) dial(addr netip.AddrPort) (err error) {
	if p.sock, err = transport.ListenUDP(loopback); err != nil {
		return err
	}
	if p.client, err = session.Dial(p.cfg, p.sock, addr); err != nil {
		return errors.Join(err, p.sock.Close())
	}
	for ; ; p.sock.Wait(time.Millisecond) {
		for ev := range p.client.Poll(time.Now()) {
			if ev.Kind == session.Joined {
				return nil
			}
			return ev.Reason
		}
		p.client.Flush(time.Now())
	}
}

func (p *pair) send() error {
	return p.sendNext(func(m wire.Message) error { return p.client.Send(session.Reliable, m) })
}

// sendNext passes the next message to send. One that is refused keeps its number for the next try.
func (p *pair) sendNext(send func(wire.Message) error) error {
	p.next.sentAt = time.Since(p.start)
	err := send(&p.next)
	if err == nil {
		p.next.number++
	}
	return err
}

// pump services the sender's socket, and returns the reason if the connection has ended.
func (p *pair) pump() error {
	now := time.Now()
	for ev := range p.client.Poll(now) {
		if ev.Kind == session.Left {
			return ev.Reason
		}
	}
	p.client.Flush(now)
	return nil
}

// close ends the background goroutines, so that what they wrote may be read.
func (p *pair) close() error {
	p.stop.Store(true)
	p.running.Wait()
	if p.client != nil {
		return errors.Join(p.misorder, p.client.Close(time.Now()))
	}
	return p.misorder
}
