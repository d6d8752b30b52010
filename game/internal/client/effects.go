package client

import (
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	// maxEffects bounds what piles up while no frame is drawn.
	maxEffects = 512
	// stride is the distance between footsteps.
	stride = 105
)

// ownEffects is what it takes to play the player's own effects exactly once.
type ownEffects struct {
	// burst holds when the last rockets to burst were fired.
	burst [2 * entities.MaxRockets]int32
	// held wait for the server's word while prediction is off.
	held   []heldEffect
	walked float64
	// drawnAt is the Age at which the weapon in hand was drawn.
	drawnAt int32
}

type heldEffect struct {
	age    int32
	effect scene.Effect
}

func (c *Client) play(effect scene.Effect) {
	if len(c.effects) < maxEffects {
		c.effects = append(c.effects, effect)
	}
}

// playOwn plays an effect of the player's own doing, when the player sees it happen.
func (c *Client) playOwn(p *entities.Player, effect scene.Effect) {
	effect.Player, effect.Own, effect.Colour = c.roster.me, true, c.roster.colour(c.roster.me)
	if own := &c.game.own; !c.Switches.Prediction && len(own.held) < maxEffects {
		own.held = append(own.held, heldEffect{p.Age, effect})
	} else {
		c.play(effect)
	}
}

// predictEffects plays what a fresh command did. Replayed commands never come here.
func (c *Client) predictEffects(was, p *entities.Player) {
	g := c.game
	ev, pos := &g.events, sim.Position(p)
	at := func(happened bool, kind scene.EffectKind, pos geom.Vec) {
		if happened {
			c.playOwn(p, scene.Effect{Kind: kind, Pos: pos, Weapon: p.Weapon})
		}
	}
	at(ev.Jumped, scene.Jump, pos)
	at(ev.Landed, scene.Land, pos)
	at(ev.Launched, scene.JumpPad, pos)
	at(ev.Teleported, scene.Teleport, sim.Position(was))
	at(ev.Teleported, scene.Teleport, pos)
	at(ev.Switched, scene.Switch, pos)
	if ev.Switched {
		g.own.drawnAt = p.Age
	}
	at(p.Status == entities.Alive && p.OnGround && walk(&g.own.walked, sim.Velocity(p).Len()/sim.Second), scene.Step, pos)
	// With no frames there is nobody to show a tracer to.
	if ev.Fired && c.now.Sub(c.framedAt) < staleAfter {
		c.showShot(ev.Shot, c.roster.me, func(effect scene.Effect) { c.playOwn(p, effect) })
	}
	for _, burst := range ev.Bursts {
		if burst.Flight.Active() {
			c.burstOwnRocket(p, burst.Flight.Fired, burst.Pos)
		}
	}
}

// burstOwnRocket shows an explosion once, whether prediction or the server tells of it first.
func (c *Client) burstOwnRocket(p *entities.Player, fired int32, pos geom.Vec) {
	if own := &c.game.own; !slices.Contains(own.burst[:], fired) {
		copy(own.burst[1:], own.burst[:])
		own.burst[0] = fired
		c.playOwn(p, scene.Effect{Kind: scene.Explosion, Pos: pos, Weapon: entities.Rocket})
	}
}

// walk adds to a distance walked, and reports whether that makes a footstep.
func walk(walked *float64, distance float64) bool {
	if *walked += distance; *walked < stride {
		return false
	}
	*walked = 0
	return true
}

// showShot traces a shot against the arena and the players on screen. That is
// for the eye only: the server decides what was hit.
func (c *Client) showShot(shot sim.Shot, shooter int, play func(scene.Effect)) {
	effect := scene.Effect{Kind: scene.Fire, Pos: shot.Eye, Player: shooter, Weapon: shot.Weapon, Colour: c.roster.colour(shooter)}
	play(effect)
	effect.Kind = scene.Tracer
	for i := range sim.Specs[shot.Weapon].Pellets {
		wall := c.arena.Ray(shot.Eye, shot.Eye.Along(shot.Pellet(i), sim.ShotRange))
		if effect.End, effect.Normal = wall.End, wall.Normal; wall.Sky {
			effect.Normal = geom.Vec{}
		}
		for _, other := range c.frame.Scene.Players {
			if part, ok := arena.PlayerBox.At(other.Pos).Hit(shot.Eye, effect.End); ok && other.ID != shooter && !other.Dead && !other.Mate {
				effect.End, effect.Normal = shot.Eye.Lerp(effect.End, part), geom.Vec{}
			}
		}
		play(effect)
	}
}

// confirmedEffects plays what only the server can tell, from how the player and
// the match differ from what they were.
func (c *Client) confirmedEffects(was *entities.Self, match *entities.Match) {
	g := c.game
	self, pos := &g.self, sim.Position(&g.self.Player)
	own := scene.Effect{Player: c.roster.me, Own: true, Pos: pos, Colour: c.roster.colour(c.roster.me)}
	play := func(kind scene.EffectKind, amount uint16) {
		own.Kind, own.Amount = kind, int(amount)
		c.play(own)
	}
	g.own.held = slices.DeleteFunc(g.own.held, func(h heldEffect) bool {
		if h.age <= self.Age {
			c.play(h.effect)
		}
		return h.age <= self.Age
	})
	if self.Dealt != was.Dealt {
		play(scene.HitConfirmed, self.Dealt-was.Dealt)
	}
	if self.Life != was.Life && self.Status == entities.Alive {
		g.killer, g.own.drawnAt = sim.Nobody, self.Age
		play(scene.Spawn, 0)
	}
	if self.Life != was.Life && self.Status == entities.Dead {
		g.diedAt = g.mirror.Tick()
		play(scene.Death, 0)
	}
	switch {
	case g.match.Phase == match.Phase:
	case g.match.Phase == entities.Playing:
		play(scene.MatchStart, 0)
	case g.match.Phase == entities.Over && c.won():
		play(scene.MatchWon, 0)
	case g.match.Phase == entities.Over:
		play(scene.MatchLost, 0)
	}
	if self.Taken != was.Taken {
		const somewayOff = 256
		own.Pos = pos.Along(geom.Facing(uint16(self.Threat)<<8, 0), somewayOff)
		play(scene.Hurt, self.Taken-was.Taken)
	}
}

// won reports whether the player, or the player's team, has the best score.
func (c *Client) won() bool {
	c.survey()
	if team := c.roster.myTeam(); team == entities.Orange || team == entities.Blue {
		return c.game.match.Points[sim.Side(team)] > c.game.match.Points[1-sim.Side(team)]
	}
	mine := c.roster.at(c.roster.me).score.Points
	return !slices.ContainsFunc(c.roster.members, func(other rosterEntry) bool { return other.score.Points > mine })
}
