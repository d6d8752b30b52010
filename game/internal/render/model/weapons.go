package model

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

// Weapon is how a gun looks and moves. Its origin is above its grip, on the line of its barrel.
type Weapon struct {
	// Action is the part that Animate moves.
	Body, Action Mesh
	// Outline stands in for both at a distance.
	Outline Mesh
	Muzzle  geom.Vec
	// Hold is where the left hand supports it. If Pumped, that is on the Action.
	Hold   geom.Vec
	Pumped bool
	// Flash is the colour of the light at the muzzle, or zero for none.
	Flash  geom.Vec
	Recoil Recoil
	// Animate returns the pose of the Action, given the gun's, and how brightly it is tinted.
	Animate func(gun Pose, m Motion) (action Pose, glow float64)

	// Trail is how a ray is drawn.
	Trail Trail
	// Projectile is what the gun launches, if anything. With Thrust it has a
	// flame and points along its way; without, it tumbles.
	Projectile Mesh
	Thrust     bool
}

// Recoil is how far a shot kicks a gun back, in units, and up, in radians, and for how long.
type Recoil struct{ Back, Up, Seconds float64 }

// Motion is the state of a gun in the viewer's hands.
type Motion struct {
	// Now is the time and Since that from the last shot, in seconds.
	Now, Since float64
	// Kick is the part of the recoil that is left, and Spin an angle that each shot speeds up.
	Kick, Spin float64
}

// progress runs from 0 to 1 during some seconds, which begin a delay after the shot.
func (m Motion) progress(delay, seconds float64) float64 {
	return max(0, min((m.Since-delay)/seconds, 1))
}

// Trail is a way of drawing a ray.
type Trail uint8

// The trails.
const (
	NoTrail Trail = iota
	// Bullet is a short streak that travels along the ray.
	Bullet
	// Rail is a line that lingers, with a spiral round it.
	Rail
	// Arc is a crackling beam.
	Arc
)

var gunpowder = v(1.2, 0.9, 0.5)

func x(along float64) geom.Vec { return v(along, 0, 0) }

var grip = bar(dark, v(0.6, 0, -1.5), v(-1, 0, -7.5), 1.4, 1, 0)

// Weapons are the guns. They are tinted with their weapon's colour.
var Weapons = [entities.AllWeapons]Weapon{
	entities.Rapid: {
		Body: slices.Concat(Mesh{
			grip,
			loft(dark, end{x(-8), 1.5, 1.8, 0.7}, end{x(-4), 2.3, 2.5, 0.9}),
			bar(painted, x(-4), x(7), 2.3, 2.5, 0.9),
			cone(dark, x(7), x(11), 3, 2.6),
			// A pan of rounds lies on top.
			tube(brass, v(2, 0, 2.5), v(2, 0, 3.5), 4.3),
			cone(dark, v(2, 0, 3.5), v(2, 0, 4.2), 4.6, 3.8),
			tube(neon, v(2, 0, 4.2), v(2, 0, 4.6), 1.2),
		}, pair(func(side float64) Mesh {
			return Mesh{box(vented, v(1.5, side*2.45, 0.3), 4, 0.15, 1), box(neon, v(1.5, side*2.4, -1.15), 4, 0.1, 0.2)}
		})),
		Action: slices.Concat(Mesh{tube(painted, x(17), x(18), 2.5), tube(dark, x(22), x(23.4), 2.5)}, pair(func(side float64) Mesh {
			return Mesh{tube(steel, v(11, side*1.4, 0), v(25, side*1.4, 0), 0.7), tube(steel, v(11, 0, side*1.4), v(25, 0, side*1.4), 0.7)}
		})),
		Outline: Mesh{bar(painted, x(-6), x(10), 2.5, 3, 0), bar(steel, x(10), x(25), 1.8, 1.8, 0)},
		Muzzle:  x(26), Hold: v(9, 0, -3), Flash: gunpowder, Recoil: Recoil{1.1, 0.015, 0.1}, Trail: Bullet,
		Animate: func(gun Pose, m Motion) (Pose, float64) { return gun.Roll(m.Spin), 1 },
	},
	entities.Spread: {
		Body: slices.Concat(Mesh{
			grip,
			loft(walnut, end{v(-12, 0, -2.2), 1.3, 2.6, 0.7}, end{v(-3, 0, -0.6), 1.7, 1.8, 0.7}),
			loft(shaded, end{v(-3, 0, -0.5), 2, 2, 0.8}, end{v(5, 0, -0.2), 3, 2.3, 0.8}),
			bar(painted, v(5, 0, -0.2), v(7.5, 0, -0.2), 3.3, 2.5, 1),
			// Its mouth flares out sideways.
			loft(painted, end{x(20), 3.2, 1.7, 0.8}, end{x(25), 5.8, 2.2, 1}),
			box(vented, v(14.2, 0, 1.3), 6.7, 0.45, 0.45),
			box(neon, v(24, 0, 2.7), 0.4, 0.2, 0.5),
		}, pair(func(side float64) Mesh {
			return Mesh{
				tube(dark, v(7.5, side*1.55, 0), v(20, side*1.55, 0), 1.45),
				tube(painted, v(2+side*1.1, 3.2, -1.9), v(2+side*1.1, 3.2, 0.6), 0.75),
				tube(brass, v(2+side*1.1, 3.2, 0.6), v(2+side*1.1, 3.2, 1.3), 0.8),
				box(neon, v(3.6, side*1, 2.1), 0.9, 0.25, 0.15),
			}
		})),
		Action:  Mesh{bar(walnut, v(11.5, 0, -2), v(19.5, 0, -2), 3.3, 1.5, 1)},
		Outline: Mesh{bar(walnut, v(-11, 0, -2), v(2, 0, -0.5), 1.7, 2.3, 0), bar(painted, x(2), x(24), 3, 2, 0)},
		Muzzle:  x(25), Hold: v(15, 0, -3.4), Pumped: true, Flash: gunpowder, Recoil: Recoil{4.5, 0.17, 0.42}, Trail: Bullet,
		Animate: func(gun Pose, m Motion) (Pose, float64) {
			return gun.Move(x(-4 * math.Sin(math.Pi*m.progress(0.3, 0.4)))), 1
		},
	},
	entities.Rocket: {
		Body: slices.Concat(Mesh{
			grip,
			cone(dark, x(-11), x(-8), 3.4, 2.8), tube(neon, x(-11.1), x(-11), 1.8),
			tube(painted, x(-8), x(1), 3),
			loft(pale, end{v(-4, 0, 3), 4, 0.3, 0}, end{v(-7.5, 0, 7.5), 1.2, 0.2, 0}),
			tube(neon, x(1), x(1.7), 2.7),
			tube(pale, x(1.7), x(5), 3.3), tube(painted, x(5), x(11), 3.3),
			tube(dark, x(11), x(18), 2.7),
			box(vented, v(6, 0, 3.7), 3.4, 1, 0.4),
			box(dark, v(5, 4.3, 1.6), 2.2, 1, 1.1),
			box(neon, v(2.7, 4.3, 1.6), 0.1, 0.65, 0.7),
		}, pair(func(side float64) Mesh { return Mesh{box(steel, v(14.5, side*2.9, 0), 3.5, 0.3, 0.7)} })),
		Action:  Mesh{cone(steel, x(18), x(21), 2.9, 4), tube(painted, x(21), x(23.5), 4), tube(black, x(23.5), x(23.6), 3.2)},
		Outline: Mesh{bar(painted, x(-10), x(17), 3.1, 3.1, 0), bar(steel, x(17), x(23.5), 3.8, 3.8, 0)},
		Muzzle:  x(24), Hold: v(13, 0, -2.8), Flash: gunpowder, Recoil: Recoil{5.5, 0.09, 0.5}, Thrust: true,
		Animate: func(gun Pose, m Motion) (Pose, float64) {
			return gun.Move(x(-5 * m.Kick)).Roll(math.Pi / 2 * m.progress(0.25, 0.4)), 1
		},
		Projectile: Mesh{tube(pale, x(-6), x(3), 2), cone(painted, x(3), x(8), 2, 0.3), box(dark, x(-5), 1.8, 4, 0.3), box(dark, x(-5), 1.8, 0.3, 4)},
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
		Muzzle:  x(31), Hold: v(9, -0.4, -2.6), Flash: v(0.5, 0.9, 1.2), Recoil: Recoil{4, 0.07, 0.6}, Trail: Rail,
		// The coils go dark with the shot, and charge again.
		Animate: func(gun Pose, m Motion) (Pose, float64) { return gun.Roll(2 * m.Now), 0.25 + 1.1*m.progress(0, 1.3) },
	},
	entities.Beam: {
		Body: slices.Concat(Mesh{
			grip,
			loft(dark, end{x(-8), 1.6, 1.8, 0.7}, end{x(-4), 2.2, 2.2, 0.9}),
			bar(brass, x(-4), x(8), 2.2, 2.2, 0.9),
			tube(brass, x(8), x(17), 1.1),
			tube(painted, x(9.5), x(10.5), 2.3), tube(painted, x(12), x(13), 2), tube(painted, x(14.5), x(15.5), 1.7),
			box(neon, v(2, 0, 2.3), 4.5, 0.5, 0.1),
		}, pair(func(side float64) Mesh {
			// Two gas bottles stand out like horns.
			foot, shoulder := v(2, side*1.7, 1.8), v(0, side*3.6, 6)
			return Mesh{tube(painted, foot, shoulder, 1.6), cone(pale, shoulder, foot.Lerp(shoulder, 1.35), 1.6, 0.5)}
		})),
		Action: slices.Concat(Mesh{tube(dark, x(17), x(18.4), 2), cone(neon, x(18.4), x(23), 1.2, 0.3)}, pair(func(side float64) Mesh {
			return Mesh{
				loft(pale, end{v(18.4, side*2, 0), 0.6, 0.7, 0}, end{v(27, side*3.6, 0), 0.2, 0.25, 0}),
				loft(pale, end{v(18.4, 0, side*2), 0.7, 0.6, 0}, end{v(27, 0, side*3.6), 0.25, 0.2, 0}),
			}
		})),
		Outline: Mesh{bar(painted, x(-6), x(8), 4.4, 2.6, 0), loft(neon, end{x(8), 2.4, 2.4, 0}, end{x(25), 0.9, 0.9, 0})},
		Muzzle:  x(25), Hold: v(11, -0.4, -2.6), Flash: v(1.1, 0.45, 1), Recoil: Recoil{0.4, 0.004, 0.06}, Trail: Arc,
		Animate: func(gun Pose, m Motion) (Pose, float64) { return gun.Roll(-m.Spin / 2), 1.3 - 0.5*m.progress(0.1, 0.4) },
	},
	entities.Grenade: {
		Body: Mesh{
			grip,
			loft(dark, end{v(-11, 0, -2), 1.3, 2.4, 0.7}, end{v(-3, 0, -0.4), 1.8, 1.9, 0.7}),
			bar(shaded, x(-3), x(2), 2.3, 2.6, 0.9),
			box(steel, v(6.5, 0, 3.2), 7, 0.9, 0.45),
			tube(dark, x(11), x(17), 2.7),
			cone(painted, x(17), x(20.5), 2.9, 3.5),
			tube(black, x(20.5), x(20.6), 2.7),
			// A ladder sight, for lobbing.
			box(dark, v(12.5, 1.3, 6.4), 0.25, 0.25, 2.8), box(dark, v(12.5, -1.3, 6.4), 0.25, 0.25, 2.8),
			box(neon, v(12.5, 0, 5.4), 0.2, 1.05, 0.2), box(neon, v(12.5, 0, 7.2), 0.2, 1.05, 0.2), box(neon, v(12.5, 0, 9), 0.2, 1.05, 0.2),
		},
		// A drum of four grenades, of which the top one is in line with the barrel.
		Action: slices.Concat(Mesh{tube(dark, x(2), x(3.2), 4.9), tube(dark, x(9.8), x(11), 4.9)}, pair(func(side float64) Mesh {
			return Mesh{tube(painted, v(3.2, side*3, 0), v(9.8, side*3, 0), 1.9), tube(painted, v(3.2, 0, side*3), v(9.8, 0, side*3), 1.9)}
		})),
		Outline: Mesh{bar(painted, v(1, 0, -2), v(11, 0, -2), 4.6, 4.6, 0), bar(steel, x(11), x(20), 2.9, 2.9, 0), bar(dark, v(-11, 0, -2), x(1), 1.6, 2.2, 0)},
		Muzzle:  x(21), Hold: v(15, 0, -2.8), Flash: gunpowder, Recoil: Recoil{4, 0.2, 0.45},
		Animate: func(gun Pose, m Motion) (Pose, float64) {
			return gun.Move(z(-2.3)).Roll(math.Pi / 2 * m.progress(0.3, 0.25)), 1
		},
		Projectile: Mesh{tube(neon, x(-1.2), x(1.2), 4), cone(dark, x(1.2), x(5), 4.2, 2.2), cone(dark, x(-5), x(-1.2), 2.2, 4.2)},
	},
	entities.Melee: {
		Body: slices.Concat(Mesh{
			grip,
			loft(dark, end{x(-6), 1.5, 1.7, 0.7}, end{x(-3), 2.4, 2.4, 0.9}),
			bar(painted, x(-3), x(6), 2.5, 2.5, 1),
			box(vented, v(1.5, 0, 2.8), 3.2, 1.3, 0.3),
			tube(steel, x(6), x(9), 1.5),
		}, pair(func(side float64) Mesh {
			return Mesh{loft(painted, end{v(9, 0, side*1.5), 1.5, 0.5, 0}, end{v(21, 0, side*1.3), 1, 0.35, 0})}
		})),
		Action:  blade(),
		Outline: Mesh{bar(painted, x(-5), x(12), 2.4, 2.4, 0), tube(pale, v(19, 0, -0.6), v(19, 0, 0.6), 9)},
		// It thrusts forward where a gun kicks back.
		Muzzle: x(27), Hold: v(6, 0, -2.5), Recoil: Recoil{-9, 0.05, 0.33},
		Animate: func(gun Pose, m Motion) (Pose, float64) { return gun.Move(x(19)).Yaw(2*m.Now + 2*m.Spin), 1 },
	},
}

// blade is a level disc with teeth, around its middle.
func blade() Mesh {
	const teeth, radius = 8, 7
	mesh := Mesh{tube(pale, z(-0.25), z(0.25), radius), tube(dark, z(0.25), z(0.6), 3.2)}
	for i := range teeth {
		out := geom.Facing(uint16(i*geom.Turn/teeth), 0)
		root := out.Scale(radius + 0.2)
		mesh = append(mesh, loft(neon, end{root, 1.2, 0.2, 0}, end{root.Along(out, 2.4).Along(v(-out.Y, out.X, 0), 0.9), 0.1, 0.1, 0}))
	}
	return mesh
}
