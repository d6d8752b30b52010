package server

import (
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// burstLingers is how long a burst projectile stays, so that every client hears of it.
const burstLingers = 500 * time.Millisecond

// transients are the short-lived entities: projectiles, and pickups that have been taken.
type transients struct {
	list []*transient
	// flying holds the projectiles that have not burst.
	flying map[sim.ProjectileID]*transient
}

// A transient is one short-lived entity.
type transient struct {
	id     replica.ID
	weight uint8
	// pos is where it is, and end where a projectile's present line meets a wall.
	pos, end geom.Vec
	// until is the game's tick at which it is removed, unless it is flying.
	until int64
	// wall is what last hid it from somebody.
	wall arena.Wall

	// projectile is as last published, and origin is where it was fired. A taken pickup has neither.
	isProjectile bool
	projectile   entities.Projectile
	origin       geom.Vec
	// seenAt is the snapshot for which the projectile was last found in the world.
	seenAt int64
}

// nearShooter reports whether sending t would tell more exactly where its shooter stands than the gunfire does.
func (t *transient) nearShooter() bool {
	return t.isProjectile && t.pos.Dist(t.origin) < entities.NoiseGrid
}

// resetTransients makes the entities for what a world that was taken over holds.
func (p *publisher) resetTransients() {
	p.transients = transients{flying: map[sim.ProjectileID]*transient{}}
	for _, flying := range p.world.Projectiles {
		p.addTransient(sim.News{Kind: sim.Launched, Slot: flying.Owner, Weapon: flying.Weapon, Projectile: flying.ID, Pos: flying.Pos})
	}
	for pickup, returns := range p.world.Regrows {
		if returns != 0 {
			p.addTransient(sim.News{Kind: sim.Took, Slot: sim.Nobody, Other: pickup})
		}
	}
}

// addTransient makes or updates the entity for a game event.
func (p *publisher) addTransient(n sim.News) {
	entityWorld, flying := p.Net.World(), p.transients.flying
	t := &transient{}
	switch n.Kind {
	case sim.Took:
		t.weight, t.pos, t.until = pickupWeight, p.world.Arena.Pickups[n.Other].Pos, p.world.Regrows[n.Other]
		t.id, t.end = entities.TakenPickups.Add(entityWorld, entities.TakenPickup{Pickup: n.Other, Returns: uint32(t.until)}), t.pos
	case sim.Launched:
		t.weight, t.pos, t.end, t.origin, t.isProjectile = projectileWeight, n.Pos, n.Pos, n.Pos, true
		t.projectile = entities.Projectile{Pos: n.Pos, Owner: n.Slot, Weapon: n.Weapon, Fired: uint16(p.world.Seats[n.Slot].Player.Age)}
		t.id, flying[n.Projectile] = entities.Projectiles.Add(entityWorld, t.projectile), t
	case sim.Burst:
		if t = flying[n.Projectile]; t != nil {
			delete(flying, n.Projectile)
			t.pos, t.end, t.until = n.Pos, n.Pos, p.world.Tick+p.rate.Ticks(burstLingers)
			t.projectile.Pos, t.projectile.Vel, t.projectile.Burst = n.Pos, geom.Vec{}, true
			entities.Projectiles.Set(entityWorld, t.id, t.projectile)
		}
		return
	}
	p.transients.list = append(p.transients.list, t)
	p.sight.showWithMaker(t, n.Slot)
}

func (p *publisher) publishTransients() {
	entityWorld := p.Net.World()
	for i := range p.world.Projectiles {
		flying := &p.world.Projectiles[i]
		t := p.transients.flying[flying.ID]
		if t == nil {
			continue
		}
		if flying.Vel != t.projectile.Vel {
			const lookAhead = 2 // seconds
			t.end = p.world.Arena.Ray(flying.Pos, flying.Pos.Along(flying.Vel, lookAhead)).End
		}
		t.pos, t.seenAt = flying.Pos, entityWorld.Tick()
		t.projectile.Pos, t.projectile.Vel, t.projectile.Fired = flying.Pos, flying.Vel, uint16(flying.Fired)
		entities.Projectiles.Set(entityWorld, t.id, t.projectile)
	}
	for id, t := range p.transients.flying {
		// A projectile vanishes without a burst when its owner leaves or the phase changes.
		if t.seenAt != entityWorld.Tick() {
			delete(p.transients.flying, id)
			t.projectile.Burst = true
		}
	}
	p.transients.list = slices.DeleteFunc(p.transients.list, func(t *transient) bool {
		// A new phase puts all pickups back.
		over := (t.until <= p.world.Tick || p.phase != p.world.Phase && !t.isProjectile) && (!t.isProjectile || t.projectile.Burst)
		if over {
			entityWorld.Remove(t.id)
		}
		return over
	})
}
