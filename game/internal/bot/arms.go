package bot

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"time"
)

// arms is the state of a bot's weapon and aim.
type arms struct {
	rearmAt time.Duration
	// slip is how far the aim is off, as a share of the distance.
	slip   geom.Vec
	slipAt time.Duration
	// willing is whether the bot fires in this spell.
	willing bool
	// offset leads from the foe to the place to send a rocket.
	offset   geom.Vec
	offsetAt time.Duration
}

// bestRange is the distance at which a bot likes to fight with each weapon.
var bestRange = [entities.Weapons]float64{entities.Rapid: 380, entities.Spread: 130, entities.Rocket: 330, entities.Precise: 800}

// merit is how good a weapon is at a distance.
func merit(w entities.Weapon, distance float64) float64 {
	switch {
	case w == entities.Spread && distance < 260:
		return 5
	case w == entities.Spread && distance < 420:
		return 2.5
	case w == entities.Rocket && distance > sim.SplashRadius+40 && distance < 700:
		return 4
	case w == entities.Precise && distance > 520:
		return 4.5
	case w == entities.Precise && distance > 240:
		return 3
	case w == entities.Rapid:
		return 2
	}
	return 1
}

// arm chooses the weapon: now and then, and at once when it is empty.
func (b *Bot) arm() {
	if b.now < b.rearmAt && b.self.CanFire(b.cmd.Weapon) {
		return
	}
	b.rearmAt = b.after(2 * b.reaction)
	distance := 450.0
	if b.foe.slot != sim.Nobody {
		distance = b.foe.pos.Dist(b.pos)
	}
	best := 0.0
	b.cmd.Weapon = b.self.Weapon
	for w := range entities.Weapon(entities.Weapons) {
		m := merit(w, distance)
		if w == b.self.Weapon {
			m += 0.6 // switching takes time
		}
		if b.self.CanFire(w) && m > best {
			b.cmd.Weapon, best = w, m
		}
	}
}

// attack aims at the foe, and fires when the aim looks right.
func (b *Bot) attack() {
	if b.now >= b.slipAt {
		b.slipAt = b.after(time.Second / 4)
		b.slip = geom.V(b.chance.NormFloat64(), b.chance.NormFloat64(), b.chance.NormFloat64()/2).Scale(b.tremor * 0.7)
		b.willing = b.happens(b.trigger)
	}
	weapon, eye := b.cmd.Weapon, b.pos.Up(sim.EyeHeight)
	target := b.foe.pos.Up(6)
	if weapon == entities.Rocket {
		if b.now >= b.offsetAt {
			b.offset, b.offsetAt = b.intercept(eye).Sub(target), b.now+sightInterval
		}
		target = target.Add(b.offset)
	}
	distance := target.Dist(eye)
	to := target.Sub(eye).Along(b.slip, distance)
	// The hand trails its wish, so the wish runs ahead of the target.
	b.look(to.Along(b.foe.vel.Sub(b.vel), b.handLag-b.period.Seconds()), b.handLag)

	facing := geom.Facing(b.yaw(), b.cmd.Pitch)
	tolerance := [...]float64{entities.Rapid: 48, entities.Spread: 30, entities.Rocket: 14, entities.Precise: 16}[weapon%entities.Weapons]
	if b.cmd.Fire && weapon == entities.Rapid {
		tolerance *= 2
	}
	onTarget := to.Dot(facing) > 0 && to.Cross(facing).Len() < tolerance+b.tremor*distance/2
	b.cmd.Fire = onTarget && b.willing && b.foe.visible && !b.foe.shielded && weapon == b.self.Weapon && b.self.CanFire(weapon)
	if b.cmd.Fire && weapon == entities.Rocket && b.self.Age+1 >= b.self.ReadyAt {
		// A rocket that would burst on something close hurts only its owner.
		b.cmd.Fire = b.m.arena.Ray(eye, eye.Along(facing, min(sim.SplashRadius+20, distance*0.8))).Fraction == 1
	}
}

// intercept is where a rocket meets the foe: at its feet if they can be seen,
// so that a near miss still hurts.
func (b *Bot) intercept(eye geom.Vec) geom.Vec {
	a, f := b.m.arena, &b.foe
	course, meet := f.vel.Flat().Scale(b.lead), f.pos
	for range 2 {
		meet = f.pos.Along(course, meet.Dist(eye)/sim.RocketSpeed)
	}
	meet = a.Sweep(f.pos.Up(sim.StepHeight), meet.Up(sim.StepHeight)).End
	floor := a.Ray(meet, meet.Up(arena.PlayerBox.Min.Z-sim.StepHeight-2*jumpHeight))
	if feet := floor.End.Up(2); floor.Fraction < 1 && feet.Z < eye.Z-sim.EyeHeight && !a.Blocked(eye, feet, nil) {
		return feet
	}
	return meet.Up(-sim.StepHeight)
}
