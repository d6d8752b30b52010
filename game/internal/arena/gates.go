package arena

import (
	"math"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

// gatedPickup is an item that takes turns with others, or waits for a trigger.
type gatedPickup struct {
	index  int
	source *entity
}

// Quake 2's spawnflags for a func_wall.
const wallSpawns, wallToggles, wallStartsOn = 1, 2, 4

// isSwitchedWall reports whether e is a wall of Quake 2 that a trigger turns on or off.
func (l *loader) isSwitchedWall(e *entity) bool {
	return l.Game == Quake2 && e.class == "func_wall" && l.flag(e, wallSpawns|wallToggles|wallStartsOn)
}

// addLateMovers adds the switched walls and the gates of items. They come after
// all other movers, whose indices are stored in replays.
func (l *loader) addLateMovers() {
	for _, e := range l.movers.switchedWalls {
		l.movers.addSolidMover(e, l.brushes(e, geom.Vec{}), func(e *entity, m *Mover) {
			m.Kind, m.startsOn = toggle, l.flag(e, wallStartsOn)
			m.once = !l.flag(e, wallToggles|wallStartsOn)
		})
	}
	teams := map[string]int{}
	for _, g := range l.gated {
		p, team := &l.Pickups[g.index], strings.ToLower(g.source.Keys["team"])
		// The gate has the item's name, but not its targets.
		named := &entity{Entity: mapfile.Entity{Line: g.source.Line, Keys: map[string]string{}}, class: g.source.class}
		if l.Game == Quake3 {
			named.Keys["targetname"] = g.source.name()
		}
		if team != "" && teams[team] == 0 {
			teams[team] = len(teams) + 1
		}
		p.Team = teams[team]
		p.Gate = l.movers.addMover(named, Mover{Kind: toggle, once: true, startsOn: named.name() == ""})
	}
	l.chooseFirstOfTeams()
}

// chooseFirstOfTeams leaves only the first item of each team to be there at the start.
// It changes the arena's movers, so those must be its own.
func (a *Arena) chooseFirstOfTeams() {
	started := map[int]bool{}
	for _, p := range a.Pickups {
		if p.Team == 0 || p.Gate == 0 {
			continue
		}
		m := &a.Movers[p.Gate-1]
		m.waitsItsTurn = started[p.Team]
		started[p.Team] = true
	}
}

// PassOn is for when pickup i has been taken. It returns the one that comes back in its
// stead: itself, or any of its team. Below returns a random number less than n.
func (s *Space) PassOn(i int, below func(n int) int) (next int) {
	pickups := s.Arena.Pickups
	if pickups[i].Team == 0 || pickups[i].Gate == 0 {
		return i
	}
	var team []int
	for k, p := range pickups {
		if p.Team == pickups[i].Team && p.Gate != 0 {
			team = append(team, k)
		}
	}
	next = team[below(len(team))]
	s.set(pickups[i].Gate, false)
	s.set(pickups[next].Gate, true)
	return next
}

func (s *Space) set(g Gate, on bool) { s.States[g-1].Held = on != s.Arena.Movers[g-1].beginsOn() }

// beginsOn reports whether a toggle is on until something changes it.
func (m *Mover) beginsOn() bool { return m.startsOn && !m.waitsItsTurn }

// Exit is the teleporter whose destination a player gets who enters teleporter i at pos.
// Where there are several, the choice looks random, yet client and server make the same one.
func (a *Arena) Exit(i int, pos geom.Vec) *Teleporter {
	choices := a.Teleporters[i:]
	if end := slices.IndexFunc(choices, func(t Teleporter) bool { return t.Box != choices[0].Box || t.Gate != choices[0].Gate }); end > 0 {
		choices = choices[:end]
	}
	const spread = 0x9e3779b97f4a7c15
	var hash uint64
	for _, x := range [...]float64{pos.X, pos.Y, pos.Z} {
		hash = (hash ^ hash>>32 ^ uint64(int64(math.Round(geom.Mul(x, 8))))) * spread
	}
	return &choices[hash>>32%uint64(len(choices))]
}
