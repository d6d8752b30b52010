package entities

import "github.com/lanfall-game/lanfall/net/replica"

// Self is a player's own state, which only that player is sent, exactly.
type Self struct {
	Player
	// Dealt and Taken add up damage, wrapping around. Threat is the yaw
	// towards whatever hurt last, in 256ths of a circle.
	Dealt, Taken uint16
	Threat       uint8
}

// smoothUpTo is the largest correction, in units, that is eased in. A larger
// one would drag the view through walls.
const smoothUpTo = 128

// Selves is the predicted entity of package match.
var Selves = replica.Define(&schema, func(l *replica.Layout, s *Self) {
	const posBits, velBits = 24, 16
	l.Filtered()
	along := func(axis int) {
		vel := replica.Bits(l, &s.Vel[axis], velBits).Typical(5)
		replica.Bits(l, &s.Pos[axis], posBits).Typical(2).Smooth().SnapBeyond(smoothUpTo*PosScale).
			MovesBy(vel, PosScale/VelScale)
	}
	along(0)
	along(1)
	l.Rarely(func() {
		along(2)
		l.Bool(&s.OnGround)
		replica.Bits(l, &s.Age, 32).Counts()
	})
	l.Rarely(func() {
		replica.Bits(l, &s.ReadyAt, 32).Typical(4)
		for _, count := range []*uint8{&s.Health, &s.Armour} {
			replica.Bits(l, count, 8).Typical(3)
		}
		for kind := range s.Ammo {
			replica.Bits(l, &s.Ammo[kind], 8)
		}
		replica.Bits(l, &s.Dealt, 16).Typical(4)
		replica.Bits(l, &s.Taken, 16).Typical(4)
		replica.Bits(l, &s.Threat, 8).Typical(5)
	})
	l.Rarely(func() {
		replica.Bits(l, &s.Turn, 16).Typical(15)
		replica.Bits(l, &s.ShieldedUntil, 32).Typical(6)
		replica.Bits(l, &s.PowerUntil, 32).Typical(6)
		weapon(l, &s.Weapon)
		replica.Bits(l, &s.Owned, int(AllWeapons))
		replica.Int(l, &s.Status, 0, int32(Watching))
		replica.Bits(l, &s.Life, 8).Cut()
		replica.Bits(l, &s.Warps, 8).Cut()
	})
	l.Rarely(func() {
		for i := range s.Rockets {
			f := &s.Rockets[i]
			weapon(l, &f.Weapon)
			for axis := range f.From {
				replica.Bits(l, &f.From[axis], posBits).Typical(16)
				replica.Bits(l, &f.Vel[axis], velBits).Typical(11)
			}
			replica.Bits(l, &f.Fired, 32).Typical(14)
			replica.Bits(l, &f.Since, 32).Typical(14)
		}
	})
})
