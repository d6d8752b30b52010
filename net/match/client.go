package match

import (
	"errors"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
	"github.com/lanfall-game/lanfall/net/internal/protocol"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/transport"
)

// Techniques are the ways in which a client hides the network's delay. All are on at first.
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
	// Corrections counts the snapshots that showed a predicted Smooth number to be
	// wrong, other than by a jump that a Cut number marks.
	Corrections int
}

// A Client is one player's part in a match, whoever hosts it. It belongs to one goroutine at a time.
type Client[P comparable, C any] struct {
	// Techniques may be changed at any time.
	Techniques Techniques
	// Stepped, if set, follows the first run of each of the player's commands. It is
	// the place for sounds and effects, which Step would repeat after a correction.
	Stepped func(before, after P)

	game     *Game[P, C]
	options  Options
	messages *session.Types
	node     *migrate.Node
	socket   *netsim.Socket // of the present connection
	port     uint16         // at which this player hosts, or would
	server   *Server

	stage  Stage
	err    error
	now    time.Time
	events []Event
	totals Totals

	members memberList
	loader  loader
	clock   clockState
	outbox  outbox
	inbox   inbox
	// play is nil until the client has asked to enter the round. emptyView stands in for its View.
	play      *prediction[P, C]
	emptyView *replica.View

	inheritances inheritances
	// pledge and gaveWay are as in a hello.
	pledge  termCount
	gaveWay uint64
	// lostTerm is that of the host whose connection ended last, or zero if it had not said.
	lostTerm uint64
	// playsAlone is set once this player has chosen to take over with nobody else.
	playsAlone bool

	replays replayReceiver
	// playback, if set, takes the place of the network; see [Playback].
	playback func(now time.Time, input func() C)
}

func newClient[P comparable, C any](g *Game[P, C], opts Options) *Client[P, C] {
	opts.Player = protocol.Clean(opts.Player, MaxName)
	return &Client[P, C]{
		Techniques: Techniques{true, true, true}, game: g, options: opts, messages: g.messageTypes(),
		members: memberList{self: -1}, outbox: outbox{stream: rand.Uint64() | 1}, emptyView: g.registry().NewMirror(MinTickRate).View(),
	}
}

func (c *Client[P, C]) nodeConfig() migrate.Config {
	return migrate.Config{
		Session: c.game.sessionConfig(c.options), Name: c.options.Player, NeverHost: c.options.NeverHost, Patience: c.options.Patience,
		Wrap: func(sock transport.Socket) transport.Socket {
			c.socket = netsim.Wrap(sock, c.options.Link, rand.Uint64())
			return c.socket
		},
	}
}

// Update reads the network, runs the ticks that are due and writes the network.
// input is asked for one command in each tick. Call Update every frame, and by
// [Client.Next] at the latest. It returns what has happened, which the caller may keep or ignore.
func (c *Client[P, C]) Update(now time.Time, input func() C) iter.Seq[Event] {
	// The caller may keep the events, so their memory is never reused. One allocation serves many calls.
	const eventsAtOnce = 32
	if cap(c.events) < eventsAtOnce/4 {
		c.events = slices.Grow(c.events, eventsAtOnce)
	}
	switch {
	case c.stage == Ended:
	case c.playback != nil:
		c.playback(now, input)
	default:
		c.now = now
		if err := c.update(input); err != nil {
			c.end(err)
		}
	}
	events := c.events
	c.events = events[len(events):]
	return slices.Values(events)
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

// Players yields everybody in the match in the order of their IDs, but not the Dropped.
func (c *Client[P, C]) Players() iter.Seq[Member] { return c.members.who(false) }

// Held yields the people who are Dropped.
func (c *Client[P, C]) Held() iter.Seq[Member] { return c.members.who(true) }

// Self returns the client's own player, and false until the server has admitted it.
func (c *Client[P, C]) Self() (Member, bool) { return c.members.at(c.members.self) }

// Me returns the player's state to draw: predicted, between two ticks, and with
// corrections eased in. It is the zero P unless the client is Playing.
func (c *Client[P, C]) Me() (me P) {
	switch {
	case c.stage != Playing || !c.game.hasAvatars():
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
		if !c.game.hasAvatars() {
			return
		}
		for e, state := range c.game.Player.Drawn(c.View()) {
			m, known := c.members.of(e.ID())
			if known && m.ID != c.members.self && !yield(m, state) {
				return
			}
		}
	}
}

// View returns the entities as of the last Update, for [replica.Type.Drawn]. It is empty outside a round.
func (c *Client[P, C]) View() *replica.View {
	if c.play == nil {
		return c.emptyView
	}
	return c.play.view
}

// SetSeen gives the moment that the player's next shots are judged against. That
// is the View's as of the last Update, until a game first calls this in a round.
// One that does not draw after every Update passes the View's Moment when it does.
func (c *Client[P, C]) SetSeen(moment float64) {
	if c.play != nil {
		c.play.seen, c.play.gameSetsSeen = moment, true
	}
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

// Alone reports whether the match waits because this player, of three or more,
// reaches nobody else. They are probably the one who is cut off. If the others are
// really gone, [Client.PlayAlone] goes on without them; a host also does so once
// their places are given up.
func (c *Client[P, C]) Alone() bool {
	return c.stage != Ended && (c.node.Alone(c.now) || c.Server() != nil && c.clock.alone)
}

// PlayAlone has a player who is Alone go on. If the others turn out to have played on, that play is dropped.
func (c *Client[P, C]) PlayAlone() {
	switch s := c.Server(); {
	case !c.Alone():
	case s != nil:
		s.Do(func() { s.quorum.playAlone = true })
	default:
		c.playsAlone = true
		c.node.PlayAlone()
	}
}

// CloseWith is Close, and tells the other players why.
func (c *Client[P, C]) CloseWith(why string) error {
	c.tell(&departure{reason: session.Reason{Text: why}})
	return c.Close()
}

// Close leaves the match, at any stage. A host hands the match over if it can;
// to end it for everybody, close the [Client.Server] first.
func (c *Client[P, C]) Close() (err error) {
	// The server goes first, so that the others hear of one departure and not two.
	if s := c.Server(); s != nil {
		err = s.runner.close(handingOver)
	}
	if c.stage != Ended {
		c.end(session.Reason{Code: session.Quit, Text: session.Quit.String()})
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
