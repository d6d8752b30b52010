package server

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const noVote = -1

// poll is the vote for the next arena.
type poll struct{ arenas []*arena.Arena }

// beginMatch starts a match, with the same members at zero points.
func (w *world) beginMatch(a *arena.Arena, tick int64) {
	for _, m := range w.members {
		if m != nil {
			m.standing, m.seated, m.brain = standing{Team: w.standingOf(m).Team}, false, nil
		}
	}
	for i := range w.absent {
		w.absent[i].standing = standing{Team: w.absent[i].standing.Team}
	}
	if w.venue == nil || w.venue.Hash != a.Hash {
		w.venue = &venue{Arena: a, name: w.nameOf(a), walls: a.Walls()}
	}
	w.epoch++
	w.poll, w.matchID = nil, w.seed+uint64(w.epoch)
	// The stage is a tick ahead of the match until the match ends the tick.
	stageTick := tick
	if w.match != nil {
		stageTick = w.stage.Tick()
	}
	w.match = sim.NewWorld(w.venue.Arena, w.settings.rules(), tick, w.matchID)
	w.setStage(stageTick)
	for _, m := range w.members {
		switch {
		case m == nil:
		case m.Bot:
			m.standing = standing{}
			w.seat(m)
		default:
			w.invite(m)
		}
	}
	w.news = append(w.news, proto.News{Kind: proto.Began, Text: w.settings.Mode.Title() + " in " + w.venue.name})
}

// nameOf is what players call an arena.
func (w *world) nameOf(a *arena.Arena) string {
	if w.venue != nil && w.venue.Arena == a {
		return w.venue.name
	}
	return proto.Clean(a.Name, proto.MaxServerName)
}

// invite tells a person what is being played.
func (w *world) invite(m *member) {
	m.download, m.vote, m.feed = notAsked, noVote, nil
	rules := &w.match.Rules
	w.tell(m, &proto.Setup{
		Epoch: w.epoch, Server: w.settings.Name, Arena: w.venue.name, Hash: w.venue.Hash,
		Mode: rules.Mode, ScoreLimit: rules.ScoreLimit, TimeLimit: ticks(rules.TimeLimit),
	})
	if w.poll != nil {
		w.tell(m, w.ballot())
	}
}

// report passes on what the rules decided in this tick.
func (w *world) report(before entities.Phase) {
	w.reportDeeds()
	if w.match.Phase == entities.Over && before != entities.Over {
		w.announce(proto.Ended, w.winner()+" wins the match")
		w.openPoll()
	}
}

func (w *world) reportDeeds() {
	for _, n := range w.match.News {
		switch n.Kind {
		case sim.Launched, sim.Burst, sim.Took:
			w.stageThing(n)
		case sim.RoundBegan, sim.RoundEnded, sim.Awarded:
		default:
			deed := proto.Deed{Kind: n.Kind, Slot: n.Slot, Other: n.Other, Weapon: n.Weapon, Team: n.Team}
			w.tellAll(&deed)
			w.news = append(w.news, deed.News(w.who))
		}
	}
	w.match.News = w.match.News[:0]
}

func (w *world) who(slot int) (string, entities.Team) {
	if slot == sim.Nobody || w.members[slot] == nil {
		return "", entities.Free
	}
	return w.members[slot].Name, w.standingOf(w.members[slot]).Team
}

func (w *world) winner() string {
	name, best := "Nobody", 0
	if points := w.match.TeamPoints; w.settings.Mode.HasTeams() && points[0] != points[1] {
		if points[0] > points[1] {
			return entities.Orange.String()
		}
		return entities.Blue.String()
	}
	for _, m := range w.members {
		if m != nil && !w.settings.Mode.HasTeams() && w.standingOf(m).Points > best {
			name, best = m.Name, w.standingOf(m).Points
		}
	}
	return name
}

// openPoll loads, in the background, the next few arenas of the rotation that
// can carry the mode. They are the ballot, and the first is the default.
func (w *world) openPoll() {
	library, names, current, mode, epoch := w.library, w.settings.Rotation, w.venue.Arena, w.settings.Mode, w.epoch
	w.jobs = append(w.jobs, func() func(*world) {
		choices, faults := nextArenas(library, names, current, mode)
		return func(w *world) {
			if w.epoch != epoch {
				return
			}
			for _, err := range faults {
				w.news = append(w.news, proto.News{Kind: proto.Info, Text: proto.Clean(fmt.Sprint("Left off the ballot: ", err), 400)})
			}
			w.poll = &poll{choices}
			w.tellAll(w.ballot())
		}
	})
}

func nextArenas(library arena.Library, names []string, current *arena.Arena, mode entities.Mode) (choices []*arena.Arena, faults []error) {
	rotating := len(names) > 0
	if !rotating {
		names = library.Names()
	}
	at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(stem(name), stem(current.Name)) })
	for i := 1; i <= len(names) && len(choices) < entities.MaxBallot; i++ {
		a, err := library.Open(names[(at+i)%len(names)])
		if err != nil {
			faults = append(faults, err)
		} else if a.Supports(mode) == nil {
			choices = append(choices, a)
		}
	}
	// An arena that was opened by its path is in no list, yet may be played again.
	if at < 0 && !rotating || len(choices) == 0 {
		choices = append([]*arena.Arena{current}, choices[:min(len(choices), entities.MaxBallot-1)]...)
	}
	return choices, faults
}

// stem is an arena's name without the folder and extension of its file.
func stem(name string) string { return strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) }

func (w *world) ballot() *proto.Ballot {
	var b proto.Ballot
	for _, a := range w.poll.arenas {
		b.Arenas = append(b.Arenas, w.nameOf(a))
	}
	return &b
}

func (w *world) votes() (votes [entities.MaxBallot]int32) {
	if w.poll == nil {
		return votes
	}
	for _, m := range w.people {
		if m.vote != noVote {
			votes[m.vote]++
		}
	}
	return votes
}

// followMatch starts the next match when the pause after one is over.
func (w *world) followMatch() {
	if w.match.Finished() && w.poll != nil {
		votes := w.votes()
		w.beginMatch(w.poll.arenas[slices.Index(votes[:], slices.Max(votes[:]))], w.match.Tick)
	}
}
