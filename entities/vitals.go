package entities

import "github.com/lanfall-game/lanfall/net/replica"

// Vitals is a player's health.
type Vitals struct {
	Slot   int
	Health uint8
}

// TeamVitals are sent to team-mates, and a duel's to those who watch it.
var TeamVitals = replica.Define(&schema, func(l *replica.Layout, v *Vitals) {
	l.Filtered()
	slot(l, &v.Slot)
	replica.Bits(l, &v.Health, 8).Typical(4)
})
