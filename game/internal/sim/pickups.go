package sim

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

const (
	// MaxHealth is reached only with a mega health, and wears off.
	MaxHealth = 200
	// MaxArmour is the most armour that a player wears.
	MaxArmour = 150

	// PowerTime is how long the Overdrive lasts.
	PowerTime = 20 * time.Second
)

// touches reports whether a player's origin is close enough to a pickup or a flag.
func touches(player, thing geom.Vec) bool {
	const across, upright = 34, 48
	return math.Abs(player.X-thing.X) <= across && math.Abs(player.Y-thing.Y) <= across && math.Abs(player.Z-thing.Z) <= upright
}

// RegrowTime is how long an item stays away once taken.
func RegrowTime(item entities.Item) time.Duration {
	_, gun := item.Gun()
	_, ammo := item.Ammo()
	switch {
	case gun:
		return 5 * time.Second
	case ammo || item == entities.Health:
		return 20 * time.Second
	case item == entities.Overdrive:
		return 90 * time.Second
	}
	return 30 * time.Second
}

// Give hands a player an item, and reports whether it was of any use.
func (e *Env) Give(p *entities.Player, item entities.Item) bool {
	switch item {
	case entities.Health:
		return topUp(&p.Health, 25, FullHealth)
	case entities.MegaHealth:
		return topUp(&p.Health, 100, MaxHealth)
	case entities.ArmourShard:
		return topUp(&p.Armour, 5, MaxArmour)
	case entities.Armour:
		return topUp(&p.Armour, 50, MaxArmour)
	case entities.HeavyArmour:
		return topUp(&p.Armour, 100, MaxArmour)
	case entities.Overdrive:
		p.PowerUntil = e.Rate.after(p, PowerTime)
		return true
	}
	if kind, ok := item.Ammo(); ok {
		return load(p, kind, Specs[kind].Load)
	}
	weapon, _ := item.Gun()
	isNew := !p.Owns(weapon)
	p.Owned |= 1 << weapon
	return load(p, weapon, Specs[weapon].Load) || isNew
}

func giveAllWeapons(p *entities.Player) {
	for weapon := range entities.AllWeapons {
		p.Owned |= 1 << weapon
		load(p, weapon, Specs[weapon].MaxAmmo)
	}
}

// load adds ammunition for a weapon, and reports whether there was room for any.
func load(p *entities.Player, weapon entities.Weapon, amount uint8) bool {
	kind, needed := weapon.Ammo()
	return needed && topUp(&p.Ammo[kind], amount, Specs[kind].MaxAmmo)
}

func topUp(v *uint8, amount, limit uint8) bool {
	if *v >= limit {
		return false
	}
	*v += min(amount, limit-*v)
	return true
}

func (w *World) touchPickups(slot int) {
	p := &w.Seats[slot].Player
	pos := Position(p)
	for i := range w.Arena.Pickups {
		pickup := &w.Arena.Pickups[i]
		if touches(pos, pickup.Pos) && w.Regrows[i] == 0 && w.Rules.Offers(pickup.Item) && w.env.space.On(pickup.Gate) && w.env.Give(p, pickup.Item) {
			w.Regrows[i] = w.Tick + w.env.Rate.Ticks(RegrowTime(pickup.Item))
			next := w.env.space.PassOn(i, w.random.below)
			w.Regrows[next] = w.Regrows[i]
			w.Events = append(w.Events, Event{Kind: Took, Slot: slot, Other: i})
			if pickup.Trigger != 0 {
				w.env.space.Use(pickup.Trigger - 1)
			}
		}
	}
}
