// Package bot plays Lanfall. A [Bot] is told what a player could know, and
// answers with the commands that a player could give.
//
// A [Map] holds all that is slow to work out, so that a bot's tick is a few
// look-ups and at most a few traces, however many players there are.
package bot

import (
	"math/rand/v2"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// Bot is one computer player, in one arena. It is not safe for concurrent use.
type Bot struct {
	agent
	// life is the Player.Life that the parts below were made for. They are made
	// anew for each life, so a bot forgets its enemy and its plan when it dies.
	life     uint8
	senses   perception
	planner  planner
	nav      navigator
	jumper   rocketJumper
	operator operator
	gunner   gunner
	controls controls
}

// agent is the state that all parts of a Bot share, and that outlasts a death.
type agent struct {
	talent
	m      *Map
	chance *rand.Rand
	// now adds up the ticks in which Think was called. Every timer is set
	// against it. bornAt is when the present life began.
	now, bornAt time.Duration
	// rate is the match's, and period the length of its tick.
	rate   sim.Rate
	period time.Duration

	// These are the player's state in the current tick, and the command being made.
	self     *entities.Player
	pos, vel geom.Vec
	space    arena.Space
	cmd      entities.Command

	// visited holds when the bot was last near each landmark, and skipUntil until
	// when it will not try for each pickup.
	visited, skipUntil []time.Duration
	// roamingTo is the landmark that the bot is roaming to. If a death cleared it,
	// the far corners of a busy arena would never be reached.
	roamingTo int
}

// New returns a bot whose choices follow from the seed.
func New(m *Map, skill Skill, seed uint64) *Bot {
	return &Bot{agent: agent{
		talent: talents[min(skill, Hard)], m: m, chance: rand.New(rand.NewPCG(seed, 0)),
		visited: make([]time.Duration, len(m.landmarks)), skipUntil: make([]time.Duration, len(m.pickups)), roamingTo: noLandmark,
	}}
}

// Think returns the bot's command. Call it once a tick.
func (b *Bot) Think(v *View) entities.Command {
	b.rate = v.Rules.Rate()
	b.period = b.rate.Period()
	b.now += b.period
	b.self = v.Self
	b.pos = sim.Position(v.Self)
	b.vel = sim.Velocity(v.Self)
	b.space = arena.Space{Arena: b.m.arena, States: v.Movers, Tick: v.Tick, Rate: int(b.rate)}
	if b.bornAt == 0 || b.life != b.self.Life {
		b.beginLife()
	}
	if b.self.Status != entities.Alive {
		b.cmd = entities.Command{Yaw: b.cmd.Yaw, Pitch: b.cmd.Pitch, Weapon: b.self.Weapon}
		b.cmd.Jump = b.self.Status == entities.Dead && b.now-b.bornAt >= sim.RespawnDelay+b.reaction
		return b.cmd
	}
	b.nav.locate()
	b.senses.update(v)
	if b.jumper.update(v) {
		return b.cmd
	}
	if b.operator.errand.until == 0 {
		b.planner.update(v)
	}
	if b.nav.checkStuck() {
		b.planner.giveUp()
	}
	step, held := b.operator.update()
	if !held {
		step = b.nav.travel()
	}
	b.gunner.chooseWeapon()
	if b.senses.engaged() && !b.nav.diving() && !b.nav.climbing() {
		b.gunner.attack()
	} else if b.operator.shooting {
		b.operator.shoot()
	} else {
		const relaxed = 0.033 // seconds more of lag
		b.cmd.Fire = false
		b.controls.look(b.nav.gaze(), b.aimLag+relaxed)
	}
	b.controls.press(step)
	return b.cmd
}

func (b *Bot) beginLife() {
	a := &b.agent
	b.life = b.self.Life
	b.bornAt = b.now
	b.cmd.Weapon = b.self.Weapon
	b.controls = controls{agent: a}
	b.senses = perception{agent: a, enemy: enemy{slot: sim.Nobody}}
	b.nav = navigator{agent: a, senses: &b.senses, node: nowhere, route: route{node: nowhere}}
	b.planner = planner{agent: a, senses: &b.senses, nav: &b.nav, pickup: noPickup, flankGoal: nowhere}
	b.jumper = rocketJumper{agent: a, senses: &b.senses, nav: &b.nav, controls: &b.controls}
	b.operator = operator{agent: a, nav: &b.nav, planner: &b.planner, controls: &b.controls}
	b.gunner = gunner{agent: a, senses: &b.senses, controls: &b.controls}
}

// after is a time that is between d and twice d from now.
func (a *agent) after(d time.Duration) time.Duration {
	return a.now + d + time.Duration(a.chance.Int64N(int64(d)))
}

// every reports whether something that repeats at an interval is due in this tick.
func (a *agent) every(interval time.Duration) bool { return a.now%interval < a.period }

func (a *agent) happens(share float64) bool { return a.chance.Float64() < share }

func (a *agent) anyDirection() geom.Vec { return geom.Facing(uint16(a.chance.Uint32()), 0) }

// yaw is the heading of the view, which spawns and teleporters turn too.
func (a *agent) yaw() uint16 { return a.cmd.Yaw + a.self.Turn }

// facing is the direction of the view.
func (a *agent) facing() geom.Vec { return geom.Facing(a.yaw(), a.cmd.Pitch) }
