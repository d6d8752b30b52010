package server

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/predict"
	"github.com/lanfall-game/lanfall/net/replica"
	"github.com/lanfall-game/lanfall/net/session"
)

const (
	helloWithin = 10 * time.Second
	// keepAbsent is how long a player who left can come back to score and team.
	keepAbsent = 5 * 60 * sim.Second
	maxAbsent  = 2 * sim.MaxSeats
	// A connection this silent gives way when the same player connects again.
	replaceAfter = 400 * time.Millisecond
)

// member is a person or a bot.
type member struct {
	proto.Member
	// standing is what the member is seated with; afterwards the seat knows.
	standing standing
	seated   bool
	cast     cast
	// Exactly one of these is set once seated; a bot gets its brain when the
	// arena's navigation is ready.
	*person
	brain *bot.Bot
}

// person is the part of a member that is at the end of a connection.
type person struct {
	peer  session.Peer
	who   identity
	stats session.Stats

	queue predict.Queue[entities.Command]
	// stalled is the longest recent wait for a command, in ticks.
	stalled float64
	feed    *replica.Feed
	// allowance is the bytes that snapshots may still use.
	allowance float64

	download    download
	vote        int
	talk, teams *rate.Limiter
}

// identity recognises a returning player. The key is proved by the handshake;
// the name tells apart two windows on one machine.
type identity struct {
	Key  session.PublicKey
	Name string
}

type standing struct {
	Team           entities.Team
	Points, Deaths int
}

// absence is a standing kept for somebody who may return before tick until.
type absence struct {
	who      identity
	standing standing
	until    int64
}

// admit makes a member of a peer that has said Hello.
func (w *world) admit(peer session.Peer, hello proto.Hello) {
	delete(w.strangers, peer)
	hello.Name = proto.CleanName(hello.Name)
	who := identity{w.link.Identity(peer), hello.Name}
	for _, old := range w.members {
		if old != nil && old.person != nil && old.who == who && w.link.Stats(old.peer).Silence > replaceAfter {
			w.link.Kick(old.peer, "the same player joined again")
			w.remove(old, "reconnecting")
		}
	}
	for w.count() >= w.settings.MaxPlayers && w.removeBot() {
	}
	if w.count() >= sim.MaxSeats {
		w.link.Kick(peer, "the server is full")
		return
	}

	m := &member{Member: proto.Member{Hello: hello, Host: w.isHost != nil && w.isHost(peer)}, person: &person{
		peer: peer, who: who,
		talk:  rate.NewLimiter(1, 5),
		teams: rate.NewLimiter(rate.Every(3*time.Second), 2),
	}}
	if i := slices.IndexFunc(w.absent, func(a absence) bool { return a.who == who }); i >= 0 {
		m.standing = w.absent[i].standing
		w.absent = slices.Delete(w.absent, i, i+1)
	}
	var roster proto.Roster
	for _, other := range w.members {
		if other != nil {
			roster.Members = append(roster.Members, other.Member)
		}
	}
	w.add(m)
	w.people[peer] = m
	roster.Members = append(roster.Members, m.Member)
	w.tell(m, &roster)
	w.invite(m)
	w.news = append(w.news, proto.News{Kind: proto.Joined, Player: m.Name})
}

// add gives a member a slot and a name of its own, and tells the others.
func (w *world) add(m *member) {
	m.Name = w.distinct(m.Name)
	if m.Slot = slices.Index(w.members, nil); m.Slot < 0 {
		m.Slot, w.members = len(w.members), append(w.members, nil)
	}
	w.tellAll(&proto.Roster{Members: []proto.Member{m.Member}})
	w.members[m.Slot] = m
}

// names returns the names in use, in lower case.
func (w *world) names() map[string]bool {
	taken := map[string]bool{strings.ToLower(proto.ServerVoice): true}
	for _, m := range w.members {
		if m != nil {
			taken[strings.ToLower(m.Name)] = true
		}
	}
	return taken
}

// distinct numbers a name that somebody has already.
func (w *world) distinct(name string) string {
	taken, candidate := w.names(), name
	for n := 2; taken[strings.ToLower(candidate)]; n++ {
		suffix := fmt.Sprintf(" (%d)", n)
		candidate = proto.Clean(name, proto.MaxName-len(suffix)) + suffix
	}
	return candidate
}

// seat puts a member into the match.
func (w *world) seat(m *member) {
	w.match.Join(m.Slot, m.standing.Team)
	seat := &w.match.Seats[m.Slot]
	seat.Points, seat.Deaths = m.standing.Points, m.standing.Deaths
	m.seated = true
	if m.person != nil {
		m.queue, m.feed, m.allowance = predict.Queue[entities.Command]{Hold: m.queue.Hold}, w.stage.NewFeed(), maxSnapshot
		w.tell(m, &proto.Start{Epoch: w.epoch, Tick: w.stage.Tick()})
	}
	w.enterStage(m)
}

// standingOf is a member's team and score, seated or not.
func (w *world) standingOf(m *member) standing {
	if !m.seated {
		return m.standing
	}
	seat := &w.match.Seats[m.Slot]
	return standing{seat.Team, seat.Points, seat.Deaths}
}

func (w *world) remove(m *member, reason string) {
	if m.person != nil {
		delete(w.people, m.peer)
		w.absent = append(w.absent[max(len(w.absent)+1-maxAbsent, 0):], absence{m.who, w.standingOf(m), w.match.Tick + keepAbsent})
		w.news = append(w.news, proto.News{Kind: proto.Left, Player: m.Name, Text: reason})
	}
	if m.seated {
		w.match.Leave(m.Slot)
		// A flag that the member dropped is news that needs the name.
		w.reportDeeds()
		w.leaveStage(m)
	}
	w.members[m.Slot] = nil
	w.tellAll(&proto.Gone{Slot: m.Slot, Reason: reason})
}

// count is the number of members.
func (w *world) count() (n int) {
	for _, m := range w.members {
		if m != nil {
			n++
		}
	}
	return n
}

func (w *world) forgetAbsent() {
	w.absent = slices.DeleteFunc(w.absent, func(a absence) bool { return a.until <= w.match.Tick })
}

func (w *world) dismissStrangers() {
	for peer, deadline := range w.strangers {
		if w.now.After(deadline) {
			w.link.Kick(peer, "it never said who it is")
		}
	}
}
