package match

import (
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/net/internal/migrate"
)

// When a network splits, each side sees only that some people are missing. A
// side has a quorum if it has more than half of the voters, or half of them and
// the host that they had before. Only such a side commits, and two sides cannot
// both be one:
//
//   - The missing are voters for as long as their places are held.
//   - A newcomer becomes a voter through a commit. Until that is done they are
//     nominated, and a quorum must be one both with and without the nominated.
//   - A voter who has agreed to a commit is pledged to it. They do not count for a
//     side whose state lacks it, until its host has given way or a hold has passed.

// A franchise is how far a person has come in becoming a voter.
type franchise uint8

const (
	newcomer franchise = iota
	nominated
	voter
)

// votes counts people by their franchise.
type votes [voter + 1]int

// quorum follows whether this server's play is sure to count.
type quorum struct {
	server *Server
	// people counts all, and nominating is set while a commit for the nominated is open.
	people     votes
	nominating bool
	// incumbent is set unless the host before this one is among the missing, or
	// this one has slept since they went, in which case they have gone on without it.
	incumbent, slept bool
	held             bool
	// lastCommit names the latest commit that this state includes; see migrate.Standing.
	lastCommit uint64
	// lineage holds, for earlier hosts, the serial of their last checkpoint that
	// needs no respect: this state includes it, or that host has given way.
	lineage []termCount
	// foreign holds the snapshot at which each other host was first heard of through a pledge.
	foreign map[uint64]int64

	// alone stops the game, unless the host has chosen playAlone.
	alone, playAlone bool
	commits          []commit
}

// A commit waits for the checkpoint with its serial to be safe.
type commit struct {
	serial uint32
	then   func()
}

// Commit calls then, with the mutex held, once the match as it stands at the end
// of this tick can no longer be undone by a crash or by a split network. It is the
// place to save and announce a result.
//
// That takes two round trips, and on a dedicated server no time. While it is
// unclear whether this side of a split counts, it waits until the missing people are
// back or their places are given up. If the side is dropped or the host changes, then
// is never called; a game whose Restore finds a result that is not announced commits it again.
func (s *Server) Commit(then func()) {
	s.needsMutex()
	s.quorum.commits = append(s.quorum.commits, commit{s.checkpoints.demand(), then})
}

// isQuorum reports whether so many people are one.
func (q *quorum) isQuorum(some votes) bool {
	isMost := func(part, all int) bool { return 2*part > all || 2*part == all && q.incumbent }
	return isMost(some[voter], q.people[voter]) && isMost(some[voter]+some[nominated], q.people[voter]+q.people[nominated])
}

// passTieBreak lets the first voter stand for a host who has left on purpose. Two
// heirs who take over on two sides pick the same one, so only one of them is incumbent.
func (q *quorum) passTieBreak() {
	for p := range q.server.roster.all {
		if !p.Bot && p.franchise == voter {
			p.breaksTies = true
			return
		}
	}
}

// nominate begins to make voters of the newcomers, unless that is under way.
func (q *quorum) nominate() {
	s := q.server
	if q.nominating || !q.held || q.people[newcomer]+q.people[nominated] == 0 {
		return
	}
	var chosen []*Player
	for p := range s.roster.all {
		if p.franchise == nominated || p.franchise == newcomer && p.conn != nil {
			p.franchise = nominated
			chosen = append(chosen, p)
		}
	}
	if q.nominating = len(chosen) > 0; !q.nominating {
		return
	}
	s.Commit(func() {
		for _, p := range chosen {
			p.franchise = voter
		}
		q.nominating, s.checkpoints.urgent = false, true
	})
}

// welcome takes what a person who connects has to say of other hosts.
func (q *quorum) welcome(p *Player, h *hello) {
	p.conn.pledge = h.pledge
	if h.gaveWay != 0 {
		q.lineage = withTerm(q.lineage, termCount{h.gaveWay, math.MaxUint32})
	}
}

// supports reports whether a person's vote is for this side.
func (q *quorum) supports(p *Player) bool {
	if p.conn == nil || p.franchise == newcomer {
		return false
	}
	s, pledge := q.server, p.conn.pledge
	if pledge.count <= countIn(q.lineage, pledge.term) || pledge.term == s.term {
		return true
	}
	now := s.World().Tick()
	if _, heard := q.foreign[pledge.term]; !heard {
		q.foreign[pledge.term] = now
	}
	return now-q.foreign[pledge.term] > s.rate.ticks(s.options.seatHold())
}

// count finds who is present, and stops the game of a host who reaches nobody.
func (q *quorum) count() {
	s := q.server
	if !s.checkpoints.enabled {
		q.held = true
		return
	}
	q.nominate()
	justWoke := s.network.host.JustWoke()
	var present, missing int
	var hostMissing bool
	var supporters votes
	q.people = votes{}
	for p := range s.roster.all {
		if p.Bot {
			continue
		}
		q.people[p.franchise]++
		if p.conn == nil || !p.Host && p.conn.silent() {
			missing++
			hostMissing = hostMissing || p.breaksTies
			continue
		}
		present++
		if q.supports(p) {
			supporters[p.franchise]++
		}
	}
	// The host's own player may not have joined yet.
	if present == 0 {
		present, missing = 1, max(missing-1, 0)
	}
	q.slept = justWoke || q.slept && missing > 0
	q.incumbent = !hostMissing && !q.slept
	q.held = !justWoke && q.isQuorum(supporters)
	s.network.host.SetStanding(migrate.Standing{Present: present, Missing: missing, Quorum: q.held, LastCommit: q.lastCommit})

	q.playAlone = q.playAlone && present == 1
	q.alone = present == 1 && missing >= 2 && !q.playAlone
	s.setClock(s.Paused())
}

// tendCommits asks the voters to agree to the checkpoints that the backups hold,
// and ends the commits to which a quorum has.
func (q *quorum) tendCommits() {
	for len(q.commits) > 0 && q.isSafe(q.commits[0].serial) {
		q.endFirstCommit()
	}
}

func (q *quorum) endFirstCommit() {
	then := q.commits[0].then
	q.commits = slices.Delete(q.commits, 0, 1)
	then()
}

func (q *quorum) isSafe(serial uint32) bool {
	s := q.server
	if !s.checkpoints.enabled {
		return true
	}
	if s.checkpoints.held < serial || !q.held {
		return false
	}
	var agreed votes
	for p := range s.roster.all {
		if !q.supports(p) {
			continue
		}
		heir := &p.conn.heir
		if heir.commitSent < serial && !p.Host {
			heir.commitSent = serial
			s.tell(p, &commitNotice{serial})
		}
		if heir.commitAcked >= serial || p.Host {
			agreed[p.franchise]++
		}
	}
	if !q.isQuorum(agreed) {
		return false
	}
	q.lastCommit = uint64(s.network.host.Generation())<<32 | uint64(serial)
	return true
}

// endCommits is for a match that ends on purpose, which nothing can undo if this side counts.
func (q *quorum) endCommits() {
	for len(q.commits) > 0 && q.held {
		q.endFirstCommit()
	}
}
