package proto

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// schema holds every entity type. A change to a layout changes its fingerprint,
// so two builds that differ refuse each other at the handshake.
var schema replica.Registry

// maxCoordinate is how far from the origin a place can be sent, in units.
const maxCoordinate = 65_535

func slot(l *replica.Layout, v *int) { replica.Int(l, v, 0, sim.MaxSeats-1) }

func weapon(l *replica.Layout, v *entities.Weapon) {
	replica.Int(l, v, 0, int32(entities.AllWeapons)-1)
}

func team(l *replica.Layout, v *entities.Team) { replica.Int(l, v, 0, int32(entities.Spectator)) }

func axes(v *geom.Vec) [3]*float64 { return [3]*float64{&v.X, &v.Y, &v.Z} }

// motion lays out a velocity, and the position that it carries forward.
func motion(l *replica.Layout, pos, vel *geom.Vec, posStep, velStep float64) {
	const maxSpeed = 7600
	for axis, p := range axes(pos) {
		v := replica.Float(l, axes(vel)[axis], velStep, maxSpeed).Smooth().Typical(1)
		replica.Float(l, p, posStep, maxCoordinate).Smooth().MovesBy(v, 1).Typical(1)
	}
}

// Commands lays out what a player does in one tick. Command.Seen is left out:
// package match sends the moment on screen itself.
var Commands = replica.Define(&schema, func(l *replica.Layout, c *entities.Command) {
	l.Rarely(func() {
		replica.Int(l, &c.Forward, -entities.FullMove, entities.FullMove).Typical(2)
		replica.Int(l, &c.Side, -entities.FullMove, entities.FullMove).Typical(2)
		l.Bool(&c.Jump)
		l.Bool(&c.Fire)
		weapon(l, &c.Weapon)
	})
	replica.Bits(l, &c.Yaw, 16).Smooth().Typical(6)
	replica.Int(l, &c.Pitch, -entities.MaxPitch, entities.MaxPitch).Smooth().Typical(5)
})

// Self is a player's own state, which only that player is sent, exactly.
type Self struct {
	entities.Player
	// Dealt and Taken add up damage, wrapping around. Threat is the yaw
	// towards whatever hurt last, in 256ths of a circle.
	Dealt, Taken uint16
	Threat       uint8
	// MoverSum is the checksum of the movers' states that this state goes with.
	MoverSum uint32
}

// smoothUpTo is the largest correction, in units, that is eased in. A larger
// one would drag the view through walls.
const smoothUpTo = 128

// Selves is the predicted entity of package match.
var Selves = replica.Define(&schema, func(l *replica.Layout, s *Self) {
	const posBits, velBits = 24, 16
	l.Filtered()
	for axis := range s.Pos {
		vel := replica.Bits(l, &s.Vel[axis], velBits).Typical(5)
		replica.Bits(l, &s.Pos[axis], posBits).Typical(2).Smooth().SnapBeyond(smoothUpTo*entities.PosScale).
			MovesBy(vel, entities.PosScale/entities.VelScale)
	}
	replica.Bits(l, &s.Age, 32).Counts()
	l.Bool(&s.OnGround)
	l.Rarely(func() {
		replica.Bits(l, &s.ReadyAt, 32).Typical(4)
		for _, count := range []*uint8{&s.Health, &s.Armour} {
			replica.Bits(l, count, 8).Typical(3)
		}
		for kind := range s.Ammo {
			replica.Bits(l, &s.Ammo[kind], 8)
		}
		replica.Bits(l, &s.Dealt, 16).Typical(4)
		replica.Bits(l, &s.Taken, 16).Typical(4)
		replica.Bits(l, &s.Threat, 8).Typical(5)
	})
	l.Rarely(func() {
		replica.Bits(l, &s.Turn, 16).Typical(15)
		replica.Bits(l, &s.ShieldedUntil, 32).Typical(6)
		replica.Bits(l, &s.PowerUntil, 32).Typical(6)
		weapon(l, &s.Weapon)
		replica.Bits(l, &s.Owned, int(entities.AllWeapons))
		replica.Int(l, &s.Status, 0, int32(entities.Watching))
		replica.Bits(l, &s.Life, 8).Cut()
		replica.Bits(l, &s.Warps, 8).Cut()
		replica.Bits(l, &s.MoverSum, 32).Typical(30)
	})
	for i := range s.Rockets {
		l.Rarely(func() {
			f := &s.Rockets[i]
			weapon(l, &f.Weapon)
			for axis := range f.From {
				replica.Bits(l, &f.From[axis], posBits).Typical(16)
				replica.Bits(l, &f.Vel[axis], velBits).Typical(11)
			}
			replica.Bits(l, &f.Fired, 32).Typical(14)
			replica.Bits(l, &f.Since, 32).Typical(14)
		})
	}
})

// Figure is a player as others see it.
type Figure struct {
	Slot     int
	Pos, Vel geom.Vec
	// Yaw and Pitch are in radians.
	Yaw, Pitch                        float64
	Weapon                            entities.Weapon
	OnGround, Dead, Shielded, Powered bool
	// Shots and Wounds count up and wrap around, so that a lost snapshot loses neither.
	Shots, Wounds uint8
	// Jumps changes when the player is put somewhere else.
	Jumps uint8
}

// Figures are sent to those who could soon see them.
var Figures = replica.Define(&schema, func(l *replica.Layout, f *Figure) {
	const posStep, velStep, angleBits = 0.25, 15, 10
	l.Filtered()
	motion(l, &f.Pos, &f.Vel, posStep, velStep)
	replica.Angle(l, &f.Yaw, angleBits).Typical(2)
	replica.Angle(l, &f.Pitch, angleBits).Typical(1)
	l.Rarely(func() {
		replica.Bits(l, &f.Shots, 3).Typical(1)
		replica.Bits(l, &f.Wounds, 3).Typical(1)
		l.Bool(&f.OnGround)
	})
	l.Rarely(func() {
		slot(l, &f.Slot)
		weapon(l, &f.Weapon)
		l.Bool(&f.Dead)
		l.Bool(&f.Shielded)
		l.Bool(&f.Powered)
		replica.Bits(l, &f.Jumps, 3).Cut()
	})
})

// Projectile is a rocket or a grenade where it is now. Where it came from is
// not sent, because that would give a hidden shooter away.
type Projectile struct {
	Pos, Vel geom.Vec
	Owner    int
	Weapon   entities.Weapon
	// Fired is the low bits of Flight.Fired, by which the owner tells it from the flights that it predicts.
	Fired uint16
	// Burst is set once it has exploded, at Pos.
	Burst bool
}

// Projectiles are sent to those who could soon see or hear them.
var Projectiles = replica.Define(&schema, func(l *replica.Layout, p *Projectile) {
	l.Filtered()
	motion(l, &p.Pos, &p.Vel, 1, 4)
	l.Rarely(func() {
		slot(l, &p.Owner)
		weapon(l, &p.Weapon)
		replica.Bits(l, &p.Fired, 16)
		l.Bool(&p.Burst)
	})
})

// NoiseGrid is how coarse a Noise's position is, in units.
const NoiseGrid = 128

// Noise is the gunfire of a player who is out of sight.
type Noise struct {
	Slot   int
	Pos    geom.Vec
	Weapon entities.Weapon
	Shots  uint8
}

// Noises are sent to those within earshot.
var Noises = replica.Define(&schema, func(l *replica.Layout, n *Noise) {
	l.Filtered()
	replica.Bits(l, &n.Shots, 3).Typical(1)
	l.Rarely(func() {
		slot(l, &n.Slot)
		for _, axis := range axes(&n.Pos) {
			replica.Float(l, axis, NoiseGrid, maxCoordinate-NoiseGrid).Typical(0)
		}
		weapon(l, &n.Weapon)
	})
})

// Vitals is a player's health.
type Vitals struct {
	Slot   int
	Health uint8
}

// TeamVitals are sent to team-mates.
var TeamVitals = replica.Define(&schema, func(l *replica.Layout, v *Vitals) {
	l.Filtered()
	slot(l, &v.Slot)
	replica.Bits(l, &v.Health, 8).Typical(4)
})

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

// FullTick is the tick closest to now that ends in the 32 bits of low.
func FullTick(low uint32, now int64) int64 { return now + int64(int32(low-uint32(now))) }

// Flag is a team's flag. A carried one has no Pos, which would give its carrier away.
type Flag struct {
	Team    entities.Team
	State   entities.FlagState
	Carrier int
	Pos     geom.Vec
}

// matchWeight has the state of the match sent before most else when a snapshot is full.
const matchWeight = 40

// FlagStates are sent to everybody.
var FlagStates = replica.Define(&schema, func(l *replica.Layout, f *Flag) {
	l.Weight(matchWeight)
	team(l, &f.Team)
	replica.Int(l, &f.State, 0, int32(entities.FlagDropped))
	replica.Int(l, &f.Carrier, sim.Nobody, sim.MaxSeats-1)
	for _, axis := range axes(&f.Pos) {
		replica.Float(l, axis, 1, maxCoordinate).Typical(9)
	}
})

// Score is a player's line on the scoreboard.
type Score struct {
	Slot           int
	Team           entities.Team
	Points, Deaths int
	// Ping is the round trip in milliseconds.
	Ping int
	// Queued is the player's place in a duel's queue, from 1, or 0.
	Queued int
	// Ready is set in a warm-up for a player who is ready, and Eliminated for one who is dead until the next round.
	Ready, Eliminated bool
}

// Scores are sent to everybody, when there is room.
var Scores = replica.Define(&schema, func(l *replica.Layout, s *Score) {
	const mostPoints, longestPing = 1<<19 - 1, 4000
	l.Weight(1)
	l.Interval(4)
	replica.Int(l, &s.Points, -mostPoints, mostPoints)
	replica.Int(l, &s.Deaths, 0, mostPoints)
	replica.Int(l, &s.Ping, 0, longestPing).Typical(2)
	l.Rarely(func() {
		slot(l, &s.Slot)
		team(l, &s.Team)
		replica.Int(l, &s.Queued, 0, sim.MaxSeats)
		l.Bool(&s.Ready)
		l.Bool(&s.Eliminated)
	})
})

// MatchState is the state of the match as a whole; see sim.Clock and sim.Round.
type MatchState struct {
	Phase entities.Phase
	// Ends and RoundEnds are the low bits of ticks; see [FullTick].
	Ends                 uint32
	Timed, Waiting, Held bool
	Round                int
	RoundStage           sim.RoundStage
	RoundEnds            uint32
	// Points are Orange's and Blue's.
	Points [2]int
	Votes  [entities.MaxBallot]int
	// The server's latency techniques that are switched on.
	LagCompensation, InputDelay, InterestManagement bool
}

// MatchStates has one entity, which is sent to everybody.
var MatchStates = replica.Define(&schema, func(l *replica.Layout, m *MatchState) {
	l.Weight(replica.Always)
	replica.Int(l, &m.Phase, 0, int32(entities.Over))
	replica.Bits(l, &m.Ends, 32).Typical(8)
	replica.Int(l, &m.Round, 0, math.MaxUint16)
	replica.Int(l, &m.RoundStage, 0, int32(sim.RoundOver))
	replica.Bits(l, &m.RoundEnds, 32).Typical(8)
	for side := range m.Points {
		replica.Bits(l, &m.Points[side], 24)
	}
	l.Rarely(func() {
		for choice := range m.Votes {
			replica.Int(l, &m.Votes[choice], 0, sim.MaxSeats)
		}
		for _, on := range []*bool{&m.Timed, &m.Waiting, &m.Held, &m.LagCompensation, &m.InputDelay, &m.InterestManagement} {
			l.Bool(on)
		}
	})
})
