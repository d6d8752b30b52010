package sim

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

const (
	// RespawnDelay is how long the dead must wait.
	RespawnDelay = 1500 * time.Millisecond
	// FullHealth is what a player spawns with.
	FullHealth = 100

	autoRespawn = 4 * time.Second
	shieldTime  = 2 * time.Second
	spawnAmmo   = 80
	// spawnDraws is how many spawns are drawn at random; the safest of them is taken.
	spawnDraws = 6
	// safeEnough keeps the furthest spawn from always winning, which would let
	// an enemy guess it.
	safeEnough = 900
	// crowded is the safety of a spawn that has an enemy on it or beside it.
	crowded = 40
)

func (w *World) maySpawn() bool { return w.Unscored || w.mode.maySpawn(w) }

// spawn begins a life, or a spectator's flight.
func (w *World) spawn(slot int) {
	s := &w.Seats[slot]
	at := w.chooseSpawn(slot)
	p, rate := &s.Player, w.env.Rate
	*p = entities.Player{
		Pos: Fix(at.Pos, entities.PosScale), Turn: at.Yaw - s.commandYaw,
		Age: p.Age, ReadyAt: rate.after(p, SwitchTime), ShieldedUntil: rate.after(p, shieldTime), Health: FullHealth,
		Status: p.Status, Life: p.Life, Warps: p.Warps, Rockets: p.Rockets,
	}
	s.Yaw = at.Yaw
	s.Pitch = 0
	s.attacker = Nobody
	if w.Rules.Instagib {
		p.Weapon = entities.Precise
		p.Owned = 1 << entities.Precise
		p.Ammo[entities.Precise] = Specs[entities.Precise].MaxAmmo
	} else {
		p.Owned, p.Ammo[entities.Rapid] = 1<<entities.Rapid|1<<entities.Melee, spawnAmmo
	}
	switch {
	case s.Team == entities.Spectator:
		w.setStatus(slot, entities.Watching)
	case s.Away:
		p.Health = 0
		w.setStatus(slot, entities.Still)
	case w.Phase == entities.Over:
		w.setStatus(slot, entities.Still)
	default:
		if w.Phase == entities.WarmUp && !w.Rules.Instagib {
			// The warm-up is for trying the weapons.
			giveAllWeapons(p)
		}
		w.setStatus(slot, entities.Alive)
		w.mode.spawned(w, slot)
	}
}

// CommandYaw is the yaw of the seat's last command, before the player's Turn.
func (s *Seat) CommandYaw() uint16 { return s.commandYaw }

// ExpectCommandYaw keeps a new player facing as the spawn does, although their commands
// go on from the yaw at which the previous match left them.
func (s *Seat) ExpectCommandYaw(yaw uint16) {
	s.Player.Turn += s.commandYaw - yaw
	s.commandYaw = yaw
}

// chooseSpawn prefers a place that is far from enemies and out of their sight.
func (w *World) chooseSpawn(slot int) arena.Spawn {
	fitting := w.spawnChoices[:0]
	if spec := w.Rules.Spec(); spec.Flags || spec.Rounds {
		for _, spawn := range w.Arena.Spawns {
			if spawn.Team == w.Seats[slot].Team {
				fitting = append(fitting, spawn)
			}
		}
	}
	if len(fitting) == 0 {
		fitting = append(fitting, w.Arena.Spawns...)
	}
	w.spawnChoices = fitting
	best, bestSafety := fitting[0], -1.0
	// The draws go on while all so far are taken, unless there may be no free spawn.
	for i := 0; i < len(fitting) && (i < spawnDraws || bestSafety < crowded && len(w.targets) < len(fitting)); i++ {
		// No spawn is drawn twice, or the only one drawn might be beside an enemy.
		drawn := i + w.random.below(len(fitting)-i)
		fitting[i], fitting[drawn] = fitting[drawn], fitting[i]
		if safety := min(w.spawnSafety(slot, fitting[i]), safeEnough); safety > bestSafety {
			best, bestSafety = fitting[i], safety
		}
	}
	return best
}

// spawnSafety is the distance to the nearest enemy, less if that one can see the spawn.
func (w *World) spawnSafety(slot int, spawn arena.Spawn) float64 {
	nearest, distance := spawn.Pos, math.Inf(1)
	for _, t := range w.targets {
		if d := t.pos.Dist(spawn.Pos); d < distance && !w.Mates(slot, t.slot) {
			nearest, distance = t.pos, d
		}
	}
	if !w.Arena.Blocked(nearest.Up(EyeHeight), spawn.Pos.Up(EyeHeight), nil) {
		return distance / 3
	}
	return distance
}
