package entities

// FigureScale is how many steps make one map unit in the position that other players are sent.
const FigureScale = 4

// FlagState says where a flag is.
type FlagState uint8

// The flag states.
const (
	FlagHome FlagState = iota
	FlagCarried
	FlagDropped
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
