package match

import (
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/predict"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
)

// A Member is what everybody knows of a player.
type Member struct {
	// ID is a small number, which a later player may get once this one has left.
	ID int
	// Key stays with a person's identity, or a bot's name, through reconnections
	// and changes of host.
	Key  uint64
	Name string
	// Info is the game's own, such as a colour; see [JoinRequest].
	Info []byte
	// Host marks the person whose program runs the server.
	Bot, Host bool
	// Dropped marks a person whose connection has broken, and whose place is held.
	Dropped bool
	// Entity holds the player's state. It is zero until the player has entered the round.
	Entity replica.ID
}

// A JoinRequest is somebody who asks to join.
type JoinRequest struct {
	// Name is printable, but may be empty or in use. Admit may change it.
	Name string
	// Data is the player's [Options.JoinData].
	Data     []byte
	Identity session.PublicKey
	Addr     netip.AddrPort
	// Info is for Admit to set. It becomes the Member's.
	Info []byte
}

// A Player is a person or a bot on the server. Use it only with the server's mutex held.
type Player struct {
	Member
	// Memo is the game's own, up to MaxData bytes. It is kept for five minutes after
	// a person has left, and is part of the saved state.
	Memo []byte
	// Team, if not zero, has the player sent the entities whose owner is that
	// number, beside those whose owner is the player's Key; see [replica.Layout.Owner].
	Team uint64
	// Viewpoints lists the entities that the player sees from beside their own; see [RangeFilter].
	Viewpoints []replica.ID
	// Spectating keeps a player's connection from raising the others' input delay.
	Spectating bool
	// Restored is set for a player who came with the match that this server continues.
	Restored bool

	// askedName is the name that the person asked for.
	askedName string
	// entered is set once the player is in the present round.
	entered bool
	// left is the player's state when they left this round, until they enter it again.
	left []byte
	// leaving is set once the player's removal has begun, so that the game's Left may kick them again.
	leaving bool
	// heldUntil is the snapshot at which a Dropped player leaves, for the reason dropReason.
	heldUntil  int64
	dropReason session.Reason
	// breaksTies marks the person whose side counts if the network splits evenly: the
	// previous host, or the first voter after a hand-over. It is cleared when they connect.
	breaksTies bool
	franchise  franchise
	mail       mailbox
	// conn is nil for a bot, for a Dropped person, and for one whom a new host is waiting for.
	conn *connection
}

// A connection is the part of a person that ends when their session does.
type connection struct {
	peer     session.Peer
	identity session.PublicKey
	addr     netip.AddrPort
	stats    session.Stats
	stamp    stamp
	upload   upload
	// receipt is the last one sent.
	receipt receipt
	heir    heirState
	// pledge is the last commit that the person had agreed to when they connected.
	pledge termCount

	// These are nil until the client has entered the round. commands stays so in a game of None.
	feed     *replica.Feed
	commands commandQueue

	budget budget
	// snapshot is this tick's, until it is sent. The last one was that of lastSnapshot,
	// and a message waits on the client for that of awaitedSnapshot.
	snapshot                      []byte
	lastSnapshot, awaitedSnapshot int64
	partSerial                    uint8
	// commandOffset is the snapshots' tick less the last command that was run. It has been so since the tick offsetSince.
	commandOffset predict.Seq
	offsetSince   int64
}

// Connected reports whether the player is a person with a connection.
func (p *Player) Connected() bool { return p.conn != nil }

// Identity returns the key that a connected person has proved their own, or else zero.
func (p *Player) Identity() session.PublicKey {
	if p.conn == nil {
		return session.PublicKey{}
	}
	return p.conn.identity
}

// Addr returns the address from which a connected person joined, or else zero.
func (p *Player) Addr() netip.AddrPort {
	if p.conn == nil {
		return netip.AddrPort{}
	}
	return p.conn.addr
}

// Stats measures the player's connection, as of at most a quarter of a second ago.
func (p *Player) Stats() session.Stats {
	if p.conn == nil {
		return session.Stats{}
	}
	return p.conn.stats
}

// Feed returns what writes the player's snapshots, for [Rules.Filter].
// It is nil while the player is sent none, and is
// another one each time that the player enters a round or reconnects.
func (p *Player) Feed() *replica.Feed {
	if p.conn == nil {
		return nil
	}
	return p.conn.feed
}

// InputDelay returns for how long the player's commands are held back.
func (p *Player) InputDelay() time.Duration {
	if p.Feed() == nil || p.conn.commands == nil {
		return 0
	}
	return p.conn.commands.held()
}
