package model

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities/geom"
)

// The viewer's own arms, which are tinted with the player's colour.
var (
	// RightArm is in the space of a weapon, with its fist round the grip.
	RightArm = slices.Concat(Mesh{
		bar(painted, v(-3.2, -0.2, -4.7), v(1.4, 0, -4.4), 2, 2.2, 0.7),
		bar(pale, v(-2.6, 2.1, -3.4), v(2.4, 1.9, -2.8), 0.55, 0.65, 0.25),
	}, forearm(v(-3.2, -0.3, -4.9), v(-22, -1, -7)))

	// LeftArm has its origin at a weapon's Hold, with the palm under that and the fingers up its side.
	LeftArm = slices.Concat(Mesh{
		bar(shaded, v(-3.2, 0.8, -1.1), v(3.2, 0.8, -1.1), 2.6, 1, 0.4),
	}, finger(-2.4), finger(0), finger(2.4), forearm(v(-1.8, 2, -2.2), v(-20, 18, -9.5)))
)

// finger has two joints, and curls over towards the weapon.
func finger(along float64) Mesh {
	knuckle := v(along+0.3, 4, 1.3)
	return Mesh{
		bar(steel, v(along, 3.5, -1.2), knuckle, 0.72, 0.6, 0),
		loft(pale, end{knuckle, 0.72, 0.62, 0}, end{v(along+0.8, 3.2, 3.5), 0.6, 0.45, 0}),
	}
}

// forearm is a wrist joint, a cuff with a lit band, and a plate of armour that widens to the elbow.
func forearm(wrist, elbow geom.Vec) Mesh {
	at := func(share, radius float64) end {
		return end{wrist.Lerp(elbow, share), radius, radius * 0.9, radius * 0.4}
	}
	return Mesh{
		loft(dark, at(0, 1.4), at(0.12, 1.4)),
		loft(pale, at(0.12, 2.1), at(0.22, 2.4)),
		loft(neon, at(0.22, 2.1), at(0.25, 2.1)),
		loft(painted, at(0.25, 2.5), at(0.62, 3.3)),
		loft(shaded, at(0.62, 3), at(1, 3.3)),
	}
}
