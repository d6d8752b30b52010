// Package bot plays Lanfall: it yields the same commands as a player does.
package bot

import (
	"math/rand/v2"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// Map is what bots know of an arena. It is safe for concurrent use.
type Map struct{ arena *arena.Arena }

// NewMap studies an arena.
func NewMap(a *arena.Arena) *Map { return &Map{a} }

// Skill is how well a bot plays.
type Skill uint8

// The skills.
const (
	Easy Skill = iota
	Normal
	Hard
)

// String is the skill's word in settings: easy, normal or hard.
func (s Skill) String() string { return [...]string{"easy", "normal", "hard"}[min(s, Hard)] }

// Bot is one computer player.
type Bot struct {
	m       *Map
	skill   Skill
	chance  *rand.Rand
	heading uint16
	cmd     entities.Command
}

// New returns a bot whose choices follow from the seed.
func New(m *Map, skill Skill, seed uint64) *Bot {
	return &Bot{m: m, skill: skill, chance: rand.New(rand.NewPCG(seed, 0))}
}

// Think returns the bot's command for one tick.
func (b *Bot) Think(v *View) entities.Command {
	eye := sim.Eye(v.Self)
	if b.m.arena.Sweep(eye, eye.Along(geom.Facing(b.heading, 0), 96)).Fraction < 1 {
		b.heading = uint16(b.chance.Uint32())
	}
	yaw, pitch := b.heading, int16(0)
	b.cmd.Forward, b.cmd.Fire = entities.FullMove, v.Self.Status == entities.Dead
	for i := range v.Others {
		if o := &v.Others[i]; v.hostile(o) && o.Pos.Dist(eye) < 800 && !b.m.arena.Blocked(eye, o.Pos, nil) {
			yaw, pitch = geom.Aim(o.Pos.Sub(eye))
			b.cmd.Fire = v.Self.CanFire(entities.Rapid)
			break
		}
	}
	ease := 8 - 2*int16(min(b.skill, Hard))
	b.cmd.Yaw += uint16(int16(yaw-v.Self.Turn-b.cmd.Yaw) / ease)
	b.cmd.Pitch += (pitch - b.cmd.Pitch) / ease
	return b.cmd
}
