package proto

import (
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// registerArenaMessages adds what choosing arenas and passing them to an heir need.
func registerArenaMessages(t *session.Types) {
	session.Register[Arenas](t)
	session.Register[AskCard](t)
	session.Register[Card](t)
	session.Register[ArenaPart](t)
	session.Register[ArenaKept](t)
}

// MaxArenas is the most names in an Arenas.
const MaxArenas = 256

// Arenas names those that the players may vote for.
type Arenas struct{ Names []string }

// Wire lays the message out.
func (m *Arenas) Wire(c *wire.Codec) {
	wire.Slice(c, &m.Names, MaxArenas, func(c *wire.Codec, name *string) { wireText(c, name, MaxServerName) })
}

// AskCard asks for the Card of one of the Arenas.
type AskCard struct{ Name string }

// Wire lays the message out.
func (m *AskCard) Wire(c *wire.Codec) { wireText(c, &m.Name, MaxServerName) }

// ArenaPartSize is the most Data in an ArenaPart.
const ArenaPartSize = 16 << 10

// An ArenaPart is a piece of a packed arena that a host sends to the heir. The pieces come in order.
type ArenaPart struct {
	Hash         [32]byte
	Offset, Size int
	Data         []byte
}

// Wire lays the message out.
func (m *ArenaPart) Wire(c *wire.Codec) {
	c.Array(m.Hash[:])
	wire.Uint(c, &m.Offset)
	wire.Uint(c, &m.Size)
	c.Bytes(&m.Data, ArenaPartSize)
	if m.Size > arena.MaxPacked || m.Offset > m.Size-len(m.Data) {
		c.Fail(wire.ErrRange)
	}
}

// ArenaKept answers the last ArenaPart of an arena, once the heir has tried to store it.
type ArenaKept struct{ Hash [32]byte }

// Wire lays the message out.
func (m *ArenaKept) Wire(c *wire.Codec) { c.Array(m.Hash[:]) }
