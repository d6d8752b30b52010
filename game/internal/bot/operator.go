package bot

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// errand is a trip to the switch of a door that is in a bot's way.
type errand struct {
	// until is when the bot stops trying, and 0 if there is no errand.
	until        time.Duration
	door, button int
	// resume is the route that the errand interrupted, and pickup its item.
	resume route
	pickup int
}

// operator deals with the doors and lifts that are in a bot's way.
type operator struct {
	*agent
	nav      *navigator
	planner  *planner
	controls *controls

	errand errand
	// waitingSince is when the bot began to wait for a mover.
	waitingSince, waitedAt time.Duration
	// While shooting is set, the bot aims at shootAt to open a door.
	shooting bool
	shootAt  geom.Vec
}

// update is the move of a bot that a door or a lift holds up, if one does.
func (o *operator) update() (m move, held bool) {
	o.shooting = false
	if len(o.m.arena.Movers) == 0 || o.nav.route.node == nowhere || !o.self.OnGround {
		return m, false
	}
	if o.errand.until != 0 {
		return o.runErrand()
	}
	if o.nav.leaper.leap != nil && o.nav.leaper.kind == lift {
		o.nav.stuck, o.nav.loitering = stayTimer{}, stayTimer{}
		return m, false
	}
	if away, wait := o.awaitsLift(); wait {
		// Others can keep a lift up for long, and a bot that stands still under fire looks broken.
		const longestInAFight = 2 * time.Second
		if o.planner.senses.enemy.slot != sim.Nobody && o.now-o.waitedAt < time.Second && o.now-o.waitingSince > longestInAFight {
			o.planner.giveUp()
			return m, false
		}
		return o.wait(away)
	}
	if i, missing := o.missesBridge(); missing {
		if !o.space.Opening(i) {
			o.beginErrand(i)
		}
		return o.wait(geom.Vec{})
	}
	const feel = 48
	from, to := o.pos.Up(1), o.pos.Up(1).Along(o.nav.leg.next.Sub(o.pos).Flat().Unit(), feel)
	if o.nav.leaper.leap != nil && o.nav.leaper.kind == drop {
		to = o.pos.Up(-feel)
	}
	i, blocked := o.space.Obstacle(from, to)
	if !blocked || o.m.planned.States[i] != atEnd {
		return m, false
	}
	if o.space.Opening(i) {
		// Pressing on slips through as soon as the gap is wide enough.
		o.wait(geom.Vec{})
		return m, false
	}
	o.beginErrand(i)
	return m, false
}

// missesBridge reports whether the floor just ahead is a mover that is not there yet.
func (o *operator) missesBridge() (mover int, missing bool) {
	const lookAhead = 56
	ahead := o.pos.Along(o.nav.leg.next.Sub(o.pos).Flat().Unit(), lookAhead).Up(sim.StepHeight)
	below := ahead.Up(-3 * sim.StepHeight)
	i, ok := o.m.planned.Obstacle(ahead, below)
	return i, ok && o.m.planned.States[i] == atEnd && o.space.Sweep(ahead, below).Fraction == 1
}

// wait stands still or steps away, and keeps the bot from feeling stuck for a while.
func (o *operator) wait(push geom.Vec) (m move, held bool) {
	const longest = 6 * time.Second
	if o.now-o.waitedAt > time.Second {
		o.waitingSince = o.now
	}
	o.waitedAt = o.now
	if o.now-o.waitingSince > longest {
		return m, false
	}
	o.nav.stuck, o.nav.loitering = stayTimer{}, stayTimer{}
	return move{push: pursue(push.Scale(sim.RunSpeed), o.vel), exact: true}, true
}

// awaitsLift reports whether the route leads onto a lift that is overhead. A
// bot in its shaft would keep it up there, so it must step away.
func (o *operator) awaitsLift() (away geom.Vec, wait bool) {
	const clearance = 28
	for i := range o.m.arena.Movers {
		mover := &o.m.arena.Movers[i]
		shaft := touching(mover.Reach)
		if mover.Kind != arena.Lift || !shaft.Grow(clearance).Overlaps(point(o.pos)) || !o.space.Present(i) {
			continue
		}
		start, _ := mover.Travel()
		offset, feet := o.space.Offset(i), o.pos.Z+arena.PlayerBox.Min.Z
		overhead := mover.Bounds.Max.Z+offset.Z > feet+sim.StepHeight && math.Abs(mover.Bounds.Max.Z+start.Z-feet) < jumpHeight
		if !overhead || !shaft.Overlaps(point(o.nav.leg.next)) && !shaft.Overlaps(point(o.nav.leg.waypoint)) {
			continue
		}
		if shaft.Grow(4).Overlaps(point(o.pos)) {
			away = o.vel.Flat().Scale(-1)
			if o.pos.Sub(shaft.Centre()).Flat().Len() > 1 {
				away = o.pos.Sub(shaft.Centre()).Flat()
			}
		}
		return away.Unit(), true
	}
	return away, false
}

// beginErrand sets out for the nearest switch of a door, one on this side if there is any.
func (o *operator) beginErrand(door int) {
	const longest, farSide = 10 * time.Second, 10 * costSecond
	centre := o.m.arena.Movers[door].Bounds.Centre()
	best, least, at := -1, unreachable, nowhere
	for _, i := range o.m.switches[door] {
		mover := &o.m.arena.Movers[i]
		pos, node := o.switchAt(i), o.nav.node
		if !mover.Shootable || o.space.Ray(o.pos.Up(sim.EyeHeight), pos).End.Dist(pos) > mover.Bounds.Max.Dist(mover.Bounds.Min)/2 {
			node = o.m.beside(pos)
		}
		cost := 0
		if node != o.nav.node {
			cost = o.m.cost(o.nav.node, node)
		}
		if pos.Sub(centre).Dot(o.pos.Sub(centre)) < 0 {
			cost += farSide
		}
		if cost < least {
			best = i
			least = cost
			at = node
		}
	}
	e := errand{until: o.now + longest, door: door, button: best, resume: o.nav.route, pickup: o.planner.pickup}
	if best >= 0 && (at == o.nav.node || o.planner.head(at, o.switchAt(best))) {
		o.errand, o.nav.leaper.leap = e, nil
	}
}

// switchAt is the place to walk into or to shoot at.
func (o *operator) switchAt(i int) geom.Vec {
	mover := &o.m.arena.Movers[i]
	if len(mover.Fields) > 0 {
		return mover.Fields[0].Centre()
	}
	return mover.Bounds.Centre().Add(o.space.Offset(i))
}

func (o *operator) runErrand() (m move, held bool) {
	e := &o.errand
	if done := o.space.Opening(e.door); done || o.now > e.until {
		o.nav.route = e.resume
		o.planner.pickup = e.pickup
		o.nav.legAt = o.now
		o.planner.replanAt = o.now + 3*time.Second
		o.planner.closest = unreachable
		e.until = 0
		if !done {
			o.planner.giveUp()
		}
		return m, false
	}
	mover, pos := &o.m.arena.Movers[e.button], o.switchAt(e.button)
	if !mover.Shootable {
		// The last step is off the map, into the button.
		way := pos.Sub(o.pos)
		return move{push: way.Flat().Unit(), exact: true}, way.Flat().Len() < 2*fineCell && math.Abs(way.Z) < 2*jumpHeight
	}
	seen := o.space.Ray(o.pos.Up(sim.EyeHeight), pos).End
	if o.shooting, o.shootAt = mover.Bounds.At(o.space.Offset(e.button)).Nearest(seen).Dist(seen) < 2, pos; o.shooting {
		return o.wait(geom.Vec{})
	}
	return m, false
}

// shoot aims at the door or button to be shot, with a weapon that cannot hurt its user.
func (o *operator) shoot() {
	to := o.shootAt.Sub(o.pos.Up(sim.EyeHeight))
	o.controls.look(to, o.aimLag)
	for w := range sim.Specs {
		if weapon := entities.Weapon(w); (sim.Specs[o.cmd.Weapon].Launches() || sim.Specs[o.cmd.Weapon].Range < to.Len()) && !sim.Specs[w].Launches() && sim.Specs[w].Range > to.Len() && o.self.CanFire(weapon) {
			o.cmd.Weapon = weapon
		}
	}
	o.cmd.Fire = o.cmd.Weapon == o.self.Weapon && o.facing().Dot(to.Unit()) > 0.99
}
