// Package bot plays Lanfall. A [Bot] is told what a player could know, and
// answers with the same commands as a player's hands would give.
//
// A [Map] holds all that is slow to work out, so that a bot's tick is a few
// look-ups and at most a few traces, however many players there are.
package bot

import (
	"math/rand/v2"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// Bot is one computer player, in one arena. It is not safe for concurrent use.
type Bot struct {
	talent
	m      *Map
	chance *rand.Rand
	// now adds up the ticks in which Think was called. Every timer is set against it.
	now time.Duration
	// rate is the match's, and period the length of its tick.
	rate   sim.Rate
	period time.Duration
	cmd    entities.Command

	// These are the player's state in the current tick.
	self     *entities.Player
	pos, vel geom.Vec
	// visited holds when the bot was last near each beacon, and shunned until
	// when it will not try for each pickup.
	visited, shunned []time.Duration
	// haunt is the beacon that the bot is roaming to. It outlasts a death, or the
	// far corners of a busy arena would never be reached.
	haunt int

	life
}

// life is what a bot forgets when it dies.
type life struct {
	number uint8
	began  time.Duration
	senses
	plan
	legs
	arms
	yawHand, pitchHand hand
}

// New returns a bot whose choices follow from the seed.
func New(m *Map, skill Skill, seed uint64) *Bot {
	return &Bot{
		talent: talents[min(skill, Hard)], m: m, chance: rand.New(rand.NewPCG(seed, 0)),
		visited: make([]time.Duration, len(m.beacons)), shunned: make([]time.Duration, len(m.pickups)), haunt: noBeacon,
	}
}

// Think returns the bot's command. Call it once a tick. Command.Seen is left
// for a network client to fill in.
func (b *Bot) Think(v *View) entities.Command {
	b.rate = v.Rules.Rate()
	b.period = b.rate.Period()
	b.now += b.period
	b.self, b.pos, b.vel = v.Self, sim.Position(v.Self), sim.Velocity(v.Self)
	if b.began == 0 || b.number != b.self.Life {
		b.beginLife()
	}
	if b.self.Status != entities.Alive {
		b.cmd = entities.Command{Yaw: b.cmd.Yaw, Pitch: b.cmd.Pitch, Weapon: b.self.Weapon}
		b.cmd.Jump = b.self.Status == entities.Dead && b.now-b.began >= sim.RespawnDelay+b.reaction
		return b.cmd
	}
	b.orient()
	b.watch(v)
	b.decide(v)
	step := b.travel()
	b.arm()
	if b.engaged() && !b.diving() {
		b.attack()
	} else {
		b.cmd.Fire = false
		b.look(b.gaze(), b.handLag+0.033)
	}
	b.press(step)
	return b.cmd
}

func (b *Bot) beginLife() {
	b.life = life{number: b.self.Life, began: b.now}
	b.foe.slot, b.pickup = sim.Nobody, noPickup
	b.node, b.route.node, b.flankGoal = nowhere, nowhere, nowhere
	b.cmd.Weapon = b.self.Weapon
}

// after is a time that is between d and twice d from now.
func (b *Bot) after(d time.Duration) time.Duration {
	return b.now + d + time.Duration(b.chance.Int64N(int64(d)))
}

// every reports whether something that repeats at an interval is due in this tick.
func (b *Bot) every(interval time.Duration) bool { return b.now%interval < b.period }

func (b *Bot) happens(share float64) bool { return b.chance.Float64() < share }

func (b *Bot) anyDirection() geom.Vec { return geom.Facing(uint16(b.chance.Uint32()), 0) }
