package server

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/session"
	"github.com/lanfall-game/lanfall/net/wire"
)

// A member is a person or a bot. Its ID is its slot in the sim.World.
type member struct {
	*match.Player
	// seated is set while the member has a seat in the present match. Until then
	// wish is the team that it will ask for.
	seated bool
	wish   entities.Team
	// vote is an entry of the ballot, or noVote.
	vote int
	// body, if not nil, is how the member stood when it left a moment ago.
	body *entities.Player
	// brain is nil for a person, and for a bot until the arena's navigation is ready.
	brain *bot.Bot

	// ready is set once the member has said so in this match's warm-up.
	ready bool
	// returning is set for somebody who has been here before.
	returning bool
	voter     voter
	watcher   watcher

	chatLimit, commandLimit, teamLimit, nameLimit, catchUpLimit *rate.Limiter
	entities                                                    playerEntities
	sight                                                       viewpoint
}

// lobby is who is in the match, and what they say.
type lobby struct {
	*Server
	// members is indexed by slot, with nil in the free ones.
	members []*member
	names   proto.NameSet
	// people and count are the numbers of people, and of people and bots.
	people, count int
}

// all yields the members in the order of their slots.
func (l *lobby) all(yield func(*member) bool) {
	for _, m := range l.members {
		if m != nil && !yield(m) {
			return
		}
	}
}

// seated yields the members who are in the match.
func (l *lobby) seated(yield func(*member) bool) {
	for _, m := range l.members {
		if m != nil && m.seated && !yield(m) {
			return
		}
	}
}

// at returns the member in a slot, or nil.
func (l *lobby) at(slot int) *member {
	if slot < 0 || slot >= len(l.members) {
		return nil
	}
	return l.members[slot]
}

// byKey returns the member with a Key, or nil.
func (l *lobby) byKey(key uint64) *member {
	for m := range l.all {
		if m.Key == key {
			return m
		}
	}
	return nil
}

// playing counts the people who take a player's place.
func (l *lobby) playing() (n int) {
	for m := range l.all {
		if !m.Bot && l.wishOf(m) != entities.Spectator {
			n++
		}
	}
	return n
}

func (l *lobby) admit(r *match.JoinRequest) error {
	profile, playing := proto.ReadProfile(r.Data), l.playing()
	switch {
	case profile.Spectator && l.people-playing >= MaxSpectators:
		return fmt.Errorf("%d spectators are watching already", MaxSpectators)
	case !profile.Spectator && playing >= l.settings.MaxPlayers, l.people >= sim.MaxSeats:
		return match.ErrFull
	}
	for !profile.Spectator && playing+l.count-l.people >= l.settings.MaxPlayers || l.count >= sim.MaxSeats {
		l.bots.removeOne()
	}
	r.Name, r.Info = l.names.Unique(proto.CleanName(r.Name)), profile.Bytes()
	return nil
}

func (l *lobby) joined(p *match.Player) {
	m := l.add(p)
	if p.Bot {
		return
	}
	switch {
	case proto.ReadProfile(p.Info).Spectator:
		m.wish = entities.Spectator
	case l.teams.locked && !m.returning:
		m.wish = entities.Spectator
		l.notify(m, "The teams are locked, so you are watching.")
	case !l.Net.Regrouping() && !l.teams.locked && !l.teams.hasRoom(m, m.wish):
		// Whoever comes back keeps their team only if that leaves the teams even.
		m.wish = entities.Free
	}
	// A disk that is full from the start fails before even the host's own player has joined.
	if l.notRecorded != "" {
		l.notify(m, l.notRecorded)
	}
	l.log(proto.News{Kind: proto.Joined, Player: m.Name})
}

// rename gives a member the name that they ask for, made distinct.
func (l *lobby) rename(m *member, wanted string) error {
	wanted = wire.Clean(wanted, proto.MaxName)
	switch {
	case wanted == "":
		return errors.New("write your new name after /name")
	case wanted == m.Name:
		return nil
	case !m.nameLimit.AllowN(l.Net.Now(), 1):
		return errors.New("wait a moment before you change your name again")
	}
	was := m.Name
	l.names.Remove(was)
	l.Net.Rename(m.Player, l.names.Unique(wanted))
	l.names.Add(m.Name)
	if m.Name != was {
		l.announce(was + " is now called " + m.Name + ".")
	}
	return nil
}

// add makes a member of a player, from its Memo if it has been here before.
func (l *lobby) add(p *match.Player) *member {
	m := &member{
		Player: p, vote: noVote, watcher: watcher{wanted: sim.Nobody, following: sim.Nobody},
		chatLimit: rate.NewLimiter(1, 5), commandLimit: rate.NewLimiter(2, 8), teamLimit: rate.NewLimiter(rate.Every(3*time.Second), 2),
		nameLimit: rate.NewLimiter(rate.Every(10*time.Second), 3), catchUpLimit: rate.NewLimiter(rate.Every(10*time.Second), 2),
	}
	l.handover.readMemo(m)
	for len(l.members) <= p.ID {
		l.members = append(l.members, nil)
	}
	l.members[p.ID] = m
	l.names.Add(p.Name)
	l.count++
	if !p.Bot {
		l.people++
	}
	return m
}

// spawn gives a player a seat, unless the saved match has one for it, and its entities.
func (l *lobby) spawn(p *match.Player) entities.Self {
	m := l.members[p.ID]
	if !m.seated {
		if m.Bot {
			l.world.JoinBot(m.ID, m.wish)
		} else {
			l.world.Join(m.ID, m.wish)
		}
		m.seated = true
		l.handover.restoreSeat(m)
	}
	l.publisher.addPlayer(m)
	return l.publisher.selfOf(m)
}

// unseatAll readies the members for the next match, on the same teams.
func (l *lobby) unseatAll() {
	for m := range l.all {
		m.wish, m.seated, m.brain, m.body, m.vote = l.wishOf(m), false, nil, nil, noVote
		m.ready, m.watcher.following = false, sim.Nobody
		if m.Bot {
			m.wish = entities.Free
		}
	}
}

func (l *lobby) left(p *match.Player, why session.Reason) {
	m := l.members[p.ID]
	l.handover.remember(m)
	l.scorer.noteDeparture(m)
	if !m.Bot {
		l.people--
		l.log(proto.News{Kind: proto.Left, Player: m.Name, Text: why.Text})
	}
	l.world.Leave(m.ID)
	// A flag that the member dropped is news that needs the name.
	l.reportEvents()
	l.publisher.removePlayer(m)
	l.names.Remove(m.Name)
	l.members[m.ID], m.seated = nil, false
	l.count--
}

// teamOf is a member's team, or the one that it will ask for.
func (l *lobby) teamOf(m *member) entities.Team {
	if !m.seated {
		return m.wish
	}
	return l.world.Seats[m.ID].Team
}

// wishOf is teamOf, except that whoever waits in a duel's queue wants to play.
func (l *lobby) wishOf(m *member) entities.Team {
	if m.seated && l.teamOf(m) == entities.Spectator && slices.Contains(l.world.Queue, m.ID) {
		return entities.Free
	}
	return l.teamOf(m)
}

// who gives a slot's name and team, and an empty name for one that is free.
func (l *lobby) who(slot int) (string, entities.Team) {
	if l.at(slot) == nil {
		return "", entities.Free
	}
	return l.members[slot].Name, l.teamOf(l.members[slot])
}

// receive answers a member. What makes no sense now is ignored, since it may
// have made sense when it was sent.
func (l *lobby) receive(from *match.Player, message wire.Message) {
	m := l.members[from.ID]
	switch msg := message.(type) {
	case *proto.Chat:
		chat{l.Server}.receive(m, msg)
	case *proto.JoinTeam:
		if err := l.teams.change(m, msg.Team); err != nil {
			l.refuse(m, err)
		}
	case *proto.Watch:
		m.watcher.wanted = msg.Slot
	case *proto.Study:
		l.lesson.study(m, *msg)
	case *proto.CatchUp:
		l.scorer.catchUp(m, msg.Has)
	case *proto.Vote:
		l.rotation.vote(m, int(msg.Choice))
	}
}
