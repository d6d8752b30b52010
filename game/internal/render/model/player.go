package model

import "slices"

// The player's joints. Each is given in the mesh that it belongs to.
var (
	// Hip is the left one, from the player's origin.
	Hip, Knee = v(0, 4, -1), v(0, 0, -11)
	// Neck and Shoulders are in Torso, and Grip is in Arms.
	Neck, Shoulders, Grip = v(0.5, 0, 21), v(0, 0, 16), v(10, -4, -3)
)

// The player's meshes. Torso and Pelvis turn about the player's origin.
var (
	Pelvis = Mesh{bar(dark, v(0, 0, -3), v(0, 0, 6), 3.6, 5.6, 0)}
	Thigh  = Mesh{loft(painted, end{v(0, 0, -1), 3.5, 3.1, 0}, end{v(0, 0, -10), 2.7, 2.5, 0})}
	Shin   = Mesh{
		loft(dark, end{v(0, 0, 1), 2.3, 2.2, 0}, end{v(0, 0, -8.5), 3, 2.7, 0}),
		box(pale, v(3, 0, -0.5), 0.8, 2, 2),
		loft(shaded, end{v(-3.4, 0, -10.2), 2.9, 1.8, 0}, end{v(6.5, 0, -11), 2.5, 1, 0}),
	}
	Torso = slices.Concat(Mesh{
		loft(painted, end{v(0, 0, 6), 4, 5.4, 1.6}, end{v(0.4, 0, 19.5), 5.8, 8, 2.6}),
		loft(pale, end{v(4.8, 0, 11), 0.8, 2.4, 0}, end{v(6.3, 0, 18), 0.8, 4.4, 0}),
		box(vented, v(-7.4, 0, 14), 2.3, 5, 5.5),
		box(neon, v(-10, 0, 14), 0.3, 1.3, 4),
	}, pair(func(side float64) Mesh {
		return Mesh{loft(pale, end{v(0, side*7.8, 18), 4.2, 3.2, 0}, end{v(0, side*13, 16.6), 3.2, 2, 0})}
	}))
	Head = Mesh{
		loft(painted, end{v(0, 0, -1), 4.4, 4, 1.6}, end{v(0, 0, 7), 5, 4.5, 1.8}),
		loft(painted, end{v(0, 0, 7), 5, 4.5, 1.8}, end{v(-0.4, 0, 10), 3.2, 2.6, 1.2}),
		box(black, v(4.6, 0, 4), 0.7, 3.6, 2.1),
		box(white, v(5.5, 0, 4.4), 0.2, 3, 0.8),
		box(pale, v(-1, 0, 10.6), 3, 0.7, 0.7),
	}
	// Arms hold a weapon in both hands, and turn about the shoulders.
	Arms = Mesh{
		bar(dark, v(0, -10, -1), v(1, -10, -8), 2.1, 2.1, 0),
		bar(painted, v(-1, -10, -8), v(10, -4.5, -6.5), 2.2, 2.2, 0),
		bar(dark, v(0, 10, -2), v(8, 8, -6.5), 2.1, 2.1, 0),
		bar(painted, v(7.5, 8.5, -6.5), v(18, -1, -5.5), 2.6, 2.1, 0),
	}
	// Hand is the viewer's own, in the space of a weapon.
	Hand = Mesh{
		bar(dark, v(-2.6, -0.3, -4.6), v(2.6, -0.1, -4), 2.1, 2, 0.7),
		loft(painted, end{v(-2.6, -0.5, -4.8), 2, 2.1, 0.8}, end{v(-20, -5, -9), 3.2, 3.2, 1.2}),
	}
)
