package bot

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	// maxConsidered is how many players a bot considers in a tick; it traces to one.
	maxConsidered = 12
	// earshot is how near an enemy's steps give it away, if no wall is between.
	earshot = 160
	// sightInterval is how often the line to the enemy is traced again.
	sightInterval = 50 * time.Millisecond
	// memory is how long an enemy that is out of sight is kept in mind.
	memory = 3 * time.Second
)

// perception decides what a bot has noticed.
type perception struct {
	*agent
	enemy enemy
	// cursor and projectileCursor are the last of View.Others and View.Projectiles to be considered.
	cursor, projectileCursor int
	// escape is the way out of a projectile's path, from escapeAt until escapeUntil.
	escape                geom.Vec
	escapeAt, escapeUntil time.Duration
	// lostEnemy is set in the tick in which the enemy dies or is forgotten.
	lostEnemy bool
	// vigour is health and armour together, in the last tick.
	vigour int
	// Being hurt makes a bot look all around until alertUntil.
	alertUntil time.Duration
}

// An enemy is the player that a bot attends to.
type enemy struct {
	slot, index int
	// pos and vel are what the bot believes, which trails the truth.
	pos, vel          geom.Vec
	visible, shielded bool
	// seenAt is the last sighting, and readyAt when the bot has reacted.
	seenAt, readyAt time.Duration
	hint            int32
}

// engaged reports whether the bot has an enemy to aim at.
func (p *perception) engaged() bool {
	return p.enemy.slot != sim.Nobody && p.now >= p.enemy.readyAt && p.now-p.enemy.seenAt < time.Second/2
}

func (p *perception) update(v *View) {
	vigour := int(p.self.Health) + int(p.self.Armour)
	if vigour < p.vigour-1 { // a mega health wears off one point at a time
		p.alertUntil = p.now + time.Second
	}
	p.vigour, p.lostEnemy = vigour, false
	p.track(v)
	p.scan(v)
	if p.every(2 * sightInterval) {
		p.spotProjectile(v)
	}
}

// spotProjectile looks for a rocket or a grenade that is about to burst near the bot.
func (p *perception) spotProjectile(v *View) {
	const horizon, mostConsidered = 0.9, 32 // seconds, and projectiles
	if p.evading == 0 || p.now < p.escapeUntil {
		return
	}
	for range min(len(v.Projectiles), mostConsidered) {
		p.projectileCursor = (p.projectileCursor + 1) % len(v.Projectiles)
		r := &v.Projectiles[p.projectileCursor]
		to, closing := p.pos.Sub(r.Pos), r.Vel.Sub(p.vel.Flat())
		seconds := max(to.Dot(closing), 0) / max(closing.Dot(closing), 1)
		miss := to.Along(closing, -seconds)
		if seconds > horizon || miss.Len() > sim.SplashRadius || r.Owner == v.Slot || seconds == 0 && r.Vel.Len() > sim.RunSpeed {
			continue
		}
		if r.Team == v.Team && v.Rules.Mode.HasTeams() || !p.inView(r.Pos, p.facing()) || p.space.Blocked(p.pos.Up(sim.EyeHeight), r.Pos, nil) {
			continue
		}
		// Away from its line, and against the way that the shooter expects if it is well aimed.
		p.escape = to.Flat().Unit()
		if side := left(r.Vel.Flat().Unit()); r.Vel.Len() > sim.RunSpeed {
			p.escape = side.Scale(math.Copysign(1, miss.Along(p.vel, -0.2).Dot(side)))
		}
		if !p.happens(p.evading) {
			p.escape = geom.Vec{}
		}
		p.escapeAt = p.now + p.reaction/3
		p.escapeUntil = p.escapeAt + time.Duration(max(seconds, 0.3)*float64(time.Second))
		return
	}
}

// escaping reports whether the bot is getting out of a projectile's way.
func (p *perception) escaping() bool {
	return p.now >= p.escapeAt && p.now < p.escapeUntil && p.escape != geom.Vec{}
}

// inView reports whether a place is where the bot would notice an enemy, walls apart.
func (p *perception) inView(pos, facing geom.Vec) bool {
	to := pos.Sub(p.pos)
	distance := to.Len()
	return distance < earshot || p.now < p.alertUntil || distance < p.sight && to.Dot(facing) > p.fieldOfView*distance
}

func (p *perception) canSee(pos geom.Vec, hint *int32) bool {
	return !p.space.Blocked(p.pos.Up(sim.EyeHeight), pos.Up(sim.EyeHeight/2), hint)
}

// track follows the enemy while it is in sight.
func (p *perception) track(v *View) {
	f := &p.enemy
	if f.slot == sim.Nobody {
		return
	}
	o := v.find(f.slot, &f.index)
	switch {
	case o == nil && f.visible, p.now-f.seenAt > memory:
		f.slot, f.visible = sim.Nobody, false
		p.lostEnemy = true
		return
	case o == nil || !v.hostile(o):
		f.visible = false
	case p.every(sightInterval):
		was := f.visible
		f.visible = (was || p.inView(o.Pos, p.facing())) && p.canSee(o.Pos, &f.hint)
		if f.visible && p.now-f.seenAt > time.Second/2 {
			p.notice(o, f.index, p.reaction/2)
		}
	}
	const teleported = 256
	if f.visible = f.visible && o.Pos.Dist(f.pos) < teleported+o.Vel.Len(); f.visible {
		share := 1 - math.Exp(-p.period.Seconds()/p.tracking)
		f.vel = f.vel.Lerp(o.Vel, share)
		f.pos = f.pos.Along(f.vel, p.period.Seconds()).Lerp(o.Pos, share*1.5)
		f.seenAt, f.shielded = p.now, o.Shielded
	}
}

// scan considers a few more players, and turns to one that is more pressing than the enemy.
func (p *perception) scan(v *View) {
	facing, least, best := p.facing(), 1e18, sim.Nobody
	if p.enemy.visible {
		if p.now < p.enemy.readyAt+time.Second {
			return // or in a crowd it would never get to shoot
		}
		const loyalty = 0.5
		least = loyalty * p.remoteness(v, &v.Others[p.enemy.index])
	}
	// Fewer are considered among few, so that a near enemy behind a wall does
	// not hide a far one in the open.
	for range min(maxConsidered, len(v.Others)/8+1, len(v.Others)) {
		p.cursor = (p.cursor + 1) % len(v.Others)
		if o := &v.Others[p.cursor]; o.Slot != p.enemy.slot && v.hostile(o) && p.inView(o.Pos, facing) {
			if r := p.remoteness(v, o); r < least {
				least, best = r, p.cursor
			}
		}
	}
	if best != sim.Nobody && p.canSee(v.Others[best].Pos, nil) {
		reaction := p.reaction
		if p.engaged() {
			reaction /= 2
		}
		p.notice(&v.Others[best], best, reaction)
	}
}

// remoteness is less for an enemy that matters more.
func (p *perception) remoteness(v *View, o *Other) float64 {
	r := o.Pos.Dist(p.pos)
	if o.Shielded {
		r *= 3
	}
	if v.carries(o.Slot) {
		r /= 6
	}
	return r
}

func (p *perception) notice(o *Other, index int, reaction time.Duration) {
	p.enemy = enemy{slot: o.Slot, index: index, pos: o.Pos, visible: true, shielded: o.Shielded, seenAt: p.now, readyAt: p.now + reaction*3/4 + time.Duration(p.chance.Int64N(int64(reaction/2)))}
}

// find looks for a slot outwards from the index where it last was, since the
// list shifts only a little as players die and spawn.
func (v *View) find(slot int, index *int) *Other {
	from := min(*index, len(v.Others)-1)
	for step := range len(v.Others) {
		for _, i := range [...]int{from - step, from + step} {
			if i >= 0 && i < len(v.Others) && v.Others[i].Slot == slot {
				*index = i
				return &v.Others[i]
			}
		}
	}
	return nil
}

// carries reports whether the player in a slot has a flag.
func (v *View) carries(slot int) bool {
	for i := range v.Flags {
		if v.Flags[i].State == entities.FlagCarried && v.Flags[i].Carrier == slot {
			return true
		}
	}
	return false
}
