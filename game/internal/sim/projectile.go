package sim

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

// ProjectileID tells the projectiles of a World apart. The first is 1.
type ProjectileID uint32

// A Projectile is a rocket or a grenade as the server has it. It moves once a
// tick, whether or not its owner's commands arrive.
type Projectile struct {
	ID     ProjectileID
	Owner  int
	Weapon entities.Weapon
	// Index is the place in the owner's Player.Rockets of the flight that
	// predicts it, and Fired is that flight's Fired.
	Index int
	Fired int32
	// Pos and Vel, in units a second, are as of the last EndTick.
	Pos, Vel geom.Vec

	flight entities.Flight
	// age counts on from the owner's Age at the launch, by the server's ticks.
	age int32
}

func (p *Projectile) event(kind EventKind) Event {
	return Event{Kind: kind, Slot: p.Owner, Weapon: p.Weapon, Projectile: p.ID, Pos: p.Pos}
}

// derive sets the fields that follow from the flight and its age.
func (p *Projectile) derive(e *Env) {
	p.Weapon, p.Fired = p.flight.Weapon, p.flight.Fired
	p.Pos, p.Vel = e.FlightAt(p.flight, float64(p.age))
}

// moveProjectiles moves each projectile by one tick, and bursts those that meet
// an enemy or the end of their flight.
func (w *World) moveProjectiles() {
	w.env.space = w.Space()
	flying := w.Projectiles[:0]
	for i := range w.Projectiles {
		p := &w.Projectiles[i]
		p.age++
		from, to, bursts := w.env.advance(&p.flight, p.age)
		victim, fraction := firstHit(w.targets, from, to, 0, func(slot int) bool { return slot == p.Owner || w.Mates(p.Owner, slot) })
		if victim == Nobody && !bursts {
			p.derive(&w.env)
			flying = append(flying, *p)
			continue
		}
		p.Pos = to
		if victim != Nobody {
			p.Pos = from.Lerp(to, fraction)
		}
		w.Events = append(w.Events, p.event(Burst))
		w.burst(p, victim)
	}
	w.Projectiles = flying
}

// burst deals a projectile's damage. Direct is the player whom it struck, or Nobody.
func (w *World) burst(p *Projectile, direct int) {
	spec, owner := &Specs[p.Weapon], &w.Seats[p.Owner]
	// Step pushes the owner when the predicted flight ends. It cannot foresee a
	// direct hit, so then the flight is ended here, and the push given here.
	predicted := &owner.Player.Rockets[p.Index]
	pushOwner := direct != Nobody && predicted.Fired == p.Fired
	if pushOwner {
		*predicted = entities.Flight{}
	}

	reach := geom.Box{Min: p.Pos, Max: p.Pos}.Grow(spec.Splash + playerRadius)
	landed := false
	// Backwards, because a death moves the last target into the gap.
	for i := len(w.targets) - 1; i >= 0; i-- {
		t := w.targets[i]
		if !reach.Overlaps(geom.Box{Min: t.pos, Max: t.pos}) || w.Mates(p.Owner, t.slot) {
			continue
		}
		h := hit{by: p.Owner, weapon: p.Weapon, from: p.Pos}
		h.damage, h.push = w.env.splash(p.Weapon, p.Pos, t.pos)
		switch t.slot {
		case direct:
			h.damage = spec.Damage
			h.airshot = w.env.space.Sweep(t.pos, t.pos.Up(-airshotHeight)).Fraction == 1
		case p.Owner:
			if pushOwner && h.damage > 0 {
				Push(&owner.Player, h.push)
			}
			h.damage, h.push = h.damage*2/5, geom.Vec{}
			if w.Rules.Spec().SafeSplash {
				continue
			}
		}
		if h.damage > 0 && w.hurt(t.slot, h) {
			landed = true
		}
	}
	if landed && w.Scoring() {
		owner.Stats.Hits++
	}
}

// removeProjectiles takes a player's rockets and grenades away, with no burst.
func (w *World) removeProjectiles(slot int) {
	w.Seats[slot].Player.Rockets = [entities.MaxRockets]entities.Flight{}
	w.Projectiles = slices.DeleteFunc(w.Projectiles, func(p Projectile) bool { return p.Owner == slot })
}
