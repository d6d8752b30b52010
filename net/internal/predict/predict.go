// Package predict hides a link's delay from the player.
//
// A client runs each of its commands at once through a [Predictor], using the
// same step function as the server, and sends the commands that the server has
// not yet run. The server takes them from a [Queue], one a tick. A [Pacer]
// turns real time into ticks on both sides, and a [Clock] says which moment of
// the other players' past to draw.
//
// Nothing here reads a clock, does I/O or is safe for concurrent use.
package predict

import "time"

// Seq numbers a client's commands, starting at 1. It wraps around.
type Seq uint16

// since is how many commands s comes after t; it is negative if s is earlier.
func (s Seq) since(t Seq) int { return int(int16(s - t)) }

// scaled turns a limit in ticks at 60 a second into the ticks that last as long
// at a faster rate. At a slower rate the number stays, because a limit of one
// or two ticks would leave no room for jitter.
func scaled(ticks int, period time.Duration) int {
	const usual = time.Second / 60
	if period <= 0 || period >= usual {
		return ticks
	}
	return int((time.Duration(ticks)*usual + period/2) / period)
}

// maxPending bounds what a Predictor remembers: 17 s at 60 commands a second.
const maxPending = 1024

// A Predictor runs commands ahead of the server, and runs them again when the
// server turns out to disagree.
type Predictor[State comparable, Command any] struct {
	step  func(State, Command) State
	shown State
	// settled is the state after command base; results[i] follows pending[i].
	base    Seq
	settled State
	pending []Command
	results []State
}

// New returns a Predictor that starts at the zero State. step must be the
// server's own, and depend on nothing but its arguments and constants.
func New[State comparable, Command any](step func(State, Command) State) *Predictor[State, Command] {
	return &Predictor[State, Command]{step: step}
}

// Apply runs the next command and returns the state to show. It calls step
// exactly once, so this is the place to start sounds and effects: those of
// Replay's calls have been played already.
func (p *Predictor[State, Command]) Apply(cmd Command) State {
	if len(p.pending) == maxPending {
		p.settle(1)
	}
	p.shown = p.step(p.shown, cmd)
	p.pending = append(p.pending, cmd)
	p.results = append(p.results, p.shown)
	return p.shown
}

// Confirm forgets the commands up to last, which the server has run. If Settled
// then differs from the server's state, call Replay. It does nothing and returns
// false for a number older than an earlier call's, or of a command that was never applied.
func (p *Predictor[State, Command]) Confirm(last Seq) bool {
	done := last.since(p.base)
	if done < 0 || done > len(p.pending) {
		return false
	}
	p.settle(done)
	return true
}

// Settled returns the state that was predicted for the last confirmed command.
func (p *Predictor[State, Command]) Settled() State { return p.settled }

// Replay runs the commands that are not confirmed again, from the server's state.
func (p *Predictor[State, Command]) Replay(authoritative State) {
	p.settled, p.shown = authoritative, authoritative
	for i, cmd := range p.pending {
		p.shown = p.step(p.shown, cmd)
		p.results[i] = p.shown
	}
}

// settle forgets the oldest n commands.
func (p *Predictor[State, Command]) settle(n int) {
	if n == 0 {
		return
	}
	p.base += Seq(n)
	p.settled = p.results[n-1]
	p.pending = append(p.pending[:0], p.pending[n:]...)
	p.results = append(p.results[:0], p.results[n:]...)
}

// State returns the state after every command applied so far.
func (p *Predictor[State, Command]) State() State { return p.shown }

// Pending returns the newest commands that the server has not confirmed, at
// most limit of them, and the number of the first. Sending these in every
// packet makes up for lost ones. The slice is valid until the next call on p.
func (p *Predictor[State, Command]) Pending(limit int) (first Seq, cmds []Command) {
	skip := max(len(p.pending)-max(limit, 0), 0)
	return p.base + Seq(skip) + 1, p.pending[skip:]
}
