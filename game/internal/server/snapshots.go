package server

import (
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/session"
)

const (
	// maxSnapshot leaves room in a datagram for a few reliable messages.
	maxSnapshot = 1100
	// minSnapshot holds the player's own state whatever the allowance.
	minSnapshot = 160
	// packetOverhead is what a datagram adds to its snapshot.
	packetOverhead = 29
)

// snapshotGap is the ticks between one client's snapshots.
func (w *world) snapshotGap() int {
	switch people := len(w.people); {
	case people <= 96:
		return 1
	case people <= 400:
		return 2
	}
	return 3
}

// downlink is the bytes a second that one client's snapshots may take in a
// match of so many players. It leaves a tenth of the stated budgets (7,000 at
// 16 players, 20,000 at 64, 32,000 at 256) to reliable messages.
func downlink(players int) float64 {
	const few, many, most = 6300, 18000, 28800
	n := float64(min(max(players, 16), 256))
	if n <= 64 {
		return few + (many-few)*(n-16)/(64-16)
	}
	return many + (most-many)*(n-64)/(256-64)
}

func (w *world) sendSnapshots() {
	gap := w.snapshotGap()
	share := downlink(w.count()) * float64(gap) / sim.Second
	msg := &w.stage.snapshot
	msg.Stamp = w.epoch.Stamp()
	for m := range w.viewers {
		if (w.stage.Tick()+int64(m.Slot))%int64(gap) != 0 {
			continue
		}
		// Savings pay for a burst, such as on turning a corner into a crowd.
		const savings = 2 * maxSnapshot
		if m.allowance = min(m.allowance+share, savings); m.stats.Congested {
			m.allowance -= share / 2
		}
		if m.allowance < -minSnapshot {
			continue
		}
		msg.Data = m.feed.Snapshot(min(max(int(m.allowance)-packetOverhead, minSnapshot), maxSnapshot))
		m.allowance -= float64(len(msg.Data) + packetOverhead)
		// A snapshot that cannot be queued is a lost one, which the feed copes with.
		_ = w.link.Send(m.peer, session.Unreliable, msg)
	}
}
