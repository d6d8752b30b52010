package lab

import (
	"math"
	"slices"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/match"
)

// Exactness is how well the other players in line of sight are drawn.
type Exactness struct {
	// Error is the distance in units between where a player is drawn, and where
	// the server had that player at the moment drawn.
	Error Spread
	// Age is the milliseconds by which the picture of a player, or the newest
	// state that it is extrapolated from, lies behind the server.
	Age Spread
}

// Spread sums up many readings.
type Spread struct{ Mean, P99 float64 }

func spreadOf(readings []float64) (s Spread) {
	if len(readings) == 0 {
		return s
	}
	for _, reading := range readings {
		s.Mean += reading / float64(len(readings))
	}
	slices.Sort(readings)
	s.P99 = readings[len(readings)*99/100]
	return s
}

// truth is every seat's player in each of the server's latest ticks.
type truth struct {
	ticks  [][]entities.Player
	newest int64
}

func (t *truth) record(w *sim.World) {
	t.newest = w.Tick - 1
	players := &t.ticks[t.newest%int64(len(t.ticks))]
	*players = (*players)[:0]
	for slot := range w.Seats {
		*players = append(*players, w.Seats[slot].Player)
	}
}

// at is where a player was at a moment. It reports false if that is not known,
// and for a player who was dead or being put somewhere else.
func (t *truth) at(slot int, moment float64) (geom.Vec, bool) {
	tick, kept := int64(math.Floor(moment)), int64(len(t.ticks))
	if tick >= t.newest || t.newest-tick >= kept || slot >= len(t.ticks[tick%kept]) {
		return geom.Vec{}, false
	}
	before, after := &t.ticks[tick%kept][slot], &t.ticks[(tick+1)%kept][slot]
	steady := before.Status == entities.Alive && before.Life == after.Life && before.Warps == after.Warps
	return sim.Position(before).Lerp(sim.Position(after), moment-float64(tick)), steady
}

// MeasureExactness lets time pass, and compares what the first few players draw with the truth.
func (l *Lab) MeasureExactness(d time.Duration) Exactness {
	const viewers, framesPerSecond = 8, 47 // a rate that meets every part of a tick
	past := truth{ticks: make([][]entities.Player, l.Rate)}
	l.OnTick = func(match.TickCost) { l.Server.Inspect(past.record) }
	defer func() { l.OnTick = nil }()
	var errors, ages []float64
	l.Frames(d, framesPerSecond, func() {
		for _, p := range l.Players[:min(viewers, len(l.Players))] {
			self := p.Self()
			view := p.Net.View()
			moment := p.Net.Timing().Drawn
			for e, figure := range entities.Figures.Drawn(view) {
				pos, known := past.at(figure.Slot, moment)
				if !known || !inSight(p.Arena(), sim.Eye(&self), pos) {
					continue
				}
				behind := float64(past.newest) - moment
				if figure.Vel != (geom.Vec{}) {
					behind += view.Extrapolated(e)
				}
				errors, ages = append(errors, figure.Pos.Dist(pos)), append(ages, 1000*l.Rate.Seconds(behind))
			}
		}
	})
	return Exactness{spreadOf(errors), spreadOf(ages)}
}
