package client

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
	"github.com/lanfall-game/lanfall/net/netsim"
)

// Lesson is what the network panel shows of the server's decisions.
type Lesson struct {
	// Room is what the host has set up.
	Room proto.Classroom
	// Shot is the latest that the server has reported on, if HasShot.
	Shot    JudgedShot
	HasShot bool
	// On and Off count the shots fired with lag compensation and without.
	On, Off HitRate
	// Sight is the latest report, if HasSight. Only a solo player and spectators get them.
	Sight    proto.SightReport
	HasSight bool
}

// HitRate counts the shots that were fired at or near an enemy.
type HitRate struct{ Hits, Shots int }

// A JudgedShot is one shot as the player saw it and as the server did.
type JudgedShot struct {
	proto.ShotReport
	// The shot left Eye in the direction Aim.
	Eye, Aim geom.Vec
	// OnScreen is where the target was drawn, and OnTarget says that the crosshair was on it there.
	OnScreen geom.Vec
	OnTarget bool
	// Ago is the time since the report came.
	Ago time.Duration
}

// lesson asks the server for its reports, pairs them with what was on screen, and obeys the host's link.
type lesson struct {
	client *Client
	shown  Lesson
	// wish is what the server is to be asked, and asked what this connection has been.
	wish, asked     proto.Study
	shotAt, sightAt time.Time
	// These are the player's own choices, while the host's are in force.
	ownLink       netsim.Link
	ownTechniques match.Techniques
	// fired holds the latest shots, which wait for their reports.
	fired []firedShot
}

// A firedShot is a shot with the enemies who were drawn nearest to its line.
type firedShot struct {
	sim.Shot
	age     int32
	targets []scene.Figure
}

// Study starts or stops the server's reports for the Frame's Lesson. A spectator names whose sight to show.
func (c *Client) Study(on bool, viewer int) { c.lesson.wish = proto.Study{On: on, Viewer: viewer} }

// ForgetShots clears the Lesson's shot and hit rates.
func (c *Client) ForgetShots() {
	shown := &c.lesson.shown
	shown.HasShot = false
	shown.On = HitRate{}
	shown.Off = HitRate{}
}

// SetLink changes how bad the player's own link is made. While the host sets one for the room, that one holds.
func (c *Client) SetLink(link netsim.Link) {
	c.lesson.ownLink = link
	if !c.lesson.shown.Room.Shared {
		c.Net.SetLink(link)
	}
}

// follow asks the server for what is wished, once for each change.
func (l *lesson) follow() {
	if l.wish != l.asked && (l.wish.On || l.asked.On) {
		l.asked = l.wish
		l.client.send(&l.wish)
	}
}

// disconnected drops what the last server had set up and been asked.
func (l *lesson) disconnected() {
	l.asked = proto.Study{}
	l.setRoom(proto.Classroom{})
}

func (l *lesson) setRoom(room proto.Classroom) {
	c, was := l.client, l.shown.Room
	l.shown.Room = room
	if room.Shared && !was.Shared {
		l.ownLink, l.ownTechniques = c.Net.Link(), c.Switches.Techniques
	}
	switch {
	case room.Shared:
		c.Net.SetLink(room.Link)
		if c.Net.Server() == nil {
			l.followHost(was)
		}
	case was.Shared:
		c.Net.SetLink(l.ownLink)
		if c.Net.Server() == nil {
			c.Switches.Techniques = l.ownTechniques
			c.Note("Your link is your own again.")
		}
	}
	if room.Practice && !was.Practice && !room.Shared && c.Net.Server() == nil {
		c.Note("The host has turned the bots into targets. Open the network panel to see how your shots are judged.")
	}
}

// followHost gives a guest the host's switches. It names the link when that is first shared
// and with each lesson, and not at each step of a slider.
func (l *lesson) followHost(was proto.Classroom) {
	c, room := l.client, l.shown.Room
	c.Switches.Techniques = room.Techniques
	var perfect netsim.Link
	switch {
	case room.Link == perfect && !was.Shared:
		c.Note("The host now sets one link for the room.")
	case room.Link != perfect && (!was.Shared || was.Experiment != room.Experiment):
		c.Note(fmt.Sprintf("The host has set one link for the room: %d ms of lag, %d ms of jitter and %.0f%% loss.", room.Link.Lag.Milliseconds(), room.Link.Jitter.Milliseconds(), 100*room.Link.Loss))
	}
}

// noteShot remembers what was on screen when the player fired.
func (l *lesson) noteShot(age int32, shot sim.Shot) {
	const mostShots, mostTargets = 64, 8
	if !l.wish.On {
		return
	}
	aim := geom.Facing(shot.Yaw, shot.Pitch)
	aside := func(p scene.Figure) float64 {
		to := p.Pos.Sub(shot.Eye)
		return to.Along(aim, -max(to.Dot(aim), 0)).Len()
	}
	targets := slices.SortedFunc(slices.Values(l.client.frame.Scene.Players), func(a, b scene.Figure) int { return cmp.Compare(aside(a), aside(b)) })
	l.fired = append(l.fired[max(len(l.fired)+1-mostShots, 0):], firedShot{shot, age, targets[:min(len(targets), mostTargets)]})
}

// judge takes the report on a shot. One on a target that was not on screen teaches nothing, and is dropped.
func (l *lesson) judge(report *proto.ShotReport) {
	i := slices.IndexFunc(l.fired, func(f firedShot) bool { return f.age == report.Age })
	if i < 0 {
		return
	}
	shot := l.fired[i]
	l.fired = l.fired[i+1:]
	at := slices.IndexFunc(shot.targets, func(p scene.Figure) bool { return p.ID == report.Target })
	if at < 0 {
		return
	}
	judged, spec := JudgedShot{ShotReport: *report, Eye: shot.Eye, Aim: geom.Facing(shot.Yaw, shot.Pitch), OnScreen: shot.targets[at].Pos}, &sim.Specs[shot.Weapon]
	// A single ray is shown where its spread took it.
	if spec.Pellets == 1 {
		judged.Aim = shot.Pellet(0).Unit()
	}
	for pellet := range spec.Pellets {
		_, hit := arena.PlayerBox.At(judged.OnScreen).Grow(spec.Width).Hit(shot.Eye, shot.Eye.Along(shot.Pellet(pellet), spec.Range))
		judged.OnTarget = judged.OnTarget || hit
	}
	rate := &l.shown.Off
	if report.Compensated {
		rate = &l.shown.On
	}
	rate.Shots++
	if report.Hit {
		rate.Hits++
	}
	l.shown.Shot = judged
	l.shown.HasShot = true
	l.shotAt = l.client.now
}

func (l *lesson) see(report *proto.SightReport) {
	l.shown.Sight, l.sightAt = *report, l.client.now
	l.shown.Sight.Others = slices.Clone(report.Others)
}

func (l *lesson) describe(now time.Time) Lesson {
	// Reports stop when a spectator joins the match.
	const stale = 2 * time.Second
	l.shown.Shot.Ago, l.shown.HasSight = now.Sub(l.shotAt), now.Sub(l.sightAt) < stale
	return l.shown
}
