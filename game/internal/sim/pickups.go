package sim

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
)

const (
	// MaxHealth is reached only with a mega health, and wears off.
	MaxHealth = 200
	// MaxArmour is the most armour that a player wears.
	MaxArmour = 150

	powerTicks = 20 * Second
)

// touchBox is where a player's origin must be, relative to a pickup or a flag.
var touchBox = geom.Box{Min: geom.V(-34, -34, -48), Max: geom.V(34, 34, 48)}

func touches(player, thing geom.Vec) bool {
	offset := player.Sub(thing)
	return touchBox.Overlaps(geom.Box{Min: offset, Max: offset})
}

// RegrowTicks is how long an item stays away once taken.
func RegrowTicks(item entities.Item) int64 {
	switch {
	case item < entities.AmmoRapid:
		return 5 * Second
	case item <= entities.Health:
		return 20 * Second
	case item == entities.Overdrive:
		return 90 * Second
	}
	return 30 * Second
}

// Give hands a player an item, and reports whether it was of any use.
func Give(p *entities.Player, item entities.Item) bool {
	switch item {
	case entities.Health:
		return topUp(&p.Health, 25, FullHealth)
	case entities.MegaHealth:
		return topUp(&p.Health, 100, MaxHealth)
	case entities.Armour:
		return topUp(&p.Armour, 50, MaxArmour)
	case entities.HeavyArmour:
		return topUp(&p.Armour, 100, MaxArmour)
	case entities.Overdrive:
		p.PowerUntil = p.Age + powerTicks
		return true
	}
	weapon := entities.Weapon(item % entities.Weapons)
	isNew := item < entities.AmmoRapid && !p.Owns(weapon)
	if isNew {
		p.Owned |= 1 << weapon
	}
	return topUp(&p.Ammo[weapon], Specs[weapon].Load, Specs[weapon].MaxAmmo) || isNew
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
	for i, pickup := range w.Arena.Pickups {
		if touches(pos, pickup.Pos) && w.Regrows[i] == 0 && Give(p, pickup.Item) {
			w.Regrows[i] = w.Tick + RegrowTicks(pickup.Item)
			w.News = append(w.News, News{Kind: Took, Slot: slot, Other: i})
		}
	}
}
