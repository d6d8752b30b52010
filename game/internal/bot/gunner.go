package bot

import (
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// gunner chooses a bot's weapon, aims it and fires. All that it knows of a
// weapon comes from sim.Specs.
type gunner struct {
	*agent
	senses   *perception
	controls *controls

	chooseAt time.Duration
	// aimError is how far the aim is off, as a share of the distance, and
	// willing whether the bot fires at all. Both are drawn again at redrawAt.
	aimError geom.Vec
	willing  bool
	redrawAt time.Duration
	// leadOffset goes from the enemy to where a projectile must be aimed.
	leadOffset geom.Vec
	leadAt     time.Duration
}

// bestRange is the distance at which a bot likes to fight with a weapon.
func bestRange(w entities.Weapon) float64 {
	const furthest = 800
	spec := &sim.Specs[w%entities.AllWeapons]
	return min((spec.Near+spec.Far)/2, furthest)
}

// merit is how good a weapon is at a distance.
func merit(w entities.Weapon, distance float64) float64 {
	const useless = 0.01
	spec := &sim.Specs[w]
	share := spec.Far / distance
	switch {
	case spec.Launches() && distance < spec.Near, !spec.Launches() && distance > reach(spec):
		return useless
	case distance < spec.Near:
		return spec.Worth * distance / spec.Near
	case distance > spec.Far && spec.Launches():
		return spec.Worth * share * share * share
	case distance > spec.Far:
		return spec.Worth * share * share
	}
	return spec.Worth
}

// reach is the greatest distance between two origins at which a ray can hit.
func reach(spec *sim.Spec) float64 { return spec.Range + spec.Width + arena.PlayerBox.Max.X }

// chooseWeapon picks the best weapon now and then, and at once when one is empty.
func (g *gunner) chooseWeapon() {
	if g.now < g.chooseAt && g.self.CanFire(g.cmd.Weapon) {
		return
	}
	g.chooseAt = g.after(2 * g.reaction)
	distance := 450.0
	if e := &g.senses.enemy; e.slot != sim.Nobody {
		distance = e.pos.Dist(g.pos)
	}
	best := 0.0
	g.cmd.Weapon = g.self.Weapon
	for w := range entities.AllWeapons {
		m := merit(w, distance)
		if w == g.self.Weapon {
			m *= 1.2 // switching takes time
		}
		if g.self.CanFire(w) && m > best {
			g.cmd.Weapon, best = w, m
		}
	}
}

// attack aims at the enemy, and fires when the aim looks right.
func (g *gunner) attack() {
	if g.now >= g.redrawAt {
		g.redrawAt = g.after(time.Second / 4)
		g.aimError = geom.V(g.chance.NormFloat64(), g.chance.NormFloat64(), g.chance.NormFloat64()/2).Scale(g.tremor * 0.7)
		g.willing = g.happens(g.trigger)
	}
	e := &g.senses.enemy
	weapon := g.cmd.Weapon
	eye := g.pos.Up(sim.EyeHeight)
	spec, target := &sim.Specs[weapon], e.pos.Up(6)
	if spec.Launches() {
		if g.now >= g.leadAt {
			g.leadOffset, g.leadAt = g.intercept(spec, eye).Sub(target), g.now+sightInterval
		}
		target = target.Add(g.leadOffset)
	}
	distance := target.Dist(eye)
	to := target.Sub(eye).Along(g.aimError, distance)
	// The view lags behind where it is sent, so it is sent ahead of the target.
	g.controls.look(to.Along(e.vel.Sub(g.vel), g.aimLag-g.period.Seconds()), g.aimLag)

	facing := g.facing()
	onTarget := to.Dot(facing) > 0 && to.Cross(facing).Len() < g.tolerance(spec)+g.tremor*distance/2
	inRange := spec.Launches() || distance < reach(spec)+20
	g.cmd.Fire = onTarget && inRange && g.willing && e.visible && !e.shielded && weapon == g.self.Weapon && g.self.CanFire(weapon)
	if g.cmd.Fire && spec.Launches() && g.self.Age+1 >= g.self.ReadyAt {
		// A projectile that would burst on something close hurts only its owner.
		g.cmd.Fire = g.space.Ray(eye, eye.Along(facing, min(spec.Splash+20, distance*0.8))).Fraction == 1
	}
}

// tolerance is by how many units the aim may be off for the bot to fire.
func (g *gunner) tolerance(spec *sim.Spec) float64 {
	switch automatic := spec.Reload < time.Second/5; {
	case automatic && g.cmd.Fire:
		return 96
	case automatic:
		return 48
	}
	return 15 + 150*spec.Spread + spec.Width
}

// intercept is where to aim for a projectile to meet the enemy. A rocket goes
// for the feet if they can be seen, so that a near miss still hurts.
func (g *gunner) intercept(spec *sim.Spec, eye geom.Vec) geom.Vec {
	a, e := &g.space, &g.senses.enemy
	course, meet := e.vel.Flat().Scale(g.lead), e.pos
	for range 2 {
		meet = e.pos.Along(course, meet.Dist(eye)/spec.Speed)
	}
	meet = a.Sweep(e.pos.Up(sim.StepHeight), meet.Up(sim.StepHeight)).End
	if spec.Bounce > 0 {
		// A grenade falls on its way, so it is aimed that much higher.
		meet = meet.Up(-sim.StepHeight)
		aim := meet
		for range 3 {
			seconds := min(aim.Dist(eye)/spec.Speed, 1.2)
			aim = meet.Up(seconds * (sim.Gravity*seconds/2 - spec.Lift))
		}
		return aim
	}
	floor := a.Ray(meet, meet.Up(arena.PlayerBox.Min.Z-sim.StepHeight-2*jumpHeight))
	if feet := floor.End.Up(2); floor.Fraction < 1 && feet.Z < eye.Z-sim.EyeHeight && !a.Blocked(eye, feet, nil) {
		return feet
	}
	return meet.Up(-sim.StepHeight)
}
