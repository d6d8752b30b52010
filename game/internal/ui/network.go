package ui

import (
	"fmt"
	"math"
	"time"

	"github.com/lanfall-game/lanfall/game/internal/server"
	"github.com/lanfall-game/lanfall/game/internal/ui/hud"
	"github.com/lanfall-game/lanfall/game/internal/ui/input"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// networkPage shows the link, and lets the player spoil it and switch off what hides that.
type networkPage struct{}

func (networkPage) show(a *app) {
	a.Page("network", "Play with graphs")
	m := a.match
	box := a.Panel("Network", 920, 524)
	footer := kit.Footer(&box)
	left := box.CutLeft(450)
	box.CutLeft(24)

	hud.Graphs(&a.UI, left.CutTop(216), &m.Network, 2)
	a.Section(&left, "In theory")
	hud.Theory(&a.UI, left, &m.Network, m.ServerRate)

	row := func() paint.Rect { return box.CutTop(31).Inset(0, 1) }
	a.Section(&box, "Spoil your link")
	m.linkSliders(a, row)
	a.Section(&box, "Your game")
	m.clientSwitches(a, row)
	a.Section(&box, "The server, set by the host")
	m.serverSwitches(a, row)

	closed := a.Button(footer.CutLeft(110), "Close") || a.Back() || a.In.Presses(a.keys[input.NetPanel]...)
	pinned := a.Primary(footer.CutRight(210), "Play with graphs")
	a.Explain("Add some lag, switch a technique off, and play on to feel what it did.")
	a.Help(footer.Inset(16, -2))
	if closed || pinned {
		m.graphs = pinned
		a.pop()
	}
}

func (m *match) linkSliders(a *app, row func() paint.Rect) {
	link := m.Link
	const ms = float64(time.Millisecond)
	percent := math.Round(100 * link.Loss)
	changed := kit.Slide(&a.UI, row(), "Lag", hud.Millis(link.Lag), &link.Lag, kit.Range{Max: 400 * ms, Step: 10 * ms})
	a.Explain("Added to your round trip, half each way.")
	changed = kit.Slide(&a.UI, row(), "Jitter", hud.Millis(link.Jitter), &link.Jitter, kit.Range{Max: 100 * ms, Step: 5 * ms}) || changed
	a.Explain("Makes each packet's delay vary, so that some overtake others.")
	changed = kit.Slide(&a.UI, row(), "Loss", fmt.Sprintf("%.0f%%", percent), &percent, kit.Range{Max: 30, Step: 1}) || changed
	a.Explain("The share of packets thrown away, each way.")
	if changed {
		link.Loss = percent / 100
		m.link.SetLink(link)
	}
}

type technique struct {
	name, help string
	on         *bool
}

func (m *match) clientSwitches(a *app, row func() paint.Rect) {
	s := m.Switches
	for _, t := range []technique{
		{"Player prediction", "You move and fire at once. Without it, every key waits a round trip.", &s.Prediction},
		{"Interpolation", "Others glide between snapshots, slightly in the past. Without it they stutter.", &s.Interpolation},
		{"Dead reckoning", "Others carry on when snapshots are missing. Without it they freeze.", &s.Extrapolation},
		{"Show server ghosts", "Outlines where the server last had everybody, you included.", &s.Ghosts},
	} {
		if a.Toggle(row(), t.name, t.on) {
			m.link.SetSwitches(s)
		}
		a.Explain(t.help)
	}
}

func (m *match) serverSwitches(a *app, row func() paint.Rect) {
	s := server.Switches{LagCompensation: m.Network.LagCompensation, InputDelay: m.Network.InputDelay, InterestManagement: m.Network.InterestManagement}
	for _, t := range []technique{
		{"Time Warp", "Shots are judged against what the shooter saw. Without it, aim ahead of the target.", &s.LagCompensation},
		{"Time Delay", "Holds back the players with the best links by up to 100 ms, to even the match.", &s.InputDelay},
		{"Filtering", "You are sent only what you could soon see or hear. Without it, Down grows.", &s.InterestManagement},
	} {
		if m.Hosted == nil {
			a.Fixed(row(), t.name, *t.on)
		} else if a.Toggle(row(), t.name, t.on) {
			m.Hosted.SetSwitches(s)
		}
		a.Explain(t.help)
	}
}
