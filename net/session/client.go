package session

import (
	"errors"
	"iter"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/link"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A Client is one connection to a server. To join again, dial again.
type Client struct {
	endpoint
	sock    transport.Socket
	addr    netip.AddrPort
	conn    *link.Conn
	dialler dialler
	state   clientState
	self    Peer
	server  PublicKey
	reason  Reason
	closed  bool
}

type clientState uint8

const (
	dialling clientState = iota
	admitted             // data packets flow, but the notice of joining has yet to come
	joined
	ending // Left is still to be reported
	ended
)

// Dial begins to join the server at addr through sock, which Close will close.
// It does not wait: Poll yields Joined, or Left with the reason.
func Dial(cfg Config, sock transport.Socket, addr netip.AddrPort) (*Client, error) {
	if sock == nil || !addr.IsValid() {
		return nil, errors.New("session: Dial needs a socket and the server's address")
	}
	c := &Client{sock: sock, addr: addr}
	if err := c.init(cfg); err != nil {
		return nil, err
	}
	c.conn = link.New(link.Client, c.cfg.MaxMessage)
	if err := c.restart(); err != nil {
		return nil, err
	}
	return c, nil
}

// Poll reads the network and yields what has happened. The loop's body may
// call any method but Poll. After a break the next Poll carries on.
func (c *Client) Poll(now time.Time) iter.Seq[Event] {
	return func(yield func(Event) bool) { c.poll(now, yield) }
}

func (c *Client) poll(now time.Time, yield func(Event) bool) {
	c.setTime(now)
	for budget := maxReads; c.state < ending; {
		if ev, ok := c.nextEvent(); ok {
			if !yield(ev) {
				return
			}
		} else if c.conn.Goodbye != nil {
			c.end(readGoodbye(c.conn.Goodbye))
		} else if d, ok := c.read(c.sock, &budget); ok && c.conn.Fault == nil {
			c.dispatch(d)
		} else {
			c.expire()
			break
		}
	}
	if c.state == ending {
		c.state = ended
		yield(Event{Kind: Left, Peer: c.self, Reason: c.reason})
	}
}

func (c *Client) nextEvent() (Event, bool) {
	last := link.Unreliable
	if c.state != joined {
		last = link.Reliable // its first message is the notice that the client has joined
	}
	msg := c.nextMessage(c.conn, last)
	n, isNotice := msg.(*notice)
	switch {
	case msg == nil:
		return Event{}, false
	case isNotice == (c.state == joined):
		c.conn.Fault = errors.New("a notice of joining out of place")
		return Event{}, false
	case !isNotice:
		return Event{Kind: Message, Message: msg}, true
	}
	c.state, c.self = joined, n.peer
	return Event{Kind: Joined, Peer: n.peer}, true
}

func (c *Client) dispatch(d transport.Datagram) {
	id, isData := link.PacketID(d.Data, link.Server)
	switch {
	case !isData && c.state == dialling:
		c.receiveHandshake(d.Data)
	case isData && c.dialler.kind == kindProof:
		if authentic, _ := c.open(c.conn, d); authentic && c.state == dialling {
			c.state = admitted
			c.conn.ID = id
			c.dialler.deadline = c.now + c.cfg.Timeout
		}
	}
}

func (c *Client) expire() {
	if c.state != joined && c.conn.Fault == nil {
		c.checkHandshake()
	} else if code, detail := c.failure(c.conn); code != 0 {
		c.sayGoodbye(code, detail)
		c.end(because(code, detail))
	}
}

func (c *Client) end(reason Reason) {
	c.state, c.reason = ending, reason
	c.conn.Release()
}

func (c *Client) sayGoodbye(code Code, detail string) {
	farewell := goodbye(code, detail)
	for range goodbyeCopies {
		_ = c.sock.Send(c.time, c.conn.Farewell(c.now, farewell, c.out[:]), c.addr) // if all fail, the server times out
	}
}

// Send queues msg for the server. It encodes msg at once, and does no I/O.
// Before Joined, reliable messages wait and unreliable ones are dropped.
func (c *Client) Send(ch Channel, msg wire.Message) error {
	switch {
	case c.state >= ending:
		return ErrNotConnected
	case c.state != joined && ch == Unreliable:
		return nil
	}
	return c.send(c.conn, ch, msg)
}

// Flush sends what is queued, with acknowledgements and keep-alives. A send
// that fails counts as a lost packet.
func (c *Client) Flush(now time.Time) {
	c.beginFlush(now)
	defer c.guard.leave()
	switch c.state {
	case dialling:
		c.repeatHandshake()
	case admitted, joined:
		c.flush(c.conn, maxBurst, c.sock, c.addr)
	}
}

// Stats measures the connection.
func (c *Client) Stats() Stats { return Stats(c.conn.Stats(c.now)) }

// ServerIdentity returns the key that the server has proved its own, once Joined.
func (c *Client) ServerIdentity() PublicKey { return c.server }

// Close tells the server that the client has left, and closes the socket. The goodbye packet also
// carries about the first 1,000 bytes that are still queued on Reliable.
func (c *Client) Close(now time.Time) error { return c.close(now, Quit) }

// Abandon is Close for a client that gives up on a silent server. If the server
// is there after all, it learns that the connection has timed out, not that the client has left.
func (c *Client) Abandon(now time.Time) error { return c.close(now, TimedOut) }

func (c *Client) close(now time.Time, code Code) error {
	if c.closed {
		return nil
	}
	if c.state == admitted || c.state == joined {
		c.Flush(now)
		c.sayGoodbye(code, "")
	}
	c.state, c.closed = ended, true
	return c.sock.Close()
}
