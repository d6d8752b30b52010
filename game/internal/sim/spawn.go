package sim

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
)

const (
	// RespawnTicks is how long the dead must wait.
	RespawnTicks = 3 * Second / 2
	// FullHealth is what a player spawns with.
	FullHealth = 100

	autoRespawn = 4 * Second
	shieldTicks = 2 * Second
	spawnAmmo   = 80
	// spawnDraws is how many spawns are drawn by lot; the safest of them is taken.
	spawnDraws = 6
	// safeEnough keeps the furthest spawn from always winning, which would let
	// an enemy guess it.
	safeEnough = 900
)

// spawn begins a life, or a spectator's flight.
func (w *World) spawn(slot int) {
	s := &w.Seats[slot]
	at := w.chooseSpawn(slot)
	old := s.Player
	s.Player = entities.Player{
		Pos: Fix(at.Pos, entities.PosScale), Turn: at.Yaw - s.commandYaw,
		Age: old.Age, ReadyAt: old.Age + SwitchTicks, ShieldedUntil: old.Age + shieldTicks,
		Health: FullHealth, Owned: 1 << entities.Rapid, Ammo: [entities.Weapons]uint8{entities.Rapid: spawnAmmo},
		Status: old.Status, Life: old.Life, Warps: old.Warps, Rockets: old.Rockets,
	}
	s.Yaw, s.Pitch, s.pusher = at.Yaw, 0, Nobody
	switch {
	case s.Team == entities.Spectator:
		w.defuse(slot)
		w.setStatus(slot, entities.Watching)
	case w.Phase == entities.Over:
		w.setStatus(slot, entities.Still)
	default:
		if w.Phase == entities.WarmUp {
			// The warm-up is for trying the weapons.
			for weapon := range entities.Weapon(entities.Weapons) {
				s.Player.Owned |= 1 << weapon
				s.Player.Ammo[weapon] = Specs[weapon].MaxAmmo
			}
		}
		w.setStatus(slot, entities.Alive)
	}
}

// chooseSpawn prefers a place that is far from enemies and out of their sight.
func (w *World) chooseSpawn(slot int) arena.Spawn {
	fitting := w.lots[:0]
	if w.Rules.Mode == entities.CaptureTheFlag {
		for _, spawn := range w.Arena.Spawns {
			if spawn.Team == w.Seats[slot].Team {
				fitting = append(fitting, spawn)
			}
		}
	}
	if len(fitting) == 0 {
		fitting = append(fitting, w.Arena.Spawns...)
	}
	w.lots = fitting
	best, bestSafety := fitting[0], -1.0
	for i := range min(spawnDraws, len(fitting)) {
		// No spawn is drawn twice, or the only one drawn might be beside an enemy.
		drawn := i + w.roll(len(fitting)-i)
		fitting[i], fitting[drawn] = fitting[drawn], fitting[i]
		if safety := min(w.safety(slot, fitting[i]), safeEnough); safety > bestSafety {
			best, bestSafety = fitting[i], safety
		}
	}
	return best
}

// safety is the distance to the nearest enemy, less if that one can see the spawn.
func (w *World) safety(slot int, spawn arena.Spawn) float64 {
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
