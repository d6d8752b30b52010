// Package client is a player's end of a match, with no window: it sends
// commands, predicts their result, and turns snapshots into frames to draw.
//
// It reads no clock and starts no goroutine of its own accord. A Client belongs
// to one goroutine at a time.
package client

import (
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Link is the client's end of the network: a session.Client, or a layer over one.
type Link interface {
	Poll(now time.Time) iter.Seq[session.Event]
	Send(ch session.Channel, msg wire.Message) error
	Flush(now time.Time)
	Stats() session.Stats
}

// Arenas finds and keeps arenas, as arena.Library does.
type Arenas interface {
	Find(hash [32]byte) (*arena.Arena, bool)
	Keep(name string, hash [32]byte, packed []byte) (*arena.Arena, error)
}

// Options say who plays, and how.
type Options struct {
	Name   string
	Colour uint8
	Arenas Arenas
	// Pilot, if set, gives the command of each tick in place of Control.
	Pilot func(*Client) entities.Command
	// AwaitPrepared keeps the player out of each match until Prepared is called.
	AwaitPrepared bool
	// Background runs slow work, such as loading an arena. If nil, that
	// happens in a new goroutine.
	Background func(job func())
}

// Switches turn the client's latency techniques on.
type Switches struct {
	// Prediction moves the player at once, not a round trip later.
	Prediction bool
	// Interpolation draws others between snapshots, and DeadReckoning carries
	// them on when snapshots are missing.
	Interpolation, DeadReckoning bool
	// Ghosts outlines where the server last had everybody.
	Ghosts bool
}

// Stage is how far a client has come.
type Stage uint8

// The stages. A new match goes back to Loading, and a new server to Connecting.
const (
	Connecting Stage = iota
	Downloading
	Loading
	Playing
	Ended
)

// Client is one player's connection to a match.
type Client struct {
	// Switches may be changed at any time.
	Switches Switches

	link    Link
	options Options
	stage   Stage
	err     error
	now     time.Time
	// interruption says why play has stopped, until it goes on.
	interruption string
	// born and framedAt are the times of the first frame and the latest.
	born, framedAt time.Time

	roster roster
	setup  proto.Setup
	// arena is the Setup's, once loaded; prepared is the one that the window can draw.
	arena, prepared *arena.Arena
	loaded          chan loadResult
	readySent       bool
	ballot          []string
	vote            int

	// game is nil until the match starts for this client.
	game    *game
	hands   hands
	journal journal
	meter   meter
	effects []scene.Effect
	frame   Frame
}

// New returns a Client that joins over link. The caller closes the link.
func New(link Link, opts Options) *Client {
	if opts.Background == nil {
		opts.Background = func(job func()) { go job() }
	}
	return &Client{
		Switches: Switches{Prediction: true, Interpolation: true, DeadReckoning: true},
		link:     link, options: opts, roster: roster{me: sim.Nobody},
	}
}

// Stage returns how far the client has come.
func (c *Client) Stage() Stage { return c.stage }

// Err returns why the client has Ended: a session.Reason, or a fault of its own.
func (c *Client) Err() error { return c.err }

// Update reads the network, runs the ticks that are due and writes the network.
// Call it by Next at the latest.
func (c *Client) Update(now time.Time) {
	if c.stage == Ended {
		return
	}
	c.now = now
	for ev := range c.link.Poll(now) {
		if err := c.handle(ev); err != nil {
			c.End(err)
			return
		}
	}
	if err := c.followLoading(); err != nil {
		c.End(err)
		return
	}
	if c.game != nil {
		c.runTicks()
		c.meter.sample(now, c.link)
	}
	c.link.Flush(now)
}

// Next returns when Update has work to do even if nothing arrives.
func (c *Client) Next() time.Time {
	if c.game == nil {
		return c.now.Add(sim.Period)
	}
	return c.game.pacer.Next()
}

// End stops the client, for a reason that Err will return.
func (c *Client) End(why error) {
	if c.stage != Ended {
		c.stage, c.err, c.game = Ended, why, nil
	}
}

func (c *Client) handle(ev session.Event) error {
	switch ev.Kind {
	case session.Joined:
		c.stage, c.game, c.loaded, c.roster = Connecting, nil, nil, roster{me: sim.Nobody}
		c.send(&proto.Hello{Name: proto.CleanName(c.options.Name), Colour: c.options.Colour})
	case session.Left:
		c.reportParting(ev.Reason)
		return ev.Reason
	case session.Message:
		if err := c.receive(ev.Message); err != nil {
			return fmt.Errorf("the server sent something that this game cannot use (%w); check that both run the same release", err)
		}
	}
	return nil
}

func (c *Client) receive(message wire.Message) error {
	switch msg := message.(type) {
	case *proto.Snapshot:
		if c.game != nil && msg.Stamp == c.setup.Epoch.Stamp() {
			return c.readSnapshot(msg.Data)
		}
	case *proto.Roster:
		return c.admit(msg.Members)
	case *proto.Gone:
		c.dismiss(msg)
	case *proto.Setup:
		if c.roster.me == sim.Nobody || msg.Mode >= entities.Modes {
			return errors.New("a match with no roster or an unknown mode")
		}
		c.beginLoading(msg)
	case *proto.ArenaFile:
		c.unpackArena(msg)
	case *proto.Start:
		if c.readySent && msg.Epoch == c.setup.Epoch {
			c.game = newGame(c.arena, msg.Tick)
		}
	case *proto.Ballot:
		c.ballot = c.ballot[:0]
		for _, name := range msg.Arenas {
			c.ballot = append(c.ballot, proto.Clean(name, proto.MaxServerName))
		}
	case *proto.Deed:
		c.witness(msg)
	case *proto.Chat:
		c.hear(msg)
	case *proto.Notice:
		if !msg.Result {
			c.Note(msg.Text)
			break
		}
		// The screen has its own way to show a result.
		c.journal.record(c.now, Line{News: proto.News{Kind: proto.Ended, Text: proto.Clean(msg.Text, proto.MaxChat)}}, false)
	}
	return nil
}

// send queues a request. The queue fills only on a dead link, which Poll reports.
func (c *Client) send(msg wire.Message) { _ = c.link.Send(session.Reliable, msg) }

// Say sends a line of chat, to everybody or to the team.
func (c *Client) Say(text string, team bool) {
	c.send(&proto.Chat{Slot: sim.Nobody, Team: team, Text: proto.Clean(text, proto.MaxChat)})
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
