package client

import (
	"maps"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// stillFresh is how old something may be and still be played when it is first heard of.
const stillFresh = 500 * time.Millisecond

// items draws what is not a player: projectiles, pickups and flags. It also plays hidden gunfire.
type items struct {
	*round
	// heard is each slot's count of shots as last played.
	heard map[int]uint8
	// drawn holds the server's projectiles as the last frame had them.
	drawn        map[replica.ID]drawnProjectile
	drawnRegrows []int64
}

type drawnProjectile struct {
	moment float64
	vel    geom.Vec
	// bouncing lasts as long as the view takes to blend the velocity from one snapshot's to the next.
	burst, bouncing bool
}

// bounced reports whether a velocity has changed by more than a fall explains.
func bounced(before, after geom.Vec) bool {
	const rounding = 8
	return after.Z > before.Z+rounding || after.Flat().Dist(before.Flat()) > rounding
}

// drawProjectiles adds the player's own as they are predicted, part of a tick on, and the others' as the view has them.
func (it *items) drawProjectiles(s *scene.Scene, view *replica.View, self *entities.Player, part float64) {
	c := it.client
	for _, f := range self.Rockets {
		if f.Active() {
			pos, vel := it.own.level.FlightAt(f, float64(self.Age)+part)
			s.Rockets = append(s.Rockets, scene.Rocket{Pos: pos, Vel: vel, Weapon: f.Weapon})
		}
	}
	for e, p := range entities.Projectiles.Drawn(view) {
		was, known := it.drawn[e.ID()]
		now := drawnProjectile{view.Moment(), p.Vel, p.Burst, known && sim.Specs[p.Weapon].Bounce > 0 && bounced(was.vel, p.Vel)}
		it.drawn[e.ID()] = now
		own := p.Owner == c.roster.me
		switch {
		case !p.Burst && !own:
			s.Rockets = append(s.Rockets, scene.Rocket{Pos: p.Pos, Vel: p.Vel, Weapon: p.Weapon})
			if now.bouncing && !was.bouncing {
				c.effects.play(scene.Effect{Kind: scene.Bounce, Pos: p.Pos, Player: p.Owner, Weapon: p.Weapon})
			}
		case !p.Burst || was.burst:
		case own:
			it.own.explode(self, p.Fired, p.Weapon, p.Pos)
		default:
			c.effects.play(scene.Effect{Kind: scene.Explosion, Pos: p.Pos, Player: p.Owner, Weapon: p.Weapon})
		}
	}
	maps.DeleteFunc(it.drawn, func(_ replica.ID, p drawnProjectile) bool { return p.moment != view.Moment() })
}

// hearNoises plays the gunfire of those out of sight.
func (it *items) hearNoises(view *replica.View) {
	for _, n := range entities.Noises.Drawn(view) {
		if shots, known := it.heard[n.Slot]; !known || shots != n.Shots {
			it.heard[n.Slot] = n.Shots
			it.client.effects.play(scene.Effect{Kind: scene.Gunfire, Pos: n.Pos, Player: n.Slot, Weapon: n.Weapon})
		}
	}
}

func (it *items) drawPickups(s *scene.Scene) {
	tick, self := it.tick(), &it.own.confirmed.Player
	space := it.own.level.Space(tick)
	for i, pickup := range it.arena.Pickups {
		if !it.rules.Offers(pickup.Item) {
			continue
		}
		returns, span := it.regrows[i], it.rate.Ticks(sim.RegrowTime(pickup.Item))
		shown := scene.Pickup{Item: pickup.Item, Pos: pickup.Pos, Present: returns == 0}
		if !shown.Present {
			shown.Regrown = min(1-float64(returns-tick)/float64(span), 1)
			if i < len(it.drawnRegrows) && it.drawnRegrows[i] != returns && tick-(returns-span) < it.rate.Ticks(stillFresh) {
				const withinReach = 110
				own := self.Status == entities.Alive && sim.Position(self).Dist(pickup.Pos) < withinReach
				it.client.effects.play(scene.Effect{Kind: scene.Take, Pos: pickup.Pos, Item: pickup.Item, Own: own})
			}
		}
		if space.On(pickup.Gate) {
			s.Pickups = append(s.Pickups, shown)
		}
	}
	it.drawnRegrows = append(it.drawnRegrows[:0], it.regrows...)
}

// drawFlags adds the flags, but not one whose carrier is out of sight.
func (it *items) drawFlags(s *scene.Scene, self geom.Vec) {
	if !it.rules.Spec().Flags {
		return
	}
	for side, flag := range it.flags {
		shown := scene.Flag{Team: entities.Orange + entities.Team(side), Pos: flag.Pos, Carried: flag.State == entities.FlagCarried, Mine: flag.Carrier == it.client.roster.me}
		visible := !shown.Carried || shown.Mine
		if shown.Mine {
			shown.Pos = self
		}
		for _, p := range s.Players {
			if p.ID == flag.Carrier {
				shown.Pos, visible = p.Pos, true
			}
		}
		if visible {
			s.Flags = append(s.Flags, shown)
		}
	}
}
