package scene

import (
	"image/color"

	"github.com/lanfall-game/lanfall/entities"
)

// Paint is a colour that a player may choose.
type Paint struct {
	Name   string
	Colour color.RGBA
}

// Paints are the players' colours in a deathmatch.
var Paints = [...]Paint{
	{"Ember", color.RGBA{255, 92, 54, 255}},
	{"Sky", color.RGBA{70, 170, 255, 255}},
	{"Lime", color.RGBA{140, 225, 60, 255}},
	{"Gold", color.RGBA{255, 205, 50, 255}},
	{"Orchid", color.RGBA{225, 100, 240, 255}},
	{"Mint", color.RGBA{60, 230, 190, 255}},
	{"Rose", color.RGBA{255, 120, 160, 255}},
	{"Frost", color.RGBA{230, 236, 245, 255}},
}

// TeamColour is a team's colour. Orange and blue stay apart under all three
// common kinds of colour blindness, and differ in lightness too.
func TeamColour(t entities.Team) color.RGBA {
	switch t {
	case entities.Orange:
		return color.RGBA{255, 150, 30, 255}
	case entities.Blue:
		return color.RGBA{40, 120, 255, 255}
	}
	return color.RGBA{200, 205, 215, 255}
}

// WeaponColour tints a weapon's model, shots, ammunition and HUD slot.
func WeaponColour(w entities.Weapon) color.RGBA {
	return weaponColours[w%entities.AllWeapons]
}

var weaponColours = [entities.AllWeapons]color.RGBA{
	entities.Rapid:   {255, 220, 90, 255},
	entities.Spread:  {130, 235, 120, 255},
	entities.Rocket:  {255, 95, 65, 255},
	entities.Precise: {110, 220, 255, 255},
	entities.Beam:    {255, 110, 225, 255},
	entities.Grenade: {70, 225, 190, 255},
	entities.Melee:   {255, 165, 70, 255},
}
