package sim

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/net/wire"
)

// maxProjectiles is far above what MaxSeats players can have in the air.
const maxProjectiles = 4 * MaxSeats * entities.MaxRockets

// Save returns the whole match, except its Arena and the Events that have not been
// taken. Call it between two ticks. The state is for a running game of the same
// build, and is no stored format.
func (w *World) Save() ([]byte, error) { return wire.Marshal((*savedWorld)(w)) }

// Restore returns the World that Save was called on, which plays on exactly as
// that one does. The state may come from anybody: it is checked.
func Restore(a *arena.Arena, state []byte) (*World, error) {
	w := &World{Arena: a}
	saved := (*savedWorld)(w)
	err := wire.Unmarshal(state, saved)
	if err == nil {
		err = saved.check()
	}
	if err != nil {
		return nil, fmt.Errorf("the saved match cannot be read: %w", err)
	}
	movers := w.env.Movers
	w.env, w.mode = w.Rules.Env(a), w.Rules.Spec().hooks
	copy(w.env.Movers, movers)
	w.env.space = w.Space()
	for i, t := range w.targets {
		w.targets[i].pos, w.Seats[t.slot].target = Position(&w.Seats[t.slot].Player), i
	}
	for i := range w.Projectiles {
		w.Projectiles[i].derive(&w.env)
	}
	return w, nil
}

// savedWorld is a World as a wire.Message.
type savedWorld World

func (w *savedWorld) Wire(c *wire.Codec) {
	w.Rules.Wire(c)
	wire.Bits(c, &w.Tick, 48)
	wire.Bits(c, &w.random, 64)
	wireBelow(c, &w.Phase, entities.Over+1)
	c.Bool(&w.Timed)
	c.Bool(&w.Waiting)
	c.Bool(&w.Held)
	c.Bool(&w.Unscored)
	wireNear(c, &w.PhaseEnds, w.Tick)
	wire.Uint(c, &w.Round.Number)
	wireBelow(c, &w.Round.Stage, entities.RoundOver+1)
	wireNear(c, &w.Round.Ends, w.Tick)
	for side := range w.Flags {
		f := &w.Flags[side]
		wire.Int(c, &w.TeamPoints[side])
		wireBelow(c, &f.State, entities.FlagDropped+1)
		wire.Int(c, &f.Carrier)
		c.Float64(&f.Pos.X)
		c.Float64(&f.Pos.Y)
		c.Float64(&f.Pos.Z)
		wireNear(c, &f.droppedAt, w.Tick)
	}
	wireMovers(c, &w.env.Movers, w.Tick)
	wire.Slice(c, &w.Queue, MaxSeats, wireSlot)

	// Only the bytes that differ from the last saved state are sent to an heir. So
	// what seldom changes is kept in whole bytes, apart from the motion.
	align(c)
	wire.Slice(c, &w.Regrows, arena.MaxPickups, wireInBytes)
	wire.Slice(c, &w.Seats, MaxSeats, w.wireSeat)
	wire.Slice(c, &w.targets, MaxSeats, func(c *wire.Codec, t *target) {
		wireSlot(c, &t.slot)
		align(c)
	})
	for slot := range w.Seats {
		if s := &w.Seats[slot]; s.Taken {
			wireMotion(c, &s.Player.Pos, &s.Player.Vel)
			c.Bool(&s.Player.OnGround)
			wire.Bits(c, &s.Yaw, 16)
			wire.Bits(c, &s.Pitch, 16)
			wireNear(c, &s.commandYaw, s.Yaw-s.Player.Turn)
		}
	}
	wire.Uint(c, &w.lastProjectile)
	wire.Slice(c, &w.Projectiles, maxProjectiles, func(c *wire.Codec, p *Projectile) {
		wireNear(c, &p.ID, w.lastProjectile)
		wireSlot(c, &p.Owner)
		wireBelow(c, &p.Index, entities.MaxRockets)
		wireSized(c, &p.age, 18)
		wireFlight(c, &p.flight, p.age)
	})
}

// wireSeat carries a seat without its motion. What changes together lies together.
func (w *savedWorld) wireSeat(c *wire.Codec, s *Seat) {
	defer align(c)
	align(c)
	c.Bool(&s.Taken)
	if !s.Taken {
		return
	}
	p, stats := &s.Player, &s.Stats
	c.Bool(&s.Bot)
	c.Bool(&s.Away)
	wire.Bits(c, &s.Team, 2)
	wire.Bits(c, &p.Status, 2)
	wireBelow(c, &p.Weapon, entities.AllWeapons)
	align(c)
	wireEach(c, &p.Owned, &p.Life, &p.Warps, &s.Handicap)
	wireEach(c, &p.Turn)
	joinedAt := int32(w.Tick) - p.Age
	wireEach(c, &joinedAt, &p.ShieldedUntil, &p.PowerUntil)
	p.Age = int32(w.Tick) - joinedAt
	wireEach(c, &s.diedAt, &s.fraggedAt)
	wireEach(c, &s.Points, &s.Deaths, &s.quickFrags, &stats.Frags, &stats.Captures, &stats.Streak, &stats.BestStreak, &stats.Medals)

	// Being hit changes these.
	wireEach(c, &s.attackedAt)
	wireEach(c, &s.attacker)
	wire.Bits(c, &s.Suffered, 16)
	for _, count := range [...]*uint8{&p.Health, &p.Armour, &s.Wounds, &s.Threat} {
		wire.Bits(c, count, 8)
	}
	// Firing changes these.
	wireEach(c, &stats.Damage, &stats.Hits, &stats.Shots)
	wire.Bits(c, &s.Dealt, 16)
	wire.Bits(c, &s.Shots, 8)
	wireEach(c, &p.ReadyAt)
	for kind := range p.Ammo {
		wire.Bits(c, &p.Ammo[kind], 8)
	}
	for i := range p.Rockets {
		active := p.Rockets[i].Active()
		c.Bool(&active)
		if active {
			wireFlight(c, &p.Rockets[i], p.ReadyAt)
		}
	}
}

// align goes on to the next whole byte.
func align(c *wire.Codec) { c.Array(nil) }

func wireEach[T wire.Integer](c *wire.Codec, values ...*T) {
	for _, v := range values {
		wireInBytes(c, v)
	}
}

// wireInBytes carries a number as a varint of package binary.
func wireInBytes[T wire.Integer](c *wire.Codec, v *T) {
	var buffer [binary.MaxVarintLen64]byte
	binary.PutVarint(buffer[:], int64(*v))
	for i := range buffer {
		wire.Bits(c, &buffer[i], 8)
		if buffer[i] < 0x80 {
			break
		}
	}
	if c.Reading() {
		read, _ := binary.Varint(buffer[:]) // a number that is too long reads as 0
		*v = T(read)
	}
}

func wireFlight(c *wire.Codec, f *entities.Flight, age int32) {
	wireBelow(c, &f.Weapon, entities.AllWeapons)
	wireMotion(c, &f.From, &f.Vel)
	wireNear(c, &f.Fired, age)
	wireNear(c, &f.Since, f.Fired)
	if !f.Active() || !Specs[f.Weapon].Launches() {
		c.Fail(errors.New("a projectile was never fired"))
	}
}

func wireMotion(c *wire.Codec, pos, vel *entities.Fixed) {
	for axis := range pos {
		wireSized(c, &pos[axis], 19)
		wireSized(c, &vel[axis], 13)
	}
}

func wireSlot(c *wire.Codec, slot *int) { wireBelow(c, slot, MaxSeats) }

// wireBelow carries a value from 0 to limit-1.
func wireBelow[T wire.Integer](c *wire.Codec, v *T, limit T) {
	width := 1
	for uint64(limit) > 1<<width {
		width++
	}
	n := uint64(*v)
	if wire.Bits(c, &n, width); n >= uint64(limit) {
		c.Fail(wire.ErrRange)
	} else if c.Reading() {
		*v = T(n)
	}
}

// wireSized carries a value that usually fits some bits.
func wireSized(c *wire.Codec, v *int32, usual int) {
	fits := *v<<(32-usual)>>(32-usual) == *v
	if c.Bool(&fits); !fits {
		usual = 32
	}
	wire.Bits(c, v, usual)
}

// wireNear carries a value that is usually zero or close to another.
func wireNear[T wire.Integer](c *wire.Codec, v *T, other T) {
	set := *v != 0
	if c.Bool(&set); !set {
		return
	}
	difference := int64(*v) - int64(other)
	if wire.Int(c, &difference); c.Reading() {
		*v = other + T(difference)
	}
}

// check reports what would make the rules go wrong in a world that has been read.
func (w *savedWorld) check() error {
	if w.Tick < 0 {
		return errors.New("its tick is negative")
	}
	if len(w.Regrows) != len(w.Arena.Pickups) || len(w.env.Movers) != len(w.Arena.Movers) {
		return errors.New("it was played in another arena")
	}
	if err := w.checkSeats(); err != nil {
		return err
	}
	for _, f := range w.Flags {
		carried := f.State == entities.FlagCarried
		if carried && (!w.Rules.Spec().Flags || !w.alive(f.Carrier)) || !carried && f.Carrier != Nobody {
			return errors.New("a flag has the wrong carrier")
		}
		if f.Pos.Len() > 4*arena.MaxExtent {
			return errors.New("a flag is outside the arena")
		}
	}
	for i, p := range w.Projectiles {
		if !w.Seats.taken(p.Owner) {
			return errors.New("a projectile has no owner")
		}
		if p.ID > w.lastProjectile || i > 0 && p.ID <= w.Projectiles[i-1].ID {
			return errors.New("the projectiles are out of order")
		}
	}
	var queued [MaxSeats]bool
	for _, slot := range w.Queue {
		if queued[slot] {
			return errors.New("a player is in the queue twice")
		}
		queued[slot] = true
	}
	return nil
}

func (w *savedWorld) checkSeats() error {
	var listed [MaxSeats]bool
	for _, t := range w.targets {
		if !w.alive(t.slot) || listed[t.slot] {
			return errors.New("the list of the living is wrong")
		}
		listed[t.slot] = true
	}
	for slot := range w.Seats {
		switch s := &w.Seats[slot]; {
		case !s.Taken:
		case w.alive(slot) != listed[slot]:
			return errors.New("the list of the living is wrong")
		case s.Playing() == (s.Player.Status == entities.Watching), s.Playing() && w.Rules.Mode.HasTeams() == (s.Team == entities.Free):
			return errors.New("a player is on the wrong team")
		case s.Handicap > MaxHandicap:
			return errors.New("a handicap is too large")
		case s.attacker != Nobody && !w.Seats.taken(s.attacker):
			return errors.New("a player was hurt by somebody who is not there")
		}
	}
	return nil
}

func (w *savedWorld) alive(slot int) bool {
	return w.Seats.taken(slot) && w.Seats[slot].Player.Status == entities.Alive
}
