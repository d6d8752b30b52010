package proto

import (
	"github.com/lanfall-game/lanfall/game/internal/sim/tournament"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// registerPartyMessages adds what starting, voting, watching and results need.
func registerPartyMessages(t *session.Types) {
	session.Register[Lobby](t)
	session.Register[Personal](t)
	session.Register[Active](t)
	session.Register[Watch](t)
	session.Register[CatchUp](t)
	session.Register[results.Header](t)
	session.Register[results.Match](t)
	session.Register[Bracket](t)
	session.Register[Champion](t)
}

// Pause says why a match is paused.
type Pause uint8

// The reasons, each of which overrides those before it.
const (
	NotPaused Pause = iota
	// PausedForDuellist waits for somebody whose connection is lost.
	PausedForDuellist
	PausedByVote
	PausedByHost
)

// Lobby is what the host and the players have arranged. It is sent whenever it changes.
type Lobby struct {
	// ReadyUp is set while the warm-up depends on the players being ready.
	ReadyUp bool
	// Locked is set while only the host can change who plays on which team.
	Locked bool
	// Voting is set if players may call votes, and HasAdmin if the server takes an admin password.
	Voting, HasAdmin bool
	// ResumeIn counts down the seconds to the end of a Pause, and is 0 until the match is resumed.
	Pause    Pause
	ResumeIn int
	// Awaited names the duellists who are not there. In a tournament's warm-up, they lose in WalkoverIn seconds.
	Awaited    string
	WalkoverIn int
	// IdleSeconds is how long a player may give no input, or 0 for any time.
	IdleSeconds int
	// PagePort is that of the server's web page, or 0 if it has none.
	PagePort uint16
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
	for _, flag := range []*bool{&m.ReadyUp, &m.Locked, &m.Voting, &m.HasAdmin} {
		c.Bool(flag)
	}
	wire.Bits(c, &m.Pause, 2)
	wire.Uint(c, &m.PagePort)
	for _, count := range []*int{&m.ResumeIn, &m.WalkoverIn, &m.IdleSeconds, &m.Poll.Yes, &m.Poll.No, &m.Poll.Needed, &m.Poll.SecondsLeft} {
		wire.Uint(c, count)
	}
	wireText(c, &m.Awaited, MaxChat)
	wireText(c, &m.Poll.Caller, MaxName)
	wireText(c, &m.Poll.Subject, MaxChat)
}

// wireText carries a text of up to limit characters, which the reader gets clean.
func wireText(c *wire.Codec, text *string, limit int) {
	c.String(text, maxLineBytes)
	if c.Reading() {
		*text = wire.Clean(*text, limit)
	}
}

// MaxIgnored is how many people one player can mute for themselves, and MaxMuted the host for all.
const MaxIgnored, MaxMuted = 64, 256

// Personal is what concerns one player alone. It is sent whenever it changes.
type Personal struct {
	// IdleIn counts down the last seconds before the player is Idle, and is otherwise 0.
	IdleIn int
	Idle   bool
	// Ignored are the keys of those whom the player has muted, and Muted of those whom the host has.
	Ignored, Muted []uint64
}

// Wire lays the message out.
func (m *Personal) Wire(c *wire.Codec) {
	if c.Reading() {
		*m = Personal{}
	}
	wire.Uint(c, &m.IdleIn)
	c.Bool(&m.Idle)
	wire.Slice(c, &m.Ignored, MaxIgnored, WireKey)
	wire.Slice(c, &m.Muted, MaxMuted, WireKey)
}

// WireKey carries a player's Key.
func WireKey(c *wire.Codec, key *uint64) { wire.Bits(c, key, 64) }

// Active says that the player has touched a control. Commands cannot tell the
// server that, because a player who watches or is in a menu sends the same ones.
type Active struct{}

// Wire lays the message out.
func (*Active) Wire(*wire.Codec) {}

// Watch tells the server whom a spectator or a dead player follows, or sim.Nobody.
type Watch struct{ Slot int }

// Wire lays the message out.
func (m *Watch) Wire(c *wire.Codec) { wireSlot(c, &m.Slot) }

// CatchUp asks, once on each connection, for the Arenas, the Bracket, and the
// evening's header and results other than those that the client has.
type CatchUp struct{ Has []results.ID }

// Wire lays the message out.
func (m *CatchUp) Wire(c *wire.Codec) {
	wire.Slice(c, &m.Has, results.MaxEvening, func(c *wire.Codec, id *results.ID) { wire.Bits(c, id, 64) })
}

// Bracket is the tournament. It is sent whenever it changes.
type Bracket struct {
	tournament.Tournament
	// Current is the duel of the present match, and Next the one that is likely to
	// follow. Both index the Duels, or are tournament.None.
	Current, Next int
}

// Wire lays the message out.
func (m *Bracket) Wire(c *wire.Codec) {
	m.Tournament.Wire(c)
	for _, duel := range []*int{&m.Current, &m.Next} {
		wire.Bits(c, duel, 16)
		if c.Reading() && (*duel < 0 || *duel >= len(m.Duels)) {
			*duel = tournament.None
		}
	}
}

// Champion announces who has won a tournament, or the evening. Name is empty if no one person has.
type Champion struct {
	Name, Text string
	OfEvening  bool
}

// Wire lays the message out.
func (m *Champion) Wire(c *wire.Codec) {
	wireText(c, &m.Name, MaxName)
	wireText(c, &m.Text, MaxChat)
	c.Bool(&m.OfEvening)
}

// LogEntry is the announcement as a line of the log.
func (m *Champion) LogEntry() LogEntry {
	if m.OfEvening {
		return LogEntry{Kind: Finale, Player: m.Name, Text: m.Text}
	}
	return LogEntry{Kind: Crowned, Player: m.Name, Text: m.Text}
}
