package sim

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
)

const (
	powerFactor = 3
	// bulletPush is weaker than a rocket's, so that being shot at rarely
	// disturbs the victim's prediction by much.
	bulletPush = 1.5
	// playerRadius is that of a ball round the player's box.
	playerRadius = 40
	hazardTicks  = Second / 4
	// fallDepth is how far below the arena a fall ends.
	fallDepth = 256
	// pushCredit is how long after a hit a fall still counts as the shooter's frag.
	pushCredit = 4 * Second
)

// hit is some damage on its way to a player.
type hit struct {
	by     int
	weapon entities.Weapon
	damage int
	from   geom.Vec
	push   geom.Vec
}

// shoot casts a shot's rays. All pellets land before anybody dies of them.
func (w *World) shoot(slot int, shot Shot, past Past) {
	spec := &Specs[shot.Weapon]
	if spec.Pellets == 0 {
		w.News = append(w.News, News{Kind: Launched, Slot: slot, Other: shot.Rocket, Flight: shot.Flight})
		return
	}
	var near [32]target
	aim := geom.Facing(shot.Yaw, shot.Pitch)
	candidates := near[:0]
	for _, t := range w.targets {
		if t.slot == slot || w.Mates(slot, t.slot) {
			continue
		}
		if past != nil {
			var there bool
			if t.pos, there = past(t.slot); !there {
				continue
			}
		}
		to := t.pos.Sub(shot.Eye)
		if ahead := to.Dot(aim); ahead > -playerRadius && to.Along(aim, -ahead).Len() < 1.5*playerRadius+geom.Mul(ahead, spec.Spread) {
			candidates = append(candidates, t)
		}
	}

	var struck [MaxPellets]struct{ slot, pellets int }
	victims := struck[:0]
	for i := 0; i < spec.Pellets && len(candidates) > 0; i++ {
		end := w.Arena.Ray(shot.Eye, shot.Eye.Along(shot.Pellet(i), ShotRange)).End
		victim, _ := firstHit(candidates, shot.Eye, end, nil)
		if victim == Nobody {
			continue
		}
		at := 0
		for at < len(victims) && victims[at].slot != victim {
			at++
		}
		victims = victims[:max(len(victims), at+1)]
		victims[at].slot = victim
		victims[at].pellets++
	}
	for _, v := range victims {
		damage := v.pellets * spec.Damage
		w.hurt(v.slot, hit{slot, shot.Weapon, damage, shot.Eye, aim.Scale(geom.Mul(float64(damage), bulletPush))})
	}
}

// firstHit returns the first target on a segment that is not spared, and how
// far along it is.
func firstHit(targets []target, from, to geom.Vec, spared func(slot int) bool) (slot int, fraction float64) {
	slot, fraction = Nobody, 1
	reach := geom.Box{Min: from.Min(to), Max: from.Max(to)}.Grow(playerRadius)
	for _, t := range targets {
		if !reach.Overlaps(geom.Box{Min: t.pos, Max: t.pos}) || spared != nil && spared(t.slot) {
			continue
		}
		if f, ok := arena.PlayerBox.At(t.pos).Hit(from, to); ok && f < fraction {
			slot, fraction = t.slot, f
		}
	}
	return slot, fraction
}

// moveRockets checks the stretch that each of a player's rockets has just flown
// for bodies, and bursts those that met one or reached their end.
func (w *World) moveRockets(slot int, ev *Events) {
	p := &w.Seats[slot].Player
	for i := range p.Rockets {
		flight, ended := p.Rockets[i], ev.Bursts[i].Range != 0
		if ended {
			flight = ev.Bursts[i]
		} else if flight.Range == 0 {
			continue
		}
		flown := Flown(float64(p.Age - flight.Fired))
		from, to := FlightPoint(flight, flown-rocketStep), FlightPoint(flight, flown)
		victim, fraction := firstHit(w.targets, from, to, func(other int) bool { return other == slot || w.Mates(slot, other) })
		if victim != Nobody {
			flight.Range = max(int32(flown-rocketStep+geom.Mul(fraction, from.Dist(to))), 1)
			p.Rockets[i] = entities.Flight{}
		} else if !ended {
			continue
		}
		w.News = append(w.News, News{Kind: Burst, Slot: slot, Other: i, Flight: flight})
		w.burst(slot, FlightEnd(flight), victim, !ended)
	}
}

// burst deals a rocket's damage. Step has pushed the owner already unless the
// rocket burst early.
func (w *World) burst(owner int, at geom.Vec, direct int, early bool) {
	reach := geom.Box{Min: at, Max: at}.Grow(SplashRadius + playerRadius)
	// Backwards, because a death moves the last target into the gap.
	for i := len(w.targets) - 1; i >= 0; i-- {
		t := w.targets[i]
		if !reach.Overlaps(geom.Box{Min: t.pos, Max: t.pos}) || w.Mates(owner, t.slot) {
			continue
		}
		damage, push := splash(w.Arena, at, t.pos)
		if t.slot == direct {
			damage = Specs[entities.Rocket].Damage
		}
		if t.slot == owner {
			damage = damage * 2 / 5
			if !early {
				push = geom.Vec{}
			}
		}
		if damage > 0 {
			w.hurt(t.slot, hit{owner, entities.Rocket, damage, at, push})
		}
	}
}

// defuse takes a player's rockets out of the air.
func (w *World) defuse(slot int) {
	w.Seats[slot].Player.Rockets = [entities.MaxRockets]entities.Flight{}
}

// suffer applies what the arena does to a player.
func (w *World) suffer(slot int) {
	p := &w.Seats[slot].Player
	pos := Position(p)
	if pos.Z < w.Arena.Bounds.Min.Z-fallDepth {
		w.kill(slot, Nobody, 0)
		return
	}
	if p.Age%hazardTicks != 0 {
		return
	}
	if p.Health > FullHealth && p.Age%Second == 0 {
		p.Health--
	}
	for _, hazard := range w.Arena.Hazards {
		if hazard.Box.Overlaps(arena.PlayerBox.At(pos)) {
			w.hurt(slot, hit{by: Nobody, damage: max(hazard.DamagePerSecond*hazardTicks/Second, 1), from: pos})
			return
		}
	}
}

func (w *World) hurt(slot int, h hit) {
	s := &w.Seats[slot]
	p := &s.Player
	byOther := h.by != Nobody && h.by != slot
	if byOther {
		if p.Shielded() {
			return
		}
		if w.Seats[h.by].Player.Powered() {
			h.damage *= powerFactor
		}
		w.Seats[h.by].Dealt += uint16(h.damage)
		s.pusher, s.pushedAt = h.by, w.Tick
	}
	if h.push != (geom.Vec{}) {
		Push(p, h.push)
	}
	s.Wounds++
	s.Suffered += uint16(h.damage)
	s.Threat = bearing(h.from.Sub(Position(p)))

	absorbed := min(h.damage*2/3, int(p.Armour))
	p.Armour -= uint8(absorbed)
	if left := int(p.Health) - (h.damage - absorbed); left > 0 {
		p.Health = uint8(left)
		return
	}
	w.kill(slot, h.by, h.weapon)
}

// bearing is the heading of v in 256ths of a circle, found by halving since
// math.Atan2 is not the same on every processor.
func bearing(v geom.Vec) uint8 {
	var yaw uint16
	for step := uint16(geom.Turn / 2); step >= geom.Turn/256; step /= 2 {
		if geom.Facing(yaw+step, 0).Cross(v).Z > 0 {
			yaw += step
		}
	}
	return uint8(yaw >> 8)
}

func (w *World) kill(slot, by int, weapon entities.Weapon) {
	s := &w.Seats[slot]
	if by == Nobody && s.pusher != Nobody && w.Tick-s.pushedAt < pushCredit && !w.Mates(slot, s.pusher) {
		by, weapon = s.pusher, w.Seats[s.pusher].Player.Weapon
	}
	w.News = append(w.News, News{Kind: Killed, Slot: by, Other: slot, Weapon: weapon})
	w.setStatus(slot, entities.Dead)
	s.Player.Health, s.Player.PowerUntil, s.diedAt = 0, 0, w.Tick
	if w.Phase == entities.Playing {
		s.Deaths++
	}
	points := 1
	if by == Nobody || by == slot {
		by, points = slot, -1
	}
	w.award(by, points)
	if w.Rules.Mode == entities.TeamDeathmatch && w.Seats[by].Team != entities.Spectator {
		w.awardTeam(w.Seats[by].Team, points)
	}
}
