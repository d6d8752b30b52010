package sim

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

// NewsKind says what a News is about.
type NewsKind uint8

// The kinds of news. Slot is who did it.
const (
	// Killed: Slot, or Nobody, killed Other by Cause, and has Health left.
	Killed NewsKind = iota
	// Launched and Burst: Slot's Projectile, fired from Weapon, is at Pos.
	Launched
	Burst
	// Took: Slot took pickup number Other.
	Took
	// The flag is that of Team. Nobody returns a flag that lay too long.
	FlagTaken
	FlagDropped
	FlagReturned
	FlagCaptured
	// RoundBegan: the countdown is over. RoundEnded: Team won, or is Free for a draw.
	RoundBegan
	RoundEnded
	// Awarded: Slot earned the [Medal] whose number is Other.
	Awarded
	// NewsKinds counts the kinds.
	NewsKinds
)

// Cause says how a player died.
type Cause uint8

// The causes of death.
const (
	// ByWeapon is News.Weapon, or the arena if the killer is Nobody.
	ByWeapon Cause = iota
	// ByTelefrag is the killer teleporting into the victim.
	ByTelefrag
	// ByLeaving is the victim changing team or starting to spectate.
	ByLeaving
	// Causes counts the causes.
	Causes
)

// News is a game event that players are told of.
type News struct {
	Kind        NewsKind
	Slot, Other int
	Weapon      entities.Weapon
	Team        entities.Team
	Cause       Cause
	Health      uint8
	Projectile  ProjectileID
	Pos         geom.Vec
}
