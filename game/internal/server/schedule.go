package server

import (
	"fmt"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/net/wire"
)

const noVote = -1

// schedule decides what is played next: by the host's command, or by a vote among the next few of the rotation.
type schedule struct {
	*common
	organiser *organiser
	begin     func(rotation.Choice)
	// rotation takes its Entries from the settings; read it with Rotation.
	rotation rotation.Rotation
	// ballot is nil until a match is over and its choices are loaded. The first is the default.
	ballot []rotation.Choice
	offers proto.Ballot
	// cards holds those that players have asked for in this match, by name.
	cards map[string]*proto.Card
}

func newSchedule(c *common, library arena.Library, organiser *organiser, begin func(rotation.Choice)) *schedule {
	return &schedule{
		common: c, organiser: organiser, begin: begin, cards: map[string]*proto.Card{},
		rotation: rotation.Rotation{Library: library, At: rotation.Unlisted, Mode: c.settings.Mode},
	}
}

// Rotation returns a copy that may be used with the mutex free.
func (s *schedule) Rotation() rotation.Rotation {
	s.rotation.Entries = s.settings.Rotation
	return s.rotation
}

// SetRotation takes effect with the next match.
func (s *schedule) SetRotation(entries []string) {
	s.settings.Rotation = entries
	s.rotation.At = rotation.Unlisted
	s.moveWithinRotation(s.current())
	if s.world.Phase == entities.Over {
		s.openBallot()
	}
}

// moveTo is called when a match begins.
func (s *schedule) moveTo(next rotation.Choice) {
	s.ballot = nil
	clear(s.cards)
	s.moveWithinRotation(next)
}

func (s *schedule) moveWithinRotation(to rotation.Choice) {
	s.rotation = s.Rotation()
	if to.At != rotation.Unlisted {
		s.rotation.At = to.At
	} else {
		s.rotation.Locate(to.Name)
	}
}

// Current is the present match, to be played again.
func (s *schedule) Current() rotation.Choice { return s.current() }

// Begin starts a match that the host has chosen. Its mode becomes that of the rotation's plain entries.
func (s *schedule) Begin(next rotation.Choice) (string, error) {
	if s.organiser.Running() && next.Mode != entities.Duel {
		return "", errInTournament
	}
	if err := next.Arena.Supports(next.Mode); err != nil {
		return "", err
	}
	if next.Mode != s.settings.Mode {
		s.rotation.Mode = next.Mode
	}
	s.begin(next)
	return s.matchTitle(), nil
}

// Skip begins the next match now. It must not be called with the mutex held.
func (s *schedule) Skip() (title string, err error) {
	var load func() ([]rotation.Choice, []error)
	s.net.Do(func() {
		if s.playWinner() {
			title = s.matchTitle()
		} else {
			load = s.upcoming()
		}
	})
	if load != nil {
		choices, _ := load() // the ballot reports the faults, and there is always a choice
		s.net.Do(func() {
			s.play(choices[0])
			title = s.matchTitle()
		})
	}
	return title, nil
}

// SetInstagib begins the match again, with or without the mutator.
func (s *schedule) SetInstagib(on bool) (string, error) {
	s.settings.Instagib = on
	return s.Begin(s.current())
}

// Limits describes those of the present mode, and returns the time limit.
func (s *schedule) Limits() (string, time.Duration) {
	return "The limits are " + s.settings.describeLimits() + ".", s.settings.TimeLimit
}

// SetLimits sets those of the present mode.
func (s *schedule) SetLimits(score int, length time.Duration) string {
	*s.settings.ScoreLimit(s.settings.Mode) = score
	s.settings.TimeLimit = length
	return "The limits are " + s.settings.describeLimits() + s.applyRules()
}

// SetReadyUp decides whether warm-ups and end screens wait.
func (s *schedule) SetReadyUp(on bool) string {
	s.settings.ReadyUp = on
	return "Ready-up is " + words.OnOff(on) + s.applyRules()
}

// applyRules restarts a match that has not yet begun if its rules have changed,
// and returns the end of a sentence that says when they count.
func (s *schedule) applyRules() string {
	switch {
	case s.world.Rules == s.settings.rules():
	case s.world.Phase != entities.WarmUp:
		return ", from the next match or restart."
	default:
		s.begin(s.current())
	}
	return "."
}

// upcoming returns work that loads the ballot's choices. The work needs no mutex.
func (s *schedule) upcoming() func() ([]rotation.Choice, []error) {
	list, current := s.Rotation(), s.current()
	inTournament := s.organiser.Running()
	return func() ([]rotation.Choice, []error) { return list.Ballot(current, inTournament) }
}

// openBallot loads the choices in the background, and offers them.
func (s *schedule) openBallot() {
	for m := range s.all {
		m.vote = noVote
	}
	s.loadBallot(s.upcoming())
}

func (s *schedule) loadBallot(load func() ([]rotation.Choice, []error)) {
	world, current := s.world, s.current()
	s.net.Background(func() func() {
		choices, faults := load()
		offers := offersOf(choices, current)
		return func() {
			if s.world != world {
				return
			}
			for _, err := range faults {
				s.log(proto.LogEntry{Kind: proto.Info, Text: wire.Clean(fmt.Sprint("Left off the ballot: ", err), 400)})
			}
			s.ballot, s.offers = choices, offers
			s.tellAll(&s.offers)
			if _, playable := rotation.Winner(choices, s.votes()); !playable {
				s.openBallot()
			}
		}
	})
}

func offersOf(choices []rotation.Choice, current rotation.Choice) (ballot proto.Ballot) {
	for _, c := range choices {
		offer := proto.Offer{Card: proto.Card{Name: c.Name, Title: c.Name}, Mode: c.Mode, Stay: c.Same(current)}
		if c.Arena != nil {
			offer.Card = proto.CardOf(c.Arena, c.Name)
		}
		ballot.Offers = append(ballot.Offers, offer)
	}
	return ballot
}

// restore goes on with an earlier host's rotation, and with its vote among the arenas that this machine has too.
func (s *schedule) restore(saved rotation.Saved, ballot []rotation.Choice) {
	s.rotation.Restore(saved)
	s.settings.Rotation = s.rotation.Entries
	if s.world.Phase != entities.Over {
		return
	}
	if len(ballot) == 0 {
		s.openBallot()
		return
	}
	s.ballot, s.offers = ballot, offersOf(ballot, s.current())
	library := s.rotation.Library
	current := s.arena.Arena
	found := slices.Clone(ballot)
	s.loadBallot(func() ([]rotation.Choice, []error) {
		for i := range found {
			found[i].Arena = current
			if found[i].Hash != current.Hash {
				found[i].Arena, _ = library.Find(found[i].Hash)
			}
		}
		return found, nil
	})
}

func (s *schedule) showBallot(m *member) {
	if s.ballot != nil {
		s.tell(m, &s.offers)
	}
}

func (s *schedule) vote(m *member, entry int) {
	switch {
	case entry >= len(s.ballot):
	case !s.takesPart(m):
		s.refuse(m, errSpectatorVotes)
	default:
		m.vote = entry
	}
}

func (s *schedule) votes() (votes [entities.MaxBallot]int) {
	if s.ballot == nil {
		return votes
	}
	for m := range s.all {
		if m.vote != noVote && s.wishOf(m) != entities.Spectator {
			votes[m.vote]++
		}
	}
	return votes
}

// playWinner begins the match that leads the vote, and reports whether there is one.
func (s *schedule) playWinner() bool {
	winner, found := rotation.Winner(s.ballot, s.votes())
	if found {
		s.play(winner)
	}
	return found
}

// play minds a tournament that has begun, or been reopened, since the choice was loaded.
func (s *schedule) play(next rotation.Choice) {
	if s.organiser.Running() && next.Mode != entities.Duel {
		next = s.current()
	}
	s.begin(next)
}

// offerArenas sends a newcomer the arenas to vote for.
func (s *schedule) offerArenas(m *member) {
	if !m.arenaLimit.AllowN(s.net.Now(), 1) {
		return
	}
	list := s.Rotation()
	s.net.Background(func() func() {
		var offer proto.Arenas
		for _, name := range list.Names() {
			if len(offer.Names) < proto.MaxArenas && name == wire.Clean(name, proto.MaxServerName) {
				offer.Names = append(offer.Names, name)
			}
		}
		return func() { s.tell(m, &offer) }
	})
}

// sendCard describes one of those arenas. Each is opened once a match, however many ask.
func (s *schedule) sendCard(m *member, name string) {
	if !m.arenaLimit.AllowN(s.net.Now(), 1) {
		return
	}
	if card := s.cards[name]; card != nil {
		s.tell(m, card)
		return
	}
	list, choice := s.Rotation(), s.current()
	s.net.Background(func() func() {
		card := proto.Card{Name: name, Title: name}
		var err error
		if name != choice.Name {
			choice, err = list.OpenListed(name, list.Mode)
		}
		if err == nil {
			card = proto.CardOf(choice.Arena, name)
		}
		return func() {
			if err == nil && len(s.cards) < proto.MaxArenas {
				s.cards[name] = &card
			}
			s.tell(m, &card)
		}
	})
}
