package client

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
)

const (
	// maxEffects bounds what piles up while no frame is drawn.
	maxEffects = 512
	// stride is the distance between footsteps.
	stride = 105
)

// An effectQueue holds the sounds and sights that wait for the next frame.
type effectQueue []scene.Effect

func (q *effectQueue) play(effect scene.Effect) {
	if len(*q) < maxEffects {
		*q = append(*q, effect)
	}
}

// walk adds to a distance walked, and reports whether that makes a footstep.
func walk(walked *float64, distance float64) bool {
	*walked += distance
	if *walked < stride {
		return false
	}
	*walked = 0
	return true
}

// showShot traces a shot against the arena and the players on screen. That is
// for the eye only: the server decides what was hit.
func (r *round) showShot(shot sim.Shot, shooter int, play func(scene.Effect)) {
	c, spec := r.client, &sim.Specs[shot.Weapon]
	effect := scene.Effect{Kind: scene.Fire, Pos: shot.Eye, Player: shooter, Weapon: shot.Weapon, Colour: c.roster.colour(shooter)}
	play(effect)
	effect.Kind = scene.Tracer
	for i := range spec.Pellets {
		wall := r.movers.drawn.Ray(shot.Eye, shot.Eye.Along(shot.Pellet(i), spec.Range))
		effect.End, effect.Normal = wall.End, wall.Normal
		if wall.Sky {
			effect.Normal = geom.Vec{}
		}
		for _, other := range c.frame.Scene.Players {
			if part, ok := arena.PlayerBox.At(other.Pos).Grow(spec.Width).Hit(shot.Eye, effect.End); ok && other.ID != shooter && !other.Dead && !other.Mate {
				effect.End, effect.Normal = shot.Eye.Lerp(effect.End, part), geom.Vec{}
			}
		}
		play(effect)
	}
}
