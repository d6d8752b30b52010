package server

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/netsim"
	"github.com/lanfall-game/lanfall/net/replica"
)

const (
	sightReportEvery = 100 * time.Millisecond
	// A shot counts as aimed at an enemy who is within this many units of its line.
	aimedWithin = 150
)

// lesson serves the network panel. It tells those who ask how their shots were
// judged and what is kept from them, and tells everybody what the host has set
// up. None of it is carried over to another host.
type lesson struct {
	*Server
	room     proto.Classroom
	practice practice
	// students are those who have asked for reports.
	students map[*member]proto.Study
	// told holds the feed that each person had when they were told the room. It is
	// another after a reconnection. The map is nil until the host has set something up.
	told map[*member]*replica.Feed
	// candidates is filled by findCandidates for each shot, and kept so that its memory is reused.
	candidates []candidate
}

// A candidate is an enemy as it was just before a shot.
type candidate struct {
	slot           int
	judged, actual geom.Vec
	wounds         uint8
}

// SetRoomLink makes every player's link as bad as link, within the limits of
// proto.Classroom. Unless shared, it gives each their own again.
func (s *Server) SetRoomLink(shared bool, link netsim.Link) {
	s.Net.Do(func() {
		room := s.lesson.room
		room.Shared, room.Link = shared, link
		s.lesson.setRoom(room)
	})
}

// SetPractice turns the bots into one strafing target for each person, or back into players.
func (s *Server) SetPractice(on bool) {
	s.Net.Do(func() {
		room := s.lesson.room
		room.Practice, s.lesson.practice = on, practice{Server: s}
		s.lesson.setRoom(room)
	})
}

func (l *lesson) setRoom(room proto.Classroom) {
	if room != l.room {
		l.room, l.told = room, map[*member]*replica.Feed{}
	}
}

// study takes a member's request.
func (l *lesson) study(m *member, wish proto.Study) {
	if l.students == nil {
		l.students = map[*member]proto.Study{}
	}
	l.students[m] = wish
	if !wish.On {
		delete(l.students, m)
	}
}

func (l *lesson) gone(m *member) bool { return l.lobby.members[m.ID] != m }

// update ends a tick.
func (l *lesson) update() {
	if l.room.Practice {
		l.practice.update()
	}
	if l.told != nil {
		for m := range l.lobby.all {
			if feed := m.Feed(); feed != nil && l.told[m] != feed {
				l.told[m] = feed
				l.tell(m, &l.room)
			}
		}
	}
	if !l.every(sightReportEvery) {
		return
	}
	maps.DeleteFunc(l.told, func(m *member, _ *replica.Feed) bool { return l.gone(m) })
	maps.DeleteFunc(l.students, func(m *member, _ proto.Study) bool { return l.gone(m) })
	for m, wish := range l.students {
		// A link that is behind is spared reports that would be stale when they came.
		const behind = 4 << 10
		if m.inRound() && (l.options.Solo || m.Spectating) && m.Stats().Queued < behind {
			l.tell(m, l.sightReport(l.viewerFor(m, wish.Viewer)))
		}
	}
}

// viewerFor picks whose sight a member is shown: their own, or for a spectator
// that of the player asked for, or else of any. A crowd has no tests for bots.
func (l *lesson) viewerFor(m *member, wanted int) (viewer *member) {
	if !m.Spectating {
		return m
	}
	for other := range l.lobby.seated {
		hasSight := other.Feed() != nil || other.Bot && other.inRound() && !l.sight.crowded
		if hasSight && !other.Spectating && (viewer == nil || other.ID == wanted) {
			viewer = other
		}
	}
	return viewer
}

// knowledge reads from a person's feed what it is really sent of another player.
// A bot has no feed, so it is put to the tests that a person in its place would be.
func (l *lesson) knowledge(viewer, other *member) proto.Knowledge {
	var sent, heard bool
	if feed := viewer.Feed(); feed != nil {
		sent, heard = feed.Shows(other.entities.figure), feed.Shows(other.entities.noise)
	} else {
		var untried pair
		sent = l.sight.seesAll(viewer) || l.world.Mates(viewer.ID, other.ID) || viewer.sight.couldSee(&other.sight, l.arena.walls, &untried.hints)
		heard = l.sight.hears(&l.sight.subjects[other.ID], viewer.sight.pos)
	}
	switch {
	case sent:
		return proto.Sent
	case heard:
		return proto.Heard
	}
	return proto.Withheld
}

func (l *lesson) sightReport(viewer *member) *proto.SightReport {
	if viewer == nil {
		return &proto.SightReport{Viewer: sim.Nobody}
	}
	seat := &l.world.Seats[viewer.ID]
	report := &proto.SightReport{Viewer: viewer.ID, Pos: sim.Position(&seat.Player), Yaw: seat.Yaw}
	for other := range l.lobby.seated {
		player := &l.world.Seats[other.ID].Player
		if other == viewer || !other.inRound() || player.Status != entities.Alive {
			continue
		}
		known := l.knowledge(viewer, other)
		report.Counts[known]++
		report.Others = append(report.Others, proto.Sighted{Pos: sim.Position(player), Known: known})
	}
	slices.SortStableFunc(report.Others, func(a, b proto.Sighted) int { return cmp.Compare(a.Pos.Dist(report.Pos), b.Pos.Dist(report.Pos)) })
	report.Others = report.Others[:min(len(report.Others), proto.MaxSighted)]
	return report
}

// run is World.Run, and reports the shot that it may fire to a student.
func (l *lesson) run(tick int64, m *member, cmd entities.Command, past sim.Past) {
	if !cmd.Fire || !l.students[m].On || m.Feed() == nil {
		l.world.Run(tick, m.ID, cmd, past)
		return
	}
	seat := &l.world.Seats[m.ID]
	shots := seat.Shots
	l.findCandidates(m, past)
	l.world.Run(tick, m.ID, cmd, past)
	if seat.Shots == shots || sim.Specs[seat.Player.Weapon].Launches() {
		return
	}
	target, hit := l.target(seat)
	if target == nil {
		return
	}
	report := proto.ShotReport{Age: seat.Player.Age, Target: target.slot, Judged: target.judged, Actual: target.actual, Compensated: past != nil, Hit: hit}
	if past != nil {
		ticks := float64(l.Net.World().Tick()) - l.rewoundTo
		report.Rewind, report.AtLimit = uint16(math.Round(1000*l.rate.Seconds(ticks))), ticks >= float64(l.rate.Ticks(maxRewind))
	}
	l.tell(m, &report)
}

// findCandidates notes the enemies that can be hit. Only those whom the shooter is sent count, so that a report gives nobody away.
func (l *lesson) findCandidates(shooter *member, past sim.Past) {
	l.candidates = l.candidates[:0]
	for other := range l.lobby.seated {
		seat := &l.world.Seats[other.ID]
		if other == shooter || seat.Player.Status != entities.Alive || seat.Player.Shielded() || l.world.Mates(shooter.ID, other.ID) || !shooter.Feed().Shows(other.entities.figure) {
			continue
		}
		c := candidate{slot: other.ID, actual: sim.Position(&seat.Player), wounds: seat.Wounds}
		there := true
		c.judged = c.actual
		if past != nil {
			c.judged, there = past(other.ID)
		}
		if there {
			l.candidates = append(l.candidates, c)
		}
	}
}

// target is the candidate that a seat's shot has hit, or else the one in sight and in range that it passed closest to.
func (l *lesson) target(shooter *sim.Seat) (best *candidate, hit bool) {
	eye, aim, closest := sim.Eye(&shooter.Player), geom.Facing(shooter.Yaw, shooter.Pitch), float64(aimedWithin)
	for i := range l.candidates {
		c := &l.candidates[i]
		if l.world.Seats[c.slot].Wounds != c.wounds {
			return c, true
		}
		to := c.judged.Sub(eye)
		ahead := to.Dot(aim)
		inRange := ahead > 0 && ahead < sim.Specs[shooter.Player.Weapon].Range+aimedWithin
		if aside := to.Along(aim, -ahead).Len(); inRange && aside < closest && !l.world.Arena.Blocked(eye, c.judged, nil) {
			best, closest = c, aside
		}
	}
	return best, false
}
