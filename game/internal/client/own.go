package client

import (
	"image/color"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	// stairHalfLife is the seconds in which the eye makes up half of a stair's height.
	stairHalfLife = 0.058
	// leastStair is the smallest rise that is a stair, and not rounding on a lift.
	leastStair = 0.5
)

// ownPlayer plays each effect of the player's own commands exactly once.
type ownPlayer struct {
	*round
	level proto.Level
	// confirmed is the player as the server last sent it.
	confirmed entities.Self

	// burst holds the Fired of the last projectiles to explode, plus one.
	burst [2 * entities.MaxRockets]int
	// held wait for the server's word while prediction is off.
	held   []heldEffect
	walked float64
	// drawnAt is the Age at which the weapon in hand was drawn.
	drawnAt int32
	// The eye follows a stair slowly: it lags by stairLag, and the last tick climbed stairRise.
	stairLag, stairRise float64

	// The killer's name is kept, because the killer may leave.
	killed       bool
	killer       int
	killerName   string
	killerColour color.RGBA
	killerHealth int
	diedAt       int64
	deathCamera  deathCamera
}

type heldEffect struct {
	age    int32
	effect scene.Effect
}

// stepped follows the first run of a command.
func (o *ownPlayer) stepped(was, is *entities.Player) {
	o.smoothStairs(was, is, o.level.Events.Carried)
	o.predictEffects(was, is, &o.level.Events)
}

func (o *ownPlayer) stairDecay(ticks float64) float64 {
	return math.Pow(0.5, o.rate.Seconds(ticks)/stairHalfLife)
}

func (o *ownPlayer) smoothStairs(was, p *entities.Player, carried geom.Vec) {
	moved := sim.Position(p).Sub(sim.Position(was)).Sub(carried)
	o.stairLag, o.stairRise = o.stairLag*o.stairDecay(1), 0
	if p.Warps != was.Warps {
		o.stairLag = 0
	} else if was.OnGround && p.OnGround && math.Abs(moved.Z) > max(moved.Flat().Len(), leastStair) {
		o.stairLag, o.stairRise = min(max(o.stairLag-moved.Z, -2*sim.StepHeight), 2*sim.StepHeight), moved.Z
	}
}

// stairOffset is added to the interpolated height when part of a tick has passed.
func (o *ownPlayer) stairOffset(part float64) float64 {
	return o.stairRise*(1-part) + o.stairLag*o.stairDecay(part)
}

// play plays an effect of the player's own doing, when the player sees it happen.
func (o *ownPlayer) play(p *entities.Player, effect scene.Effect) {
	c := o.client
	effect.Player = c.roster.me
	effect.Own = true
	effect.Colour = c.roster.colour(c.roster.me)
	if !c.Switches.Prediction && len(o.held) < maxEffects {
		o.held = append(o.held, heldEffect{p.Age, effect})
	} else {
		c.effects.play(effect)
	}
}

// predictEffects plays what a fresh command did.
func (o *ownPlayer) predictEffects(was, p *entities.Player, ev *sim.StepEvents) {
	c, pos := o.client, sim.Position(p)
	at := func(happened bool, kind scene.EffectKind, pos geom.Vec) {
		if happened {
			o.play(p, scene.Effect{Kind: kind, Pos: pos, Weapon: p.Weapon})
		}
	}
	at(ev.Jumped, scene.Jump, pos)
	at(ev.Landed, scene.Land, pos)
	at(ev.Launched, scene.JumpPad, pos)
	at(ev.Teleported, scene.Teleport, sim.Position(was))
	at(ev.Teleported, scene.Teleport, pos)
	at(ev.Switched, scene.Switch, pos)
	if ev.Switched {
		o.drawnAt = p.Age
	}
	at(p.Status == entities.Alive && p.OnGround && walk(&o.walked, sim.Velocity(p).Len()*o.rate.Seconds(1)), scene.Step, pos)
	// With no frames there is nobody to show a tracer to.
	if ev.Fired && c.now.Sub(c.framedAt) < staleAfter {
		c.lesson.noteShot(p.Age, ev.Shot)
		o.showShot(ev.Shot, c.roster.me, func(effect scene.Effect) { o.play(p, effect) })
	}
	for i, burst := range ev.Bursts {
		if f := p.Rockets[i]; f.Active() && f.Since == p.Age {
			at(true, scene.Bounce, sim.Unfix(f.From, entities.PosScale))
		}
		if burst.Flight.Active() {
			o.explode(p, uint16(burst.Flight.Fired), burst.Flight.Weapon, burst.Pos)
		}
	}
}

// explode shows an explosion once, whether prediction or the server tells of it first.
func (o *ownPlayer) explode(p *entities.Player, fired uint16, weapon entities.Weapon, pos geom.Vec) {
	if key := int(fired) + 1; !slices.Contains(o.burst[:], key) {
		copy(o.burst[1:], o.burst[:])
		o.burst[0] = key
		o.play(p, scene.Effect{Kind: scene.Explosion, Pos: pos, Weapon: weapon})
	}
}

// tell plays an effect that the server has decided, at the player's place.
func (o *ownPlayer) tell(kind scene.EffectKind, pos geom.Vec, amount uint16) {
	c := o.client
	c.effects.play(scene.Effect{Kind: kind, Amount: int(amount), Pos: pos, Player: c.roster.me, Own: true, Colour: c.roster.colour(c.roster.me)})
}

// confirm plays what only the server can tell, from how the player differs from the last snapshot.
func (o *ownPlayer) confirm(self entities.Self) {
	was, pos := &o.confirmed, sim.Position(&self.Player)
	o.held = slices.DeleteFunc(o.held, func(h heldEffect) bool {
		if h.age <= self.Age {
			o.client.effects.play(h.effect)
		}
		return h.age <= self.Age
	})
	if self.Dealt != was.Dealt {
		o.tell(scene.HitConfirmed, pos, self.Dealt-was.Dealt)
	}
	if self.Life != was.Life && self.Status == entities.Alive {
		o.killed = false
		o.killer, o.killerName, o.drawnAt, o.stairLag = sim.Nobody, "", self.Age, 0
		o.tell(scene.Spawn, pos, 0)
	}
	if self.Life != was.Life && self.Status == entities.Dead {
		o.diedAt, o.deathCamera = o.tick(), deathCamera{}
		o.tell(scene.Death, pos, 0)
	}
	if self.Taken != was.Taken {
		const somewayOff = 256
		o.tell(scene.Hurt, pos.Along(geom.Facing(uint16(self.Threat)<<8, 0), somewayOff), self.Taken-was.Taken)
	}
}

// announcePhase plays the start or the end of the match, if the phase is no longer the one before.
func (o *ownPlayer) announcePhase(before entities.Phase) {
	switch pos := sim.Position(&o.confirmed.Player); {
	case o.state.Phase == before, o.state.Phase == entities.Playing && o.rules.Spec().Rounds:
	case o.state.Phase == entities.Playing:
		o.tell(scene.MatchStart, pos, 0)
	case o.state.Phase == entities.Over && o.won():
		o.tell(scene.MatchWon, pos, 0)
	case o.state.Phase == entities.Over:
		o.tell(scene.MatchLost, pos, 0)
	}
}
