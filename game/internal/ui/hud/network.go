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

// Theory sets the usual formulas beside what is measured, and each symbol beside
// its value. Server is the bytes a second that the server handles, or 0 if the player is not the host.
func Theory(u *kit.UI, box paint.Rect, n *client.Network, server float64) {
	const column = 98
	plain := kit.Text.Sized(13.5)
	symbol := func(name, meaning, value string) {
		row := box.CutTop(19)
		u.Text(row.CutLeft(column), kit.Strong.Sized(13.5).In(paint.Aqua).Elided(), name+" = "+value)
		u.Text(row, kit.Note.Sized(13), meaning)
	}
	formula := func(what, formula, result, measured string) {
		row := box.CutTop(19)
		u.Text(row.CutLeft(column), plain, what)
		row.CutLeft(u.Text(row, plain.In(paint.Aqua), formula))
		u.Text(row, kit.Strong.Sized(13.5).Elided(), " = "+result)
		if measured != "" {
			u.Text(box.CutTop(19).Moved(column, 0), kit.Note.Sized(13), measured)
		}
	}
	measuredServer := "only the host can measure it"
	if server > 0 {
		measuredServer = "measured: " + Rate(server)
	}
	u.Section(&box, "Bandwidth, if all were sent everything")
	symbol("N", "players", itoa(n.Players))
	symbol("L", "the size of one update", fmt.Sprintf("%.0f bytes", n.UpdateSize))
	symbol("T", "the time between updates", Millis(n.UpdatePeriod))
	box.CutTop(4)
	formula("A client", "(N+1)·L/T", Rate(n.TheoryClient), "measured: "+Rate(latest(n).Down+latest(n).Up))
	formula("The server", "N(N+1)·L/T", Rate(n.TheoryServer), measuredServer)
	box.CutTop(6)
	u.Section(&box, "How far two screens can disagree")
	symbol("Tu", "the time between updates", Millis(n.UpdatePeriod))
	symbol("Ts", "a command's wait on the server", Millis(n.ServerLatency))
	symbol("R", "the worst round trip here", Millis(n.WorstRTT))
	box.CutTop(4)
	formula("Inconsistency", "max(Tu + Ts + R)", Millis(n.Inconsistency), "")
	u.Text(box.CutTop(22), kit.Note.Sized(13), "Interpolation draws others "+Millis(n.Interpolation)+" further back.")
}
