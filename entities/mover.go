package entities

import "github.com/lanfall-game/lanfall/net/replica"

// MaxMovers is how many movers an arena can have.
const MaxMovers = 512

// MoverState is all that changes about a mover. With the tick it gives the
// mover's place, so it stays the same while the mover travels, waits and
// returns. The zero MoverState is a mover that was never set off.
//
// Ticks are the low 32 bits of the server's, and may wrap.
type MoverState struct {
	// The mover left the start of its path at Began, and turns back or halts at
	// Ends unless it is Held. A door that changes direction gets the ticks that
	// it would have had, had it come the whole way.
	Began, Ends int32
	// Next is when a delayed trigger will set it off, if Pending.
	Next int32
	// Uses counts how often it was set off. It is 0 only if that is never.
	Uses                   uint8
	Held, Pending, Removed bool
}

// Mover is the state of one of the arena's doors, lifts, trains or triggers. A
// mover that was never set off has no entity. Its place follows from the state
// and the tick, so nothing is sent while it travels.
type Mover struct {
	// Index is its place among the arena's movers.
	Index int
	MoverState
}

// Movers are sent to everybody, and before almost anything else, because
// prediction goes wrong while one is out of date.
var Movers = replica.Define(&schema, func(l *replica.Layout, m *Mover) {
	l.Weight(replica.Always - 1)
	replica.Bits(l, &m.Began, 32).Typical(9)
	replica.Bits(l, &m.Ends, 32).Typical(9)
	l.Rarely(func() {
		replica.Int(l, &m.Index, 0, MaxMovers-1)
		replica.Bits(l, &m.Next, 32).Typical(9)
		replica.Bits(l, &m.Uses, 8)
		l.Bool(&m.Held)
		l.Bool(&m.Pending)
		l.Bool(&m.Removed)
	})
})
