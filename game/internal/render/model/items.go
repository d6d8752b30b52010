package model

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

func z(up float64) geom.Vec { return v(0, 0, up) }

// ammunition is a tray with a row of rounds, each made at its foot.
func ammunition(count int, round func(foot geom.Vec) Mesh) Mesh {
	mesh := Mesh{box(dark, z(-6), 4.5, 9, 3), box(neon, z(-2.4), 4.7, 9.2, 0.6)}
	for i := range count {
		mesh = append(mesh, round(v(0, (float64(i)+0.5)*16/float64(count)-8, -1.8))...)
	}
	return mesh
}

// cross is in three parts that do not overlap.
func cross(finish Finish, at geom.Vec, arm, width, depth float64) Mesh {
	reach := (arm + width) / 2
	return append(pair(func(side float64) Mesh {
		return Mesh{box(finish, at.Add(v(0, side*reach, 0)), depth, (arm-width)/2, width)}
	}), box(finish, at, depth, width, arm))
}

func vest(heavy bool) Mesh {
	mesh := Mesh{
		loft(painted, end{z(-10), 3.6, 6, 1.5}, end{z(6), 5.4, 9.5, 2.6}),
		loft(painted, end{z(6), 5.4, 9.5, 2.6}, end{z(9.5), 3.6, 7, 1.8}),
		tube(dark, z(9.5), z(11.5), 3.4),
		bar(dark, z(-13), z(-10), 4, 6.4, 1.5),
	}
	return slices.Concat(mesh, pair(func(side float64) Mesh {
		parts := Mesh{loft(pale, end{v(side*4.2, 0, -4), 0.5, 1, 0}, end{v(side*5.7, 0, 5), 0.5, 4.5, 0})}
		if heavy {
			return append(parts, loft(pale, end{v(0, side*9.5, 7), 5, 4, 1.5}, end{v(0, side*17, 4.5), 3.6, 2.4, 1}))
		}
		return append(parts, loft(dark, end{v(0, side*9.4, 5), 3.2, 3, 0}, end{v(0, side*12.5, 4), 2.6, 2.2, 0}))
	}))
}

// Items are the pickups other than weapons, around their middles.
var Items = [entities.AllItems]Mesh{
	entities.AmmoRapid: ammunition(4, func(p geom.Vec) Mesh {
		return Mesh{bar(brass, p, p.Up(7), 1.3, 1.3, 0), loft(painted, end{p.Up(7), 1.3, 1.3, 0}, end{p.Up(11), 0.2, 0.2, 0})}
	}),
	entities.AmmoSpread: ammunition(3, func(p geom.Vec) Mesh {
		return Mesh{tube(brass, p, p.Up(2.5), 2.4), tube(painted, p.Up(2.5), p.Up(9), 2.2)}
	}),
	entities.AmmoRocket: ammunition(2, func(p geom.Vec) Mesh {
		return Mesh{tube(pale, p, p.Up(8), 2.8), cone(painted, p.Up(8), p.Up(14), 2.8, 0.3)}
	}),
	entities.AmmoPrecise: ammunition(2, func(p geom.Vec) Mesh {
		return Mesh{tube(neon, p, p.Up(8), 2.4), tube(pale, p.Up(8), p.Up(10.5), 3.1)}
	}),
	entities.Health: slices.Concat(Mesh{bar(pale, x(-3.5), x(3.5), 9, 8, 2.5), box(dark, z(9), 1, 4, 1)},
		cross(neon, x(3.9), 5.6, 1.9, 0.4), cross(neon, x(-3.9), 5.6, 1.9, 0.4)),
	entities.MegaHealth:  slices.Concat(cross(painted, geom.Vec{}, 14, 5, 4), cross(white, x(4.4), 11, 2, 0.4), cross(white, x(-4.4), 11, 2, 0.4)),
	entities.Armour:      vest(false),
	entities.HeavyArmour: vest(true),
	entities.ArmourShard: {
		loft(painted, end{z(-8), 0.6, 0.6, 0}, end{z(2), 1.8, 5.5, 0}),
		loft(neon, end{z(2), 1.8, 5.5, 0}, end{z(6), 1, 3, 0}),
	},
	// A bolt of lightning.
	entities.Overdrive: {
		loft(neon, end{v(0, 4, -2), 2.5, 5, 0}, end{v(0, -5, 19), 0.6, 0.6, 0}),
		loft(neon, end{v(0, -4, 2), 2.5, 5, 0}, end{v(0, 5, -19), 0.6, 0.6, 0}),
	},
}

// Things that stand on the floor, with their origin on it.
var (
	// Plinth marks where a weapon or a prize returns.
	Plinth = Mesh{cone(dark, z(0), z(1.5), 17, 15), tube(neon, z(1.5), z(1.8), 12.5), tube(dark, z(1.8), z(2.2), 11)}
	// Pad is a jump pad 64 units across.
	Pad = Mesh{cone(steel, z(0), z(1), 32, 29), tube(neon, z(1), z(1.4), 25), tube(dark, z(1.4), z(1.8), 21), tube(neon, z(1.8), z(2.2), 12)}
	// Pole carries a flag.
	Pole = Mesh{tube(pale, z(0), z(78), 1.1), cone(neon, z(78), z(82), 0.8, 3), cone(neon, z(82), z(89), 3, 0.2)}
	// Sconce is under a torch's flame.
	Sconce = Mesh{cone(dark, z(-16), z(-6), 1, 2), cone(walnut, z(-6), z(-1), 2, 5)}
)
