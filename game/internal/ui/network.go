package ui

import (
	"fmt"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/play"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// The network panel docks at the right of the screen, and its cards at the left, so that the middle stays in view.
const dockWidth, cardWidth, experimentHeight = 350, 250, 128

// flipKey switches the technique of the running experiment, also during play.
var flipKey = input.Key(ebiten.KeyF4)

// networkPanel is what the panel remembers while it is closed.
type networkPanel struct {
	tab  int
	plan hud.Plan
	// experiment is the running one, or nil. before and linkBefore are what it replaced.
	experiment *experiment
	before     switches
	linkBefore play.Link
	// hostsExperiment is the number of the one that the host shows to the room, from 1, or 0.
	hostsExperiment int
	// drawLance is set until the player has the Lance of an experiment in hand.
	drawLance bool
}

// networkPage shows the link, and lets the player spoil it and switch off what hides that.
type networkPage struct{}

var networkTabs = []struct {
	name string
	show func(*match, *app, paint.Rect)
}{
	{"Lessons", (*match).showExperiments},
	{"Link", (*match).showLink},
	{"Switches", (*match).showSwitches},
	{"Theory", func(m *match, a *app, box paint.Rect) { hud.Theory(&a.UI, box, &m.Network, m.ServerRate) }},
}

func (networkPage) show(a *app) {
	a.Page("network", "tabs")
	m := a.match
	if a.Touch {
		m.showTouchNetwork(a)
		return
	}
	m.hud.DrawCrosshair(&a.UI, &m.Frame.Frame)
	m.drawCards(a, paint.Box(10, 10, cardWidth, paint.MinHeight-20), true)

	dock := paint.Box(a.Screen.W-dockWidth-10, 10, dockWidth, paint.MinHeight-20)
	a.Plate(dock, 14, paint.Ink.Fade(0.9))
	box := dock.Inset(16, 10)
	a.Text(box.CutTop(30), kit.Title.Sized(22), "Network")
	var names []string
	for _, tab := range networkTabs {
		names = append(names, tab.name)
	}
	a.Tabs(box.CutTop(30), names, &m.panel.tab)
	a.Explain("You can walk while this is open.")
	box.CutTop(8)
	footer, help := box.CutBottom(34), box.CutBottom(58)
	networkTabs[m.panel.tab].show(m, a, box)

	closed := a.Button(footer.CutLeft(110), "Close")
	a.Explain("Takes the cards and graphs off the screen, and ends any lesson.")
	pinned := a.Primary(footer.CutRight(200), "Play with graphs")
	a.Explain("Keeps the cards and graphs on screen while you aim and fire.")
	a.Help(help)
	if a.Back() || a.In.Presses(a.keys[input.NetPanel]...) {
		// A running lesson is left only on purpose.
		closed, pinned = m.panel.experiment == nil, m.panel.experiment != nil
	}
	if closed {
		m.endExperiment()
	}
	if closed || pinned {
		m.graphs = pinned
		a.pop()
	}
}

func (m *match) showExperiments(a *app, box paint.Rect) {
	for i := range experiments {
		e, area := &experiments[i], box.CutTop(52).Inset(0, 2)
		lit, pressed := a.Area(e.name, area)
		a.Explain(m.explainExperiment(e))
		fill, tint := paint.Slate.Fade(0.45), paint.White
		if lit {
			fill = paint.Slate.Mix(paint.White, 0.06)
		}
		a.Fill(area, fill)
		if lit {
			a.Fill(paint.Box(area.X, area.Y, 3, area.H), paint.Ember)
		}
		if e == m.panel.experiment {
			tint = paint.Aqua
		}
		area = area.Inset(12, 4)
		top := area.CutTop(21)
		a.Text(top, kit.Strong.In(tint), e.name)
		a.Text(top, kit.Note.Sized(13).At(paint.End), e.about)
		a.Text(area, kit.Note.Sized(13), e.technique.title())
		if pressed {
			m.beginExperiment(e)
		}
	}
	box.CutTop(8)
	if m.panel.experiment == nil {
		return
	}
	if a.Button(box.CutTop(32).Inset(70, 0), "End the lesson") {
		m.endExperiment()
	}
	a.Explain("Puts the link, the switches and the bots back as they were.")
}

func (m *match) explainExperiment(e *experiment) string {
	switch {
	case m.Hosted == nil && !m.mayFlip(e.technique):
		return "Sets your link. Only the host can switch this technique, and add targets."
	case m.Hosted == nil:
		return "Sets your link and switches. Only the host can add targets."
	case !e.practice:
		return "Brings the bots back, and shows what you are told of them."
	case m.Solo:
		return "Sets the link and the switches, and puts a target that strafes in place of the bots."
	}
	return "Sets the link and the switches, and gives everybody a target in place of the bots."
}

func (m *match) showLink(a *app, box paint.Rect) {
	row := func() paint.Rect { return box.CutTop(a.AtLeastAFinger(29)+2).Inset(0, 1) }
	link, room := m.Link, m.Network.Lesson.Room
	if room.Shared && m.Hosted == nil {
		link = room.Link
	}
	const ms = float64(time.Millisecond)
	percent := math.Round(100 * link.Loss)
	changed := kit.Slide(&a.UI, row(), "Lag", hud.Millis(link.Lag), &link.Lag, kit.Range{Max: float64(proto.MaxLag), Step: 10 * ms})
	a.Explain("Added to your round trip, half each way.")
	changed = kit.Slide(&a.UI, row(), "Jitter", hud.Millis(link.Jitter), &link.Jitter, kit.Range{Max: float64(proto.MaxJitter), Step: 5 * ms}) || changed
	a.Explain("Makes each packet's delay vary, so that some overtake others.")
	changed = kit.Slide(&a.UI, row(), "Loss", fmt.Sprintf("%.0f%%", percent), &percent, kit.Range{Max: proto.MaxLossPercent, Step: 1}) || changed
	a.Explain("The share of packets thrown away, each way.")
	if changed && (m.Hosted != nil || !room.Shared) {
		link.Loss = percent / 100
		m.setLink(link)
	}
	const label = "One link for the whole room"
	switch {
	case m.Solo:
	case m.Hosted == nil:
		a.Fixed(row(), label, room.Shared)
		a.Explain("While the host has this on, the sliders are the host's.")
	default:
		if a.Toggle(row(), label, &room.Shared) {
			m.Hosted.ChangeClassroom(func(to *proto.Classroom) {
				to.Shared = room.Shared
				to.Link = link
				to.Techniques = m.Switches.Techniques
			})
		}
		a.Explain("Every player's link is made as bad as yours, and everybody gets your lessons and switches.")
	}
	box.CutTop(8)
	hud.Graphs(&a.UI, box, &m.Network, 2)
}

func (m *match) showSwitches(a *app, box paint.Rect) {
	row := func() paint.Rect { return box.CutTop(a.AtLeastAFinger(31)+2).Inset(0, 1) }
	s := m.switches()
	a.Section(&box, "Your game")
	for t := range technique(len(techniques)) {
		if t == lagCompensation {
			if a.Toggle(row(), "Show server ghosts", &s.client.Ghosts) {
				m.setSwitches(s)
			}
			a.Explain("Outlines where the server last had everybody. Your own is the square on the floor.")
			box.CutTop(8)
			a.Section(&box, "The server, set by the host")
		}
		if !m.mayFlip(t) {
			a.Fixed(row(), t.title(), *s.of(t))
		} else if a.Toggle(row(), t.title(), s.of(t)) {
			m.setSwitches(s)
		}
		a.Explain(techniques[t].help)
	}
}

// followLesson has the server report while the cards are on screen, and takes the
// lesson's own input. It returns the controls with what the lesson adds.
func (m *match) followLesson(a *app, controls client.Controls) client.Controls {
	m.followHostsExperiment()
	_, open := a.top().(networkPage)
	m.link.Study(open || m.graphs, m.Watching.Followed.Slot)
	if open {
		controls.Forward, controls.Side = a.keys.Walk(&input.State{Held: a.In.Held})
	}
	p := &m.panel
	if e := p.experiment; e != nil && m.mayFlip(e.technique) && (open || a.top() == nil) && a.In.Presses(flipKey) {
		s := m.switches()
		*s.of(e.technique) = !*s.of(e.technique)
		m.setSwitches(s)
	}
	if p.drawLance && m.Me.CanFire(entities.Precise) {
		controls.Select, p.drawLance = int(entities.Precise)+1, false
	}
	return controls
}

// drawCards draws the running lesson, the last shot and the plan down the left of the screen, as far as they fit in column.
func (m *match) drawCards(a *app, column paint.Rect, open bool) {
	f, e := &m.Frame.Frame, m.panel.experiment
	lesson := &f.Network.Lesson
	hud.ShotOutlines(&a.UI, lesson, a.viewport.Projector(a.Screen))
	if e != nil && open {
		m.drawExperiment(a, column.CutTop(experimentHeight), e)
		column.CutTop(4)
	}
	aboutSight := m.Me.Team == entities.Spectator || e != nil && e.technique == interestManagement
	if !aboutSight {
		hud.ShotCard(&a.UI, column.CutTop(hud.ShotCardHeight), &f.Network)
		column.CutTop(4)
	}
	if aboutSight || e == nil && open {
		height := 112.0
		if lesson.HasSight && lesson.Sight.Viewer != sim.Nobody {
			height = min(column.H, cardWidth+24)
		}
		m.panel.plan.Draw(&a.UI, column.CutTop(height), f)
	}
}

// drawPinned keeps the panel's cards and graphs on screen during play, between the parts of the HUD.
func (m *match) drawPinned(a *app) {
	// A vote takes the cards' place.
	if m.Party.Poll.Subject == "" {
		m.drawCards(a, paint.Box(10, 56, cardWidth, 228), false)
	}
	column := paint.Box(a.Screen.W-cardWidth-10, 10, cardWidth, 330)
	if e := m.panel.experiment; e != nil {
		column.H = 424
		m.drawExperiment(a, column.CutTop(experimentHeight), e)
		column.CutTop(4)
	}
	a.Plate(column, 10, paint.Ink.Fade(0.86))
	column = column.Inset(12, 8)
	a.Text(column.CutBottom(18), kit.Note.Sized(13).Elided(), a.key(input.NetPanel)+" to adjust or close")
	hud.Graphs(&a.UI, column, &m.Network, 1)
}

func (m *match) drawExperiment(a *app, area paint.Rect, e *experiment) {
	a.Plate(area, 10, paint.Ink.Fade(0.86))
	box := area.Inset(12, 7)
	row := box.CutTop(24)
	state, tint := "off", paint.Red
	if *m.switches().of(e.technique) {
		state, tint = "on", paint.Green
	}
	row.CutLeft(a.Text(row, kit.Heading, techniques[e.technique].name) + 6)
	a.Text(row, kit.Heading.In(tint), state)
	if m.mayFlip(e.technique) {
		hint := box.CutBottom(20)
		a.Keycap(&hint, "F4", 1)
		a.Text(hint.Moved(3, 0), kit.Note.Sized(13), "switches it on and off")
	}
	a.Paragraph(&box, kit.Text.Sized(12.5), e.watchFor)
}
