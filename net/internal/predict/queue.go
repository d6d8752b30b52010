package predict

import (
	"iter"
	"time"
)

// The limits are in ticks at 60 a second; see scaled.
const (
	// bankLimit is how many missed ticks a client may make up for, and so the
	// most that a fast clock can gain.
	bankLimit = 8
	// queueLimit bounds the delay that waiting commands add. It holds a Wi-Fi
	// stall of 200 ms twice over.
	queueLimit = 24
	// MaxHold is the longest that [Queue.Hold] delays commands, in ticks.
	MaxHold = 16
)

// A Queue holds one client's commands on the server. It grants one command a
// tick and banks at most 8 unused grants, however fast the client sends. The
// zero value is ready.
type Queue[Command any] struct {
	// Hold delays each command that arrives by this many ticks, up to
	// [MaxHold], which evens a match between near and far players.
	Hold int
	// Period is the length of a tick. If it is set and shorter than a 60th of a
	// second, the limits grow so that they last as long as at that rate.
	Period time.Duration

	started  bool
	waiting  []queued[Command]
	received Seq
	last     Seq
	tick     int64
	bank     int
	starved  int
}

type queued[Command any] struct {
	cmd Command
	seq Seq
	due int64
}

// Put adds the commands numbered from first on, skipping those already seen.
// When too many wait, the oldest are dropped.
func (q *Queue[Command]) Put(first Seq, cmds []Command) {
	hold := min(max(q.Hold, 0), scaled(MaxHold, q.Period))
	if !q.started && len(cmds) > 0 {
		// A client that has reconnected goes on from its old numbers.
		q.started, q.received = true, first-1
	}
	for i, cmd := range cmds {
		seq := first + Seq(i)
		if seq.since(q.received) <= 0 {
			continue
		}
		q.received = seq
		q.waiting = append(q.waiting, queued[Command]{cmd, seq, q.tick + int64(hold)})
		for len(q.waiting) > scaled(queueLimit, q.Period)+hold {
			q.pop()
		}
	}
}

func (q *Queue[Command]) pop() Command {
	head := q.waiting[0]
	q.waiting = append(q.waiting[:0], q.waiting[1:]...)
	q.last = head.seq
	return head.cmd
}

// Tick yields the commands to run in this tick: usually one, none while the
// link stalls, and a few after a stall. Range over it once every tick.
func (q *Queue[Command]) Tick() iter.Seq[Command] {
	return func(yield func(Command) bool) {
		ready := q.ready(q.tick)
		q.tick++
		if ready == 0 {
			q.starved++
			q.bank = min(q.bank+1, scaled(bankLimit, q.Period))
			return
		}
		q.starved = 0
		for extra := min(ready-1, q.bank); yield(q.pop()) && extra > 0; extra-- {
			q.bank--
		}
	}
}

// ready counts the waiting commands that are due by tick.
func (q *Queue[Command]) ready(tick int64) int {
	n := 0
	for n < len(q.waiting) && q.waiting[n].due <= tick {
		n++
	}
	return n
}

// Last returns the number of the latest command run or dropped. Send it with
// the player's state, for [Predictor.Confirm].
func (q *Queue[Command]) Last() Seq { return q.last }

// Late returns how many ticks after its own tick the latest command ran, or is
// running. Each command is meant for the tick after that of the one before. It
// runs late if the link held it up, and the Queue catches up when it can.
func (q *Queue[Command]) Late() int { return q.bank }

// Lead is how many commands the last tick left over, less the ticks that are still
// to be caught up. A client that steers by it gets its commands to run in the ticks that they are meant for.
func (q *Queue[Command]) Lead() int { return q.ready(q.tick-1) - q.bank }

// Received returns the number of the newest command that has arrived.
func (q *Queue[Command]) Received() Seq { return q.received }

// Starved returns for how many ticks in a row there was no command to run.
func (q *Queue[Command]) Starved() int { return q.starved }
