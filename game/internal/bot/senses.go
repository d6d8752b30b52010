package bot

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"math"
	"time"
)

const (
	// glances is how many players a bot considers in a tick; it traces to one.
	glances = 12
	// earshot is how near an enemy's steps give it away, if no wall is between.
	earshot = 160
	// sightInterval is how often the line to the foe is traced again.
	sightInterval = 50 * time.Millisecond
	// memory is how long a foe that is out of sight is kept in mind.
	memory = 3 * time.Second
)

// senses is what a bot has noticed.
type senses struct {
	foe foe
	// cursor is the next of View.Others to consider.
	cursor int
	// vigour is health and armour together, in the last tick.
	vigour int
	// Being hurt makes a bot look all around until alertUntil.
	alertUntil time.Duration
}

// A foe is the enemy that a bot attends to.
type foe struct {
	slot, index int
	// pos and vel are what the bot believes, which trails the truth.
	pos, vel          geom.Vec
	visible, shielded bool
	// seenAt is the last sighting, and readyAt when the bot has reacted.
	seenAt, readyAt time.Duration
	hint            int32
}

// engaged reports whether the bot has an enemy to aim at.
func (b *Bot) engaged() bool {
	return b.foe.slot != sim.Nobody && b.now >= b.foe.readyAt && b.now-b.foe.seenAt < time.Second/2
}

func (b *Bot) watch(v *View) {
	vigour := int(b.self.Health) + int(b.self.Armour)
	if vigour < b.vigour-1 { // a mega health wears off one point at a time
		b.alertUntil = b.now + time.Second
	}
	b.vigour = vigour
	b.track(v)
	b.scan(v)
}

// inView reports whether a place is where the bot would notice an enemy, walls apart.
func (b *Bot) inView(pos, facing geom.Vec) bool {
	to := pos.Sub(b.pos)
	distance := to.Len()
	return distance < earshot || b.now < b.alertUntil || distance < b.sight && to.Dot(facing) > b.fieldOfView*distance
}

func (b *Bot) canSee(pos geom.Vec, hint *int32) bool {
	return !b.m.arena.Blocked(b.pos.Up(sim.EyeHeight), pos.Up(sim.EyeHeight/2), hint)
}

// track follows the foe while it is in sight.
func (b *Bot) track(v *View) {
	f := &b.foe
	if f.slot == sim.Nobody {
		return
	}
	o := v.find(f.slot, &f.index)
	switch {
	case o == nil && f.visible, b.now-f.seenAt > memory:
		f.slot, f.visible = sim.Nobody, false
		b.replanAt = min(b.replanAt, b.now+b.reaction)
		return
	case o == nil || !v.hostile(o):
		f.visible = false
	case b.every(sightInterval):
		was := f.visible
		f.visible = (was || b.inView(o.Pos, geom.Facing(b.yaw(), b.cmd.Pitch))) && b.canSee(o.Pos, &f.hint)
		if f.visible && b.now-f.seenAt > time.Second/2 {
			b.notice(o, f.index, b.reaction/2)
		}
	}
	const teleported = 256
	if f.visible = f.visible && o.Pos.Dist(f.pos) < teleported+o.Vel.Len(); f.visible {
		share := 1 - math.Exp(-b.period.Seconds()/b.tracking)
		f.vel = f.vel.Lerp(o.Vel, share)
		f.pos = f.pos.Along(f.vel, b.period.Seconds()).Lerp(o.Pos, share*1.5)
		f.seenAt, f.shielded = b.now, o.Shielded
	}
}

// scan considers a few more players, and turns to one that is more pressing than the foe.
func (b *Bot) scan(v *View) {
	facing, least, best := geom.Facing(b.yaw(), b.cmd.Pitch), 1e18, sim.Nobody
	if b.foe.visible {
		if b.now < b.foe.readyAt+time.Second {
			return // or in a crowd it would never get to shoot
		}
		const loyalty = 0.5
		least = loyalty * b.remoteness(v, &v.Others[b.foe.index])
	}
	// Fewer are considered among few, so that a near enemy behind a wall does
	// not hide a far one in the open.
	for range min(glances, len(v.Others)/8+1, len(v.Others)) {
		b.cursor = (b.cursor + 1) % len(v.Others)
		if o := &v.Others[b.cursor]; o.Slot != b.foe.slot && v.hostile(o) && b.inView(o.Pos, facing) {
			if r := b.remoteness(v, o); r < least {
				least, best = r, b.cursor
			}
		}
	}
	if best != sim.Nobody && b.canSee(v.Others[best].Pos, nil) {
		reaction := b.reaction
		if b.engaged() {
			reaction /= 2
		}
		b.notice(&v.Others[best], best, reaction)
	}
}

// remoteness is less for an enemy that matters more.
func (b *Bot) remoteness(v *View, o *Other) float64 {
	r := o.Pos.Dist(b.pos)
	if o.Shielded {
		r *= 3
	}
	if v.carries(o.Slot) {
		r /= 6
	}
	return r
}

func (b *Bot) notice(o *Other, index int, reaction time.Duration) {
	b.foe = foe{slot: o.Slot, index: index, pos: o.Pos, visible: true, shielded: o.Shielded, seenAt: b.now, readyAt: b.now + reaction*3/4 + time.Duration(b.chance.Int64N(int64(reaction/2)))}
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
