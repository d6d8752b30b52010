package sim

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

// A World is one match in one arena. In each tick call Run for each command,
// then EndTick, then take the Events.
type World struct {
	Arena *arena.Arena
	Rules Rules
	Clock
	// Round is in use if the mode has rounds.
	Round EliminationRound
	// Queue lists, in a duel, the slots of all who want to fight, in their turn.
	// Set it to the last match's NextQueue before anybody joins.
	Queue []int
	// Missing is how many of a duel's two places are kept for people who are not here.
	// The server sets it in every tick of a tournament's warm-up.
	Missing int
	Seats   Seats
	// TeamPoints and Flags are Orange's and Blue's; see [Side].
	TeamPoints [2]int
	Flags      [2]Flag
	// Regrows holds, for each of the arena's pickups, the tick at which it
	// returns, or 0 while it is there. See also [Rules.Offers].
	Regrows []int64
	// Projectiles are in the order in which they were fired.
	Projectiles []Projectile
	// Events is what has happened since the caller last emptied it.
	Events []Event
	// PastBounds, if set, gives a ball that holds the place which a shot's Past would
	// give for a slot. Rewinding is costly, and most players are nowhere near a shot.
	PastBounds func(slot int) (centre geom.Vec, radius float64)

	// OnRays, if set, is told of each shot of a weapon that casts rays, before it does any harm.
	OnRays func(RayShot)

	// targets lists the living, packed tightly because every shot reads it.
	targets        []target
	lastProjectile ProjectileID
	random         random

	// env and mode follow from the Arena and the Rules.
	env  Env
	mode modeHooks
	// bodies is worked out anew in each tick.
	bodies bodies
	// spawnChoices is reused by chooseSpawn, so that it does not allocate.
	spawnChoices []arena.Spawn
}

type target struct {
	pos  geom.Vec
	slot int
}

// random is the state of a SplitMix64 generator.
type random uint64

// below returns a number from 0 to n-1.
func (r *random) below(n int) int {
	*r += 0x9e3779b97f4a7c15
	return int(scramble(uint64(*r)) % uint64(n))
}

// scramble spreads the bits of a counter; it is the finaliser of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// NewWorld returns an empty match in its warm-up, at the given tick.
func NewWorld(a *arena.Arena, rules Rules, tick int64, seed uint64) *World {
	w := &World{
		Arena: a, Rules: rules, Clock: Clock{Tick: tick}, Flags: [2]Flag{{Carrier: Nobody}, {Carrier: Nobody}},
		Regrows: make([]int64, len(a.Pickups)), random: random(seed), env: rules.Env(a), mode: rules.Spec().hooks,
	}
	w.env.space = w.Space()
	w.env.space.Start()
	w.enter(entities.WarmUp)
	return w
}

// setStatus is the one way in and out of life, and keeps targets and flags in step.
func (w *World) setStatus(slot int, status entities.Status) {
	s := &w.Seats[slot]
	if s.Player.Status == entities.Alive {
		w.mode.lifeEnded(w, slot)
		last := w.targets[len(w.targets)-1]
		w.targets[s.target], w.Seats[last.slot].target = last, s.target
		w.targets, s.target = w.targets[:len(w.targets)-1], 0
	}
	if status == entities.Alive {
		s.target = len(w.targets)
		w.targets = append(w.targets, target{Position(&s.Player), slot})
	}
	s.Player.Status = status
	s.Player.Life++
}

// A Past tells where a slot's player was on a shooter's screen, and false if it
// was not there to be hit. With a nil Past, shots are judged in the present.
type Past func(slot int) (geom.Vec, bool)

// A RayShot is a shot that has been traced.
type RayShot struct {
	Shot
	Slot int
	Past Past
	// Struck lists the slots that its rays have met.
	Struck []int
}

// Run carries out one command of the player in slot. The tick is the one that
// the command was meant for, which may be a little behind the world's.
func (w *World) Run(tick int64, slot int, cmd entities.Command, past Past) {
	s := &w.Seats[slot]
	p := &s.Player
	if w.Rules.Blocking {
		w.env.Others = w.bodies.around(w, slot)
	}
	ev := w.env.Step(tick, p, cmd)
	s.commandYaw = cmd.Yaw
	if p.Status == entities.Alive {
		s.Yaw, s.Pitch = cmd.Yaw+p.Turn, min(max(cmd.Pitch, -entities.MaxPitch), entities.MaxPitch)
		w.targets[s.target].pos = Position(p)
	}
	if ev.Fired {
		w.shoot(slot, ev.Shot, past)
	}
	if ev.Teleported && w.Rules.Blocking {
		w.telefrag(slot)
	}
	if ev.Crushed > 0 {
		w.hurt(slot, hit{by: Nobody, damage: ev.Crushed, from: Position(p)})
	}
	switch p.Status {
	case entities.Alive:
		w.touchPickups(slot)
		w.mode.moved(w, slot)
		w.applyHazards(slot)
	case entities.Dead:
		wait := autoRespawn
		if cmd.Fire || cmd.Jump {
			wait = RespawnDelay
		}
		if w.Tick-s.diedAt >= w.env.Rate.Ticks(wait) && w.maySpawn() {
			w.spawn(slot)
		}
	}
}

// EndTick moves the projectiles, runs the timers and the limits, and begins the next tick.
func (w *World) EndTick() {
	w.moveProjectiles()
	w.Tick++
	w.bodies.byX = w.bodies.byX[:0]
	for i, tick := range w.Regrows {
		if tick != 0 && w.Tick >= tick {
			w.Regrows[i] = 0
		}
	}
	if w.Held || w.Unscored {
		w.PhaseEnds++
		w.Round.Ends++
		return
	}
	w.mode.endTick(w)
	w.judge()
}
