// Package match is the netcode of a client/server game, ready assembled. A game
// gives its rules as a [Game], and can then be played alone ([Game.Solo]), hosted
// ([Game.Host]), joined ([Game.Join]) and run as a dedicated server ([Game.Serve]).
//
// Each player has one entity of the game's type P, which commands of type C
// change, one command a tick. The client runs its own commands at once and the
// server has the last word. Everything else in the match is an entity too (see
// package replica), a message or a [Call]. A game whose players steer nothing,
// such as one of cards, uses [None] for both P and C.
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
	// MaxPlayers counts people and bots together.
	MaxPlayers = 4096
)

// maxContent is the most bytes of a round's content.
const maxContent = 64 << 20

// ErrFull is for [Rules.Admit] to return when the game has no free place.
var ErrFull = errors.New("the match is full")

// None is the P and the C of a Game whose players have no entity and give no commands.
type None struct{}

// A Game is what the server and the clients of one game have in common. P is a
// player's state, and C what a player does in one tick.
type Game[P comparable, C any] struct {
	// Name tells this game from others. A program of another Version is refused,
	// and so is one whose entities or messages differ.
	Name    string
	Version uint32
	// TickRate is the ticks a second, 60 if zero. Clients learn it from the server.
	TickRate int

	// Player and Command must come from the Registry that holds all the game's
	// entities. A game of [None] leaves them and Step out, and gives Schema instead.
	Player  *replica.Type[P]
	Command *replica.Type[C]
	Schema  *replica.Registry
	// Step runs one command. The server and the player's own client both call it,
	// the client often more than once, so it must depend on nothing that differs
	// between them; matchtest.CheckSteps tests that. Its result is rounded as Player's layout says.
	Step func(t Tick, player P, cmd C) P
	// Rules is called once for each server that this program starts; see [Server.Origin].
	Rules func(s *Server) Rules[P, C]

	// The rest is optional.

	// Predicted lists the entities that a client runs ahead together with its own
	// player, and rolls back when a snapshot comes. Step may use them in its Tick's World.
	Predicted []Predicted
	// Simulate advances the Predicted entities by one tick, after the commands.
	// Like Step it runs on both sides. It meets other players as the last snapshot
	// had them, so keep what they are steering in their state.
	Simulate func(t Tick, w *replica.World)
	// Projectiles lists what Step may launch. They are predicted and moved without being in Predicted.
	Projectiles []ProjectileType
	// Aims reports whether a command is a shot. Such a command carries the moment
	// that was on the player's screen, for [Server.SeenBy]. Several goroutines may call it at once.
	Aims func(cmd C) bool
	// Messages registers the game's own messages, such as chat, and its calls.
	Messages func(types *session.Types)
	// LoadsContent leaves it to the game to get ready for each round; see
	// [RoundBegan]. Otherwise a client downloads the content and enters at once.
	LoadsContent bool
	// Revision is for a game whose players may set its Version. Raise it when the
	// rules change, and two programs that differ in it refuse each other.
	Revision uint32
	// Replays says how the game's replays and saved games are stored; see [Recorder] and [Server.SaveGame].
	Replays ReplayFormat
}

// Rules are what the server alone decides. Every field is optional.
type Rules[P comparable, C any] struct {
	// Open is called first on every server. Its error is returned by Solo, Host or
	// Serve, and ends a client that was about to take the match over.
	Open func() error
	// Start begins a new match: it adds the first entities, or calls
	// [Server.NewRound]. A server that continues a match calls Restore instead.
	Start func()
	// Admit may change a request to join, or refuse it with an error that the
	// player is shown. With [ErrFull] the player's Reason has the code session.Full.
	Admit func(r *JoinRequest) error
	// Joined and Left tell of players, bots included, and come in pairs: on a server
	// that continues a match, Joined follows Restore for each [Player.Restored].
	// Left may set the player's Memo.
	Joined func(p *Player)
	Left   func(p *Player, why session.Reason)
	// Dropped tells that a person's connection has broken. Their place is held for
	// [Options.SeatHold], and then follows either Returned or Left.
	Dropped, Returned func(p *Player)
	// Spawn returns the first state of a player who enters a round.
	Spawn func(p *Player) P
	// Stepped follows each Step on the server. It is the place to judge a shot
	// that the command has fired, with [Server.SeenBy].
	Stepped func(p *Player, before, after P)
	// Update runs once a tick, after the commands and Simulate, unless the game is stopped.
	Update func()
	// Message is given each of the game's messages that has no handler; see [Handle].
	Message func(from *Player, msg wire.Message)

	// Autopilot gives a bot's command in every tick. It also stands in for a person whose commands have
	// not come for half a second, so that a stalled player still falls and can be hit.
	Autopilot func(p *Player) C
	// Run replaces Step and Simulate on the server, for a game that keeps its world
	// outside the entities. Such a game copies its world into the entities in Publish,
	// which runs before the snapshots of every tick, also while the game is stopped.
	Run     func(p *Player, t Tick, cmd C)
	Publish func()

	// Filter decides which filtered entities each player is sent, through
	// [Player.Feed]. It runs last before the snapshots of every tick. This is known
	// as interest management. If Filter is nil, it is [RangeFilter] with SightRange and Visible.
	Filter     func()
	SightRange float64
	Visible    func(viewer *Player, entity replica.ID) bool

	// Save and Restore turn host migration on. The players, the entities and the
	// [Tally] are carried over anyway, so Save returns only what the game keeps
	// outside them. It is called up to five times a second, and every player can read
	// the result. Restore is called in place of Start on a new host, and for a saved
	// game. If it fails on a new host, a new match starts.
	Save    func() []byte
	Restore func(saved, private []byte) error
	// SavePrivate returns what no player may read. It is sealed, as the filtered
	// and owned entities are. With [TakenOverInPart], Restore gets nil for it.
	SavePrivate func() []byte
	// TrustsGuests says that the players may read each other's hidden state, as in
	// a game that they play together. A guest who is left alone then lacks nothing.
	TrustsGuests bool
	// RebuildsEntities leaves the entities out of the saved state. Restore then adds
	// them anew, and Spawn is called for every player who enters or comes back.
	RebuildsEntities bool

	// Admin takes a command from [Game.Administer], and must answer it.
	// AdminRefused tells of an address that gave a wrong key.
	Admin        func(r *AdminRequest)
	AdminRefused func(from netip.Addr)

	// Describe completes the server's entry in the players' lists of servers.
	Describe func(info *discover.Info)
	// Closed is called last, with the mutex free, however the server stopped.
	Closed func()
}

// A Tick tells a game's Step or Simulate when and where it runs.
type Tick struct {
	// Number is the server's tick that the command is meant for. The client predicts
	// it, so what moves by the clock, such as a lift, can be part of Step.
	Number int64
	// Rate is the ticks a second.
	Rate int
	// Replayed is set when a client runs a tick again after a snapshot.
	// Sounds and effects belong to the first run only; see [Client.Stepped].
	Replayed bool
	// World holds the entities: on a client only those of [Game.Predicted].
	World *replica.World
	// Player is the ID of the player whose command Step runs.
	Player int
	// Level is what [Client.SetLevel] or [Server.SetLevel] was given in this round, or nil.
	Level any
	// Ahead is how many ticks a client has come past its newest snapshot. It is zero on the server.
	Ahead int

	predicted map[replica.Kind]selection
}

// Predicts reports whether the game predicts entities of a kind, so that Step may add them.
func (t Tick) Predicts(kind replica.Kind) bool {
	_, listed := t.predicted[kind]
	return listed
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

// hasAvatars reports whether the players have entities and give commands.
func (g *Game[P, C]) hasAvatars() bool { return g.Player != nil }

// noEntities is the Registry of a game that has only messages.
var noEntities replica.Registry

func (g *Game[P, C]) registry() *replica.Registry {
	if g.hasAvatars() {
		return g.Player.Registry()
	}
	return cmp.Or(g.Schema, &noEntities)
}

// messageTypes lists the game's own messages.
func (g *Game[P, C]) messageTypes() *session.Types {
	types := new(session.Types)
	if g.Messages != nil {
		g.Messages(types)
	}
	return types
}

func (g *Game[P, C]) check(opts Options, hasClient bool) error {
	_, none := any(g).(*Game[None, None])
	switch {
	case g.Name == "":
		return errors.New("match: Game.Name is empty: give the name of the game")
	case none && (g.Player != nil || len(g.Predicted)+len(g.Projectiles) > 0):
		return errors.New("match: a Game of None has no Player and predicts nothing: leave them out")
	case !none && (g.Player == nil || g.Command == nil):
		return errors.New("match: Game.Player or Game.Command is nil: describe both with replica.Define, or use match.None")
	case !none && (g.Player.Registry() != g.Command.Registry() || g.Schema != nil && g.Schema != g.Player.Registry()):
		return errors.New("match: Game.Player and Game.Command are in different Registries: define all types in one")
	case !none && g.Step == nil && hasClient:
		return errors.New("match: Game.Step is nil: give the function that runs one command")
	case opts.MaxPeople < 0 || opts.MaxPeople > MaxPlayers:
		return fmt.Errorf("match: Options.MaxPeople is %d: use 1 to %d", opts.MaxPeople, MaxPlayers)
	case opts.Link.Loss > 1:
		return fmt.Errorf("match: Options.Link.Loss is %v, but it is a share: write 0.1 for 10%%", opts.Link.Loss)
	case len(opts.JoinData) > MaxData:
		return fmt.Errorf("match: Options.JoinData has %d bytes; the limit is %d", len(opts.JoinData), MaxData)
	}
	return g.rate(opts).check()
}
