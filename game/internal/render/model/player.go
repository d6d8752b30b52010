package model

import "slices"

// The player's joints. Each is given in the mesh that it belongs to.
var (
	// Hip is the left one, from the player's origin.
	Hip, Knee = v(0, 4, -1), v(0, 0, -11)
	// Elbow is in UpperArm.
	Elbow = v(0, 0, -10)
	// Neck and Shoulders are in Torso, and Grip is in Arms.
	Neck, Shoulders, Grip = v(0.5, 0, 21), v(0, 0, 16), v(10, -4, -3)
)

// Body is the meshes in which one robot differs from another. All bodies have
// the same joints and fit the same hitbox. Torso turns about the player's origin.
type Body struct{ Head, Torso, Thigh Mesh }

// Bodies are the robots that players appear as.
var Bodies = [...]Body{
	// A trooper, with a visor and a backpack.
	{
		Head: Mesh{
			loft(painted, end{v(0, 0, -1), 4.4, 4, 1.6}, end{v(0, 0, 7), 5, 4.5, 1.8}),
			loft(painted, end{v(0, 0, 7), 5, 4.5, 1.8}, end{v(-0.4, 0, 10), 3.2, 2.6, 1.2}),
			box(black, v(4.6, 0, 4), 0.7, 3.6, 2.1),
			box(white, v(5.5, 0, 4.4), 0.2, 3, 0.8),
			box(pale, v(-1, 0, 10.6), 3, 0.7, 0.7),
		},
		Torso: slices.Concat(Mesh{
			loft(painted, end{v(0, 0, 6), 4, 5.4, 1.6}, end{v(0.4, 0, 19.5), 5.8, 8, 2.6}),
			loft(pale, end{v(4.8, 0, 11), 0.8, 2.4, 0}, end{v(6.3, 0, 18), 0.8, 4.4, 0}),
			box(vented, v(-7.4, 0, 14), 2.3, 5, 5.5),
			box(neon, v(-10, 0, 14), 0.3, 1.3, 4),
		}, pair(func(side float64) Mesh {
			return Mesh{loft(pale, end{v(0, side*7.8, 18), 4.2, 3.2, 0}, end{v(0, side*13, 16.6), 3.2, 2, 0})}
		})),
		Thigh: Mesh{loft(painted, end{v(0, 0, -1), 3.5, 3.1, 0}, end{v(0, 0, -10), 2.7, 2.5, 0})},
	},
	// A bruiser: a barrel chest, and a low head between high shoulders.
	{
		Head: Mesh{
			loft(steel, end{v(1.5, 0, 0), 4.6, 4.4, 1.6}, end{v(1, 0, 6.5), 3.4, 3.2, 1.4}),
			box(white, v(5.9, 0, 3), 0.3, 2.4, 0.7),
		},
		Torso: slices.Concat(Mesh{
			loft(painted, end{v(0, 0, 5), 5.6, 6.6, 2.4}, end{v(0, 0, 21), 8, 8.4, 3}),
			box(vented, v(7.6, 0, 13.5), 0.9, 3.8, 3.4),
			box(neon, v(-8.2, 0, 15), 0.4, 3.6, 1.2),
		}, pair(func(side float64) Mesh {
			return Mesh{loft(painted, end{v(0, side*12.2, 16), 6, 3.8, 0}, end{v(0, side*11.4, 29), 4, 2.8, 0})}
		})),
		Thigh: Mesh{loft(painted, end{v(0, 0.6, 0), 4.8, 3.8, 0}, end{v(0, 0.4, -10), 3.6, 3, 0})},
	},
	// A scout: a narrow waist, one eye and two long ears.
	{
		Head: slices.Concat(Mesh{
			loft(painted, end{v(-5, 0, 4), 2.4, 2.2, 1}, end{v(5, 0, 3), 4, 3.8, 1.6}),
			tube(black, v(5, 0, 3), v(6.2, 0, 3), 3),
			tube(white, v(6.2, 0, 3), v(6.5, 0, 3), 1.7),
		}, pair(func(side float64) Mesh {
			return Mesh{loft(painted, end{v(0, side*4.2, 5), 2.4, 1.1, 0}, end{v(-3, side*8.5, 14), 0.8, 0.5, 0})}
		})),
		Torso: slices.Concat(Mesh{
			loft(painted, end{v(0, 0, 10), 2.6, 2.8, 1}, end{v(0.6, 0, 19.5), 5, 9.5, 2.6}),
			tube(dark, v(0, 0, 5), v(0, 0, 10), 2.2),
			box(neon, v(5.3, 0, 17), 0.4, 1.5, 1.5),
		}, pair(func(side float64) Mesh {
			return Mesh{loft(pale, end{v(-4.5, side*3.5, 16), 0.7, 3.4, 0}, end{v(-15, side*8, 11), 0.4, 0.8, 0})}
		})),
		Thigh: Mesh{loft(painted, end{v(0, 0, -1), 2.9, 2.5, 0}, end{v(0, 0, -10), 1.9, 1.8, 0})},
	},
	// A boiler: a drum with two chimneys, under a hammer head with two eyes.
	{
		Head: slices.Concat(Mesh{
			bar(painted, v(0.5, -10, 6.5), v(0.5, 10, 6.5), 3.8, 3, 1.3),
			tube(dark, v(0, 0, -1), v(0, 0, 3.5), 2.4),
		}, pair(func(side float64) Mesh {
			return Mesh{box(black, v(4.4, side*6.8, 6.5), 0.2, 2.2, 1.7), box(white, v(4.7, side*6.8, 6.5), 0.1, 1.2, 1)}
		})),
		Torso: slices.Concat(Mesh{
			cone(painted, v(0, 0, 3), v(0, 0, 19.5), 8.4, 7),
			tube(pale, v(0, 0, 19.5), v(0, 0, 20.5), 7.8),
			tube(neon, v(7.6, 0, 11), v(8.4, 0, 11), 2.6),
		}, pair(func(side float64) Mesh {
			return Mesh{cone(brass, v(-9.5, side*4.5, 8), v(-13.5, side*6, 28), 1.9, 2.6)}
		})),
		Thigh: Mesh{loft(painted, end{v(0, 0, -1), 2.6, 2.6, 0}, end{v(0, 0, -10), 3.6, 3.1, 0})},
	},
}

// The meshes that all bodies share. Pelvis turns about the player's origin.
var (
	Pelvis = Mesh{bar(dark, v(0, 0, -3), v(0, 0, 6), 3.6, 5.6, 0)}
	Shin   = Mesh{
		loft(dark, end{v(0, 0, 1), 2.3, 2.2, 0}, end{v(0, 0, -8.5), 3, 2.7, 0}),
		box(pale, v(3, 0, -0.5), 0.8, 2, 2),
		loft(shaded, end{v(-3.4, 0, -10.2), 2.9, 1.8, 0}, end{v(6.5, 0, -11), 2.5, 1, 0}),
	}
	// Arms hold a weapon in both hands, and turn about the shoulders.
	Arms = Mesh{
		bar(dark, v(0, -10, -1), v(1, -10, -8), 2.1, 2.1, 0),
		bar(painted, v(-1, -10, -8), v(10, -4.5, -6.5), 2.2, 2.2, 0),
		bar(dark, v(0, 10, -2), v(8, 8, -6.5), 2.1, 2.1, 0),
		bar(painted, v(7.5, 8.5, -6.5), v(18, -1, -5.5), 2.6, 2.1, 0),
	}
	// UpperArm and Forearm hold nothing, and hang down from their joints.
	UpperArm = Mesh{bar(dark, z(1), z(-9.5), 2.1, 2.1, 0.7)}
	Forearm  = Mesh{loft(painted, end{z(0.5), 2.6, 2.6, 0.9}, end{z(-9), 2, 2, 0.7}), bar(pale, z(-9), z(-13.5), 2.3, 1.9, 0.7)}
)
