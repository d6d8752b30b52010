package arena

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lanfall-game/lanfall/entities"
)

// modeSet has a bit for each kind of match that a Quake 3 map can tell apart.
type modeSet uint8

const (
	freeForAll modeSet = 1 << iota
	duel
	teamDeathmatch
	captureTheFlag
	elimination

	freeModes = freeForAll | duel
	allModes  = elimination<<1 - 1
)

// modeWords holds our words for the modes, and those of "gametype" keys.
var modeWords = map[string]modeSet{
	"dm": freeForAll, "ffa": freeForAll, "duel": duel, "tournament": duel, "tourney": duel,
	"tdm": teamDeathmatch, "team": teamDeathmatch, "ctf": captureTheFlag,
	"elim": elimination, "elimination": elimination, "ca": elimination,
}

// absentModes reads the keys that keep an entity out of some modes.
func (l *loader) absentModes(e *entity) (absent modeSet) {
	if l.number(e, "notfree", 0) != 0 {
		absent |= freeModes
	}
	if l.number(e, "notteam", 0) != 0 {
		absent |= allModes &^ freeModes
	}
	if only := e.Keys["gametype"]; only != "" {
		absent |= allModes &^ modesIn(only)
	}
	return absent | modesIn(e.Keys["not_gametype"]) | modesIn(e.Keys["!gametype"])
}

func modesIn(list string) (set modeSet) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(list), func(r rune) bool { return !unicode.IsLetter(r) }) {
		set |= modeWords[word]
	}
	// A map that knows nothing of elimination plays it as a team deathmatch.
	if set&teamDeathmatch != 0 {
		set |= elimination
	}
	return set
}

// splitByMode puts aside the things of all modes, and keeps those of a deathmatch.
func (a *Arena) splitByMode() {
	everything := *a
	differs := false
	for mode := freeForAll; mode < allModes; mode <<= 1 {
		differs = everything.without(mode).count() < everything.count() || differs
	}
	if differs {
		*a = *everything.without(freeForAll)
		a.everything = &everything
	}
}

func (a *Arena) count() (n int) {
	for i := range a.Movers {
		if !a.Movers[i].Absent {
			n++
		}
	}
	return n + len(a.Spawns) + len(a.Pickups) + len(a.Pads) + len(a.Teleporters) + len(a.Hazards)
}

// In is the arena with the spawns, items, triggers and movers that a mode has. Its
// hash, its walls and the indices of its movers are the same. Most maps are alike in all modes, and then
// the result is a itself.
func (a *Arena) In(mode entities.Mode) *Arena {
	if a.everything == nil {
		return a
	}
	in := a.everything.without(modeWords[mode.String()])
	in.Name, in.everything = a.Name, a.everything
	return in
}

// without copies the arena, less the things that are absent from a mode.
func (a *Arena) without(mode modeSet) *Arena {
	in := *a
	// A mode with no spawn of its own gets them all.
	if spawns := present(a.Spawns, mode, func(s Spawn) modeSet { return s.absent }); len(spawns) > 0 {
		in.Spawns = spawns
	}
	in.Pickups = present(a.Pickups, mode, func(p Pickup) modeSet { return p.absent })
	in.Pads = present(a.Pads, mode, func(p Pad) modeSet { return p.absent })
	in.Teleporters = present(a.Teleporters, mode, func(t Teleporter) modeSet { return t.absent })
	in.Hazards = present(a.Hazards, mode, func(h Hazard) modeSet { return h.absent })
	in.Movers = slices.Clone(a.Movers)
	for i := range in.Movers {
		in.Movers[i].Absent = in.Movers[i].absent&mode != 0
	}
	in.chooseFirstOfTeams()
	return &in
}

func present[T any](all []T, mode modeSet, absent func(T) modeSet) []T {
	return slices.DeleteFunc(slices.Clone(all), func(thing T) bool { return absent(thing)&mode != 0 })
}
