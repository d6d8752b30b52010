package server

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
)

const noVote = -1

// rotation chooses the next arena, by a vote among the next few of the list.
type rotation struct {
	*Server
	// at is the place in the list of the arena being played, or -1. A list may
	// name an arena twice, so the name alone does not tell.
	at int
	// ballot is nil until a match is over and its choices are loaded. The first is the default.
	ballot []choice
}

// A choice is an entry of the ballot.
type choice struct {
	name string
	hash [32]byte
	// at is its place in the list, or -1.
	at int
	// arena is nil if a new host does not have it, or is still loading it.
	arena *arena.Arena
}

// began closes the ballot, and finds a new match's arena in the list unless the vote has.
func (r *rotation) began(a *arena.Arena) {
	r.ballot = nil
	list := r.settings.Rotation
	for i := range list {
		if at := (max(r.at, 0) + i) % len(list); sameArena(list[at], a.Name) {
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

// openBallot loads, in the background, the next few arenas that can carry the mode.
func (r *rotation) openBallot() {
	library, list, at, mode, world := r.options.Library, r.settings.Rotation, r.at, r.settings.Mode, r.world
	current := choice{r.arena.name, r.arena.Hash, at, r.arena.Arena}
	r.Net.Background(func() func() {
		choices, faults := nextArenas(library, list, current, mode)
		return func() {
			if r.world != world {
				return
			}
			for _, err := range faults {
				r.log(proto.News{Kind: proto.Info, Text: proto.Clean(fmt.Sprint("Left off the ballot: ", err), 400)})
			}
			r.ballot = choices
			r.tellAll(r.ballotMessage())
		}
	})
}

func nextArenas(library arena.Library, list []string, current choice, mode entities.Mode) (choices []choice, faults []error) {
	at, listed := current.at, true
	if len(list) == 0 {
		list = library.Names()
		at = slices.IndexFunc(list, func(name string) bool { return sameArena(name, current.name) })
		listed = at >= 0
	}
	for i := 1; i <= len(list) && len(choices) < entities.MaxBallot; i++ {
		place := (at + i) % len(list)
		a, err := library.Open(list[place])
		if err != nil {
			faults = append(faults, err)
		} else if a.Supports(mode) == nil && !slices.ContainsFunc(choices, func(c choice) bool { return c.hash == a.Hash }) {
			choices = append(choices, choice{proto.Clean(a.Name, proto.MaxServerName), a.Hash, place, a})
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
		b.Arenas = append(b.Arenas, c.name)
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

// next returns the arena that has won the vote, once the pause after a match is over.
func (r *rotation) next() *arena.Arena {
	if !r.world.Finished() {
		return nil
	}
	votes, best := r.votes(), -1
	for i, c := range r.ballot {
		if c.arena != nil && c.arena.Supports(r.settings.Mode) == nil && (best < 0 || votes[i] > votes[best]) {
			best = i
		}
	}
	if best < 0 {
		return nil
	}
	r.at = r.ballot[best].at
	return r.ballot[best].arena
}
