package match

import (
	"time"

	"github.com/lanfall-game/lanfall/net/internal/predict"
	"github.com/lanfall-game/lanfall/net/wire"
)

const (
	// autopilotAfter is how long a person's commands may be missing before the autopilot stands in.
	autopilotAfter = 500 * time.Millisecond
	// viewSlack is allowed on top of the measured link when a shot is rewound: for
	// interpolation, a slow frame and the wait for the next tick. It is at least minSlackTicks.
	viewSlack     = 83 * time.Millisecond
	minSlackTicks = 4
)

// A commandQueue holds one connection's commands, whatever their type.
type commandQueue interface {
	// receive takes an inputPacket's data. Each worker may call it for another connection at the same time.
	receive(conn *connection, data []byte, worker int) error
	// run runs the commands that are due, and reports whether they have been missing for long.
	run(p *Player) (absent bool)
	state() queueState
	// rewind is how many ticks ago the latest shot was aimed, and the most that the link explains.
	rewind() (claimed, believable float64)
	held() time.Duration
	hold(d time.Duration)
}

// takeInput takes an inputPacket's data. In a game of None that only acknowledges snapshots.
func (conn *connection) takeInput(data []byte, worker int) error {
	if conn.commands != nil {
		return conn.commands.receive(conn, data, worker)
	}
	var in input[None]
	err := wire.Unmarshal(data, &in)
	if err == nil && in.stamp == conn.stamp {
		conn.feed.Confirm(in.ack)
	}
	return err
}

// A timedCommand is a command with the moment that was on screen when it was made.
type timedCommand[C any] struct {
	command C
	seen    seenAt
}

// An inputDecoder is one worker's memory for reading inputs without allocating.
type inputDecoder[C any] struct {
	codec wire.Codec
	input input[C]
	timed []timedCommand[C]
}

type typedQueue[P comparable, C any] struct {
	rules *typedRules[P, C]
	queue predict.Queue[timedCommand[C]]
	// started is set by the first command, and missing while the next one to run has been lost.
	started, missing bool
	// quiet counts the ticks without a command; stalled is the longest recent such wait.
	quiet   int64
	stalled float64
	// claimed and believable are as of the latest shot.
	claimed, believable float64
}

func (q *typedQueue[P, C]) receive(conn *connection, data []byte, worker int) error {
	decoder := &q.rules.decoders[worker]
	in, timed := &decoder.input, decoder.timed[:0]
	if err := decoder.codec.Decode(data, in); err != nil {
		return err
	}
	if in.stamp != conn.stamp {
		return nil
	}
	conn.feed.Confirm(in.ack)
	if len(in.commands) == 0 {
		return nil
	}
	first := nearestSeq(in.first, q.queue.Received())
	// On a clean link a client repeats only its last few commands. Those that
	// were lost all the same are asked for, and not skipped.
	q.missing = int16(first-q.queue.Received()) > 1 && !in.complete
	if q.missing {
		return nil
	}
	for i, cmd := range in.commands {
		timed = append(timed, timedCommand[C]{cmd, in.seen[i]})
	}
	q.queue.Put(first, timed)
	decoder.timed, q.started = timed, true
	return nil
}

func (q *typedQueue[P, C]) run(p *Player) (absent bool) {
	s := q.rules.server
	q.quiet++
	if q.started {
		for timed := range q.queue.Tick() {
			q.quiet = 0
			if aims := q.rules.game.Aims; aims != nil && aims(timed.command) {
				q.noteShot(p, timed.seen)
			}
			q.rules.run(p, s.clock.gameTick-int64(q.queue.Late()), timed.command)
			if p.Feed() == nil {
				return false // the command has ended the round
			}
		}
	}
	const forgetting = 0.1
	limit := s.rate.ticks(autopilotAfter)
	q.stalled = max(q.stalled-forgetting, float64(min(int64(q.queue.Starved()), limit)))
	return q.quiet > limit
}

func (q *typedQueue[P, C]) noteShot(p *Player, seen seenAt) {
	s, stats := q.rules.server, &p.conn.stats
	q.claimed = float64((seenAt(s.World().Tick())*seenSteps-seen)%(1<<seenBits)) / seenSteps
	link := float64(stats.RTT+4*stats.Jitter) / float64(s.rate.period())
	q.believable = link + q.stalled + float64(int64(q.queue.Hold)+s.snapshots.gap()+max(s.rate.ticks(viewSlack), minSlackTicks))
}

func (q *typedQueue[P, C]) state() queueState {
	const most = 100
	return queueState{q.queue.Last(), min(q.queue.Lead(), most), q.queue.Late(), q.missing}
}

func (q *typedQueue[P, C]) rewind() (claimed, believable float64) { return q.claimed, q.believable }

func (q *typedQueue[P, C]) held() time.Duration { return time.Duration(q.queue.Hold) * q.queue.Period }

func (q *typedQueue[P, C]) hold(d time.Duration) {
	// A change makes the player's motion hitch, so small ones are not made.
	if (d - q.held()).Abs() > q.queue.Period*3/4 {
		q.queue.Hold = int(q.rules.server.rate.ticks(d))
	}
}

// evenLatency sets how long each player's commands are held back.
func evenLatency(r *roster, most time.Duration) {
	var worst time.Duration
	for p := range r.all {
		if p.Feed() != nil && !p.Spectating {
			worst = max(worst, p.conn.stats.RTT)
		}
	}
	for p := range r.all {
		if p.Feed() != nil && p.conn.commands != nil {
			p.conn.commands.hold(min(max(worst-p.conn.stats.RTT, 0), most))
		}
	}
}

// one carries a single value of a game's type as a message.
type one[T any] struct {
	wire   func(c *wire.Codec, run *[]T, limit int)
	values []T
}

func (m *one[T]) Wire(c *wire.Codec) { m.wire(c, &m.values, 1) }
