// Package match is the netcode of a client/server game, ready assembled. A game
// gives its rules as a [Game], and can then be played alone ([Game.Solo]), hosted
// ([Game.Host]), joined ([Game.Join]) and run as a dedicated server ([Game.Serve]).
//
// Each player has one entity of the game's type P, which commands of type C
// change, one command a tick. The client runs its own commands at once and the
// server has the last word. Everything else in the match is an entity too (see
// package replica), or a message.
//
// A [Server] runs in a goroutine of its own. A mutex guards it and the game's
// state: every function in [Rules] is called with the mutex held, other
// goroutines take it with [Server.Do], and nothing does I/O under it. A [Client]
// belongs to the goroutine that calls its Update. With [Options.Manual] there
// is no goroutine and no clock at all; package matchtest uses that to play
// whole matches in virtual time.
package match

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/lanfall-game/lanfall/net/discover"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// The limits of a match.
const (
	MinTickRate, MaxTickRate = 20, 128
	// MaxName is the longest name of a player, in bytes.
	MaxName = 128
	// MaxData is the most bytes of join data, of a player's Info or Memo, and of a round's setup.
	MaxData = 2 << 10
)

const (
	// maxPlayers counts people and bots together.
	maxPlayers = 4096
	// maxContent is the most bytes of a round's content.
	maxContent = 64 << 20
)

// ErrFull is for [Rules.Admit] to return when the game has no free place.
var ErrFull = errors.New("the match is full")

// A Game is what the server and the clients of one game have in common. P is a
// player's state, and C what a player does in one tick.
type Game[P comparable, C any] struct {
	// Name tells this game from others. A program of another Version is refused,
	// and so is one whose entities or messages differ.
	Name    string
	Version uint32
	// TickRate is the ticks a second, 60 if zero. Clients learn it from the server.
	TickRate int

	// Player and Command must come from the Registry that holds all the game's entities.
	Player  *replica.Type[P]
	Command *replica.Type[C]
	// Step runs one command. The server and the player's own client both call it,
	// the client often more than once, so it must depend on nothing that differs
	// between them. Its result is rounded as Player's layout says.
	Step func(t Tick, player P, cmd C) P
	// Rules is called once for each server that this program starts.
	Rules func(s *Server) Rules[P, C]

	// The rest is optional.

	// Aims reports whether a command is a shot. Such a command carries the moment
	// that was on the player's screen, for [Server.SeenBy].
	Aims func(cmd C) bool
	// Projectiles lists what Step may launch.
	Projectiles []ProjectileType
	// Messages registers the game's own messages, such as chat.
	Messages func(types *session.Types)
	// LoadsContent leaves it to the game to get ready for each round; see
	// [RoundBegan]. Otherwise a client downloads the content and enters at once.
	LoadsContent bool
	// Replays says how the game's replays are stored; see [Recorder] and [Game.Playback].
	Replays ReplayFormat
}

// Rules are what the server alone decides. Every field is optional.
type Rules[P comparable, C any] struct {
	// Start begins a new match: it adds the first entities, or calls
	// [Server.NewRound]. It is not called on a server that takes a match over.
	Start func()
	// Admit may change a request to join, or refuse it with an error that the
	// player is shown. With [ErrFull] the player's Reason has the code session.Full.
	Admit func(r *JoinRequest) error
	// Joined and Left tell of players, bots included. Left may set the player's Memo.
	Joined func(p *Player)
	Left   func(p *Player, why session.Reason)
	// Spawn returns the first state of a player who enters a round.
	Spawn func(p *Player) P
	// Stepped follows each Step on the server. It is the place to judge a shot
	// that the command has fired, with [Server.SeenBy].
	Stepped func(p *Player, before, after P)
	// Update runs once a tick, after the commands, unless the match is paused.
	Update func()
	// Message handles one of the game's messages. The next message reuses msg.
	Message func(from *Player, msg wire.Message)

	// Autopilot gives a bot's command in every tick. It also stands in for a person whose commands have
	// not come for half a second, so that a stalled player still falls and can be hit.
	Autopilot func(p *Player) C
	// Run replaces Step on the server, for a game that keeps its world outside the
	// entities. Such a game copies its world into the entities in Publish, which runs
	// before the snapshots of every tick, also while the match is paused.
	Run     func(p *Player, t Tick, cmd C)
	Publish func()

	// An entity whose layout has a Position is sent to a player only within
	// SightRange of the player's own, if that is not zero, and only while Visible
	// says so, if that is set. This is known as interest management.
	SightRange float64
	Visible    func(viewer *Player, entity replica.ID) bool

	// Save and Restore turn host migration on. The players, the entities and the
	// [Tally] are carried over anyway, so Save returns only what the game keeps
	// outside them. It is called five times a second, and every player can read
	// the result. Restore is called on the new host in place of Start; if it fails,
	// a new match starts.
	Save    func() []byte
	Restore func(saved, private []byte) error
	// SavePrivate returns what only the next two hosts are sent, as the filtered
	// entities are. If neither of them takes over, Restore gets nil for it.
	SavePrivate func() []byte
	// RebuildsEntities leaves the entities out of the saved state. Restore then adds
	// them anew, and Spawn is called for every player who enters or comes back.
	RebuildsEntities bool
	// Merged is called when the Tally has gained counts that were made under another host.
	Merged func()

	// Admin takes a command from [Game.Administer], and must answer it.
	// AdminRefused tells of an address that gave a wrong key.
	Admin        func(r *AdminRequest)
	AdminRefused func(from netip.Addr)

	// Describe completes the server's entry in the players' lists of servers.
	Describe func(info *discover.Info)
	// Closed is called last, with the mutex free, however the server stopped.
	Closed func()
}

// A Tick tells a game's Step when its command runs.
type Tick struct {
	// Number is the server's tick that the command is meant for. The client predicts
	// it, so what moves by the clock, such as a lift, can be part of Step.
	Number int64
	// Rate is the ticks a second.
	Rate int
	// Replayed is set when a client runs a command again after a correction.
	// Sounds and effects belong to the first run only.
	Replayed bool

	launcher *launcher
}

// Seconds returns the length of the tick.
func (t Tick) Seconds() float64 { return 1 / float64(t.Rate) }

// Ticks returns the whole number of ticks that is nearest to d.
func (t Tick) Ticks(d time.Duration) int { return int(tickRate(t.Rate).ticks(d)) }

// A tickRate is a number of ticks a second.
type tickRate int

func (r tickRate) period() time.Duration { return time.Second / time.Duration(r) }

func (r tickRate) ticks(d time.Duration) int64 { return int64((d + r.period()/2) / r.period()) }

func (r tickRate) check() error {
	if r < MinTickRate || r > MaxTickRate {
		return fmt.Errorf("match: a tick rate of %d: use %d to %d", r, MinTickRate, MaxTickRate)
	}
	return nil
}

func (g *Game[P, C]) rate(opts Options) tickRate {
	return tickRate(cmp.Or(opts.TickRate, g.TickRate, 60))
}

func (g *Game[P, C]) check(opts Options, hasClient bool) error {
	switch {
	case g.Name == "":
		return errors.New("match: Game.Name is empty: give the name of the game")
	case g.Player == nil || g.Command == nil:
		return errors.New("match: Game.Player or Game.Command is nil: describe both with replica.Define")
	case g.Player.Registry() != g.Command.Registry():
		return errors.New("match: Game.Player and Game.Command are in different Registries: define all types in one")
	case g.Step == nil && hasClient:
		return errors.New("match: Game.Step is nil: give the function that runs one command")
	case opts.Link.Loss > 1:
		return fmt.Errorf("match: Options.Link.Loss is %v, but it is a share: write 0.1 for 10%%", opts.Link.Loss)
	case len(opts.JoinData) > MaxData:
		return fmt.Errorf("match: Options.JoinData has %d bytes; the limit is %d", len(opts.JoinData), MaxData)
	}
	return g.rate(opts).check()
}
