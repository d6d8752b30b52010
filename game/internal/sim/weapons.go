package sim

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
)

// Spec is what a weapon does.
type Spec struct {
	// Reload is the ticks between shots.
	Reload int32
	// Pellets is how many rays a shot casts, each for Damage, within Spread
	// (a tangent) of the aim. A rocket casts none.
	Pellets, Damage int
	Spread          float64
	// Load comes with the weapon or a box of its ammunition; MaxAmmo is the
	// most that a player carries.
	Load, MaxAmmo uint8
}

// Specs describes the weapons.
var Specs = [entities.Weapons]Spec{
	entities.Rapid:   {Reload: 6, Pellets: 1, Damage: 8, Spread: 0.018, Load: 60, MaxAmmo: 200},
	entities.Spread:  {Reload: 54, Pellets: MaxPellets, Damage: 9, Spread: 0.1, Load: 10, MaxAmmo: 30},
	entities.Rocket:  {Reload: 48, Damage: 100, Load: 8, MaxAmmo: 25},
	entities.Precise: {Reload: 84, Pellets: 1, Damage: 85, Load: 6, MaxAmmo: 20},
}

const (
	// MaxPellets is the most rays that one shot casts.
	MaxPellets = 11
	// ShotRange is how far a ray goes.
	ShotRange = 8192
	// SwitchTicks is how long it takes to draw a weapon.
	SwitchTicks = 14

	// The first weapon slowly refills to a reserve, so nobody is left unarmed.
	reserveAmmo  = 20
	reserveTicks = 20
)

// A Shot is one pull of the trigger.
type Shot struct {
	Weapon entities.Weapon
	Eye    geom.Vec
	Yaw    uint16
	Pitch  int16
	// Seed picks the scatter.
	Seed int32
	// Rocket and Flight are the index and path of the rocket that it launched.
	Rocket int
	Flight entities.Flight
}

// Pellet is the direction of the shot's i-th ray. Several pellets form a
// sunflower, so that a spread weapon's damage depends on aim and not on luck.
func (s Shot) Pellet(i int) geom.Vec {
	const goldenAngle = 25033
	spec := &Specs[s.Weapon]
	chance := scramble(uint64(s.Seed))
	radius := float64(i) / MaxPellets
	if spec.Pellets == 1 {
		radius = float64(chance>>16%256) / 256
	}
	radius = geom.Mul(radius, spec.Spread)
	angle := uint16(chance) + uint16(i)*goldenAngle

	forward := geom.Facing(s.Yaw, s.Pitch)
	right := geom.V(geom.Sin(s.Yaw), -geom.Cos(s.Yaw), 0)
	up := right.Cross(forward)
	return forward.Along(right, geom.Mul(radius, geom.Cos(angle))).Along(up, geom.Mul(radius, geom.Sin(angle))).Unit()
}

// scramble spreads the bits of a counter; it is the finaliser of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func useWeapon(a *arena.Arena, p *entities.Player, cmd entities.Command, ev *Events) {
	if p.Age%reserveTicks == 0 && p.Ammo[entities.Rapid] < reserveAmmo {
		p.Ammo[entities.Rapid]++
	}
	if cmd.Weapon != p.Weapon && p.Owns(cmd.Weapon) {
		// The old weapon's reload still runs, so switching is no way round it.
		p.Weapon, p.ReadyAt, ev.Switched = cmd.Weapon, max(p.ReadyAt, p.Age+SwitchTicks), true
	}
	if !cmd.Fire || p.Age < p.ReadyAt || !p.CanFire(p.Weapon) {
		return
	}
	p.Ammo[p.Weapon]--
	p.ReadyAt = p.Age + Specs[p.Weapon].Reload
	p.ShieldedUntil = min(p.ShieldedUntil, p.Age)
	ev.Fired = true
	ev.Shot = Shot{Weapon: p.Weapon, Eye: Eye(p), Yaw: cmd.Yaw, Pitch: cmd.Pitch, Seed: p.Age}
	if p.Weapon == entities.Rocket {
		ev.Shot.Rocket = launch(a, p, ev.Shot)
		ev.Shot.Flight = p.Rockets[ev.Shot.Rocket]
	}
}
