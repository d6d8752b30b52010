// Package rotation finds the arenas that a server plays one after another, and
// those that it offers in the vote after a match. It opens files, so the server
// calls it with the mutex free.
package rotation

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/net/wire"
)

// MaxEntries is the longest a rotation can be.
const MaxEntries = 256

// Unlisted is the place of an arena that is not in the rotation.
const Unlisted = -1

// A Rotation is a list of arenas and a place in it. Its slice and map are
// replaced and never changed, so a copy may be used in another goroutine.
type Rotation struct {
	Library arena.Library
	// Entries are each as words.SplitEntry reads them. None means the whole Library.
	Entries []string
	// At is the place of the arena being played. A list may name an arena twice, so the name alone does not tell.
	At int
	// Mode is for the entries that name none.
	Mode entities.Mode
	// Received holds, by name, the hashes of arenas that an earlier host has sent into the Library's cache.
	Received map[string][32]byte
}

// A Choice is a match that could be played next.
type Choice struct {
	// Name is what players call the arena. An arena from the cache has only its hash for a name.
	Name string
	Hash [32]byte
	Mode entities.Mode
	// At is its place in the rotation.
	At int
	// Arena is nil if a new host does not have it, or is still loading it.
	Arena *arena.Arena
}

// ChoiceOf returns the choice of an arena that was not taken from a rotation.
func ChoiceOf(a *arena.Arena, mode entities.Mode) Choice {
	return Choice{Name: wire.Clean(a.Name, proto.MaxServerName), Hash: a.Hash, Mode: mode, At: Unlisted, Arena: a}
}

// Same reports whether two choices are the same arena and mode.
func (c Choice) Same(other Choice) bool { return c.Hash == other.Hash && c.Mode == other.Mode }

// Stem is an arena's name without the folder and extension of its file.
func Stem(name string) string { return strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) }

func sameArena(a, b string) bool { return strings.EqualFold(Stem(a), Stem(b)) }

// Locate moves to an arena's next entry, from the present place on, if it has one.
func (r *Rotation) Locate(arenaName string) {
	for i := range r.Entries {
		at := (max(r.At, 0) + i) % len(r.Entries)
		if name, _ := words.SplitEntry(r.Entries[at], r.Mode); sameArena(name, arenaName) {
			r.At = at
			return
		}
	}
}

// Open opens an arena by its name or path.
func (r Rotation) Open(name string, mode entities.Mode) (Choice, error) {
	hash, received := r.Received[name]
	if !received {
		a, err := r.Library.Open(name)
		if err != nil {
			return Choice{}, err
		}
		return ChoiceOf(a, mode), nil
	}
	a, found := r.Library.Find(hash)
	if !found {
		return Choice{}, fmt.Errorf("the earlier host's arena %s is not on this machine", name)
	}
	return Choice{Name: name, Hash: hash, Mode: mode, At: Unlisted, Arena: a}, nil
}

// listedEntries returns the arenas of the library and then those of the rotation, which may be paths.
func (r Rotation) listedEntries() []string {
	listed := r.Library.Names()
	for _, entry := range r.Entries {
		name, _ := words.SplitEntry(entry, r.Mode)
		if !slices.ContainsFunc(listed, func(known string) bool { return strings.EqualFold(known, name) }) {
			listed = append(listed, name)
		}
	}
	return listed
}

// Names returns what players call the Listed arenas.
func (r Rotation) Names() (names []string) {
	for _, name := range r.listedEntries() {
		if name != filepath.Base(name) {
			name = Stem(name)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Resolve finds a name among the Listed arenas, for somebody who may not have other files opened.
func (r Rotation) Resolve(name string) (string, error) {
	listed := r.listedEntries()
	i := slices.IndexFunc(listed, func(known string) bool { return strings.EqualFold(known, name) })
	if i < 0 {
		i = slices.IndexFunc(listed, func(known string) bool { return sameArena(known, name) })
	}
	if i < 0 {
		const longestList = 4096
		return "", fmt.Errorf("there is no arena called %.40q; choose from %s", name, wire.Clean(strings.Join(r.Names(), ", "), longestList))
	}
	return listed[i], nil
}

// OpenListed is Open for the Listed arenas alone.
func (r Rotation) OpenListed(name string, mode entities.Mode) (Choice, error) {
	name, err := r.Resolve(name)
	if err != nil {
		return Choice{}, err
	}
	return r.Open(name, mode)
}

// Ballot loads the next few arenas that can carry their modes, and offers the
// current match again as well. The first choice is the one that follows with no vote.
// In a tournament the entries' own modes are ignored, and the arena stays unless the players vote for another.
func (r Rotation) Ballot(current Choice, inTournament bool) (choices []Choice, faults []error) {
	entries := r.Entries
	at := r.At
	listed := true
	if len(entries) == 0 {
		entries = r.Library.Names()
		at = slices.IndexFunc(entries, func(name string) bool { return sameArena(name, current.Name) })
		listed = at != Unlisted
	}
	for i := 1; i <= len(entries) && len(choices) < entities.MaxBallot-1; i++ {
		place := (at + i) % len(entries)
		name, mode := words.SplitEntry(entries[place], r.Mode)
		if inTournament {
			mode = entities.Duel
		}
		choice, err := r.Open(name, mode)
		choice.At = place
		if err != nil {
			faults = append(faults, err)
		} else if choice.Arena.Supports(mode) == nil && !slices.ContainsFunc(choices, choice.Same) {
			choices = append(choices, choice)
		}
	}
	// An arena that was opened by its path stays in the same way.
	if inTournament || !listed {
		choices = slices.Insert(slices.DeleteFunc(choices, current.Same), 0, current)
	} else if !slices.ContainsFunc(choices, current.Same) {
		choices = append(choices, current)
	}
	return choices, faults
}

// Winner returns the playable choice with the most votes, and the earliest of equals.
func Winner(choices []Choice, votes [entities.MaxBallot]int) (winner Choice, found bool) {
	most := -1
	for i, c := range choices {
		if c.Arena != nil && c.Arena.Supports(c.Mode) == nil && votes[i] > most {
			winner, most = c, votes[i]
		}
	}
	return winner, most >= 0
}
