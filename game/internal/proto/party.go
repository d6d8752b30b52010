package proto

import (
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// registerPartyMessages adds what starting, voting, watching and results need.
func registerPartyMessages(t *session.Types) {
	session.Register[Lobby](t)
	session.Register[Watch](t)
	session.Register[CatchUp](t)
	session.Register[Arenas](t)
	session.Register[results.Match](t)
}

// Lobby is what the host and the players have arranged. It is sent whenever it changes.
type Lobby struct {
	// ReadyUp is set while the warm-up depends on the players being ready.
	ReadyUp bool
	// Locked is set while only the host can change who plays on which team.
	Locked bool
	// Voting is set if players may call votes.
	Voting bool
	// Paused is set while the host has paused the match. ResumeIn then counts
	// down the seconds to its going on, and is 0 until the host resumes it.
	Paused   bool
	ResumeIn int
	Poll     Poll
}

// A Poll is a vote that a player has called. Subject is empty while there is none.
type Poll struct {
	Caller, Subject string
	Yes, No, Needed int
	SecondsLeft     int
}

// Wire lays the message out.
func (m *Lobby) Wire(c *wire.Codec) {
	for _, flag := range []*bool{&m.ReadyUp, &m.Locked, &m.Voting, &m.Paused} {
		c.Bool(flag)
	}
	for _, count := range []*int{&m.ResumeIn, &m.Poll.Yes, &m.Poll.No, &m.Poll.Needed, &m.Poll.SecondsLeft} {
		wire.Uint(c, count)
	}
	c.String(&m.Poll.Caller, maxNameBytes)
	c.String(&m.Poll.Subject, maxLineBytes)
}

// Watch tells the server whom a spectator or a dead player follows, or sim.Nobody.
type Watch struct{ Slot int }

// Wire lays the message out.
func (m *Watch) Wire(c *wire.Codec) { wireSlot(c, &m.Slot) }

// CatchUp asks, once on each connection, for the Arenas and for the evening's
// results other than those that the client has.
type CatchUp struct{ Has []results.ID }

// Wire lays the message out.
func (m *CatchUp) Wire(c *wire.Codec) {
	wire.Slice(c, &m.Has, results.MaxEvening, func(c *wire.Codec, id *results.ID) { wire.Bits(c, id, 64) })
}

// MaxArenas is the most names in an Arenas.
const MaxArenas = 256

// Arenas names those that the players may vote for.
type Arenas struct{ Names []string }

// Wire lays the message out.
func (m *Arenas) Wire(c *wire.Codec) {
	wire.Slice(c, &m.Names, MaxArenas, func(c *wire.Codec, name *string) { c.String(name, maxLineBytes) })
}
