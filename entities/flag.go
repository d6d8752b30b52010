package entities

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/net/replica"
)

// FlagState says where a flag is.
type FlagState uint8

// The flag states.
const (
	FlagHome FlagState = iota
	FlagCarried
	FlagDropped
)

// Flag is a team's flag. A carried one has no Pos, which would give its carrier away.
type Flag struct {
	Team    Team
	State   FlagState
	Carrier int
	Pos     geom.Vec
}

// FlagStates are sent to everybody.
var FlagStates = replica.Define(&schema, func(l *replica.Layout, f *Flag) {
	l.Weight(matchWeight)
	team(l, &f.Team)
	replica.Int(l, &f.State, 0, int32(FlagDropped))
	replica.Int(l, &f.Carrier, Nobody, MaxSlots-1)
	for _, axis := range axes(&f.Pos) {
		replica.Float(l, axis, 1, maxCoordinate).Typical(9)
	}
})
