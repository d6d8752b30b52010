package server

import (
	"errors"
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

	chatLimit, teamLimit *rate.Limiter
	entities             playerEntities
	sight                viewpoint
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

func (l *lobby) admit(r *match.JoinRequest) error {
	for l.count >= l.settings.MaxPlayers && l.bots.removeOne() {
	}
	if l.count >= sim.MaxSeats {
		return errors.New("the server is full")
	}
	r.Name, r.Info = l.names.Unique(proto.CleanName(r.Name)), proto.ReadProfile(r.Data).Bytes()
	return nil
}

func (l *lobby) joined(p *match.Player) {
	m := l.add(p)
	if p.Bot {
		return
	}
	// Whoever comes back keeps their team only if that leaves the teams even.
	if !l.Net.Regrouping() && !l.teams.hasRoom(m, m.wish) {
		m.wish = entities.Free
	}
	l.log(proto.News{Kind: proto.Joined, Player: m.Name})
}

// add makes a member of a player, from its Memo if it has been here before.
func (l *lobby) add(p *match.Player) *member {
	m := &member{Player: p, vote: noVote, chatLimit: rate.NewLimiter(1, 5), teamLimit: rate.NewLimiter(rate.Every(3*time.Second), 2)}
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
func (l *lobby) spawn(p *match.Player) proto.Self {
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
		if m.Bot {
			m.wish = entities.Free
		}
	}
}

func (l *lobby) left(p *match.Player, why session.Reason) {
	m := l.members[p.ID]
	l.handover.remember(m)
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
	if m.seated && slices.Contains(l.world.Queue, m.ID) {
		return entities.Free
	}
	return l.teamOf(m)
}

// who gives a slot's name and team, and an empty name for one that is free.
func (l *lobby) who(slot int) (string, entities.Team) {
	if slot < 0 || slot >= len(l.members) || l.members[slot] == nil {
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
		l.relay(m, msg)
	case *proto.JoinTeam:
		l.teams.change(m, msg.Team)
	case *proto.Vote:
		l.rotation.vote(m, int(msg.Choice))
	}
}

// relay passes on a line of chat. Team chat is sent to nobody else.
func (l *lobby) relay(from *member, said *proto.Chat) {
	team := l.teamOf(from)
	line := proto.Chat{Slot: from.ID, Team: said.Team && (team != entities.Free || l.settings.Mode.HasTeams()), Text: proto.Clean(said.Text, proto.MaxChat)}
	if line.Text == "" {
		return
	}
	if !from.chatLimit.AllowN(l.Net.Now(), 1) {
		l.tell(from, &proto.Notice{Text: "Not sent: you can say one line a second."})
		return
	}
	for m := range l.all {
		if !line.Team || l.teamOf(m) == team {
			l.tell(m, &line)
		}
	}
	// The host reads the server's log, and may be on the other team.
	if !line.Team {
		l.log(proto.News{Kind: proto.Talk, Player: from.Name, Team: team, Text: line.Text})
	}
}
