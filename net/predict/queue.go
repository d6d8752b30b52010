package predict

import "iter"

const (
	// bankLimit is how many missed ticks a client may make up for, and so the
	// most that a fast clock can gain.
	bankLimit = 8
	// queueLimit bounds the delay that waiting commands add. It holds a Wi-Fi
	// stall of 200 ms twice over.
	queueLimit = 24
	// MaxHold is the longest that [Queue.Hold] delays commands, in ticks.
	MaxHold = 16
	// slack is the backlog that catching up leaves, to ride out jitter.
	slack = 1
)

// A Queue holds one client's commands on the server. It grants one command a
// tick and banks at most 8 unused grants, however fast the client sends. The
// zero value is ready.
type Queue[Command any] struct {
	// Hold delays each command that arrives by this many ticks, up to
	// [MaxHold], which evens a match between near and far players.
	Hold int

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
	hold := min(max(q.Hold, 0), MaxHold)
	for i, cmd := range cmds {
		seq := first + Seq(i)
		if seq.since(q.received) <= 0 {
			continue
		}
		q.received = seq
		q.waiting = append(q.waiting, queued[Command]{cmd, seq, q.tick + int64(hold)})
		for len(q.waiting) > queueLimit+hold {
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
			q.bank = min(q.bank+1, bankLimit)
			return
		}
		q.starved = 0
		extra := min(max(ready-1-slack, 0), q.bank)
		q.bank -= extra
		for range 1 + extra {
			if !yield(q.pop()) {
				return
			}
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
// the player's state, for [Predictor.Reconcile].
func (q *Queue[Command]) Last() Seq { return q.last }

// Backlog returns how many commands were left over by the last tick, or -1 if
// it had none to run. Send it to the client, for [Pacer.Steer].
func (q *Queue[Command]) Backlog() int {
	if q.starved > 0 {
		return -1
	}
	return q.ready(q.tick - 1)
}

// Starved returns for how many ticks in a row there was no command to run.
func (q *Queue[Command]) Starved() int { return q.starved }
