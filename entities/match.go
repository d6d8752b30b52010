package entities

import (
	"math"

	"github.com/lanfall-game/lanfall/net/replica"
)

// Phase is the stage of a match.
type Phase uint8

// The phases, in their order.
const (
	WarmUp Phase = iota
	Playing
	Over
)

// MaxBallot is how many arenas the vote after a match offers.
const MaxBallot = 4

// RoundStage is the part of a round that is being played.
type RoundStage uint8

// The stages of a round. In the countdown players move but cannot fire.
const (
	RoundCountdown RoundStage = iota
	RoundFight
	RoundOver
)

// MatchState is the state of the match as a whole.
type MatchState struct {
	Phase Phase
	// Ends and RoundEnds are the low bits of ticks; see [FullTick].
	Ends                 uint32
	Timed, Waiting, Held bool
	Round                int
	RoundStage           RoundStage
	RoundEnds            uint32
	// Points are Orange's and Blue's.
	Points [2]int
	Votes  [MaxBallot]int
	// The server's latency techniques that are switched on.
	LagCompensation, InputDelay, InterestManagement bool
}

// MatchStates has one entity, which is sent to everybody.
var MatchStates = replica.Define(&schema, func(l *replica.Layout, m *MatchState) {
	l.Weight(replica.Always)
	replica.Int(l, &m.Phase, 0, int32(Over))
	replica.Bits(l, &m.Ends, 32).Typical(8)
	replica.Int(l, &m.Round, 0, math.MaxUint16)
	replica.Int(l, &m.RoundStage, 0, int32(RoundOver))
	replica.Bits(l, &m.RoundEnds, 32).Typical(8)
	for side := range m.Points {
		replica.Bits(l, &m.Points[side], 24)
	}
	l.Rarely(func() {
		for choice := range m.Votes {
			replica.Int(l, &m.Votes[choice], 0, MaxSlots)
		}
		for _, on := range []*bool{&m.Timed, &m.Waiting, &m.Held, &m.LagCompensation, &m.InputDelay, &m.InterestManagement} {
			l.Bool(on)
		}
	})
})
