package client

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// blockers predicts where the enemies stand who could be in the player's way.
type blockers struct {
	*round
	// near holds the living enemies close by, as the snapshot with that count had them after tick asOf.
	near     []entities.Figure
	snapshot int
	asOf     int64
	// candidates are the figures that lay around scannedAt, until the snapshot with the count rescanAt.
	candidates []*replica.Entity
	scannedAt  geom.Vec
	rescanAt   int
	// places is reused by at.
	places []geom.Vec
}

// at returns where the enemies near the player will be as a tick begins. The
// server runs the player's command against their places then, which are a round
// trip later than the newest snapshot's.
func (b *blockers) at(tick int64, player geom.Vec) []geom.Vec {
	if count := b.client.Totals().Snapshots; count != b.snapshot {
		b.snapshot = count
		b.read(tick, player)
	}
	// A longer guess is wrong more often than it is right.
	const longestGuess = 0.25 // seconds
	seconds := min(b.rate.Seconds(float64(max(tick-1-b.asOf, 0))), longestGuess)
	b.places = b.places[:0]
	for i := range b.near {
		b.places = append(b.places, b.near[i].Pos.Along(b.near[i].Vel, seconds))
	}
	return b.places
}

func (b *blockers) read(tick int64, player geom.Vec) {
	c := b.client
	b.near, b.asOf = b.near[:0], c.Net.Timing().Tick
	if b.snapshot >= b.rescanAt || player.Dist(b.scannedAt) > sim.BlockReach {
		b.scan(player, b.rate.Seconds(float64(tick-b.asOf)))
	}
	for _, e := range b.candidates {
		f := entities.Figures.Latest(e)
		if e.Present() && !f.Dead && f.Slot != c.roster.me && !c.roster.isMate(f.Slot) {
			b.near = append(b.near, f)
		}
	}
}

// scan finds the figures that could be met soon. The prediction runs ahead of them
// by some seconds. In a crowd, going through all figures is worth only every few snapshots.
func (b *blockers) scan(player geom.Vec, ahead float64) {
	const figuresPerSnapshot, untilNextScan, closingSpeed = 16, 0.15, 2 * sim.RunSpeed
	reach, figures := sim.BlockReach+closingSpeed*(ahead+untilNextScan), 0
	b.candidates = b.candidates[:0]
	for e := range entities.Figures.Newest(b.client.Net.View()) {
		figures++
		if entities.Figures.Latest(e).Pos.Dist(player) < reach {
			b.candidates = append(b.candidates, e)
		}
	}
	b.scannedAt, b.rescanAt = player, b.snapshot+1+figures/figuresPerSnapshot
}
