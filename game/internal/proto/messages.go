// Package proto is what Lanfall's server and clients have in common: the
// messages that package match carries between them beside the entities, and the
// rules for what players may write.
package proto

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// The types of package match, for this game.
type (
	Game   = match.Game[entities.Self, entities.Command]
	Rules  = match.Rules[entities.Self, entities.Command]
	Client = match.Client[entities.Self, entities.Command]
)

// revision rises with each release whose rules differ from those of the one before.
const revision = 1

// NewGame describes Lanfall to package match. Package client adds which enemies
// are predicted, and package server gives the Rules.
func NewGame(name string, version uint32) Game {
	return Game{
		Name: name, Version: version, Revision: revision, Player: entities.Selves, Command: entities.Commands, LoadsContent: true, Replays: replayFormat,
		Step: step, Simulate: simulate, Predicted: []match.Predicted{entities.Movers},
		Aims: func(cmd entities.Command) bool { return cmd.Fire },
		Messages: func(t *session.Types) {
			session.Register[GameEvent](t)
			session.Register[Chat](t)
			session.Register[Notice](t)
			session.Register[JoinTeam](t)
			session.Register[Ballot](t)
			session.Register[Vote](t)
			session.Register[PhaseChange](t)
			registerPartyMessages(t)
			registerArenaMessages(t)
			registerLessonMessages(t)
		},
	}
}

// Profile is what a player tells the server on joining, and the server tells everybody.
type Profile struct {
	// Colour indexes scene.Paints.
	Colour uint8
	// Spectator asks to watch, which takes no player's place.
	Spectator bool
}

// Wire lays the profile out.
func (p *Profile) Wire(c *wire.Codec) {
	wire.Bits(c, &p.Colour, 8)
	c.Bool(&p.Spectator)
}

// Bytes encodes the profile as join data, or as a member's Info.
func (p Profile) Bytes() []byte {
	b, _ := wire.Marshal(&p) // every value fits
	return b
}

// ReadProfile is the inverse of Bytes. What cannot be read is the zero Profile.
func ReadProfile(b []byte) (p Profile) {
	if wire.Unmarshal(b, &p) != nil {
		return Profile{}
	}
	return p
}

// Setup describes a match. It travels as the setup of a round, whose content is the arena.
type Setup struct {
	Server, Arena string
	Rules         sim.Rules
}

// Wire lays the setup out.
func (m *Setup) Wire(c *wire.Codec) {
	c.String(&m.Server, maxLineBytes)
	c.String(&m.Arena, maxLineBytes)
	m.Rules.Wire(c)
}

// wireSlot carries a slot below sim.MaxSeats, or sim.Nobody. A slot is a player's ID in package match.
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

// GameEvent is a kill, a medal, the start or end of a round, or something done to a flag; see sim.Event.
type GameEvent struct {
	Kind        sim.EventKind
	Slot, Other int
	Weapon      entities.Weapon
	Team        entities.Team
	Cause       sim.Cause
	Health      uint8
}

// Wire lays the message out.
func (m *GameEvent) Wire(c *wire.Codec) {
	wire.Bits(c, &m.Kind, 4)
	wireSlot(c, &m.Slot)
	wireSlot(c, &m.Other)
	wire.Bits(c, &m.Weapon, 4)
	wire.Bits(c, &m.Team, 2)
	wire.Bits(c, &m.Cause, 3)
	wire.Bits(c, &m.Health, 8)
	if m.Kind >= sim.EventKinds || m.Weapon >= entities.AllWeapons || m.Cause >= sim.Causes {
		c.Fail(wire.ErrRange)
	}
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

// Ballot lists the matches to vote on when one is over.
type Ballot struct{ Offers []Offer }

// An Offer is a match on the Ballot.
type Offer struct {
	Card
	Mode entities.Mode
	// Stay marks the match that has just been played.
	Stay bool
}

// Wire lays the message out.
func (m *Ballot) Wire(c *wire.Codec) {
	wire.Slice(c, &m.Offers, entities.MaxBallot, func(c *wire.Codec, o *Offer) {
		o.Wire(c)
		WireMode(c, &o.Mode)
		c.Bool(&o.Stay)
	})
}

// WireMode carries a mode in a byte, and refuses one that does not exist.
func WireMode(c *wire.Codec, mode *entities.Mode) {
	wire.Bits(c, mode, 8)
	if *mode >= entities.AllModes {
		c.Fail(wire.ErrRange)
	}
}

// Vote picks an entry of the Ballot.
type Vote struct{ Choice uint8 }

// Wire lays the message out.
func (m *Vote) Wire(c *wire.Codec) { wire.Bits(c, &m.Choice, 2) }
