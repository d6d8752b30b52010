package entities

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/net/replica"
)

// NoiseGrid is how coarse a Noise's position is, in units.
const NoiseGrid = 128

// Noise is the gunfire of a player who is out of sight.
type Noise struct {
	Slot   int
	Pos    geom.Vec
	Weapon Weapon
	Shots  uint8
}

// Noises are sent to those within earshot.
var Noises = replica.Define(&schema, func(l *replica.Layout, n *Noise) {
	l.Filtered()
	replica.Bits(l, &n.Shots, 3).Typical(1)
	l.Rarely(func() {
		slot(l, &n.Slot)
		for _, axis := range axes(&n.Pos) {
			replica.Float(l, axis, NoiseGrid, maxCoordinate-NoiseGrid).Typical(0)
		}
		weapon(l, &n.Weapon)
	})
})
