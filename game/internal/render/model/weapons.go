package model

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
)

// Weapon is a gun whose origin is above its grip, on the line of its barrel.
type Weapon struct {
	// Action is the part that spins about the barrel, or slides along it.
	Body, Action Mesh
	// Outline stands in for both at a distance.
	Outline Mesh
	Muzzle  geom.Vec
}

func x(along float64) geom.Vec { return v(along, 0, 0) }

var grip = bar(dark, v(0.6, 0, -1.5), v(-1, 0, -7.5), 1.4, 1, 0)

// Weapons are the guns. They are tinted with their weapon's colour.
var Weapons = [entities.Weapons]Weapon{
	entities.Rapid: {
		Body: slices.Concat(Mesh{
			grip,
			loft(dark, end{x(-8), 1.5, 1.8, 0.7}, end{x(-4), 2.3, 2.5, 0.9}),
			bar(steel, x(-4), x(7), 2.3, 2.5, 0.9),
			cone(painted, x(7), x(11), 3, 2.6),
			tube(dark, v(4, -2.6, -4.4), v(4, 2.6, -4.4), 3),
			tube(painted, v(4, -3, -4.4), v(4, 3, -4.4), 1.7),
			box(vented, v(1.5, 0, 2.9), 4.5, 1, 0.4),
			box(neon, v(6.6, 0, 3.4), 0.3, 0.25, 0.9),
		}, pair(func(side float64) Mesh {
			return Mesh{box(vented, v(1.5, side*2.45, 0.3), 4, 0.15, 1), box(neon, v(1.5, side*2.4, -1.15), 4, 0.1, 0.2)}
		})),
		Action: slices.Concat(Mesh{tube(painted, x(17), x(18), 2.5), tube(dark, x(22), x(23.4), 2.5)}, pair(func(side float64) Mesh {
			return Mesh{tube(steel, v(11, side*1.4, 0), v(25, side*1.4, 0), 0.7), tube(steel, v(11, 0, side*1.4), v(25, 0, side*1.4), 0.7)}
		})),
		Outline: Mesh{bar(painted, x(-6), x(10), 2.5, 3, 0), bar(steel, x(10), x(25), 1.8, 1.8, 0)},
		Muzzle:  x(26),
	},
	entities.Spread: {
		Body: slices.Concat(Mesh{
			grip,
			loft(walnut, end{v(-12, 0, -2.2), 1.3, 2.6, 0.7}, end{v(-3, 0, -0.6), 1.7, 1.8, 0.7}),
			loft(steel, end{v(-3, 0, -0.5), 2, 2, 0.8}, end{v(5, 0, -0.2), 3, 2.3, 0.8}),
			bar(painted, v(5, 0, -0.2), v(7.5, 0, -0.2), 3.3, 2.5, 1),
			bar(painted, x(21), x(23), 3.3, 1.8, 0.9),
			box(vented, v(14.2, 0, 1.3), 6.7, 0.45, 0.45),
			box(neon, v(22, 0, 2.3), 0.4, 0.2, 0.5),
		}, pair(func(side float64) Mesh {
			return Mesh{
				tube(dark, v(7.5, side*1.55, 0), v(24.5, side*1.55, 0), 1.45),
				tube(painted, v(2+side*1.1, 3.2, -1.9), v(2+side*1.1, 3.2, 0.6), 0.75),
				tube(brass, v(2+side*1.1, 3.2, 0.6), v(2+side*1.1, 3.2, 1.3), 0.8),
				box(neon, v(3.6, side*1, 2.1), 0.9, 0.25, 0.15),
			}
		})),
		Action:  Mesh{bar(walnut, v(11.5, 0, -2), v(19.5, 0, -2), 3.3, 1.5, 1)},
		Outline: Mesh{bar(walnut, v(-11, 0, -2), v(2, 0, -0.5), 1.7, 2.3, 0), bar(painted, x(2), x(24), 3, 2, 0)},
		Muzzle:  x(25),
	},
	entities.Rocket: {
		Body: slices.Concat(Mesh{
			grip,
			cone(dark, x(-11), x(-7), 3.5, 2.6),
			tube(steel, x(-7), x(1), 2.9),
			tube(neon, x(1), x(1.7), 2.7),
			tube(painted, x(1.7), x(11), 3.3),
			tube(dark, x(11), x(18), 2.7),
			box(vented, v(6, 0, 3.7), 3.4, 1, 0.4),
			box(dark, v(5, 4.3, 1.6), 2.2, 1, 1.1),
			box(neon, v(2.7, 4.3, 1.6), 0.1, 0.65, 0.7),
		}, pair(func(side float64) Mesh { return Mesh{box(steel, v(14.5, side*2.9, 0), 3.5, 0.3, 0.7)} })),
		Action:  Mesh{cone(steel, x(18), x(21), 2.9, 4), tube(painted, x(21), x(23.5), 4), tube(black, x(23.5), x(23.6), 3.2)},
		Outline: Mesh{bar(painted, x(-10), x(17), 3.1, 3.1, 0), bar(steel, x(17), x(23.5), 3.8, 3.8, 0)},
		Muzzle:  x(24),
	},
	entities.Precise: {
		Body: slices.Concat(Mesh{
			grip,
			loft(dark, end{v(-11, 0, -1), 1, 2.2, 0.5}, end{x(-4), 1.8, 1.8, 0.7}),
			loft(pale, end{x(-4), 2.1, 2.1, 0.9}, end{x(8), 2.5, 2.3, 0.9}),
			tube(neon, x(8), x(28), 0.55),
			box(dark, v(2.5, 0, 2.6), 1.6, 0.4, 0.5),
			cone(dark, v(-0.5, 0, 4), v(7, 0, 4), 1, 1.3),
			tube(neon, v(-0.6, 0, 4), v(-0.5, 0, 4), 0.7),
		}, pair(func(side float64) Mesh {
			return Mesh{
				loft(pale, end{v(8, side*2.3, 0), 0.5, 1.4, 0}, end{v(32, side*1.5, 0), 0.25, 0.4, 0}),
				box(neon, v(2.5, side*2.4, 0), 3.6, 0.12, 0.35),
			}
		})),
		Action:  Mesh{tube(painted, x(10), x(11.2), 1.65), tube(painted, x(13.5), x(14.7), 1.55), tube(painted, x(17), x(18.2), 1.45), tube(painted, x(20.5), x(21.7), 1.3)},
		Outline: Mesh{bar(pale, x(-10), x(8), 2.2, 2.4, 0), bar(neon, x(8), x(31), 1.3, 1.1, 0)},
		Muzzle:  x(31),
	},
}

// Missile is a rocket in flight.
var Missile = Mesh{
	tube(pale, x(-6), x(3), 2),
	cone(painted, x(3), x(8), 2, 0.3),
	box(dark, x(-5), 1.8, 4, 0.3),
	box(dark, x(-5), 1.8, 0.3, 4),
}
