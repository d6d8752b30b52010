package sim

import "github.com/lanfall-game/lanfall/entities"

// ModeSpec is what sets a mode apart. Its word, its title and whether it has
// teams are methods of [entities.Mode].
type ModeSpec struct {
	// Summary explains the mode to players in one sentence.
	Summary string
	// Unit is what the score limit counts, in the plural.
	Unit string
	// Limits are the score limits that the menus offer; 0 is none.
	Limits []int
	// Flags puts the arena's flags in play, and starts teams at their own spawns.
	Flags bool
	// Pickups puts the arena's items in play, and PowerUp its Overdrive too.
	Pickups, PowerUp bool
	// Rounds says that World.Round is in use, and Queue that World.Queue is.
	Rounds, Queue bool
	// SafeSplash stops players' own rockets from hurting them.
	SafeSplash bool

	hooks modeHooks
}

// Modes describes the modes.
var Modes = [entities.AllModes]ModeSpec{
	entities.Deathmatch: {
		Summary: "Everyone for themselves. Each frag is a point.",
		Unit:    "frags", Limits: []int{0, 1, 5, 10, 15, 20, 25, 30, 50, 100},
		Pickups: true, PowerUp: true, hooks: deathmatch{},
	},
	entities.TeamDeathmatch: {
		Summary: "Orange against Blue. Each frag is a point for the team.",
		Unit:    "frags", Limits: []int{0, 10, 20, 30, 40, 50, 75, 100, 200},
		Pickups: true, PowerUp: true, hooks: teamDeathmatch{},
	},
	entities.CaptureTheFlag: {
		Summary: "Bring the other team's flag to your own, while yours is at home.",
		Unit:    "captures", Limits: []int{0, 1, 2, 3, 5, 8, 10},
		Flags: true, Pickups: true, PowerUp: true, hooks: captureTheFlag{},
	},
	entities.Duel: {
		Summary: "Two fight while the rest queue. The winner stays.",
		Unit:    "frags", Limits: []int{0, 1, 3, 5, 10, 15, 20},
		Pickups: true, Queue: true, hooks: duel{},
	},
	entities.Elimination: {
		Summary: "Teams, every weapon, and one life a round.",
		Unit:    "rounds", Limits: []int{0, 1, 2, 3, 5, 7, 10, 15},
		Rounds: true, SafeSplash: true, hooks: elimination{},
	},
}

// modeHooks are the points at which a mode changes the rules. A mode embeds
// deathmatch and overrides those that it needs.
type modeHooks interface {
	// admit returns the team for a player who asks for one, Spectator included.
	admit(w *World, slot int, wish entities.Team) entities.Team
	// canStart reports whether enough players are there for the warm-up to end.
	canStart(w *World) bool
	// entered runs when a phase has begun, before anybody spawns in it.
	entered(w *World)
	// maySpawn reports whether a player may begin a life now.
	maySpawn(w *World) bool
	// spawned runs when a player has begun a life.
	spawned(w *World, slot int)
	// moved runs after each command of a living player.
	moved(w *World, slot int)
	// lifeEnded runs when a player stops being alive, for any reason.
	lifeEnded(w *World, slot int)
	// fragged runs when a kill has changed a player's points.
	fragged(w *World, slot, points int)
	// endTick runs once a tick, unless the world is Held.
	endTick(w *World)
}

// deathmatch is the plain rules, which the other modes build on.
type deathmatch struct{}

func (deathmatch) admit(w *World, _ int, wish entities.Team) entities.Team {
	switch {
	case wish == entities.Spectator:
		return wish
	case !w.Rules.Mode.HasTeams():
		return entities.Free
	case wish != entities.Free:
		return wish
	}
	orange, blue := w.TeamSize(entities.Orange), w.TeamSize(entities.Blue)
	if blue < orange || blue == orange && w.TeamPoints[1] < w.TeamPoints[0] {
		return entities.Blue
	}
	return entities.Orange
}

func (deathmatch) canStart(w *World) bool   { return w.Seats.anyPlaying() }
func (deathmatch) entered(*World)           {}
func (deathmatch) maySpawn(*World) bool     { return true }
func (deathmatch) spawned(*World, int)      {}
func (deathmatch) moved(*World, int)        {}
func (deathmatch) lifeEnded(*World, int)    {}
func (deathmatch) fragged(*World, int, int) {}
func (deathmatch) endTick(*World)           {}
