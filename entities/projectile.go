package entities

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/net/replica"
)

// Projectile is a rocket or a grenade where it is now. Where it came from is
// not sent, because that would give a hidden shooter away.
type Projectile struct {
	Pos, Vel geom.Vec
	Owner    int
	Weapon   Weapon
	// Fired is the low bits of Flight.Fired, by which the owner tells it from the flights that it predicts.
	Fired uint16
	// Burst is set once it has exploded, at Pos.
	Burst bool
}

// Projectiles are sent to those who could soon see or hear them.
var Projectiles = replica.Define(&schema, func(l *replica.Layout, p *Projectile) {
	l.Filtered()
	motion(l, &p.Pos, &p.Vel, 1, 4)
	l.Rarely(func() {
		slot(l, &p.Owner)
		weapon(l, &p.Weapon)
		replica.Bits(l, &p.Fired, 16)
		l.Bool(&p.Burst)
	})
})
