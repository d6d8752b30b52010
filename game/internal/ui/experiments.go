package ui

import (
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/server"
)

// A technique is one of the ways in which the netcode hides a link's delay or saves its bytes.
type technique uint8

const (
	prediction technique = iota
	interpolation
	extrapolation
	lagCompensation
	inputDelay
	interestManagement
)

// techniques gives each the name that config.txt and the manual use and, where that differs, the usual one.
var techniques = [...]struct{ name, usual, help string }{
	prediction:         {"Player prediction", "", "You move and fire at once. Without it, every key waits a round trip."},
	interpolation:      {"Interpolation", "", "Others glide between snapshots, slightly in the past. Without it they stutter."},
	extrapolation:      {"Dead reckoning", "extrapolation", "Others carry on when snapshots are missing. Without it they freeze."},
	lagCompensation:    {"Time Warp", "lag compensation", "Shots are judged against what the shooter saw. Without it, aim ahead of the target."},
	inputDelay:         {"Time Delay", "input delay", "Holds back the players with the best links by up to 100 ms, to even the match."},
	interestManagement: {"Filtering", "interest management", "You are sent only what you could soon see or hear. Without it, Down grows."},
}

func (t technique) title() string {
	if usual := techniques[t].usual; usual != "" {
		return techniques[t].name + " (" + usual + ")"
	}
	return techniques[t].name
}

// switches are the client's and the server's together.
type switches struct {
	client client.Switches
	server server.Switches
}

func (s *switches) of(t technique) *bool {
	return [...]*bool{
		prediction: &s.client.Prediction, interpolation: &s.client.Interpolation, extrapolation: &s.client.Extrapolation,
		lagCompensation: &s.server.LagCompensation, inputDelay: &s.server.InputDelay, interestManagement: &s.server.InterestManagement,
	}[t]
}

func (m *match) switches() *switches {
	n := &m.Network
	return &switches{m.Switches, server.Switches{LagCompensation: n.LagCompensation, InputDelay: n.InputDelay, InterestManagement: n.InterestManagement}}
}

// setSwitches leaves out the server's unless this program runs it.
func (m *match) setSwitches(to *switches) {
	m.link.SetSwitches(to.client)
	if m.Hosted != nil {
		m.Hosted.SetSwitches(to.server)
		m.Hosted.ChangeClassroom(func(room *proto.Classroom) { room.Techniques = to.client.Techniques })
	}
}

// mayFlip reports whether the player can switch a technique. The server's are the host's.
func (m *match) mayFlip(t technique) bool { return t < lagCompensation || m.Hosted != nil }

// An experiment is a link and one technique to compare with and without.
type experiment struct {
	name, about, watchFor string
	technique             technique
	link                  play.Link
	// startsOn is for a technique whose work shows better while it is on. practice asks for a strafing target.
	startsOn, practice bool
}

var experiments = [...]experiment{
	{
		name: "Keys that wait", about: "200 ms of lag", technique: prediction, link: play.Link{Lag: 200 * time.Millisecond}, practice: true,
		watchFor: "Tap a move key and fire. Without prediction both wait a round trip for the server; with it they answer at once.",
	},
	// With more lag, a machine that draws few frames a second would pass the limit of the rewind.
	{
		name: "Shots that miss", about: "120 ms of lag", technique: lagCompensation, link: play.Link{Lag: 120 * time.Millisecond}, practice: true,
		watchFor: "Shoot the runner dead centre. It has moved on, so you miss, unless Time Warp rewinds it to where you saw it.",
	},
	{
		name: "Stutter", about: "40 ms of jitter", technique: interpolation, link: play.Link{Lag: 80 * time.Millisecond, Jitter: 40 * time.Millisecond}, practice: true,
		watchFor: "Watch the runner. Snapshots come unevenly, so it stutters. Interpolation draws it a little late, but smoothly.",
	},
	{
		name: "Freeze and jump", about: "30% loss", technique: extrapolation, link: play.Link{Loss: 0.3}, practice: true,
		watchFor: "Watch the runner. It stops when several snapshots in a row are lost. Dead reckoning carries it on by its speed.",
	},
	{
		name: "Hidden enemies", about: "the plan of the arena", technique: interestManagement, startsOn: true,
		watchFor: "Walk about and watch the plan. Who is behind a wall is not sent, so no cheat can show them. Gunfire is sent roughly.",
	},
}

// beginExperiment sets an experiment up, as far as the player may.
func (m *match) beginExperiment(e *experiment) {
	p := &m.panel
	if p.experiment == nil {
		p.before, p.linkBefore = *m.switches(), m.Link
	}
	p.experiment, p.drawLance = e, e.practice
	to := p.before
	for _, t := range []technique{prediction, interpolation, extrapolation, lagCompensation, interestManagement} {
		*to.of(t) = t != e.technique || e.startsOn
	}
	m.setSwitches(&to)
	m.link.SetLink(e.link)
	m.link.ForgetShots()
	if m.Hosted != nil {
		number := slices.IndexFunc(experiments[:], func(other experiment) bool { return other.name == e.name }) + 1
		m.Hosted.ChangeClassroom(func(room *proto.Classroom) {
			room.Experiment, room.Practice = uint8(number), e.practice
			room.Link = e.link
		})
	}
}

// endExperiment puts everything back as it was before the first experiment.
func (m *match) endExperiment() {
	p := &m.panel
	if p.experiment == nil {
		return
	}
	p.experiment = nil
	if p.hostsExperiment != 0 {
		return
	}
	m.setSwitches(&p.before)
	m.link.SetLink(p.linkBefore)
	if m.Hosted != nil {
		m.Hosted.ChangeClassroom(func(room *proto.Classroom) {
			room.Experiment, room.Practice = 0, false
			room.Link = p.linkBefore
		})
	}
}

// followHostsExperiment shows a guest the lesson that the host gives to the room. The client itself takes the link and the switches.
func (m *match) followHostsExperiment() {
	p, room := &m.panel, m.Network.Lesson.Room
	number := int(room.Experiment)
	if m.Hosted != nil || !room.Shared || number > len(experiments) {
		number = 0
	}
	if number == p.hostsExperiment {
		return
	}
	p.hostsExperiment, p.experiment = number, nil
	m.graphs = number != 0
	if number != 0 {
		p.experiment = &experiments[number-1]
		p.drawLance = p.experiment.practice
		m.link.ForgetShots()
	}
}

// setLink changes the player's own link, and a host's changes the room's if that is shared.
func (m *match) setLink(link play.Link) {
	m.link.SetLink(link)
	if m.Hosted != nil && m.Network.Lesson.Room.Shared {
		m.Hosted.ChangeClassroom(func(to *proto.Classroom) { to.Link = link })
	}
}
