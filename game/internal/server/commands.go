package server

import (
	"math"
	"time"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	// maxRewind bounds Time Warp, and so how long after reaching cover a
	// player can still be hit.
	maxRewind = 250 * time.Millisecond
	// viewSlack is the ticks allowed, beyond the measured link, for
	// interpolation, a slow frame and the wait for the next tick.
	viewSlack = 5
	// maxTimeDelay bounds Time Delay.
	maxTimeDelay = 100 * time.Millisecond
	// After idleAfter ticks without a command a player's body moves on
	// without its owner, so that it neither hangs in the air nor keeps running.
	idleAfter = sim.Second / 2
)

// runPeople runs the commands that are due.
func (w *world) runPeople() {
	var moment float64
	past := func(slot int) (geom.Vec, bool) { return w.positionAt(w.members[slot], moment) }
	// Who goes first wins a tied duel, so that passes round.
	for i := range w.members {
		m := w.members[(i+int(w.match.Tick%int64(len(w.members))))%len(w.members)]
		if m == nil || m.person == nil || !m.seated {
			continue
		}
		for cmd := range m.queue.Tick() {
			if cmd.Fire && w.settings.TimeWarp {
				moment = w.seenAt(m, cmd)
				w.match.Run(w.match.Tick, m.Slot, cmd, past)
			} else {
				w.match.Run(w.match.Tick, m.Slot, cmd, nil)
			}
		}
		const forgetting = 0.1
		m.stalled = max(m.stalled-forgetting, float64(min(m.queue.Starved(), idleAfter)))
		if m.queue.Starved() > idleAfter {
			seat := &w.match.Seats[m.Slot]
			w.match.Run(w.match.Tick, m.Slot, entities.Command{Weapon: seat.Player.Weapon, Yaw: seat.Yaw - seat.Player.Turn, Pitch: seat.Pitch}, nil)
		}
	}
}

// seenAt is the moment that a command says was on screen, as far as the
// client's link makes that believable.
func (w *world) seenAt(m *member, cmd entities.Command) float64 {
	now := w.stage.Tick()
	steps := (uint16(now)*entities.SeenSteps - cmd.Seen) % entities.SeenWrap
	claimed := float64(steps) / entities.SeenSteps

	link := m.stats.RTT + 4*m.stats.Jitter
	believable := float64(link)/float64(sim.Period) + m.stalled + float64(m.queue.Hold+w.snapshotGap()+viewSlack)
	return float64(now) - max(min(claimed, believable, float64(ticks(maxRewind))), 1)
}

// positionAt rewinds a living member to a moment of this life.
func (w *world) positionAt(m *member, moment float64) (geom.Vec, bool) {
	var sample [entities.FigureFields]float64
	if math.Floor(moment) < float64(m.cast.bornAt) || m.cast.life != w.match.Seats[m.Slot].Player.Life ||
		!w.stage.Sample(m.cast.figure, moment, sample[:]) {
		return geom.Vec{}, false
	}
	pos := sample[entities.FigurePos:]
	return geom.V(pos[0], pos[1], pos[2]).Scale(1.0 / entities.FigureScale), true
}

// evenLatency sets how long each player's commands are held back.
func (w *world) evenLatency() {
	var worst time.Duration
	for _, m := range w.people {
		if w.settings.TimeDelay && m.seated && w.match.Seats[m.Slot].Team != entities.Spectator {
			worst = max(worst, m.stats.RTT)
		}
	}
	for _, m := range w.people {
		// A change makes the player's motion hitch, so small ones are not made.
		const tolerance = sim.Period * 3 / 4
		want := min(max(worst-m.stats.RTT, 0), maxTimeDelay)
		if (want - time.Duration(m.queue.Hold)*sim.Period).Abs() > tolerance {
			m.queue.Hold = int(ticks(want))
		}
	}
}
