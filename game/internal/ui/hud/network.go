package hud

import (
	"fmt"

	"github.com/lanfall-game/lanfall/game/internal/client"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

// graphs are the link's measures. Each is drawn to its peak, or to floor if
// that is more, so that a quiet link looks quiet.
var graphs = []struct {
	name  string
	floor float64
	tint  paint.Colour
	value func(client.Sample) float64
	text  func(last client.Sample, n *client.Network) string
}{
	{"Round trip", 0.1, paint.Aqua, func(s client.Sample) float64 { return s.RTT.Seconds() },
		func(s client.Sample, _ *client.Network) string { return Millis(s.RTT) }},
	{"Jitter", 0.03, paint.Aqua, func(s client.Sample) float64 { return s.Jitter.Seconds() },
		func(s client.Sample, _ *client.Network) string { return Millis(s.Jitter) }},
	{"Loss", 0.1, paint.Red, func(s client.Sample) float64 { return s.Loss },
		func(s client.Sample, _ *client.Network) string { return fmt.Sprintf("%.1f%%", 100*s.Loss) }},
	{"Down", 8000, paint.Green, func(s client.Sample) float64 { return s.Down },
		func(s client.Sample, _ *client.Network) string { return Rate(s.Down) }},
	{"Up", 8000, paint.Green, func(s client.Sample) float64 { return s.Up },
		func(s client.Sample, _ *client.Network) string { return Rate(s.Up) }},
	{"Corrections", 3, paint.Ember, func(s client.Sample) float64 { return float64(s.Corrections) },
		func(_ client.Sample, n *client.Network) string { return itoa(n.Corrections) + " in all" }},
}

func latest(n *client.Network) client.Sample {
	if len(n.History) == 0 {
		return client.Sample{}
	}
	return n.History[len(n.History)-1]
}

// Graphs fills box with the link's history, in some columns.
func Graphs(u *kit.UI, box paint.Rect, n *client.Network, columns int) {
	height := box.H / float64(len(graphs)/columns)
	for i, g := range graphs {
		cell := paint.Box(box.X, box.Y+float64(i/columns)*height, box.W, height-4).Column(i%columns, columns, 10)
		title := cell.CutTop(17)
		u.Text(title, kit.Note, g.name)
		u.Text(title, kit.Strong.Sized(13.5).At(paint.End), g.text(latest(n), n))
		u.Fill(cell, paint.Slate.Fade(0.5))
		top := g.floor
		for _, s := range n.History {
			top = max(top, 1.1*g.value(s))
		}
		step := cell.W / client.Samples
		for j, s := range n.History {
			h := cell.H * g.value(s) / top
			u.Fill(paint.Box(cell.Right()-float64(len(n.History)-j)*step, cell.Bottom()-h, step, h), g.tint.Mix(paint.Ink, 0.2))
		}
	}
}

// Theory sets the textbook's formulas beside what is measured. Server is the
// bytes a second that the server handles, or 0 if the player is not the host.
func Theory(u *kit.UI, box paint.Rect, n *client.Network, server float64) {
	line := func(what, formula, textbook, measured string, style paint.Style) {
		row := box.CutTop(20)
		u.Text(row.CutRight(84), style.At(paint.End), measured)
		u.Text(row.CutRight(84), style.At(paint.End), textbook)
		u.Text(row.CutLeft(108), style, what)
		u.Text(row, style.In(paint.Aqua), formula)
	}
	aside := func(text string) { u.Text(box.CutTop(20), kit.Note.Sized(13), text) }
	plain, measuredServer := kit.Text.Sized(13.5), "host only"
	if server > 0 {
		measuredServer = Rate(server)
	}
	line("", "", "Textbook", "Measured", kit.Note.Sized(12))
	line("A client", "(N+1)·L/T", Rate(n.TextbookClient), Rate(latest(n).Down+latest(n).Up), plain)
	line("The server", "N(N+1)·L/T", Rate(n.TextbookServer), measuredServer, plain)
	aside(fmt.Sprintf("N = %d players, L = %.0f bytes an update, T = %s", n.Players, n.UpdateSize, Millis(n.UpdatePeriod)))
	box.CutTop(6)
	line("Inconsistency", "max(Tu + Ts + R)", "", Millis(n.Inconsistency), plain)
	aside(fmt.Sprintf("Update period %s, server latency %s, round trip %s", Millis(n.UpdatePeriod), Millis(n.ServerLatency), Millis(n.WorstRTT)))
	aside("Others are drawn " + Millis(n.Interpolation) + " in the past")
}

func drawPinnedGraphs(u *kit.UI, n *client.Network, key string) {
	card := paint.Box(u.Screen.W-margin-220, 12, 220, 330)
	u.Plate(card, 10, paint.Ink.Fade(0.78))
	card = card.Inset(12, 8)
	u.Text(card.CutBottom(20), kit.Note.Elided(), key+" to adjust or close")
	Graphs(u, card, n, 1)
}
