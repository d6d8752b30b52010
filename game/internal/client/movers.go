package client

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/net/match"
)

// movers draws the arena's doors, lifts, trains and buttons.
type movers struct {
	*round
	// drawn is the arena as the last frame showed it, and lead the ticks by which
	// that was ahead of the other players.
	drawn arena.Space
	lead  float64
	// moving tells for each mover whether it moved in the last frame. It is empty before the first.
	moving []bool
}

// read puts the movers' states into the level: as predicted, or else as in the newest snapshot.
func (m *movers) read(predicted bool) {
	states, view := m.own.level.Movers, m.client.Net.View()
	put := func(mover entities.Mover) {
		if mover.Index < len(states) {
			states[mover.Index] = mover.MoverState
		}
	}
	clear(states)
	if predicted {
		for _, mover := range entities.Movers.Drawn(view) {
			put(mover)
		}
		return
	}
	for e := range entities.Movers.Newest(view) {
		put(entities.Movers.Latest(e))
	}
}

// draw adds the movers to a scene at the moment of the player's own view, so
// that a lift and its rider move as one.
func (m *movers) draw(s *scene.Scene, timing match.Timing) {
	m.read(m.client.Switches.Prediction && !m.client.watcher.active)
	m.drawn = m.own.level.Space(timing.Tick)
	switch {
	case m.client.watcher.active:
		// A spectator, also of a replay, rides nothing and sees everything at one moment.
		m.drawn = *m.drawn.Earlier(float64(timing.Tick) - timing.Drawn)
	case m.client.Switches.Prediction:
		m.drawn.Tick, m.drawn.Share = timing.Predicted-1, timing.Phase
	}
	m.lead = float64(m.drawn.Tick) + m.drawn.Share - timing.Drawn

	first := m.moving == nil
	if first {
		m.moving = make([]bool, len(m.arena.Movers))
	}
	before := m.drawn.Earlier(1)
	for i := range m.arena.Movers {
		mover := &m.arena.Movers[i]
		if len(mover.Brushes) == 0 || !m.drawn.Present(i) {
			continue
		}
		offset := m.drawn.Offset(i)
		s.Movers = append(s.Movers, scene.Mover{Index: i, Offset: offset})
		moving := offset != before.Offset(i)
		if moving != m.moving[i] && !first {
			m.playSound(mover, offset, moving)
		}
		m.moving[i] = moving
	}
}

func (m *movers) playSound(mover *arena.Mover, offset geom.Vec, started bool) {
	effect := scene.Effect{Kind: scene.MoverStop, Pos: mover.Bounds.At(offset).Centre()}
	switch {
	case mover.Kind == arena.Button:
		// A button is heard as it is pressed in, and not as it comes back.
		if rest, pressed := mover.Travel(); !started || offset.Dist(rest) > offset.Dist(pressed) {
			return
		}
		effect.Kind = scene.ButtonPress
	case started:
		effect.Kind = scene.MoverStart
	}
	m.client.effects.play(effect)
}

// carry moves another player along with the mover that it stands on, which is drawn at a later moment.
func (m *movers) carry(pos geom.Vec) geom.Vec { return m.drawn.Carried(pos, m.lead) }
