package entities

import "github.com/lanfall-game/lanfall/net/replica"

// TakenPickup is a pickup that is away. Pickups without one are there.
type TakenPickup struct {
	// Pickup indexes the arena's pickups.
	Pickup int
	// Returns is the low bits of the tick at which it is back; see [FullTick].
	Returns uint32
}

// TakenPickups are sent to those who could see or hear the place.
var TakenPickups = replica.Define(&schema, func(l *replica.Layout, t *TakenPickup) {
	l.Filtered()
	replica.Int(l, &t.Pickup, 0, 1023)
	replica.Bits(l, &t.Returns, 32)
})
