package entities

import "github.com/lanfall-game/lanfall/net/replica"

// Loadout is what a player's own HUD shows, for those who watch that player.
type Loadout struct {
	Slot                  int
	Health, Armour, Owned uint8
	Ammo                  [AmmoKinds]uint8
	// PowerLeft is in whole seconds.
	PowerLeft uint8
	// Dealt, Taken and Threat are as in Self.
	Dealt, Taken uint16
	Threat       uint8
}

// Loadouts are sent to those who follow the player.
var Loadouts = replica.Define(&schema, func(l *replica.Layout, v *Loadout) {
	l.Filtered()
	for kind := range v.Ammo {
		replica.Bits(l, &v.Ammo[kind], 8).Typical(1)
	}
	l.Rarely(func() {
		replica.Bits(l, &v.Health, 8).Typical(3)
		replica.Bits(l, &v.Armour, 8).Typical(3)
		replica.Bits(l, &v.Dealt, 16).Typical(4)
		replica.Bits(l, &v.Taken, 16).Typical(4)
		replica.Bits(l, &v.Threat, 8).Typical(5)
	})
	l.Rarely(func() {
		replica.Int(l, &v.Slot, 0, MaxSlots-1)
		replica.Bits(l, &v.Owned, 8)
		replica.Bits(l, &v.PowerLeft, 8)
	})
})
