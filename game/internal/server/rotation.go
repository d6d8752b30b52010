package server

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/wire"
)

const noVote = -1

// rotation chooses the next arena, by a vote among the next few of the list.
type rotation struct {
	*Server
	// at is the place in the list of the arena being played, or -1. A list may
	// name an arena twice, so the name alone does not tell.
	at int
	// usualMode is the one that the host chose, for entries that name none.
	usualMode entities.Mode
	// ballot is nil until a match is over and its choices are loaded. The first is the default.
	ballot []choice
}

// A choice is an entry of the ballot.
type choice struct {
	name string
	hash [32]byte
	mode entities.Mode
	// at is its place in the list, or -1.
	at int
	// arena is nil if a new host does not have it, or is still loading it.
	arena *arena.Arena
}

// locate finds a new match's arena in the list, from the present place on.
func (r *rotation) locate(a *arena.Arena) {
	list := r.settings.Rotation
	for i := range list {
		at := (max(r.at, 0) + i) % len(list)
		if name, _ := SplitEntry(list[at], 0); sameArena(name, a.Name) {
			r.at = at
			return
		}
	}
}

// sameArena compares two names without the folder and extension of their files.
func sameArena(a, b string) bool {
	stem := func(name string) string { return strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) }
	return strings.EqualFold(stem(a), stem(b))
}

// upcoming returns work that loads the next few arenas that can carry their modes. The work needs no mutex.
func (r *rotation) upcoming() func() (choices []choice, faults []error) {
	library, list, mode := r.options.Library, r.settings.Rotation, r.usualMode
	current := choice{r.arena.name, r.arena.Hash, r.settings.Mode, r.at, r.arena.Arena}
	return func() ([]choice, []error) { return nextArenas(library, list, current, mode) }
}

// openBallot loads the choices in the background, and offers them.
func (r *rotation) openBallot() {
	load, world := r.upcoming(), r.world
	r.Net.Background(func() func() {
		choices, faults := load()
		return func() {
			if r.world != world {
				return
			}
			for _, err := range faults {
				r.log(proto.News{Kind: proto.Info, Text: wire.Clean(fmt.Sprint("Left off the ballot: ", err), 400)})
			}
			r.ballot = choices
			r.tellAll(r.ballotMessage())
		}
	})
}

// skip begins the next match now. It must not be called with the mutex held.
func (r *rotation) skip() {
	var load func() ([]choice, []error)
	r.Net.Do(func() {
		if !r.playWinner() {
			load = r.upcoming()
		}
	})
	if load != nil {
		choices, _ := load() // the ballot reports the faults, and there is always a choice
		r.Net.Do(func() { r.play(choices[0]) })
	}
}

func nextArenas(library arena.Library, list []string, current choice, usual entities.Mode) (choices []choice, faults []error) {
	at, listed := current.at, true
	if len(list) == 0 {
		list = library.Names()
		at = slices.IndexFunc(list, func(name string) bool { return sameArena(name, current.name) })
		listed = at >= 0
	}
	for i := 1; i <= len(list) && len(choices) < entities.MaxBallot; i++ {
		place := (at + i) % len(list)
		name, mode := SplitEntry(list[place], usual)
		a, err := library.Open(name)
		if err != nil {
			faults = append(faults, err)
		} else if a.Supports(mode) == nil && !slices.ContainsFunc(choices, func(c choice) bool { return c.hash == a.Hash && c.mode == mode }) {
			choices = append(choices, choice{wire.Clean(a.Name, proto.MaxServerName), a.Hash, mode, place, a})
		}
	}
	// An arena that was opened by its path is in no list, yet may be played again.
	if !listed || len(choices) == 0 {
		choices = append([]choice{current}, choices[:min(len(choices), entities.MaxBallot-1)]...)
	}
	return choices, faults
}

// resumeBallot goes on with the vote of an earlier host, among the arenas that this machine has too.
func (r *rotation) resumeBallot(saved []choice) {
	if len(saved) == 0 {
		r.openBallot()
		return
	}
	library, world, current := r.options.Library, r.world, r.arena.Arena
	r.ballot = saved
	found := slices.Clone(saved)
	r.Net.Background(func() func() {
		for i := range found {
			found[i].arena = current
			if found[i].hash != current.Hash {
				found[i].arena, _ = library.Find(found[i].hash)
			}
		}
		return func() {
			if r.world != world {
				return
			}
			r.ballot = found
			if !slices.ContainsFunc(found, func(c choice) bool { return c.arena != nil }) {
				r.openBallot()
			}
		}
	})
}

func (r *rotation) ballotMessage() *proto.Ballot {
	var b proto.Ballot
	for _, c := range r.ballot {
		label := c.name
		if c.mode != r.world.Rules.Mode {
			label = wire.Clean(label, proto.MaxServerName-8) + " (" + c.mode.String() + ")"
		}
		b.Arenas = append(b.Arenas, label)
	}
	return &b
}

func (r *rotation) vote(m *member, entry int) {
	if entry < len(r.ballot) {
		m.vote = entry
	}
}

func (r *rotation) votes() (votes [entities.MaxBallot]int) {
	if r.ballot == nil {
		return votes
	}
	for m := range r.lobby.all {
		if m.vote != noVote {
			votes[m.vote]++
		}
	}
	return votes
}

// playWinner begins the match that leads the vote, and reports whether there is one.
func (r *rotation) playWinner() bool {
	votes, best := r.votes(), -1
	for i, c := range r.ballot {
		if c.arena != nil && c.arena.Supports(c.mode) == nil && (best < 0 || votes[i] > votes[best]) {
			best = i
		}
	}
	if best >= 0 {
		r.play(r.ballot[best])
	}
	return best >= 0
}

func (r *rotation) play(c choice) {
	r.at, r.settings.Mode = c.at, c.mode
	r.beginMatch(c.arena)
}
