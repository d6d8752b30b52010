package sim

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
)

// EventKind says what an Event is about.
type EventKind uint8

// The kinds of event. Slot is who did it.
const (
	// Killed: Slot, or Nobody, killed Other by Cause, and has Health left.
	Killed EventKind = iota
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
	// EventKinds counts the kinds.
	EventKinds
)

// Cause says how a player died.
type Cause uint8

// The causes of death.
const (
	// ByWeapon is Event.Weapon, or the arena if the killer is Nobody.
	ByWeapon Cause = iota
	// ByTelefrag is the killer teleporting into the victim.
	ByTelefrag
	// ByLeaving is the victim changing team or starting to spectate.
	ByLeaving
	// Causes counts the causes.
	Causes
)

// An Event is something that players are told of.
type Event struct {
	Kind        EventKind
	Slot, Other int
	Weapon      entities.Weapon
	Team        entities.Team
	Cause       Cause
	Health      uint8
	Projectile  ProjectileID
	Pos         geom.Vec
}
