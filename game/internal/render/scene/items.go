package scene

import (
	"image/color"

	"github.com/lanfall-game/lanfall/entities"
)

// ItemColour tints an item in the arena, in the HUD and on the page that explains it.
func ItemColour(item entities.Item) color.RGBA {
	switch item {
	case entities.Health:
		return color.RGBA{70, 225, 110, 255}
	case entities.MegaHealth:
		return color.RGBA{70, 255, 160, 255}
	case entities.Armour, entities.ArmourShard, entities.HeavyArmour:
		return color.RGBA{255, 167, 51, 255}
	case entities.Overdrive:
		return Paints[4].Colour
	}
	weapon, isGun := item.Gun()
	if !isGun {
		weapon, _ = item.Ammo()
	}
	return WeaponColour(weapon)
}
