package session

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/flynn/noise"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/internal/stream"
)

const (
	handshakeRepeat = 100 * time.Millisecond
	// An unanswered proof restarts the handshake, because a server forgets
	// it when it restarts or when our address changes.
	proofPatience = 3 * time.Second
	// fallBackAfter is how long UDP may go unanswered before a socket that can also tries TCP.
	fallBackAfter = time.Second
	// maxQueueWait is how long a client waits for its turn at a busy server.
	maxQueueWait = time.Minute
)

// A dialler is the client's side of the handshake.
type dialler struct {
	noise    *noise.HandshakeState
	token    uint64
	kind     byte // of the frame being repeated
	body     []byte
	sendAt   time.Duration
	since    time.Duration // when the handshake last made progress
	deadline time.Duration
	answered bool
	queued   bool // the server has said that the handshake waits for its turn
	sendErr  error
}

// restart begins a handshake afresh: Noise cannot go on after a bad message.
func (c *Client) restart() (err error) {
	var token [8]byte
	rand.Read(token[:])
	d := &c.dialler
	d.token = binary.BigEndian.Uint64(token[:])
	d.kind = kindHello
	d.sendAt = c.now
	if d.noise, err = c.newNoise(true, c.cfg.AsAdmin); err == nil {
		d.body, _, _, err = d.noise.WriteMessage(make([]byte, cookieSize), nil)
	}
	return err
}

// receiveHandshake handles a handshake frame. It may come from any address, because a server
// with several does not always answer from the one dialled.
func (c *Client) receiveHandshake(data []byte) {
	d := &c.dialler
	f, ok := protocol.Parse(data, c.cfg.Name)
	switch {
	case !ok || f.Token != d.token:
	case f.Kind == kindRefusal && !f.Speaks(c.cfg.Version) && f.Version == c.cfg.Version:
		c.end(Reason{WrongVersion, "the server runs an older release, whose network version differs from this game's: both need the same release"})
	case f.Kind == kindRefusal && !f.Speaks(c.cfg.Version):
		c.end(Reason{WrongVersion, fmt.Sprintf("the server runs version %d and this game is version %d: both need the same", f.Version, c.cfg.Version)})
	case f.Kind == kindRefusal && len(f.Body) == refusalSize:
		c.end(because(Code(f.Body[0]), ""))
	case f.Kind == kindQueued:
		d.queued = true
		d.since = c.now
		d.deadline = max(d.deadline, min(c.now+c.cfg.Timeout, maxQueueWait))
		d.sendAt = max(d.sendAt, c.now+3*handshakeRepeat)
	case d.kind != kindHello:
	case f.Kind == kindCookie && len(f.Body) == cookieSize && string(f.Body) != string(d.body[:cookieSize]):
		copy(d.body, f.Body)
		d.sendAt = c.now
		if !d.answered { // a busy server gets the whole timeout for its queue
			d.answered, d.deadline = true, c.now+c.cfg.Timeout
		}
	case f.Kind == kindWelcome && len(f.Body) == welcomeSize:
		if c.prove(f.Body) != nil {
			c.startOver()
		}
	}
}

func (c *Client) prove(welcome []byte) error {
	d := &c.dialler
	terms, _, _, err := d.noise.ReadMessage(nil, welcome)
	if err != nil {
		return err
	}
	c.server = PublicKey(d.noise.PeerStatic())
	switch {
	case c.cfg.Expect != PublicKey{} && c.cfg.Expect != c.server:
		c.end(because(WrongServer, ""))
	case differs(c.cfg.Fingerprint.Messages, terms[1+limitSize:]):
		c.end(Reason{WrongVersion, "the server's game has other messages, other fields in them, or registers them in another order: both need the same build"})
	case differs(c.cfg.Fingerprint.Schema, terms[1+limitSize+4:]):
		c.end(Reason{WrongVersion, "the server's game has another schema of entities: both need the same build"})
	case differs(c.cfg.Fingerprint.Rules, terms[1+limitSize+8:]):
		c.end(Reason{WrongVersion, "the server's game has other rules: both need the same release"})
	case terms[0] > c.lockFlag() && !c.cfg.AsAdmin:
		c.end(Reason{WrongPassword, "the server needs a password"})
	case terms[0] < c.lockFlag() && !c.cfg.AsAdmin: // the server is open; joining it would let anyone pose as the locked one
		c.end(Reason{WrongPassword, "the server has no password: join without one"})
	default:
		proof, toServer, fromServer, err := d.noise.WriteMessage(nil, c.limit())
		if err != nil {
			return err
		}
		d.kind = kindProof
		d.body = proof
		d.noise = nil
		d.sendAt = c.now
		d.since = c.now
		c.conn.PeerLimit, d.deadline = readLimit(terms[1:]), max(d.deadline, min(c.now+c.cfg.Timeout/2, maxQueueWait))
		c.conn.Start(c.now, toServer.UnsafeKey(), fromServer.UnsafeKey())
	}
	return nil
}

func (c *Client) startOver() {
	if err := c.restart(); err != nil {
		c.end(because(NoAnswer, err.Error()))
	}
}

// repeatHandshake sends the current frame when it is due.
func (c *Client) repeatHandshake() {
	if d := &c.dialler; c.now >= d.sendAt {
		d.sendAt = c.now + handshakeRepeat
		kind := d.kind
		if kind == kindHello && c.cfg.AsAdmin {
			kind = kindAdminHello
		}
		if !d.answered && c.now >= min(fallBackAfter, c.cfg.Timeout/4) {
			stream.Of(c.sock).FallBack(c.addr)
		}
		d.sendErr = c.sock.Send(c.time, c.frame(kind, d.token, d.body), c.addr)
	}
}

// checkHandshake gives up on a handshake that takes too long.
func (c *Client) checkHandshake() {
	d := &c.dialler
	if d.deadline == 0 {
		d.deadline = c.now + c.cfg.Timeout
	}
	switch {
	case c.now <= d.deadline:
		if c.state == dialling && d.kind == kindProof && c.now-d.since > proofPatience {
			c.startOver()
		}
	case c.unflushed():
		c.end(because(NoAnswer, missingFlush))
	case d.queued:
		c.end(because(Busy, ""))
	case d.sendErr != nil:
		c.end(Reason{NoAnswer, protocol.Clean(fmt.Sprintf("no answer from %v: check this computer's network (%v)", c.addr, d.sendErr), maxReasonText)})
	default:
		c.end(Reason{NoAnswer, fmt.Sprintf("no answer from %v: check the address, that the server is running, and its firewall", c.addr)})
	}
}
