// Package session connects a game's clients to its server: encrypted, with an
// optional password, over any [transport.Socket].
//
// A game registers its message types, then calls three methods from its loop.
// Poll reads the network and yields events, Send queues a message, and Flush
// writes the network:
//
//	for ev := range srv.Poll(now) { ... }
//	srv.Send(peer, session.Reliable, &Chat{Text: "hello"})
//	srv.Flush(now)
//
// Call Poll and Flush at least 20 times a second, also when there is nothing to
// say. There is no goroutine and no clock inside: pass [time.Now], read afresh
// for each call, or in a test any time that does not run backwards. A [Server]
// or a [Client] belongs to one goroutine at a time, and panics if it notices two.
package session

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/link"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Config is what both ends need to know. Only Name and Types are required.
type Config struct {
	Name    string // of the game; packets of other games are ignored
	Version uint32 // of its protocol; another version is refused
	Types   *Types // the same, in the same order, at both ends

	MaxPeers   int           // that a server admits: 32 if zero, at most 4,096
	MaxMessage int           // bytes of the largest message to accept, which the other end is told: 8 MiB and a little if zero
	Timeout    time.Duration // of silence that ends a connection: 5 s if zero

	Key      Key       // from the password; zero for an open server
	Identity Identity  // who this end is; a new one if zero
	Expect   PublicKey // the only server that a client will join; any if zero

	// AdminKey, from [DeriveAdminKey], lets administrators connect to a server even
	// when it is full or locked; see [Server.IsAdmin]. A client that sets AsAdmin
	// proves it in place of Key.
	AdminKey Key
	AsAdmin  bool

	// Local is the address of a server's own player. That client never times
	// out, because it is only silent while its window is stalled.
	Local netip.AddrPort

	// Fingerprint, if both ends set it, must be the same at both.
	Fingerprint Fingerprint
}

// A Fingerprint lets the handshake refuse a program that would misread the
// messages although its Version is the same. A part that is zero is not compared.
type Fingerprint struct {
	Messages uint32 // from [Types.Fingerprint]
	Schema   uint32 // of the game's entities
	Rules    uint32 // any number that the game changes with its rules
}

const maxPeers = 4096

func (c Config) withDefaults() (Config, error) {
	c.MaxPeers = cmp.Or(c.MaxPeers, 32)
	c.MaxMessage = cmp.Or(c.MaxMessage, 1<<30)
	c.Timeout = cmp.Or(c.Timeout, 5*time.Second)
	if c.Identity == (Identity{}) {
		c.Identity = NewIdentity()
	}
	switch {
	case c.Name == "":
		return c, errors.New("session: Config.Name is empty: give the name of the game")
	case c.Types == nil:
		return c, errors.New("session: Config.Types is nil: register the game's messages")
	case c.AsAdmin && c.AdminKey == (Key{}):
		return c, errors.New("session: Config.AsAdmin is set with no AdminKey: get one from DeriveAdminKey")
	case c.MaxPeers < 0 || c.MaxPeers > maxPeers:
		return c, fmt.Errorf("session: Config.MaxPeers is %d: use 1 to %d", c.MaxPeers, maxPeers)
	case c.MaxMessage < 64:
		return c, fmt.Errorf("session: Config.MaxMessage is %d: use at least 64", c.MaxMessage)
	case c.Timeout < 250*time.Millisecond:
		return c, fmt.Errorf("session: Config.Timeout is %v: use at least 250ms", c.Timeout)
	}
	return c, nil
}

// A Channel is a way of delivering messages. No channel waits for another.
type Channel uint8

const (
	// Reliable messages arrive once and in order. Each holds up to 256 KiB.
	Reliable Channel = iota
	// Bulk is like Reliable for up to 8 MiB and 1 KiB, in the bandwidth that
	// the other channels leave. The receiver's [Stats] show the progress.
	Bulk
	// Unreliable messages arrive at most once, in any order. Each holds up to 1,172 bytes.
	Unreliable
)

// Why Send refuses a message.
var (
	ErrTooLarge     = link.ErrTooLarge
	ErrQueueFull    = link.ErrQueueFull // 1 MiB waits on Reliable, 17 MiB on Bulk or 64 KiB on Unreliable
	ErrNotConnected = errors.New("session: not connected")
)

// A Peer names a client to its server. A server
// counts from 1 and never uses a number twice.
type Peer uint32

// Kind says what an Event is about.
type Kind uint8

const (
	// Joined comes before a connection's messages. On a client, Peer is its own number.
	Joined Kind = iota + 1
	// Message brings a message. On a server, Peer is its sender.
	Message
	// Left ends a connection, however it ended, and gives the Reason. A client
	// that is refused gets Left without Joined.
	Left
)

// An Event is something that Poll has to report.
type Event struct {
	Kind Kind
	Peer Peer
	// Message points to a value of a registered type. The next event reuses
	// that value, so copy what must last.
	Message wire.Message
	Reason  Reason
}

// Stats measures one connection from one end. Bytes are UDP payload.
type Stats struct {
	RTT    time.Duration // round trip, without either end's wait for its next Poll
	Jitter time.Duration // mean change from one round trip to the next
	Loss   float64       // share of the last 300 or so packets, both ways averaged

	InRate, OutRate       float64 // bytes a second, over the last whole second
	BytesIn, BytesOut     int64
	PacketsIn, PacketsOut int64
	PacketsLost           int64 // on their way in

	Silence   time.Duration // since the last packet came
	Congested bool          // the round trip is well above its recent best
	Queued    int           // reliable bytes that are not yet acknowledged

	// The Bulk message now arriving: bytes so far, and in all. Zero if there is none.
	BulkReceived, BulkSize int
}
