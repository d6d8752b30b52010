package entities

import "github.com/lanfall-game/lanfall/net/replica"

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
}

// Commands lays out what a player does in one tick.
var Commands = replica.Define(&schema, func(l *replica.Layout, c *Command) {
	l.Rarely(func() {
		replica.Int(l, &c.Forward, -FullMove, FullMove).Typical(2)
		replica.Int(l, &c.Side, -FullMove, FullMove).Typical(2)
		l.Bool(&c.Jump)
		l.Bool(&c.Fire)
		weapon(l, &c.Weapon)
	})
	replica.Bits(l, &c.Yaw, 16).Smooth().Typical(6)
	replica.Int(l, &c.Pitch, -MaxPitch, MaxPitch).Smooth().Typical(5)
})
