package match

import (
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/migrate"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
	"github.com/lanfall-game/lanfall/net/wire"
)

// Techniques are the ways in which a client hides the link's delay. All are on at first.
type Techniques struct {
	// Prediction shows the player's commands at once, not a round trip later.
	Prediction bool
	// Interpolation draws other entities between two snapshots. Extrapolation
	// carries them on for up to 200 ms when snapshots are missing.
	Interpolation, Extrapolation bool
}

// Totals count from the start of a Client.
type Totals struct {
	Snapshots int
	// Corrections counts the predictions in which a Smooth number proved wrong,
	// other than by a jump that a Cut number marks.
	Corrections int
}

// A Client is one player's part in a match, whoever hosts it. It belongs to one goroutine at a time.
type Client[P comparable, C any] struct {
	// Techniques may be changed at any time.
	Techniques Techniques

	game    *Game[P, C]
	options Options
	types   *session.Types
	node    *migrate.Node
	socket  *netsim.Socket // of the present connection
	port    uint16         // at which this player hosts, or would
	server  *Server

	stage  Stage
	err    error
	now    time.Time
	events []Event
	totals Totals
	// unranged counts the calls of Update since its result was last ranged over.
	unranged int
	// saidHello is set once this connection has asked to join. The server drops what comes before that.
	saidHello bool

	members memberList
	loader  loader
	clock   clockNews
	// play is nil until the client has asked to enter the round.
	play *prediction[P, C]

	replays replayReceiver
	// playback, if set, takes the place of the network; see [Playback].
	playback func(now time.Time, input func() C, yield func(Event) bool)
}

func newClient[P comparable, C any](g *Game[P, C], opts Options) *Client[P, C] {
	opts.Player = protocol.Clean(opts.Player, MaxName)
	return &Client[P, C]{Techniques: Techniques{true, true, true}, game: g, options: opts, members: memberList{self: -1}}
}

func (c *Client[P, C]) nodeConfig() migrate.Config {
	config := c.game.sessionConfig(c.options)
	c.types = config.Types
	return migrate.Config{
		Session: config, Name: c.options.Player, NeverHost: c.options.NeverHost, Patience: c.options.Patience,
		Wrap: func(sock transport.Socket) transport.Socket {
			c.socket = netsim.Wrap(sock, c.options.Link, rand.Uint64())
			return c.socket
		},
	}
}

// Update reads the network, runs the ticks that are due and writes the network.
// It does so as the caller ranges over the events. input is asked for one
// command in each tick. Call Update every frame, and by [Client.Next] at the latest.
func (c *Client[P, C]) Update(now time.Time, input func() C) iter.Seq[Event] {
	c.unranged++
	if c.unranged > 1 {
		panic("match: the last Update did nothing, because its result was not used: write `for range client.Update(now, input) {}`")
	}
	return func(yield func(Event) bool) {
		c.unranged = 0
		c.update(now, input, yield)
	}
}

func (c *Client[P, C]) update(now time.Time, input func() C, yield func(Event) bool) {
	if !c.drain(yield) || c.stage == Ended {
		return
	}
	if c.playback != nil {
		c.playback(now, input, yield)
		return
	}
	c.now = now
	for ev := range c.node.Poll(now) {
		if err := c.handle(ev); err != nil {
			c.stage, c.err, c.play = Ended, err, nil
		}
		if !c.drain(yield) || c.stage == Ended {
			return
		}
	}
	if c.play != nil {
		c.play.runTicks(input)
	}
	// The game's input function may have closed the client.
	if c.play != nil {
		for _, change := range c.play.advanceView() {
			c.events = append(c.events, entityEvent(change))
		}
	}
	if c.drain(yield) && c.stage != Ended {
		c.node.Flush(now)
	}
}

// drain yields the waiting events, and reports whether to go on.
func (c *Client[P, C]) drain(yield func(Event) bool) bool {
	for i := 0; i < len(c.events); i++ {
		if !yield(c.events[i]) {
			c.events = c.events[i+1:]
			return false
		}
	}
	clear(c.events)
	c.events = c.events[:0]
	return true
}

func (c *Client[P, C]) handle(ev migrate.Event) error {
	switch ev.Kind {
	case session.Joined:
		// Asking for the name that it last had keeps that, also under a host who never heard of it.
		if self, admitted := c.Self(); admitted {
			c.options.Player = self.Name
		}
		c.saidHello = true
		c.tell(&hello{c.options.Player, c.options.JoinData, c.members.ownKey})
		c.stage, c.play, c.members = Connecting, nil, memberList{self: -1, ownKey: c.members.ownKey}
	case session.Left:
		return ev.Reason
	case session.Message:
		if err := c.receive(ev.Message); err != nil {
			return fmt.Errorf("the server sent something that this game cannot use (%w); check that both run the same release", err)
		}
	case migrate.Lost:
		c.stage, c.play, c.loader.open, c.saidHello = Connecting, nil, false, false
		c.events = append(c.replays.interrupt(c.events), Event{Kind: Lost, Reason: ev.Reason, Heir: ev.Name})
	case migrate.Moving:
		c.events = append(c.events, Event{Kind: Moving, Heir: ev.Name})
	case migrate.Promoted:
		var err error
		c.server, err = c.game.takeOver(c.options, ev, c.port, c.loader.content())
		c.events = append(c.events, Event{Kind: Promoted, Err: err})
	}
	return nil
}

func (c *Client[P, C]) receive(message wire.Message) error {
	switch msg := message.(type) {
	case *snapshotPacket:
		if c.play != nil && msg.stamp == c.loader.stamp {
			return c.play.readSnapshot(msg)
		}
	case *rosterNews:
		c.events = c.members.add(c.events, msg)
		if self, admitted := c.Self(); admitted {
			c.node.SetName(self.Name)
		}
	case *leaveNews:
		c.events = c.members.remove(c.events, msg)
	case *spawnNews:
		c.members.spawn(msg)
	case *clockNews:
		c.clock = *msg
	case *roundNews:
		if c.members.self < 0 {
			return errors.New("a round with no roster")
		}
		c.beginRound(msg)
	case *contentChunk:
		return c.receiveChunk(msg)
	case *replayChunk:
		c.events = c.replays.receive(c.events, msg)
	case *inputPacket, *hello, *request, *replayRequest, *adminCommand, *adminAnswer:
	default:
		c.events = append(c.events, Event{Kind: Message, Message: msg})
	}
	return nil
}

// tell sends one of this package's own messages. The queue fills only on a dead link, which Poll reports.
func (c *Client[P, C]) tell(msg wire.Message) { _ = c.Send(msg) }

// Send sends the server one of the game's messages, reliably and in order. It
// fails with [session.ErrNotConnected] until the client has connected, and while
// it is looking for the match.
func (c *Client[P, C]) Send(msg wire.Message) error {
	if !c.saidHello {
		return session.ErrNotConnected
	}
	if !c.types.Has(msg) {
		return errUnregistered(msg)
	}
	return c.node.Send(session.Reliable, msg)
}

// Next returns when Update has work to do even if nothing arrives.
func (c *Client[P, C]) Next() time.Time {
	if c.play == nil {
		return c.now.Add(10 * time.Millisecond)
	}
	return c.play.pacer.Next()
}

// Stage returns how far the client has come.
func (c *Client[P, C]) Stage() Stage { return c.stage }

// Err returns why the client has Ended: a [session.Reason], or a fault of its own.
func (c *Client[P, C]) Err() error { return c.err }

// Players yields everybody in the match, in the order of their IDs.
func (c *Client[P, C]) Players() iter.Seq[Member] { return c.members.all }

// Self returns the client's own player, and false until the server has admitted it.
func (c *Client[P, C]) Self() (Member, bool) { return c.members.at(c.members.self) }

// Me returns the player's state to draw: predicted, between two ticks, and with
// corrections eased in. It is the zero P unless the client is Playing.
func (c *Client[P, C]) Me() (me P) {
	switch {
	case c.stage != Playing:
		return me
	case !c.Techniques.Prediction:
		return c.play.confirmed
	}
	return c.play.smoother.At(c.Timing().Phase)
}

// State returns the player's exact state: after every command so far, and as the server last sent it.
func (c *Client[P, C]) State() (predicted, confirmed P) {
	if c.stage != Playing {
		return predicted, confirmed
	}
	return c.play.predictor.State(), c.play.confirmed
}

// Others yields the other players that the client is sent, as they are to be drawn.
func (c *Client[P, C]) Others() iter.Seq2[Member, P] {
	return func(yield func(Member, P) bool) {
		for e, state := range c.game.Player.Drawn(c.View()) {
			m, known := c.members.of(e.ID())
			if known && m.ID != c.members.self && !yield(m, state) {
				return
			}
		}
	}
}

// View returns the entities as of the last Update, for [replica.Type.Drawn].
// The player's next shots are judged against what it shows now.
func (c *Client[P, C]) View() *replica.View {
	if c.play != nil {
		c.play.seen, c.play.hasDrawn = c.play.view.Moment(), true
	}
	return c.Entities()
}

// Entities is View for a caller that does not draw, such as a bot that reads
// [replica.Type.Newest]. It is empty outside a round.
func (c *Client[P, C]) Entities() *replica.View {
	if c.play == nil {
		return c.game.Player.Registry().NewMirror(MinTickRate).View()
	}
	return c.play.view
}

// Timing says where a client stands in the game's time.
type Timing struct {
	// Tick is the game's last tick in the newest snapshot, and Drawn the moment that the View shows.
	Tick  int64
	Drawn float64
	// Predicted is the tick of the player's latest command, and Phase how much of
	// the time until the next one has passed, from 0 to 1.
	Predicted int64
	Phase     float64
	// Interpolation is how far the View lies behind a snapshot that arrives now.
	// Queued is how long the player's commands wait on the server.
	Interpolation, Queued time.Duration
	Paused                bool
}

// Timing is as of the last Update. It is zero unless the client is Playing.
func (c *Client[P, C]) Timing() Timing {
	if c.stage != Playing {
		return Timing{}
	}
	return c.play.timing()
}

// Totals returns the counts so far.
func (c *Client[P, C]) Totals() Totals { return c.totals }

// Stats measures the present connection.
func (c *Client[P, C]) Stats() session.Stats { return c.node.Stats() }

// Link returns how bad the client's own link is made.
func (c *Client[P, C]) Link() netsim.Link { return c.options.Link }

// SetLink changes how bad the client's own link is made.
func (c *Client[P, C]) SetLink(link netsim.Link) {
	c.options.Link = link
	if c.socket != nil {
		c.socket.SetLink(link)
	}
}

// Server returns the match's server while this client's program runs it, or
// else nil. That can change in mid-match; see [Promoted].
func (c *Client[P, C]) Server() *Server {
	if c.server != nil {
		select {
		case <-c.server.Done():
			c.server = nil
		default:
		}
	}
	return c.server
}

// CloseWith is Close, and tells the other players why.
func (c *Client[P, C]) CloseWith(why string) error {
	c.tell(&leaveNews{reason: session.Reason{Text: why}})
	return c.Close()
}

// Close leaves the match, at any stage. A host hands the match over if it can;
// to end it for everybody, close the [Client.Server] first.
func (c *Client[P, C]) Close() (err error) {
	// The server goes first, so that the others hear of one departure and not two.
	if s := c.Server(); s != nil {
		err = s.runner.close(true)
	}
	if c.stage != Ended {
		c.stage, c.err, c.play = Ended, session.Reason{Code: session.Quit, Text: session.Quit.String()}, nil
	}
	if c.playback != nil {
		return nil
	}
	now := c.now
	if !c.options.Manual {
		now = time.Now()
	}
	return errors.Join(err, c.node.Close(now))
}
