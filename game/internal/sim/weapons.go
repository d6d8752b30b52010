package sim

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

// Spec is what a weapon does. It either casts rays (Pellets) or launches a
// projectile (Speed).
type Spec struct {
	// Reload is the time between shots.
	Reload time.Duration
	// Damage is that of each ray, or of a projectile's direct hit.
	Damage int
	// Load is the ammunition that comes with the weapon or a box of it, and
	// MaxAmmo the most that a player carries.
	Load, MaxAmmo uint8

	// Pellets is how many rays a shot casts, within Spread (a tangent) of the aim.
	Pellets int
	Spread  float64
	// Range is how far a ray reaches, and Width by how much it may miss a player and still hit.
	Range, Width float64

	// Speed is a projectile's along the aim, and Lift is added upwards. Units a second.
	Speed, Lift float64
	// Bounce is the share of its speed that a projectile keeps at a wall. One
	// with none flies straight and bursts there; one with some also falls.
	Bounce float64
	// Fuse is when a projectile bursts by itself. It must be under MaxRockets reloads.
	Fuse time.Duration
	// Splash is how far from a player's box a burst still hurts.
	Splash float64

	// Zoom is how much the view is magnified while the player zooms; 0 is not at all.
	Zoom float64
	// Rank orders the weapons for a player who finds one or runs out of ammunition: the higher
	// is drawn. One with none is drawn only by its key.
	Rank int
	// Near and Far bound the distances at which the weapon is at its best, and
	// Worth says how good it is there. Bots choose by them.
	Near, Far, Worth float64
}

const ms = time.Millisecond

// Specs describes the weapons.
var Specs = [entities.AllWeapons]Spec{
	entities.Rapid: {
		Reload: 100 * ms, Damage: 8, Load: 60, MaxAmmo: 200, Pellets: 1, Spread: 0.03, Range: ShotRange,
		Near: 0, Far: 600, Worth: 2, Rank: 2,
	},
	entities.Spread: {
		Reload: 900 * ms, Damage: 9, Load: 10, MaxAmmo: 30, Pellets: MaxPellets, Spread: 0.1, Range: ShotRange,
		Near: 0, Far: 260, Worth: 5, Rank: 4,
	},
	entities.Rocket: {
		Reload: 800 * ms, Damage: 100, Load: 8, MaxAmmo: 25, Speed: RocketSpeed, Fuse: 3750 * ms, Splash: SplashRadius,
		Near: 170, Far: 600, Worth: 4, Rank: 7,
	},
	entities.Precise: {
		Reload: 1400 * ms, Damage: 85, Load: 6, MaxAmmo: 20, Pellets: 1, Range: ShotRange, Zoom: 3,
		Near: 520, Far: ShotRange, Worth: 4.5, Rank: 6,
	},
	entities.Beam: {
		Reload: 50 * ms, Damage: 6, Load: 80, MaxAmmo: 200, Pellets: 1, Range: 480, Width: 2,
		Near: 0, Far: 440, Worth: 4.4, Rank: 5,
	},
	entities.Grenade: {
		Reload: 800 * ms, Damage: 110, Load: 6, MaxAmmo: 25, Speed: 720, Lift: 180, Bounce: 0.5, Fuse: 1800 * ms, Splash: 160,
		Near: 200, Far: 460, Worth: 3.4, Rank: 3,
	},
	entities.Melee: {
		Reload: 350 * ms, Damage: 55, Pellets: 1, Range: 56, Width: 12,
		Near: 0, Far: 70, Worth: 5.5,
	},
}

const (
	// MaxPellets is the most rays that one shot casts.
	MaxPellets = 11
	// ShotRange is the longest Range.
	ShotRange = 8192
	// RocketSpeed and SplashRadius are the Launcher's Speed and Splash.
	RocketSpeed  = 960
	SplashRadius = 130
	// SwitchTime is how long it takes to draw a weapon.
	SwitchTime = 233 * ms

	// The first weapon slowly refills to a reserve, so nobody is left unarmed.
	reserveAmmo = 20
	reserveTime = 333 * ms
)

// Launches reports whether the weapon fires a projectile.
func (s *Spec) Launches() bool { return s.Speed > 0 }

// A Shot is one pull of the trigger.
type Shot struct {
	Weapon entities.Weapon
	Eye    geom.Vec
	Yaw    uint16
	Pitch  int16
	// Seed picks the scatter.
	Seed int32
	// Index is the place in Player.Rockets of the flight that it started, if any.
	Index int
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

func (e *Env) useWeapon(p *entities.Player, cmd entities.Command, ev *StepEvents) {
	if p.Ammo[entities.Rapid] < reserveAmmo && e.Rate.every(reserveTime, p.Age) {
		p.Ammo[entities.Rapid]++
	}
	if cmd.Weapon != p.Weapon && cmd.Weapon < entities.AllWeapons && p.Owns(cmd.Weapon) {
		// The old weapon's reload still runs, so switching is no way round it.
		p.Weapon, p.ReadyAt, ev.Switched = cmd.Weapon, max(p.ReadyAt, e.Rate.after(p, SwitchTime)), true
	}
	if !cmd.Fire || p.Age < p.ReadyAt || !p.CanFire(p.Weapon) {
		return
	}
	spec := &Specs[p.Weapon]
	if kind, needed := p.Weapon.Ammo(); needed && !e.EndlessAmmo {
		p.Ammo[kind]--
	}
	p.ReadyAt = p.Age + e.Rate.interval(spec.Reload, p.Age)
	p.ShieldedUntil = min(p.ShieldedUntil, p.Age)
	ev.Fired = true
	ev.Shot = Shot{Weapon: p.Weapon, Eye: Eye(p), Yaw: cmd.Yaw, Pitch: cmd.Pitch, Seed: p.Age}
	if spec.Launches() {
		for ev.Shot.Index < entities.MaxRockets-1 && p.Rockets[ev.Shot.Index].Active() {
			ev.Shot.Index++
		}
		p.Rockets[ev.Shot.Index] = NewFlight(ev.Shot, p.Age)
	}
}
