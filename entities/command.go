package entities

const (
	// TickRate is how many steps the simulation takes a second, unless the
	// server chooses another rate.
	TickRate = 60
	// FullMove is the value of a Command's Forward or Side at full speed.
	FullMove = 3
	// MaxPitch is how far a player can look up or down: just under a right angle.
	MaxPitch = 16000
)

// A Command is what a player does for exactly one tick.
type Command struct {
	// Forward and Side (to the right) run from -FullMove to FullMove.
	Forward, Side int8
	Jump, Fire    bool
	Weapon        Weapon
	// Yaw, plus the player's Turn, is the heading; 65,536 make a circle.
	Yaw   uint16
	Pitch int16
	// Seen is the moment of server time that was on the player's screen, in
	// SeenSteps a tick, modulo SeenWrap. It travels only while Fire is set.
	//
	// Deprecated: package match carries that moment beside the command.
	Seen uint16
}
