// Package proto defines the messages between Lanfall's server and its clients,
// and what players may write in them.
//
// A connection runs: Hello; Roster and Setup; perhaps WantArena and ArenaFile;
// Ready; Start; then Input and Snapshot every tick. Each new match begins again
// at Setup, with the next Epoch.
package proto

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Types lists the messages. Their order is part of the protocol.
func Types() *session.Types {
	t := new(session.Types)
	session.Register[Input](t)
	session.Register[Snapshot](t)
	session.Register[Hello](t)
	session.Register[Roster](t)
	session.Register[Gone](t)
	session.Register[Setup](t)
	session.Register[WantArena](t)
	session.Register[ArenaFile](t)
	session.Register[Ready](t)
	session.Register[Start](t)
	session.Register[Deed](t)
	session.Register[Chat](t)
	session.Register[Notice](t)
	session.Register[JoinTeam](t)
	session.Register[Ballot](t)
	session.Register[Vote](t)
	migrate.Register(t)
	return t
}

// Epoch numbers a server's matches, so that late messages of one are not taken
// for the next's.
type Epoch uint32

// Stamp is the end of an Epoch, for the messages that are sent every tick.
type Stamp uint8

const stampBits = 3

// Stamp returns the epoch's short form.
func (e Epoch) Stamp() Stamp { return Stamp(e % (1 << stampBits)) }

// MaxCommands is how many commands one Input repeats: over half a second's.
const MaxCommands = 40

// Input is a client's unconfirmed commands, sent every tick.
type Input struct {
	Stamp    Stamp
	Ack      replica.Ack
	First    predict.Seq
	Commands []entities.Command
}

// Wire lays the message out.
func (m *Input) Wire(c *wire.Codec) {
	wire.Bits(c, &m.Stamp, stampBits)
	m.Ack.Wire(c)
	wire.Bits(c, &m.First, 16)
	entities.WireCommands(c, &m.Commands, MaxCommands)
}

// Snapshot is what has changed in the world, from a replica.Feed.
type Snapshot struct {
	Stamp Stamp
	Data  []byte
}

// Wire lays the message out.
func (m *Snapshot) Wire(c *wire.Codec) {
	wire.Bits(c, &m.Stamp, stampBits)
	c.Rest(&m.Data)
}

// Hello is a client's first message.
type Hello struct {
	Name   string
	Colour uint8
}

// Wire lays the message out.
func (m *Hello) Wire(c *wire.Codec) {
	c.String(&m.Name, maxNameBytes)
	wire.Bits(c, &m.Colour, 8)
}

// Member is a person or a bot in the match.
type Member struct {
	Slot int
	Hello
	// Host marks the person whose program runs the server.
	Bot, Host bool
}

// Roster adds members. The first one that a client gets lists everybody, and
// ends with the client itself.
type Roster struct{ Members []Member }

// Wire lays the message out.
func (m *Roster) Wire(c *wire.Codec) {
	wire.Slice(c, &m.Members, sim.MaxSeats, func(c *wire.Codec, member *Member) {
		wireSlot(c, &member.Slot)
		member.Wire(c)
		c.Bool(&member.Bot)
		c.Bool(&member.Host)
	})
}

// wireSlot carries a slot below sim.MaxSeats, or sim.Nobody.
func wireSlot(c *wire.Codec, slot *int) {
	somebody := *slot != sim.Nobody
	c.Bool(&somebody)
	if !somebody {
		*slot = sim.Nobody
		return
	}
	number := uint16(*slot)
	wire.Bits(c, &number, 10)
	*slot = int(number)
}

// Gone takes a member off the roster.
type Gone struct {
	Slot   int
	Reason string
}

// Wire lays the message out.
func (m *Gone) Wire(c *wire.Codec) {
	wireSlot(c, &m.Slot)
	c.String(&m.Reason, maxLineBytes)
}

// Setup announces a match. The client answers Ready once it has the arena.
type Setup struct {
	Epoch         Epoch
	Server, Arena string
	Hash          [32]byte
	Mode          entities.Mode
	ScoreLimit    int
	// TimeLimit is in ticks.
	TimeLimit int64
}

// Wire lays the message out.
func (m *Setup) Wire(c *wire.Codec) {
	wire.Uint(c, &m.Epoch)
	c.String(&m.Server, maxLineBytes)
	c.String(&m.Arena, maxLineBytes)
	c.Array(m.Hash[:])
	wire.Bits(c, &m.Mode, 2)
	wire.Uint(c, &m.ScoreLimit)
	wire.Uint(c, &m.TimeLimit)
}

// WantArena asks for the arena of a Setup.
type WantArena struct{ Epoch Epoch }

// Wire lays the message out.
func (m *WantArena) Wire(c *wire.Codec) { wire.Uint(c, &m.Epoch) }

// ArenaFile is a compressed arena, sent in bulk.
type ArenaFile struct {
	Epoch  Epoch
	Packed []byte
}

// Wire lays the message out.
func (m *ArenaFile) Wire(c *wire.Codec) {
	wire.Bits(c, &m.Epoch, 32)
	c.Bytes(&m.Packed, arena.MaxPacked)
}

// Ready asks for a place in the match of a Setup.
type Ready struct{ Epoch Epoch }

// Wire lays the message out.
func (m *Ready) Wire(c *wire.Codec) { wire.Uint(c, &m.Epoch) }

// Start answers Ready: snapshots follow, from Tick on.
type Start struct {
	Epoch Epoch
	Tick  int64
}

// Wire lays the message out.
func (m *Start) Wire(c *wire.Codec) {
	wire.Uint(c, &m.Epoch)
	wire.Uint(c, &m.Tick)
}

// Deed is a kill or something done to a flag, as in sim.News.
type Deed struct {
	Kind        sim.NewsKind
	Slot, Other int
	Weapon      entities.Weapon
	Team        entities.Team
}

// Wire lays the message out.
func (m *Deed) Wire(c *wire.Codec) {
	wire.Bits(c, &m.Kind, 3)
	wireSlot(c, &m.Slot)
	wireSlot(c, &m.Other)
	wire.Bits(c, &m.Weapon, 2)
	wire.Bits(c, &m.Team, 2)
}

// Chat is a line of talk. The server fills in Slot, and uses sim.Nobody for itself.
type Chat struct {
	Slot int
	Team bool
	Text string
}

// Wire lays the message out.
func (m *Chat) Wire(c *wire.Codec) {
	wireSlot(c, &m.Slot)
	c.Bool(&m.Team)
	c.String(&m.Text, maxLineBytes)
}

// Notice is the server explaining something to a player.
type Notice struct {
	Text string
	// Result marks the one that says who has won.
	Result bool
}

// Wire lays the message out.
func (m *Notice) Wire(c *wire.Codec) {
	c.String(&m.Text, maxLineBytes)
	c.Bool(&m.Result)
}

// JoinTeam asks to change sides, as sim.World.SetTeam reads it.
type JoinTeam struct{ Team entities.Team }

// Wire lays the message out.
func (m *JoinTeam) Wire(c *wire.Codec) { wire.Bits(c, &m.Team, 2) }

// Ballot lists the arenas to vote on when a match is over.
type Ballot struct{ Arenas []string }

// Wire lays the message out.
func (m *Ballot) Wire(c *wire.Codec) {
	wire.Slice(c, &m.Arenas, entities.MaxBallot, func(c *wire.Codec, name *string) { c.String(name, maxLineBytes) })
}

// Vote picks an entry of the Ballot.
type Vote struct{ Choice uint8 }

// Wire lays the message out.
func (m *Vote) Wire(c *wire.Codec) { wire.Bits(c, &m.Choice, 2) }
