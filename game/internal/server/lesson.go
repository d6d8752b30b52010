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
	*common
	publisher *publisher
	practice  *practice
	room      proto.Classroom
	// subscribers are those who have asked for reports.
	subscribers map[*member]proto.Study
}

func newLesson(c *common, publisher *publisher) *lesson {
	return &lesson{common: c, publisher: publisher, practice: &practice{common: c}, subscribers: map[*member]proto.Study{}}
}

// ChangeClassroom sets up a lesson for everybody, or ends it.
func (s *Server) ChangeClassroom(change func(*proto.Classroom)) {
	s.net.Do(func() {
		room := s.lesson.room
		change(&room)
		s.lesson.setRoom(room)
	})
}

func (l *lesson) setRoom(room proto.Classroom) {
	was := l.room
	if room == was {
		return
	}
	l.room = room
	if room.Practice != was.Practice || room.Experiment != was.Experiment {
		*l.practice = practice{common: l.common, on: room.Practice}
	}
	for m := range l.all {
		l.tell(m, &l.room)
	}
	l.holdMatch()
	if was.Practice && !room.Practice {
		l.practice.takeBackWeapons()
	}
}

// holdMatch stops the clock and the scoring for a lesson. An end screen runs out, or the class would be stuck on it.
func (l *lesson) holdMatch() {
	l.world.Unscored = l.room.InLesson() && l.world.Phase != entities.Over
}

// showRoom is for somebody who has just connected.
func (l *lesson) showRoom(m *member) {
	if l.room != (proto.Classroom{}) {
		l.tell(m, &l.room)
	}
}

// subscribe takes a member's request.
func (l *lesson) subscribe(m *member, wish proto.Study) {
	l.subscribers[m] = wish
	if !wish.On {
		delete(l.subscribers, m)
	}
}

// update ends a tick.
func (l *lesson) update() {
	l.holdMatch()
	l.practice.update()
	l.world.OnRays = nil
	if len(l.subscribers) == 0 {
		return
	}
	l.world.OnRays = l.reportShot
	if !l.every(sightReportEvery) {
		return
	}
	maps.DeleteFunc(l.subscribers, func(m *member, _ proto.Study) bool { return !l.has(m) })
	for m, wish := range l.subscribers {
		// A connection that is behind is spared reports that would be stale when they came.
		const behind = 4 << 10
		if m.inRound() && (l.solo || m.Spectating) && m.Stats().Queued < behind {
			l.tell(m, l.sightReport(l.viewerFor(m, wish.Viewer)))
		}
	}
}

// viewerFor picks whose view a member is shown: their own, or for a spectator
// that of the player asked for, or else of any.
func (l *lesson) viewerFor(m *member, wanted int) (viewer *member) {
	if !m.Spectating {
		return m
	}
	for other := range l.seated {
		if l.publisher.filter.CanExplain(other.ID) && !other.Spectating && (viewer == nil || other.ID == wanted) {
			viewer = other
		}
	}
	return viewer
}

func (l *lesson) sightReport(viewer *member) *proto.SightReport {
	if viewer == nil {
		return &proto.SightReport{Viewer: sim.Nobody}
	}
	seat := l.seatOf(viewer)
	report := &proto.SightReport{Viewer: viewer.ID, Pos: sim.Position(&seat.Player), Yaw: seat.Yaw}
	for other := range l.seated {
		player := &l.seatOf(other).Player
		if other == viewer || !other.inRound() || player.Status != entities.Alive {
			continue
		}
		known := proto.Withheld
		if seen, heard := l.publisher.filter.Explain(viewer.ID, other.ID); seen {
			known = proto.Sent
		} else if heard {
			known = proto.Heard
		}
		report.Counts[known]++
		report.Others = append(report.Others, proto.Sighted{Pos: sim.Position(player), Known: known})
	}
	slices.SortStableFunc(report.Others, func(a, b proto.Sighted) int { return cmp.Compare(a.Pos.Dist(report.Pos), b.Pos.Dist(report.Pos)) })
	report.Others = report.Others[:min(len(report.Others), proto.MaxSighted)]
	return report
}

// reportShot tells a subscriber of the enemy that their shot has hit, or else of
// the one in view and in range that it passed closest to.
func (l *lesson) reportShot(shot sim.RayShot) {
	shooter := l.members[shot.Slot]
	if !l.subscribers[shooter].On || shooter.Feed() == nil {
		return
	}
	var best *proto.ShotReport
	aim, closest := geom.Facing(shot.Yaw, shot.Pitch), float64(aimedWithin)
	for other := range l.seated {
		report, there := l.reportOn(other, shooter, shot)
		if !there {
			continue
		}
		if report.Hit {
			best = &report
			break
		}
		to := report.Judged.Sub(shot.Eye)
		ahead := to.Dot(aim)
		inRange := ahead > 0 && ahead < sim.Specs[shot.Weapon].Range+aimedWithin
		if aside := to.Along(aim, -ahead).Len(); inRange && aside < closest && !l.world.Arena.Blocked(shot.Eye, report.Judged, nil) {
			best, closest = &report, aside
		}
	}
	if best != nil {
		l.tell(shooter, best)
	}
}

// reportOn describes a shot with one enemy as its target. Only those who can be hit
// and whom the shooter is sent count, so that a report gives nobody away.
func (l *lesson) reportOn(target, shooter *member, shot sim.RayShot) (report proto.ShotReport, there bool) {
	player := &l.seatOf(target).Player
	if target == shooter || player.Status != entities.Alive || player.Shielded() || l.world.Mates(shooter.ID, target.ID) || !shooter.Feed().Shows(target.entities.figure) {
		return report, false
	}
	actual := sim.Position(player)
	report = proto.ShotReport{Age: l.seatOf(shooter).Player.Age, Target: target.ID, Judged: actual, Actual: actual, Hit: slices.Contains(shot.Struck, target.ID)}
	if shot.Past == nil {
		return report, true
	}
	ticks := l.publisher.rewind.ticks()
	report.Compensated = true
	report.Rewind = uint16(math.Round(1000 * l.rate.Seconds(ticks)))
	report.AtLimit = ticks >= float64(l.rate.Ticks(maxRewind))
	report.Judged, there = shot.Past(target.ID)
	return report, there
}
