package client

import (
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

// blockers predicts where the enemies stand who could be in the player's way.
type blockers struct {
	*round
	// near holds the living enemies close by, as the snapshot with that count had them after tick asOf.
	near     []proto.Figure
	snapshot int
	asOf     int64
	// places is reused by at.
	places []geom.Vec
}

// at returns where the enemies near the player will be as a tick begins. The
// server runs the player's command against their places then, which are a round
// trip later than the newest snapshot's.
func (b *blockers) at(tick int64, player geom.Vec) []geom.Vec {
	if count := b.client.Totals().Snapshots; count != b.snapshot {
		b.snapshot = count
		b.read(player)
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

func (b *blockers) read(player geom.Vec) {
	// Nobody further off is met before the next snapshot has come.
	const reach = sim.BlockReach + 1.5*sim.RunSpeed
	c := b.client
	b.near, b.asOf = b.near[:0], c.Net.Timing().Tick
	for e := range proto.Figures.Newest(c.Net.Entities()) {
		f := proto.Figures.Latest(e)
		if !f.Dead && f.Pos.Dist(player) < reach && f.Slot != c.roster.me && !c.roster.isMate(f.Slot) {
			b.near = append(b.near, f)
		}
	}
}
