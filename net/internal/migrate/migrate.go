// Package migrate decides who hosts a match when its host is gone, and brings a
// player back when the connection drops. Package match carries the state.
//
// Each player has a [Node], which is used like a [session.Client]. The player
// who hosts also has a [Host], which is used like a [session.Server], and may
// run in another goroutine. The Host keeps every Node told of the heirs, in order.
//
//	           1 s of silence          2.3 s, and no           another player
//	following ----------------> seeking --------------> candidate ------------> hosting
//	    ^                          |     host in sight      |      has joined      |
//	    +------ a host answers ----+------------------------+---- a better host ---+
//
// Seeking Nodes ask each other what they see, and keep their connections
// meanwhile. While any of them still hears a host, nobody takes over. Otherwise
// the first heir that answers opens a Host. In a match of three or more people it
// is only a candidate until somebody joins it, so a player who is cut off alone
// never plays on. Whoever joins brings the [Key] to the heir's sealed state.
//
// If a split network or a sleeping laptop leaves two hosts, one gives way once
// they can reach each other again; see status.outranks.
//
// A Node also joins a plain session.Server, such as a dedicated one. Then it
// never takes over, and only reconnects.
package migrate

import (
	"time"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Config describes one player.
type Config struct {
	// Session serves both to join and to host. Its Types must have passed
	// through [Register]. Its MaxMessage limits only what a Host accepts. Its
	// MaxPeers counts in [Open]; an heir inherits the limit.
	Session session.Config

	Name      string        // the player's, for "moving to ..."; cut to 64 bytes
	NeverHost bool          // for a browser, or a headless bot
	Patience  time.Duration // how long to look for the match before giving up: 5 minutes if zero

	// Wrap, if set, is applied to the socket of each connection that the player
	// makes, to a Host of their own too. It is the place for package netsim.
	Wrap func(transport.Socket) transport.Socket
}

// Register adds this package's one message type to a game's. Every program
// that takes part calls it, at the same place in its order of registration.
func Register(types *session.Types) { session.Register[note](types) }

// IsNote reports whether a message is this package's, which a plain server should ignore.
func IsNote(msg wire.Message) bool {
	_, is := msg.(*note)
	return is
}

// Readiness says what a player could take over.
type Readiness uint8

const (
	// Current is a player who could go on from the present.
	Current Readiness = iota
	// Behind is a player who is still fetching the level, and could only go on from the one before.
	Behind
	// Unable is a player who could not host at all.
	Unable
	// Waiting is a player who is Unable only until the match's state has arrived.
	Waiting
)

// A Key opens the state that a host has sealed for one heir. Every player but that heir holds it.
type Key [32]byte

// The kinds of Event beyond those of package session. A Node yields Joined
// again for each new connection, and Left only once, when it has given up.
const (
	// Lost tells a Node that its connection has ended, for the Reason, and that
	// it is looking for the match. Name is the first heir's, or empty if there is none.
	Lost session.Kind = 64 + iota
	// Moving tells a Node that it has found the match at the player called Name.
	Moving
	// Promoted tells a Node that its player is now the host. The game must start
	// at once to run Host. The Node joins it by itself.
	Promoted
	// Deposed is a Host's last event. The match goes on under another host, to
	// whom its players are moving. The game stops its server.
	Deposed
)

// An Event is a [session.Event], or one of the kinds above.
type Event struct {
	session.Event
	Name string
	// These come with Promoted. Key is zero if nobody has brought it, and
	// HandedOver is set if the old host left on purpose.
	Host       *Host
	Key        Key
	HandedOver bool
}

func event(kind session.Kind) session.Event { return session.Event{Kind: kind} }

// drain yields the events in a queue, and reports whether to go on.
func drain(queue *[]Event, yield func(Event) bool) bool {
	for len(*queue) > 0 {
		ev := (*queue)[0]
		if *queue = (*queue)[1:]; !yield(ev) {
			return false
		}
	}
	return true
}
