package server

import (
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// The weights decide what waits when a snapshot is full.
const (
	projectileWeight = 40
	pickupWeight     = 6
	noiseWeight      = 3
	vitalsWeight     = 1
)

const (
	// linger keeps a player in view who was a moment ago, which saves both tests
	// and sending the whole entity anew.
	linger = 100 * time.Millisecond
	// earshot is how far gunfire carries.
	earshot = 1500
	// movesPerTick bounds the work of a tick in which many spawn at once.
	movesPerTick = 4
	// A client's snapshots hold about mostPlayers others, so in a larger match the furthest are
	// left out. It is then sent its fullRatePlayers nearest in every snapshot, and the rest less often.
	fullRatePlayers, mostPlayers = 20, 144
)

// maxTestedPairs is the people times the players up to which each pair is tested
// with many lines. A match with more is a crowd, and only asks the cellTable.
const maxTestedPairs = 24 * 24

// sight is the game's interest management: it shows each client the players and
// things that it could soon see or hear. Its ticks are those of the snapshots.
type sight struct {
	*Server
	crowded bool
	// subjects is indexed by slot.
	subjects []subject
	// moved lists the members that were put somewhere else, until they have been reviewed there.
	moved []*member
	// tick is the present one, and every the ticks between two reviews of one client.
	tick, every int64
	// row is the cellTable's verdict on each cell, for the viewer being reviewed.
	row []chance
}

// A subject is what a review reads of each other player. These lie side by side,
// because a review of a thousand members would spend its time fetching them.
type subject struct {
	pos    geom.Vec
	shotAt int64
	cells  cellSet
	team   entities.Team
	// playing is set for a member who is in the round and no spectator.
	playing, bot bool
}

// A viewpoint is where a member is and could soon be, and whom it is sent.
type viewpoint struct {
	pos   geom.Vec
	reach reach
	// beyond holds the reaches behind the pads and teleporters that are within reach.
	beyond []reach
	// wall is what last hid something from the member.
	wall arena.Wall
	// pairs and treated are indexed by slot, and grow as needed.
	pairs   []pair
	treated []treatment
	// These hold about fullRatePlayers and mostPlayers of those who could be seen.
	fullRate, sent horizon
}

// A horizon is the square of a distance, which follows the crowd round a viewer.
type horizon float64

const noHorizon horizon = 1 << 26

// adjust moves the horizon so that about as many players as are wanted lie within it.
func (h *horizon) adjust(within, wanted int) {
	if within > wanted {
		*h *= horizon(max(float64(wanted)/float64(within), 0.25))
	} else if within < wanted*3/4 {
		*h = min(*h*1.5, noHorizon)
	}
}

// A treatment is what a viewer's feed has been told about another player.
type treatment struct {
	// interval is the snapshots between two updates of the figure, or 0 if that is hidden.
	interval, weight uint8
	heard, mate      bool
}

func (v *viewpoint) treatmentOf(slot int) treatment {
	if slot >= len(v.treated) {
		return treatment{}
	}
	return v.treated[slot]
}

func (s *sight) reset() { s.moved, s.subjects = nil, nil }

func (s *sight) addPlayer(m *member) {
	m.sight = viewpoint{fullRate: noHorizon, sent: noHorizon}
	for len(s.subjects) <= m.ID {
		s.subjects = append(s.subjects, subject{})
	}
	s.subjects[m.ID] = subject{bot: m.Bot}
}

// removePlayer forgets a member, whose slot another may get.
func (s *sight) removePlayer(m *member) {
	if m.ID < len(s.subjects) {
		s.subjects[m.ID] = subject{}
	}
	for other := range s.lobby.all {
		if m.ID < len(other.sight.pairs) {
			other.sight.pairs[m.ID] = pair{}
		}
		if m.ID < len(other.sight.treated) {
			other.sight.treated[m.ID] = treatment{}
		}
	}
}

// track notes where a member is in this tick. A member who has just connected has a new feed.
func (s *sight) track(m *member, connected bool) {
	seat, sub := &s.world.Seats[m.ID], &s.subjects[m.ID]
	m.sight.pos = sim.Position(&seat.Player)
	sub.pos, sub.shotAt, sub.team, sub.playing = m.sight.pos, m.entities.shotAt, seat.Team, !m.Spectating
	if connected {
		clear(m.sight.treated)
	}
}

// seesAll reports whether a viewer is sent players whom walls hide.
func (s *sight) seesAll(viewer *member) bool {
	return viewer.Spectating || !s.settings.InterestManagement
}

// review decides anew what some of the clients are sent.
func (s *sight) review() {
	members := s.lobby.members
	s.crowded = s.lobby.people*s.lobby.count > maxTestedPairs
	// The time between reviews grows with the crowd, from 100 to 267 ms.
	s.tick, s.every = s.Net.World().Tick(), s.rate.Ticks(sim.DefaultRate.Duration(int64(min(max(len(members)/8, 6), 16))))
	if s.crowded {
		s.arena.cellTable().complete(s.Net)
	}
	s.reviewMoved()
	for slot := s.tick % s.every; slot < int64(len(members)); slot += s.every {
		if m := members[slot]; m != nil && m.inRound() {
			s.locate(m)
			s.reviewPlayers(m, false)
			s.reviewTransients(m)
		}
	}
}

// inRound reports whether the member has a seat and entities.
func (m *member) inRound() bool { return m.seated && m.Entity != 0 }

// locate works out where a member could soon be.
func (s *sight) locate(m *member) {
	s.findReaches(m)
	if sub := &s.subjects[m.ID]; s.crowded {
		sub.cells = s.arena.cells.cellsOf(&m.sight, sub.cells)
	}
}

// reviewMoved deals out of turn with those who have spawned or teleported,
// because the new place must not be given away by the old one's being in view.
// When hundreds spawn at once, the usual reviews reach the last of them first.
func (s *sight) reviewMoved() {
	s.moved = slices.DeleteFunc(s.moved, func(m *member) bool { return !m.inRound() })
	limit := max(movesPerTick, 4096/max(len(s.subjects), 1))
	served := s.moved[:min(len(s.moved), limit)]
	for _, m := range served {
		s.subjects[m.ID].cells = cellSet{}
		s.locate(m)
	}
	for _, m := range served {
		s.reviewPlayers(m, true)
		s.reviewTransients(m)
	}
	s.moved = slices.Delete(s.moved, 0, len(served))
	s.moved = s.moved[:min(len(s.moved), limit*int(s.every))]
}

// reviewPlayers decides whom a member is sent. If it has just moved, that also
// decides who is sent the member.
func (s *sight) reviewPlayers(m *member, moved bool) {
	if m.Bot && !moved {
		return
	}
	eyes, all := s.viewpointOf(m), s.seesAll(m)
	var sent, inFullRate int
	if s.crowded {
		s.row = s.arena.cells.seenFrom(s.row, s.subjects[eyes.ID].cells)
	}
	facing := geom.Facing(s.world.Seats[eyes.ID].Yaw, 0)
	for slot := range s.subjects {
		if slot == m.ID || m.Bot && s.subjects[slot].bot {
			continue
		}
		odds, arrived := likely, false
		if !all && slot != eyes.ID && s.subjects[slot].playing {
			odds, arrived = s.judge(eyes, slot, moved && eyes == m)
		}
		switch s.treat(m, eyes, facing, slot, odds).interval {
		case 0:
		case 1:
			sent, inFullRate = sent+1, inFullRate+1
		default:
			sent++
		}
		if (moved || arrived) && !all && eyes == m {
			// The new place is sent at once, or the figure would linger at the old one.
			if odds == possible {
				odds = likely
			}
			s.treatInReturn(slot, m, odds)
		}
	}
	m.sight.fullRate.adjust(inFullRate, fullRatePlayers)
	m.sight.sent.adjust(sent, mostPlayers)
}

// treatInReturn applies what was found for a member to the player in a slot.
func (s *sight) treatInReturn(slot int, m *member, odds chance) {
	other := s.lobby.members[slot]
	if other != nil && !other.Bot && other.inRound() && s.viewpointOf(other) == other && !s.seesAll(other) {
		s.treat(other, other, geom.Facing(s.world.Seats[slot].Yaw, 0), m.ID, odds)
	}
}

// judge returns the chance that a member sees the player in a slot, and whether
// a test has just brought the two into view. With afresh, earlier tests do not count.
func (s *sight) judge(m *member, slot int, afresh bool) (odds chance, arrived bool) {
	if s.crowded {
		return s.subjects[slot].cells.best(s.row), false
	}
	other := s.lobby.members[slot]
	// A pair's hints are for lines in one direction.
	tester, tested := m, other
	if !testsPair(m, other) {
		tester, tested = other, m
	}
	p := tester.sight.pairWith(tested.ID)
	if afresh {
		p.until = 0
	}
	// A line that was found a moment ago is not looked for again.
	if (afresh || tester == m) && p.until <= s.tick+s.every && tester.sight.couldSee(&tested.sight, s.arena.walls, &p.hints) {
		arrived, p.until = p.until <= s.tick, s.tick+s.every+max(s.rate.Ticks(linger), s.every)
	}
	if p.until > s.tick {
		return likely, arrived
	}
	return none, false
}

// treat tells a viewer's feed what to send of the player in a slot.
func (s *sight) treat(viewer, eyes *member, facing geom.Vec, slot int, odds chance) (t treatment) {
	v, feed, other := &viewer.sight, viewer.entities.feed, &s.subjects[slot]
	if feed == nil {
		return t
	}
	was, toOther := v.treatmentOf(slot), other.pos.Sub(eyes.sight.pos)
	distance, limit := toOther.Dot(toOther), float64(v.sent)
	if was.interval > 0 {
		limit *= 1.3 // so that somebody near the horizon does not come and go
	}
	if other.playing && (distance < limit || !s.crowded) {
		team := s.subjects[viewer.ID].team
		t.mate = team == other.team && team != entities.Free
		t.interval = s.intervalFor(odds, t.mate, distance/float64(v.fullRate))
		t.heard = t.interval == 0 && s.hears(other, eyes.sight.pos)
	}
	if t.interval > 0 {
		t.weight = figureWeight(distance, toOther.Dot(facing) > 0)
	}
	if t == was {
		return t
	}
	for len(v.treated) <= slot {
		v.treated = append(v.treated, treatment{})
	}
	v.treated[slot] = t
	e := &s.lobby.members[slot].entities
	showEvery(feed, e.figure, t.interval > 0, t.weight, int(t.interval))
	if t.mate != was.mate {
		showEvery(feed, e.vitals, t.mate, vitalsWeight, 1)
	}
	if t.heard != was.heard {
		showEvery(feed, e.noise, t.heard, noiseWeight, 1)
	}
	return t
}

// hears reports whether a player has just fired within earshot of a place.
func (s *sight) hears(other *subject, from geom.Vec) bool {
	return other.shotAt > s.tick-s.every-int64(s.rate)/2 && other.pos.Dist(from) < earshot
}

// intervalFor is the snapshots between two updates of a player, or 0 for none at
// all. remoteness is 1 at the distance up to which players are sent at the full rate.
func (s *sight) intervalFor(odds chance, mate bool, remoteness float64) uint8 {
	if s.lobby.count <= mostPlayers {
		remoteness = 0
	}
	switch {
	case odds == none && !mate:
		return 0
	case !s.crowded:
		return 1
	case odds < likely && (mate || remoteness <= 1):
		return 4
	case odds < likely:
		return 8
	case remoteness <= 1:
		return 1
	case remoteness <= 2:
		return 2
	}
	return 4
}

func showEvery(feed *replica.Feed, id replica.ID, shown bool, weight uint8, interval int) {
	if shown {
		feed.ShowEvery(id, weight, interval)
	} else {
		feed.Hide(id)
	}
}

// figureWeight favours who is near and in front. It takes the square of the distance.
func figureWeight(distance float64, inFront bool) uint8 {
	const near = 500
	weight := uint8(4)
	if inFront {
		weight *= 2
	}
	if distance < near*near {
		weight *= 2
	}
	return weight
}
