// Package migrate keeps a match alive when its host leaves, and brings a player
// back when the link drops.
//
// Each player has a [Node], which is used like a [session.Client]. The player
// who hosts also has a [Host], which is used like a [session.Server], and may
// run in another goroutine. The Host keeps every Node told of the heirs, in
// order, and of the state that the game gives to [Host.Carry].
//
// When the host falls silent the Nodes ask each other what they see, and keep
// their connections meanwhile. While any of them still hears a host, nobody
// takes over. Otherwise, after 2.3 s of silence, the first heir that answers
// does: its Node yields [Promoted] with a new Host, and the others join that. If
// a split network or a sleeping laptop leaves two hosts, one gives way once they
// can reach each other again: the one with fewer people, or else the one whose
// match has stood still for longer.
//
// A Node also joins a plain session.Server, such as a dedicated one. Then it
// never takes over, and only reconnects. A plain session.Client can join a Host.
//
// The match keeps its password and its bans, and every player keeps the same
// [session.Identity], by which the game should know their score. An heir is
// trusted as a host is, and every player learns the heirs' addresses.
package migrate

import (
	"time"

	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

// Config describes one player.
type Config struct {
	// Session serves both to join and to host. Its Types must have passed
	// through [Register]. Its MaxMessage limits only what a Host accepts, and is
	// raised to 256 KiB. Its MaxPeers counts in [Open]; an heir inherits the limit.
	Session session.Config

	Name      string        // the player's, for "moving to ..."; cut to 64 bytes
	NeverHost bool          // for a headless bot
	Patience  time.Duration // how long to look for the match before giving up: 5 minutes if zero

	// Wrap, if set, is applied to the socket of each connection that the player
	// makes, to a Host of their own too. It is the place for package netsim.
	Wrap func(transport.Socket) transport.Socket
}

// Register adds this package's one message type to a game's. Every program
// that takes part calls it, at the same place in its order of registration. A
// plain server gets one such message from each Node, and should ignore it.
func Register(types *session.Types) { session.Register[note](types) }

// The kinds of Event beyond those of package session. A Node yields Joined
// again for each new connection, and Left only once, when it has given up.
const (
	// Lost tells a Node that its connection has ended, for the Reason, and that
	// it is looking for the match. Name is the first heir's, or empty if there is none.
	Lost session.Kind = 64 + iota
	// Moving tells a Node that it has found the match at the player called Name.
	Moving
	// Promoted tells a Node that its player is now the host. The game must start
	// at once to run Host from State, which is empty if none was ever carried.
	// The Node joins it by itself.
	Promoted
	// Deposed is a Host's last event. The match goes on under another host, to
	// whom its players are moving. The game stops its server.
	Deposed
	// Recovered brings a Host a State that a player holds and that it has not
	// seen. Unless Rival is set it is the old host's newest state, which this heir
	// missed, and the game should merge it in, as by keeping the higher of two
	// scores. With Rival it is from a match that ran beside this one while the
	// network was split, or so the player claims.
	Recovered
)

// An Event is a [session.Event], or one of the kinds above.
type Event struct {
	session.Event
	Name  string
	Host  *Host
	State []byte
	// Private comes with Promoted: the last state from [Host.CarryPrivate] that
	// this player was sent. It may be older than State, or empty.
	Private []byte
	Rival   bool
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
