package sim

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

const (
	powerFactor = 3
	// bulletPush is weaker than a rocket's, so that being shot at rarely
	// disturbs the victim's prediction by much.
	bulletPush = 1.5
	// playerRadius is that of a ball round the player's box.
	playerRadius = 40
	// lethal is more damage than any player survives.
	lethal = MaxHealth + MaxArmour
	// hazardsPerSecond is how often lava and its like hurt.
	hazardsPerSecond = 4
	// fallDepth is how far below the arena a fall ends.
	fallDepth = 256
	// attackCredit is how long after a hit a fall still counts as the attacker's frag.
	attackCredit = 4 * time.Second
	// airshotHeight is how far above the floor a victim must be for an Airshot.
	airshotHeight = 64
)

// hit is some damage on its way to a player.
type hit struct {
	by      int
	cause   Cause
	weapon  entities.Weapon
	damage  int
	from    geom.Vec
	push    geom.Vec
	airshot bool
}

// shoot launches a shot's projectile or casts its rays. All pellets land before
// anybody dies of them.
func (w *World) shoot(slot int, shot Shot, past Past) {
	s, spec := &w.Seats[slot], &Specs[shot.Weapon]
	counts := w.Scoring()
	s.Shots++
	if counts {
		s.Stats.Shots++
	}
	if spec.Launches() {
		w.lastProjectile++
		p := Projectile{ID: w.lastProjectile, Owner: slot, Index: shot.Index, flight: NewFlight(shot, s.Player.Age), age: s.Player.Age - 1}
		p.derive(&w.env)
		w.Projectiles, w.Events = append(w.Projectiles, p), append(w.Events, p.event(Launched))
		return
	}
	var near [32]target
	aim := geom.Facing(shot.Yaw, shot.Pitch)
	candidates := near[:0]
	// couldHit reports whether a player within some distance of a place could be in the line of fire.
	couldHit := func(pos geom.Vec, within float64) bool {
		to := pos.Sub(shot.Eye)
		ahead := to.Dot(aim)
		aside, limit := to.Along(aim, -ahead), 1.5*playerRadius+spec.Width+within+geom.Mul(ahead+within, spec.Spread)
		return ahead+within > -playerRadius && aside.Dot(aside) < geom.Mul(limit, limit)
	}
	for _, t := range w.targets {
		if past != nil && w.PastBounds != nil && !couldHit(w.PastBounds(t.slot)) || t.slot == slot || w.Mates(slot, t.slot) {
			continue
		}
		if past != nil {
			var there bool
			if t.pos, there = past(t.slot); !there {
				continue
			}
		}
		if couldHit(t.pos, 0) {
			candidates = append(candidates, t)
		}
	}

	var struck [MaxPellets]struct{ slot, pellets int }
	victims := struck[:0]
	for i := 0; i < spec.Pellets && len(candidates) > 0; i++ {
		end := w.env.space.Ray(shot.Eye, shot.Eye.Along(shot.Pellet(i), spec.Range)).End
		victim, _ := firstHit(candidates, shot.Eye, end, spec.Width, nil)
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
	if w.OnRays != nil {
		traced := RayShot{Shot: shot, Slot: slot, Past: past}
		for _, v := range victims {
			traced.Struck = append(traced.Struck, v.slot)
		}
		w.OnRays(traced)
	}
	landed := false
	for _, v := range victims {
		h := hit{by: slot, weapon: shot.Weapon, damage: v.pellets * spec.Damage, from: shot.Eye}
		h.push = aim.Scale(geom.Mul(float64(h.damage), bulletPush))
		if w.Rules.Instagib {
			h.damage = lethal
		}
		landed = w.hurt(v.slot, h) || landed
	}
	if landed && counts {
		s.Stats.Hits++
	}
}

// firstHit returns the first target on a segment that is not spared, and how
// far along it is. Targets are taken to be larger by width on every side.
func firstHit(targets []target, from, to geom.Vec, width float64, spared func(slot int) bool) (slot int, fraction float64) {
	slot, fraction = Nobody, 1
	reach := geom.Box{Min: from.Min(to), Max: from.Max(to)}.Grow(playerRadius + width)
	for _, t := range targets {
		if !reach.Overlaps(geom.Box{Min: t.pos, Max: t.pos}) || spared != nil && spared(t.slot) {
			continue
		}
		if f, ok := arena.PlayerBox.At(t.pos).Grow(width).Hit(from, to); ok && f < fraction {
			slot, fraction = t.slot, f
		}
	}
	return slot, fraction
}

// telefrag kills the enemies who stand where a player has teleported to.
func (w *World) telefrag(slot int) {
	pos := Position(&w.Seats[slot].Player)
	// Backwards, because a death moves the last target into the gap.
	for i := len(w.targets) - 1; i >= 0; i-- {
		if t := w.targets[i]; t.slot != slot && !w.Mates(slot, t.slot) && arena.PlayerBox.At(pos).Overlaps(arena.PlayerBox.At(t.pos)) {
			w.hurt(t.slot, hit{by: slot, cause: ByTelefrag, damage: lethal, from: pos})
		}
	}
}

// applyHazards applies what the arena and time do to a player: falls, lava, and
// the wearing off of extra health.
func (w *World) applyHazards(slot int) {
	p := &w.Seats[slot].Player
	pos := Position(p)
	if pos.Z < w.Arena.Bounds.Min.Z-fallDepth {
		w.kill(slot, hit{by: Nobody})
		return
	}
	if p.Health > FullHealth && w.env.Rate.every(time.Second, p.Age) {
		p.Health--
	}
	if !w.env.Rate.every(time.Second/hazardsPerSecond, p.Age) {
		return
	}
	for _, hazard := range w.Arena.Hazards {
		if hazard.Box.Overlaps(arena.PlayerBox.At(pos)) && w.env.space.On(hazard.Gate) {
			w.hurt(slot, hit{by: Nobody, damage: max(hazard.DamagePerSecond/hazardsPerSecond, 1), from: pos})
			return
		}
	}
}

// hurt deals damage, and reports whether one player has hurt another.
func (w *World) hurt(slot int, h hit) bool {
	s := &w.Seats[slot]
	p := &s.Player
	byOther := h.by != Nobody && h.by != slot
	if byOther && p.Shielded() {
		return false
	}
	if byOther && w.Seats[h.by].Player.Powered() {
		h.damage *= powerFactor
	}
	if byOther && h.damage < lethal {
		h.damage -= h.damage * int(w.Seats[h.by].Handicap) / 100
	}
	if h.push != (geom.Vec{}) {
		Push(p, h.push)
	}
	s.Wounds++
	s.Suffered += uint16(h.damage)
	s.Threat = bearing(h.from.Sub(Position(p)))

	absorbed := min(h.damage*2/3, int(p.Armour))
	lost := min(h.damage-absorbed, int(p.Health))
	p.Armour -= uint8(absorbed)
	p.Health -= uint8(lost)
	if byOther {
		s.attacker, s.attackedAt = h.by, w.Tick
		w.Seats[h.by].Dealt += uint16(h.damage)
		if w.Scoring() {
			w.Seats[h.by].Stats.Damage += absorbed + lost
		}
	}
	if p.Health == 0 {
		w.kill(slot, h)
	}
	return byOther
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

// kill ends a life. A death by nobody's hand goes to whoever hurt the player just before.
func (w *World) kill(slot int, h hit) {
	s := &w.Seats[slot]
	if h.by == Nobody && s.attacker != Nobody && w.Tick-s.attackedAt < w.env.Rate.Ticks(attackCredit) && !w.Mates(slot, s.attacker) {
		h.by, h.weapon = s.attacker, w.Seats[s.attacker].Player.Weapon
	}
	s.Player.Health = 0
	s.Player.PowerUntil = 0
	s.diedAt = w.Tick
	event := Event{Kind: Killed, Slot: h.by, Other: slot, Weapon: h.weapon, Cause: h.cause}
	if h.by != Nobody {
		event.Health = w.Seats[h.by].Player.Health
	}
	w.Events = append(w.Events, event)
	w.setStatus(slot, entities.Dead)
	if !w.Scoring() {
		return
	}
	s.Deaths++
	s.Stats.Streak = 0
	switch {
	case h.by != Nobody && h.by != slot:
		w.Seats[h.by].Points++
		w.mode.fragged(w, h.by, 1)
		w.countFrag(h)
	case h.cause != ByLeaving:
		s.Points--
		w.mode.fragged(w, slot, -1)
	}
}
