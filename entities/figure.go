package entities

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/net/replica"
)

// FigureScale is how many steps make one map unit in the position that other players are sent.
const FigureScale = 4

// Figure is a player as others see it.
type Figure struct {
	Slot     int
	Pos, Vel geom.Vec
	// Yaw and Pitch are in radians.
	Yaw, Pitch                        float64
	Weapon                            Weapon
	OnGround, Dead, Shielded, Powered bool
	// Shots and Wounds count up and wrap around, so that a lost snapshot loses neither.
	Shots, Wounds uint8
	// Jumps changes when the player is put somewhere else.
	Jumps uint8
}

// Figures are sent to those who could soon see them.
var Figures = replica.Define(&schema, func(l *replica.Layout, f *Figure) {
	const posStep, velStep, angleBits = 1.0 / FigureScale, 15, 10
	l.Filtered()
	motion(l, &f.Pos, &f.Vel, posStep, velStep)
	replica.Angle(l, &f.Yaw, angleBits).Typical(2)
	replica.Angle(l, &f.Pitch, angleBits).Typical(1)
	l.Rarely(func() {
		replica.Bits(l, &f.Shots, 3).Typical(1)
		replica.Bits(l, &f.Wounds, 3).Typical(1)
		l.Bool(&f.OnGround)
		slot(l, &f.Slot)
		weapon(l, &f.Weapon)
		l.Bool(&f.Dead)
		l.Bool(&f.Shielded)
		l.Bool(&f.Powered)
		replica.Bits(l, &f.Jumps, 3).Cut()
	})
})
