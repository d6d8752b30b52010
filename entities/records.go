package entities

import "github.com/lanfall-game/lanfall/net/replica"

// The kinds of entity in a snapshot. Each has a record type below.
const (
	SelfKind replica.Kind = iota
	FigureKind
	MissileKind
	NoiseKind
	VitalsKind
	GapKind
	FlagKind
	ScoreKind
	MatchKind
)

// Self is a player's own state, for that player alone. Its Rockets travel as
// Missiles.
type Self struct {
	Player
	// Command is the number of the last command run, and Backlog the state of
	// the queue behind it.
	Command uint16
	Backlog int8
	// Dealt and Taken add up damage, wrapping around. Threat is the yaw
	// towards whatever hurt last, in 256ths of a circle.
	Dealt, Taken uint16
	Threat       uint8
}

// A Figure's position is in quarters of a unit, its velocity in quarters a
// tick, and its angles lose their low 6 bits.
const (
	FigureScale      = 4
	FigureAngleShift = 6
)

// Figure is a player as others see it.
type Figure struct {
	Slot       int32
	Pos, Vel   Fixed
	Yaw, Pitch int32
	Looks      Looks
	// Shots and Wounds count up, modulo 8, so that a lost snapshot loses neither.
	Shots, Wounds uint8
	// Jumps changes when the player is put somewhere else.
	Jumps uint8
}

// Looks is a Figure's weapon, in its low two bits, and these flags.
type Looks uint8

// The flags of Looks.
const (
	LooksGrounded Looks = 4 << iota
	LooksDead
	LooksShielded
	LooksPowered
)

// Weapon is the weapon in hand.
func (l Looks) Weapon() Weapon { return Weapon(l % Weapons) }

// Missile is a rocket in the air, or one that has just burst.
type Missile struct {
	Owner int32
	// Index is its place among the owner's Rockets.
	Index uint8
	Flight
	// Tick is the low 16 bits of the server's tick when it was fired.
	Tick uint16
}

// NoiseGrid is the coarseness, in units, of a Noise's position.
const NoiseGrid = 128

// Noise is the gunfire of a player who is out of sight.
type Noise struct {
	Slot   int32
	Cell   Fixed
	Weapon Weapon
	Shots  uint8
}

// Vitals is a player's health, for team-mates.
type Vitals struct {
	Slot   int32
	Health uint8
}

// Gap is a pickup that has been taken. Pickups without one are there.
type Gap struct {
	// Pickup indexes the arena's pickups.
	Pickup uint8
	// Tick is the low 16 bits of the server's tick when it was taken.
	Tick uint16
}

// FlagState says where a flag is.
type FlagState uint8

// The flag states.
const (
	FlagHome FlagState = iota
	FlagCarried
	FlagDropped
)

// Flag is a team's flag. A carried one has no Pos, which would give its
// carrier away.
type Flag struct {
	Team    Team
	State   FlagState
	Carrier int32
	// Pos is in whole units.
	Pos Fixed
}

// Score is a player's line on the scoreboard.
type Score struct {
	Slot           int32
	Team           Team
	Points, Deaths int32
	// Ping is the round trip in milliseconds.
	Ping int32
}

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

// Match is the state of the match as a whole.
type Match struct {
	Phase Phase
	// Ends is the low 32 bits of the tick at which the phase ends, if Timed.
	Timed bool
	Ends  uint32
	// Points are Orange's and Blue's.
	Points [2]int32
	Votes  [MaxBallot]int32
	// The server's latency techniques that are switched on.
	TimeWarp, TimeDelay, Filtering bool
}
