package entities

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/net/replica"
)

// schema holds every entity type. A change to a layout changes its fingerprint,
// so two builds that differ refuse each other at the handshake.
var schema replica.Registry

const (
	// MaxSlots is how many players, bots and spectators a match holds. A slot is
	// a player's number, which a later player may get once this one has left.
	MaxSlots = 1024
	// Nobody stands for a slot where there is none: the killer of someone who fell
	// into lava, the carrier of a flag at home.
	Nobody = -1
)

// maxCoordinate is how far from the origin a place can be sent, in units.
const maxCoordinate = 65_535

func slot(l *replica.Layout, v *int) { replica.Int(l, v, 0, MaxSlots-1) }

func weapon(l *replica.Layout, v *Weapon) {
	replica.Int(l, v, 0, int32(AllWeapons)-1)
}

func team(l *replica.Layout, v *Team) { replica.Int(l, v, 0, int32(Spectator)) }

func axes(v *geom.Vec) [3]*float64 { return [3]*float64{&v.X, &v.Y, &v.Z} }

// motion lays out a velocity, and the position that it carries forward.
func motion(l *replica.Layout, pos, vel *geom.Vec, posStep, velStep float64) {
	const maxSpeed = 7600
	along := func(axis int) {
		v := replica.Float(l, axes(vel)[axis], velStep, maxSpeed).Smooth().Typical(1)
		replica.Float(l, axes(pos)[axis], posStep, maxCoordinate).Smooth().MovesBy(v, 1).Typical(1)
	}
	along(0)
	along(1)
	l.Rarely(func() { along(2) })
}

// FullTick is the tick closest to now that ends in the 32 bits of low.
func FullTick(low uint32, now int64) int64 { return now + int64(int32(low-uint32(now))) }

// matchWeight has the state of the match sent before most else when a snapshot is full.
const matchWeight = 40
