package ws

import (
	"context"
	"encoding/binary"
	"math"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/lanfall-game/lanfall/net/transport"
)

const (
	headerSize = 2
	maxMessage = headerSize + transport.MaxDatagram
	// maxUnread is how many messages may be on their way to one reader. More are
	// dropped. It is above the most that a session's reliable channels send ahead.
	maxUnread = 1280
	// behindAfter is how much longer than usual a message may stay unread before
	// the reader counts as behind. A quiet session reports only every 100 ms.
	behindAfter = 200 * time.Millisecond
	// idleTimeout ends a connection from which nothing comes.
	idleTimeout = 15 * time.Second
)

// A pipe is an open WebSocket, the library's or a browser's.
type pipe interface {
	// read fails on a message that is not binary, or is longer than maxMessage.
	read(ctx context.Context) ([]byte, error)
	write(ctx context.Context, message []byte) error
	// finish closes once what has been written has left, and close does so at once.
	finish()
	close()
}

// A conn is one WebSocket. It can queue messages before it is open.
type conn struct {
	addr netip.AddrPort
	out  chan []byte
	// stopped ends when the connection is to send what is queued and close.
	stopped context.Context
	stop    context.CancelFunc
	// read counts the messages that have come.
	read atomic.Uint32

	mu sync.Mutex
	// confirmed counts the messages that the other end has read. unread holds the times when the others were queued.
	confirmed uint16
	unread    []time.Time
	// fastest is the shortest time that a message has taken to be confirmed.
	fastest time.Duration
}

func newConn(addr netip.AddrPort) *conn {
	c := &conn{addr: addr, out: make(chan []byte, maxUnread), fastest: math.MaxInt64 / 2}
	c.stopped, c.stop = context.WithCancel(context.Background())
	return c
}

// send queues a datagram, or drops it if too many are waiting.
func (c *conn) send(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unread) >= maxUnread {
		return
	}
	select {
	case c.out <- append(make([]byte, headerSize, headerSize+len(data)), data...):
		c.unread = append(c.unread, time.Now())
	default: // the other end confirms messages that it has not read
	}
}

func (c *conn) behind(now time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.unread) > 0 && now.Sub(c.unread[0]) > min(c.fastest, time.Second)+behindAfter
}

// parse takes a message's header, and returns its datagram. It fails on a message that no Socket would send.
func (c *conn) parse(now time.Time, message []byte) (datagram []byte, ok bool) {
	if len(message) < headerSize {
		return nil, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	read := binary.BigEndian.Uint16(message)
	newly := int(read - c.confirmed)
	if newly > len(c.unread) {
		return nil, false
	}
	if newly > 0 {
		c.fastest = min(c.fastest, now.Sub(c.unread[newly-1]))
		c.confirmed, c.unread = read, c.unread[newly:]
	}
	return message[headerSize:], true
}

// run moves messages both ways until the connection fails or is stopped, or until ctx ends.
func (c *conn) run(ctx context.Context, ws pipe, inbox chan<- transport.Datagram, limit *rate.Limiter) {
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	idle := time.AfterFunc(idleTimeout, abort)
	defer idle.Stop()
	defer ws.close()
	go func() {
		defer abort()
		c.write(ctx, ws)
		ws.finish()
	}()
	for limit.Wait(ctx) == nil {
		message, err := ws.read(ctx)
		if err != nil {
			return
		}
		now := time.Now()
		data, ok := c.parse(now, message)
		if !ok {
			return
		}
		idle.Reset(idleTimeout)
		c.read.Add(1)
		select {
		case inbox <- transport.Datagram{Data: data, From: c.addr, At: now}:
		case <-c.stopped.Done():
		case <-ctx.Done():
		}
	}
}

// write returns when the connection has failed, or is stopped and has nothing left to send.
func (c *conn) write(ctx context.Context, ws pipe) {
	for {
		select {
		case message := <-c.out:
			binary.BigEndian.PutUint16(message, uint16(c.read.Load()))
			if ws.write(ctx, message) != nil {
				return
			}
		case <-c.stopped.Done():
			if len(c.out) == 0 {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}
