package client

import (
	"maps"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// fresh is how many ticks old something may be and still be played when first heard of.
const fresh = sim.Second / 2

// missileKey names a rocket; fired is the server's tick.
type missileKey struct {
	owner int32
	fired int64
}

// drawRockets adds the rockets in the air: the player's own as predicted, and
// others' as they were at a moment.
func (c *Client) drawRockets(p *entities.Player, phase, moment float64) {
	g, s := c.game, &c.frame.Scene
	o := &g.others
	env := sim.Env{Arena: g.arena, Rate: sim.DefaultRate}
	for _, f := range p.Rockets {
		if f.Active() {
			pos, vel := env.FlightAt(f, float64(p.Age)+phase)
			s.Rockets = append(s.Rockets, scene.Rocket{Pos: pos, Vel: vel})
		}
	}
	if o.burst == nil {
		o.burst = map[missileKey]bool{}
	}
	for _, e := range o.missiles {
		state, _ := e.Latest()
		g.packer.Unpack(state, &g.missile)
		m := &g.missile
		key := missileKey{m.Owner, recent(m.Tick, g.mirror.Tick())}
		from, aim := sim.Unfix(m.From, entities.PosScale), geom.Facing(m.Yaw, m.Pitch)
		end, own := from.Along(aim, float64(m.Range)), int(m.Owner) == c.roster.me
		switch flown := (moment - float64(key.fired) + 1) * sim.RocketSpeed / sim.Second; {
		case moment < float64(key.fired) || own && flown < float64(m.Range):
		case own:
			c.burstOwnRocket(p, m.Fired, end)
		case flown < float64(m.Range):
			s.Rockets = append(s.Rockets, scene.Rocket{Pos: from.Along(aim, flown), Vel: aim.Scale(sim.RocketSpeed)})
		case !o.burst[key]:
			o.burst[key] = true
			c.play(scene.Effect{Kind: scene.Explosion, Pos: end, Player: int(m.Owner), Weapon: entities.Rocket})
		}
	}
	const longGone = 10 * sim.Second
	maps.DeleteFunc(o.burst, func(key missileKey, _ bool) bool { return key.fired < g.mirror.Tick()-longGone })
}

// hearNoises plays the gunfire of those out of sight.
func (c *Client) hearNoises() {
	o := &c.game.others
	if o.heard == nil {
		o.heard = map[int32]uint8{}
	}
	for _, n := range o.noises {
		if shots, known := o.heard[n.Slot]; !known || shots != n.Shots {
			o.heard[n.Slot] = n.Shots
			c.play(scene.Effect{Kind: scene.Gunfire, Pos: sim.Unfix(n.Cell, 1.0/entities.NoiseGrid), Player: int(n.Slot), Weapon: n.Weapon})
		}
	}
}

func (c *Client) drawPickups() {
	g, s := c.game, &c.frame.Scene
	o, tick := &g.others, g.mirror.Tick()
	for i, pickup := range g.arena.Pickups {
		regrows, span := o.regrows[i], sim.DefaultRate.Ticks(sim.RegrowTime(pickup.Item))
		shown := scene.Pickup{Item: pickup.Item, Pos: pickup.Pos, Present: regrows == 0}
		if !shown.Present {
			shown.Regrown = min(1-float64(regrows-tick)/float64(span), 1)
			if i < len(o.drawnRegrows) && o.drawnRegrows[i] != regrows && tick-(regrows-span) < fresh {
				const withinReach = 110
				own := g.self.Status == entities.Alive && sim.Position(&g.self.Player).Dist(pickup.Pos) < withinReach
				c.play(scene.Effect{Kind: scene.Take, Pos: pickup.Pos, Item: pickup.Item, Own: own})
			}
		}
		s.Pickups = append(s.Pickups, shown)
	}
	o.drawnRegrows = append(o.drawnRegrows[:0], o.regrows...)
}

// drawFlags adds the flags, but not one whose carrier is out of sight.
func (c *Client) drawFlags(self geom.Vec) {
	s := &c.frame.Scene
	if c.setup.Mode != entities.CaptureTheFlag {
		return
	}
	for side, flag := range c.game.others.flags {
		shown := scene.Flag{Team: entities.Orange + entities.Team(side), Pos: flag.Pos, Carried: flag.State == entities.FlagCarried, Mine: flag.Carrier == c.roster.me}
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
