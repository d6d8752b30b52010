package client

import (
	"time"

	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/net/session"
)

const (
	// SampleEvery is the spacing of Network.History, and Samples its greatest length.
	SampleEvery = 100 * time.Millisecond
	Samples     = 120
)

// Sample is the link at one moment. Bytes are UDP payload.
type Sample struct {
	RTT, Jitter time.Duration
	// Loss runs from 0 to 1; Down and Up are bytes a second.
	Loss, Down, Up float64
	// Corrections counts those since the sample before.
	Corrections int
}

// Network is what the network panel shows.
type Network struct {
	// History is oldest first.
	History []Sample
	Totals
	// Silence is how long ago the server was last heard.
	Silence time.Duration
	// Interpolation is how far in the past the others are drawn.
	Interpolation time.Duration

	// The figures of the usual formulas. N is Players, L is UpdateSize (the mean bytes
	// of this client's packets) and T is UpdatePeriod. A client handles
	// (N+1)·L/T bytes a second and a server N(N+1)·L/T.
	Players                    int
	UpdateSize                 float64
	UpdatePeriod               time.Duration
	TheoryClient, TheoryServer float64
	// Inconsistency is max(Tu + Ts + R): the UpdatePeriod, the ServerLatency
	// (a command's wait for its tick and its snapshot) and the WorstRTT of any player.
	ServerLatency, WorstRTT, Inconsistency time.Duration

	// The server's latency techniques that are switched on.
	LagCompensation, InputDelay, InterestManagement bool

	Lesson Lesson
}

// meter keeps the history of the link.
type meter struct {
	history []Sample
	next    time.Time
	// stats and totals are as of the latest sample.
	stats  session.Stats
	totals Totals
	// updateSize and snapshotRate are running means.
	updateSize, snapshotRate float64
}

func (m *meter) sample(now time.Time, net *proto.Client) {
	if now.Before(m.next) {
		return
	}
	elapsed := SampleEvery + now.Sub(m.next)
	m.next = now.Add(SampleEvery)
	stats, totals := net.Stats(), net.Totals()
	if packets := stats.PacketsOut - m.stats.PacketsOut; packets > 0 && elapsed < time.Second {
		settle(&m.updateSize, float64(stats.BytesOut-m.stats.BytesOut)/float64(packets))
		settle(&m.snapshotRate, float64(totals.Snapshots-m.totals.Snapshots)/elapsed.Seconds())
	}
	if len(m.history) == Samples {
		m.history = append(m.history[:0], m.history[1:]...)
	}
	m.history = append(m.history, Sample{stats.RTT, stats.Jitter, stats.Loss, stats.InRate, stats.OutRate, totals.Corrections - m.totals.Corrections})
	m.stats, m.totals = stats, totals
}

// settle moves a running mean towards a value.
func settle(mean *float64, value float64) {
	if *mean == 0 {
		*mean = value
	}
	*mean += (value - *mean) / 10
}

// describe fills in what the network panel shows.
func (m *meter) describe(n *Network, r *round, rows []Row) {
	timing := r.client.Net.Timing()
	*n = Network{
		History: append(n.History[:0], m.history...), Totals: r.client.Totals(), Silence: m.stats.Silence, Interpolation: timing.Interpolation,
		Players: len(rows), UpdateSize: m.updateSize, UpdatePeriod: r.rate.Period(), WorstRTT: m.stats.RTT,
		LagCompensation: r.state.LagCompensation, InputDelay: r.state.InputDelay, InterestManagement: r.state.InterestManagement,
	}
	n.TheoryClient = float64(n.Players+1) * n.UpdateSize / n.UpdatePeriod.Seconds()
	n.TheoryServer = float64(n.Players) * n.TheoryClient
	n.ServerLatency = timing.Queued + time.Duration(float64(time.Second)/min(max(m.snapshotRate, 1), float64(r.rate)))
	for _, row := range rows {
		n.WorstRTT = max(n.WorstRTT, row.Ping)
	}
	n.Inconsistency = n.UpdatePeriod + n.ServerLatency + n.WorstRTT
}
