// Package client is Lanfall's side of a match.Client, with no window: it turns
// controls into commands, and what the server sends into frames to draw.
//
// It reads no clock and starts no goroutine of its own accord. A Client belongs
// to one goroutine at a time.
package client

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/client/spectate"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/results"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Arenas finds and keeps arenas, as arena.Library does.
type Arenas interface {
	Find(hash [32]byte) (*arena.Arena, bool)
	Keep(name string, hash [32]byte, packed []byte) (*arena.Arena, error)
}

// Options say who plays, and how.
type Options struct {
	Name   string
	Colour uint8
	// Spectator joins to watch, which takes no player's place.
	Spectator bool
	Arenas    Arenas
	// OnResult, if set, is given each finished match of the evening, and OnEvening each change to its header. They must not block.
	OnResult  func(*results.Match)
	OnEvening func(results.Header)
	// Pilot, if set, gives the command of each tick in place of Control.
	Pilot func(*Client) entities.Command
	// AwaitPrepared keeps the player out of each match until Prepared is called.
	AwaitPrepared bool
	// Impatient ends the client when the server is lost and has no heir, instead of waiting for its return.
	Impatient bool
	// Background runs slow work, such as loading an arena. If nil, that
	// happens in a new goroutine.
	Background func(job func())
}

// Complete adds the player to the options of package match.
func (o Options) Complete(opts match.Options) match.Options {
	opts.Player, opts.JoinData = proto.CleanName(o.Name), proto.Profile{Colour: o.Colour, Spectator: o.Spectator}.Bytes()
	return opts
}

// Switches turn the client's latency techniques on.
type Switches struct {
	match.Techniques
	// Ghosts outlines where the server last had everybody.
	Ghosts bool
}

// Stage is how far a client has come.
type Stage = match.Stage

// The stages. A new match goes back to Loading, and a new server to Connecting.
const (
	Connecting  = match.Connecting
	Downloading = match.Downloading
	Loading     = match.Loading
	Playing     = match.Playing
	Ended       = match.Ended
)

// Totals count from the start of the client.
type Totals = match.Totals

// Client is one player's part in a match.
type Client struct {
	// Switches may be changed at any time.
	Switches Switches
	// Camera is how the player watches while not playing. It too may be changed at any time.
	Camera spectate.Camera
	// Net is the connection.
	Net *proto.Client

	options Options
	// err is why the client has ended for a reason of its own.
	err error
	now time.Time
	// admitted is set once the server has first let the player in.
	admitted bool

	loader  loader
	roster  roster
	notices notices
	party   party
	watcher watcher
	lesson  lesson
	replays Replays
	input   inputSampler
	meter   meter
	effects effectQueue
	frame   Frame
	// clock is the seconds of play so far, without the pauses, as of framedAt.
	clock      float64
	framedAt   time.Time
	matchClock matchClock
	ballot     []proto.Offer
	vote       int

	// replaying is set in a Playback, which keeps the clock itself.
	replaying bool

	// round is nil until the match's arena is loaded.
	round *round
	// nextCommand is c.command, kept so that Update does not allocate.
	nextCommand func() entities.Command
}

// Connect returns a Client of the match that start starts or joins. start is
// given the game with the client's choice of predicted enemies added.
func Connect(game proto.Game, opts Options, start func(proto.Game) (*proto.Client, error)) (*Client, error) {
	if opts.Background == nil {
		opts.Background = func(job func()) { go job() }
	}
	c := &Client{options: opts, roster: roster{me: sim.Nobody}, vote: NoVote, Camera: spectate.NewCamera()}
	c.party.client = c
	c.watcher.client = c
	c.lesson.client = c
	c.loader.client = c
	c.notices.client = c
	c.nextCommand = c.command
	game.Predicted = append(slices.Clip(game.Predicted), match.Unseen(match.PredictIf(entities.Figures, c.couldBlock)))
	var err error
	c.Net, err = start(game)
	if err != nil {
		return nil, err
	}
	c.Switches.Techniques = c.Net.Techniques
	c.Net.Stepped = func(before, after entities.Self) { c.round.own.stepped(&before.Player, &after.Player) }
	return c, nil
}

// couldBlock picks the figures that could soon stand in the player's way.
func (c *Client) couldBlock(_ match.Member, figure entities.Figure) bool {
	if !c.round.rules.Blocking || figure.Dead || figure.Slot == c.roster.me || c.roster.isMate(figure.Slot) {
		return false
	}
	// Two players close in on each other for as long as the prediction runs ahead.
	const reach = sim.BlockReach + sim.RunSpeed
	return figure.Pos.Dist(sim.Position(&c.round.own.confirmed.Player)) < reach
}

// Stage returns how far the client has come.
func (c *Client) Stage() Stage {
	if c.err != nil {
		return Ended
	}
	return c.Net.Stage()
}

// Err returns why the client has Ended: a session.Reason, or a fault of its own.
func (c *Client) Err() error {
	if c.err != nil {
		return c.err
	}
	return c.Net.Err()
}

// Update reads the network, runs the ticks that are due and writes the network.
// Call it by Next at the latest.
func (c *Client) Update(now time.Time) {
	if c.Stage() == Ended {
		return
	}
	c.now, c.Net.Techniques = now, c.Switches.Techniques
	c.loader.follow()
	for ev := range c.Net.Update(now, c.nextCommand) {
		c.handle(ev)
		if c.err != nil {
			return
		}
	}
	var reason session.Reason
	switch c.Stage() {
	case Playing:
		c.meter.sample(now, c.Net)
		c.lesson.follow()
		c.party.update(now)
	case Ended:
		if errors.As(c.Err(), &reason) {
			c.notices.reportParting(reason)
		}
	}
}

// Next returns when Update has work to do even if nothing arrives.
func (c *Client) Next() time.Time { return c.Net.Next() }

// End stops the client, for a reason that Err will return. It still has to be closed.
func (c *Client) End(why error) {
	if c.Stage() != Ended {
		c.err = why
	}
}

// A failure is a fault on this player's machine, which the others are told of.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// Fail is End for a fault on this machine, such as an arena that cannot be drawn.
func (c *Client) Fail(why error) { c.End(failure{why}) }

// Close leaves the match. A host hands it over if it can.
func (c *Client) Close() error {
	if f := (failure{}); errors.As(c.err, &f) {
		return c.Net.CloseWith(wire.Clean(f.Error(), proto.MaxChat))
	}
	return c.Net.Close()
}

func (c *Client) handle(ev match.Event) {
	switch ev.Kind {
	case match.Snapshot:
		// The round may have ended later in the same Update.
		if c.Net.Stage() == Playing {
			c.round.readSnapshot()
			c.notices.interruption = ""
		}
	case match.Message:
		c.receive(ev.Message)
	case match.Undelivered:
		c.undelivered(ev.Message)
	case match.PlayerDropped:
		c.notices.dropped(ev.Player)
	case match.PlayerReturned:
		c.notices.returned(ev.Player)
	case match.PlayerJoined, match.PlayerChanged:
		c.notices.joined(ev)
		if ev.Kind == match.PlayerJoined && ev.Player.ID == c.roster.me {
			c.party.catchUp()
			c.askForRole()
		}
	case match.PlayerLeft:
		c.notices.left(ev.Player.ID, ev.Reason.Text)
	case match.RoundBegan:
		c.round, c.ballot = nil, nil
		if err := c.loader.begin(); err != nil {
			c.End(fmt.Errorf("the server sent something that this game cannot use (%w); check that both run the same release", err))
		}
	case match.Downloaded:
		c.loader.unpack()
	case match.ReplayArrived, match.HighlightArrived:
		c.replays.receive(ev)
	case match.Lost:
		c.lesson.disconnected()
		c.loader.loaded, c.round = nil, nil
		c.matchClock.reconnected = true
		c.notices.lost(ev.Reason, ev.Heir)
		if ev.Heir == "" && c.options.Impatient {
			c.End(ev.Reason)
		}
	case match.Moving:
		c.notices.found(ev.Heir)
	case match.Promoted:
		c.notices.moveTo(c.Name())
		if errors.Is(ev.Err, match.ErrIncomplete) {
			c.Note("The scores are kept, but nobody else was left to bring back the positions.")
		} else if ev.Err != nil {
			c.Note("The old match could not be taken up, so a new one begins.")
		}
	}
}

// askForRole is for a program that has taken up a held place, as a reloaded page does. The place
// is as the program before left it, which may have watched where this one plays. For anybody else it changes nothing.
func (c *Client) askForRole() {
	switch {
	case c.admitted:
	case c.options.Spectator:
		c.JoinTeam(entities.Spectator)
	default:
		c.JoinTeam(entities.Free)
	}
	c.admitted = true
}

func (c *Client) receive(message wire.Message) {
	switch msg := message.(type) {
	case *proto.Ballot:
		c.ballot = slices.Clone(msg.Offers)
	case *proto.GameEvent:
		c.notices.witness(msg)
	case *proto.Classroom:
		c.lesson.setRoom(*msg)
	case *proto.ShotReport:
		c.lesson.judge(msg)
	case *proto.SightReport:
		c.lesson.see(msg)
	case *proto.Chat:
		c.notices.hear(msg)
	case *proto.Notice:
		if !msg.Result {
			c.Note(msg.Text)
			break
		}
		// The screen has its own way to show a result.
		c.notices.record(Line{LogEntry: proto.LogEntry{Kind: proto.Ended, Text: wire.Clean(msg.Text, proto.MaxChat), Result: c.party.latest}}, false)
	default:
		c.party.receive(msg)
	}
}

// undelivered deals with a request that was lost with a host. Chat is not sent
// again, because the others may have read it.
func (c *Client) undelivered(message wire.Message) {
	switch msg := message.(type) {
	case *proto.Chat:
		c.Note("This may not have arrived: " + msg.Text)
	case *proto.Vote:
		if int(msg.Choice) == c.vote {
			c.send(msg)
		}
	}
}

// PlayAlone has a player whose Frame is Alone go on without the others.
func (c *Client) PlayAlone() { c.Net.PlayAlone() }

// HostableArena returns the arena that the player would take the match over in.
// While the next one is being loaded, that is the one before.
func (c *Client) HostableArena() *arena.Arena { return c.loader.hostable }

// command is the next tick's.
func (c *Client) command() (cmd entities.Command) {
	p := c.Self()
	if c.options.Pilot != nil {
		cmd = c.options.Pilot(c)
		if c.framedAt.IsZero() {
			// A pilot that draws nothing aims at the newest snapshot.
			c.Net.SetSeen(float64(c.Net.View().Tick()))
		}
	} else {
		cmd = c.input.command(c.now, &p)
	}
	// A command keeps to what the player is known to have. Otherwise a pickup that
	// the client has not yet heard of would make the server do what was not predicted.
	if !p.Owns(cmd.Weapon) {
		cmd.Weapon = p.Weapon
	}
	cmd.Fire = cmd.Fire && (p.Status != entities.Alive || p.CanFire(cmd.Weapon))
	return cmd
}

// Self returns the player as predicted. It is the zero Player outside a match.
func (c *Client) Self() entities.Player {
	predicted, _ := c.Net.State()
	return predicted.Player
}

// Totals returns the counts so far.
func (c *Client) Totals() Totals { return c.Net.Totals() }

// Prepared says that the window can draw an arena; see Options.AwaitPrepared.
func (c *Client) Prepared(a *arena.Arena) { c.loader.prepared = a }

// Arena returns the arena of the match, or nil until it is loaded.
func (c *Client) Arena() *arena.Arena { return c.loader.arena }

// send queues a request. It fails only on a dead link, which Update reports.
func (c *Client) send(msg wire.Message) { _ = c.Net.Send(msg) }

// Say sends a line of chat, to everybody or to the team.
func (c *Client) Say(text string, team bool) {
	c.send(&proto.Chat{Slot: sim.Nobody, Team: team, Text: wire.Clean(text, proto.MaxChat)})
}

// JoinTeam asks to play for a team, for whichever needs it (Free), or to watch.
func (c *Client) JoinTeam(team entities.Team) { c.send(&proto.JoinTeam{Team: team}) }

// Vote picks an entry of the ballot.
func (c *Client) Vote(choice int) {
	if choice >= 0 && choice < len(c.ballot) && choice != c.vote {
		c.vote = choice
		c.send(&proto.Vote{Choice: uint8(choice)})
	}
}

// Note adds a sentence to the player's messages.
func (c *Client) Note(text string) {
	c.notices.record(Line{LogEntry: proto.LogEntry{Kind: proto.Info, Text: wire.Clean(text, proto.MaxChat)}}, true)
}

// TakeLog returns what has happened since the last call.
func (c *Client) TakeLog() []proto.LogEntry {
	entries := c.notices.unread
	c.notices.unread = nil
	return entries
}

// Name returns the player's name, as the server made it distinct.
func (c *Client) Name() string {
	if name, _ := c.roster.who(c.roster.me); name != "" {
		return name
	}
	return proto.CleanName(c.options.Name)
}
