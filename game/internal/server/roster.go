package server

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/time/rate"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server/words"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A member is a person or a bot. Its ID is its slot in the sim.World.
type member struct {
	*match.Player
	// seated is set while the member has a seat in the present match. Until then
	// wish is the team that it will ask for.
	seated bool
	wish   entities.Team
	// returning is set for somebody who has been here before.
	returning bool
	// ready is set once the member has said so, in the warm-up or on the end screen.
	ready bool
	// commandYaw is that of the member's last command in the previous match.
	commandYaw uint16
	// vote is an entry of the ballot, or noVote.
	vote int
	// handicap is as in sim.Seat.
	handicap uint8
	// ignored holds the keys of those whose chat the member is not sent.
	ignored []uint64
	body    keptBody
	voter   voter
	watcher watcher
	idling  idling
	// brain is nil for a person, and for a bot until the arena's navigation is ready.
	brain    *bot.Bot
	entities playerEntities

	// toldOn is the feed that the member had when told how things stand. It is another after a reconnection.
	toldOn       *replica.Feed
	toldPersonal proto.Personal
	// backlog holds what a newcomer has yet to be sent of the evening.
	backlog []wire.Message

	chatLimit, commandLimit, teamLimit, nameLimit, arenaLimit *rate.Limiter
}

// inRound reports whether the member has a seat and entities.
func (m *member) inRound() bool { return m.seated && m.Entity != 0 }

// roster is who is in the match.
type roster struct {
	// members is indexed by slot, with nil in the free ones.
	members []*member
	names   proto.NameSet
	// people and count are the numbers of people, and of people and bots.
	people, count int
}

func (r *roster) insert(m *member) {
	for len(r.members) <= m.ID {
		r.members = append(r.members, nil)
	}
	r.members[m.ID] = m
	r.names.Add(m.Name)
	r.count++
	if !m.Bot {
		r.people++
	}
}

func (r *roster) remove(m *member) {
	r.members[m.ID] = nil
	r.names.Remove(m.Name)
	r.count--
	if !m.Bot {
		r.people--
	}
}

// has reports whether a member is still here. Another may have the slot by now.
func (r *roster) has(m *member) bool { return r.members[m.ID] == m }

// all yields the members in the order of their slots.
func (r *roster) all(yield func(*member) bool) {
	for _, m := range r.members {
		if m != nil && !yield(m) {
			return
		}
	}
}

// seated yields the members who are in the match.
func (r *roster) seated(yield func(*member) bool) {
	for _, m := range r.members {
		if m != nil && m.seated && !yield(m) {
			return
		}
	}
}

// at returns the member in a slot, or nil.
func (r *roster) at(slot int) *member {
	if slot < 0 || slot >= len(r.members) {
		return nil
	}
	return r.members[slot]
}

// byKey returns the member with a Key, or nil.
func (r *roster) byKey(key uint64) *member {
	for m := range r.all {
		if m.Key == key {
			return m
		}
	}
	return nil
}

// find returns the member that a user means: by name, by slot as in "#3", or by
// key as proto.Who writes it. It refuses a "3" that is one player's name and another's slot.
func (r *roster) find(who string) (*member, error) {
	if key, ok := proto.ParseWho(who); ok {
		if m := r.byKey(key); m != nil {
			return m, nil
		}
		return nil, errors.New("that player has left")
	}
	who = words.Unquote(who)
	if who == "" {
		return nil, errors.New("the player is missing; give a name, or a number from the list of players as in #0")
	}
	var numbered, named *member
	number, marked := strings.CutPrefix(who, "#")
	if slot, err := strconv.Atoi(number); err == nil {
		numbered = r.at(slot)
	}
	for m := range r.all {
		if strings.EqualFold(m.Name, who) || named == nil && proto.SameName(m.Name, who) {
			named = m
		}
	}
	switch {
	case numbered != nil && (marked || named == nil || named == numbered):
		return numbered, nil
	case numbered != nil:
		return nil, fmt.Errorf("which do you mean? Write #%d for %s, or #%d for the player called %q", numbered.ID, numbered.Name, named.ID, named.Name)
	case named != nil:
		return named, nil
	}
	return nil, fmt.Errorf("nobody here is called %.40q; give a name, or a number from the list of players as in #0", who)
}

// means reports whether a user who typed who means somebody with a key and a name.
func means(who string, key uint64, name string) bool {
	if named, ok := proto.ParseWho(who); ok {
		return named == key
	}
	return proto.SameName(words.Unquote(who), name)
}

func (c *common) seatOf(m *member) *sim.Seat { return &c.world.Seats[m.ID] }

// teamOf is a member's team, or the one that it will ask for.
func (c *common) teamOf(m *member) entities.Team {
	if !m.seated {
		return m.wish
	}
	return c.seatOf(m).Team
}

// wishOf is teamOf, except that whoever waits in a duel's queue wants to play.
func (c *common) wishOf(m *member) entities.Team {
	if m.seated && c.teamOf(m) == entities.Spectator && slices.Contains(c.world.Queue, m.ID) {
		return entities.Free
	}
	return c.teamOf(m)
}

// playing counts the people who take a player's place.
func (c *common) playing() (n int) {
	for m := range c.all {
		if !m.Bot && c.wishOf(m) != entities.Spectator {
			n++
		}
	}
	return n
}

// takesPart reports whether a member has a say in votes. Spectators have none,
// since a projector never answers, and nor have the idle and those who have dropped out.
func (c *common) takesPart(m *member) bool {
	return m.Connected() && c.wishOf(m) != entities.Spectator
}

// isOut reports whether a player is dead until the next round.
func (c *common) isOut(m *member) bool {
	seat := c.seatOf(m)
	return c.world.Rules.Spec().Rounds && c.world.Scoring() && seat.Playing() && seat.Player.Status == entities.Dead
}

// who gives a slot's name and team, and an empty name for one that is free.
func (c *common) who(slot int) (string, entities.Team) {
	m := c.at(slot)
	if m == nil {
		return "", entities.Free
	}
	return m.Name, c.teamOf(m)
}
