package server

import (
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/server/visibility"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// burstLingers is how long a burst projectile stays, so that every client hears of it.
const burstLingers = 500 * time.Millisecond

// transients are the short-lived entities: projectiles, and pickups that have been taken.
type transients struct {
	list []*transient
	// objects is list, for the visibility.Filter.
	objects []*visibility.Object
	// flying holds the projectiles that have not burst.
	flying map[sim.ProjectileID]*transient
}

// A transient is one short-lived entity.
type transient struct {
	visibility.Object
	// until is the game's tick at which it is removed, unless it is flying.
	until int64
	// published is a projectile as it was last sent.
	published entities.Projectile
	// seenAt is the snapshot for which the projectile was last found in the world.
	seenAt int64
}

// resetTransients makes the entities for what a world that was taken over holds.
func (p *publisher) resetTransients() {
	p.transients = transients{flying: map[sim.ProjectileID]*transient{}}
	for _, flying := range p.world.Projectiles {
		p.addTransient(sim.Event{Kind: sim.Launched, Slot: flying.Owner, Weapon: flying.Weapon, Projectile: flying.ID, Pos: flying.Pos})
	}
	for pickup, returns := range p.world.Regrows {
		if returns != 0 {
			p.addTransient(sim.Event{Kind: sim.Took, Slot: sim.Nobody, Other: pickup})
		}
	}
}

// addTransient makes or updates the entity for a game event.
func (p *publisher) addTransient(n sim.Event) {
	entityWorld, flying := p.net.World(), p.transients.flying
	t := &transient{}
	switch n.Kind {
	case sim.Took:
		pos := p.world.Arena.Pickups[n.Other].Pos
		t.Object = visibility.Object{Pos: pos, End: pos}
		t.until = p.world.Regrows[n.Other]
		t.ID = entities.TakenPickups.Add(entityWorld, entities.TakenPickup{Pickup: n.Other, Returns: uint32(t.until)})
	case sim.Launched:
		t.Object = visibility.Object{Pos: n.Pos, End: n.Pos, Projectile: true, Origin: n.Pos}
		t.published = entities.Projectile{Pos: n.Pos, Owner: n.Slot, Weapon: n.Weapon, Fired: uint16(p.world.Seats[n.Slot].Player.Age)}
		t.ID = entities.Projectiles.Add(entityWorld, t.published)
		flying[n.Projectile] = t
	case sim.Burst:
		if t = flying[n.Projectile]; t != nil {
			delete(flying, n.Projectile)
			t.Pos, t.End = n.Pos, n.Pos
			t.until = p.world.Tick + p.rate.Ticks(burstLingers)
			t.published.Pos, t.published.Vel = n.Pos, geom.Vec{}
			t.published.Burst = true
			entities.Projectiles.Set(entityWorld, t.ID, t.published)
		}
		return
	}
	p.transients.list = append(p.transients.list, t)
	p.filter.ShowNew(&t.Object, n.Slot)
}

func (p *publisher) publishTransients() {
	entityWorld := p.net.World()
	for i := range p.world.Projectiles {
		flying := &p.world.Projectiles[i]
		t := p.transients.flying[flying.ID]
		if t == nil {
			continue
		}
		if flying.Vel != t.published.Vel {
			const lookAhead = 2 // seconds
			t.End = p.world.Arena.Ray(flying.Pos, flying.Pos.Along(flying.Vel, lookAhead)).End
		}
		t.Pos, t.seenAt = flying.Pos, entityWorld.Tick()
		t.published.Pos, t.published.Vel = flying.Pos, flying.Vel
		t.published.Fired = uint16(flying.Fired)
		entities.Projectiles.Set(entityWorld, t.ID, t.published)
	}
	for id, t := range p.transients.flying {
		// A projectile vanishes without a burst when its owner leaves or the phase changes.
		if t.seenAt != entityWorld.Tick() {
			delete(p.transients.flying, id)
			t.published.Burst = true
		}
	}
	p.transients.list = slices.DeleteFunc(p.transients.list, func(t *transient) bool {
		// A new phase puts all pickups back.
		over := (t.until <= p.world.Tick || p.phase != p.world.Phase && !t.Projectile) && (!t.Projectile || t.published.Burst)
		if over {
			entityWorld.Remove(t.ID)
		}
		return over
	})
	p.transients.objects = p.transients.objects[:0]
	for _, t := range p.transients.list {
		p.transients.objects = append(p.transients.objects, &t.Object)
	}
}
