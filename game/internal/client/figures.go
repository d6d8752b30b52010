package client

import (
	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// figures draws the other players, and plays what they have done since the last frame.
type figures struct {
	*round
	// drawn is by slot, as of the moment drawnAt.
	drawn   []drawnFigure
	drawnAt float64
	shots   []figureShot
}

// drawnFigure is a slot's figure as the last frame had it.
type drawnFigure struct {
	entities.Figure
	// entity tells one stay in view from the next.
	entity *replica.Entity
	walked float64
}

// figureShot is a shot that another player was seen to fire.
type figureShot struct {
	sim.Shot
	by int
}

// draw adds the other players to a scene, as the view has them.
func (f *figures) draw(s *scene.Scene, view *replica.View) {
	c := f.client
	for e, figure := range entities.Figures.Drawn(view) {
		// A live client is not sent spectators, but a replay holds everything.
		if c.roster.outsider && c.roster.teamOf(figure.Slot) == entities.Spectator {
			continue
		}
		extrapolated := view.Extrapolated(e) > 1
		if extrapolated || c.Switches.Ghosts {
			known := entities.Figures.Latest(e).Pos
			if c.Switches.Ghosts {
				s.Ghosts = append(s.Ghosts, known)
			}
			// A guess must not go through a wall. Starting a little higher keeps a
			// rounded position out of the floor.
			if wall := f.arena.Sweep(known.Up(1), figure.Pos.Up(1)); extrapolated && !wall.StartSolid {
				figure.Pos = wall.End.Up(-1)
			}
		}
		figure.Pos = f.movers.carry(figure.Pos)
		slot := figure.Slot
		player := scene.Figure{
			ID: slot, Pos: figure.Pos, Vel: figure.Vel, Yaw: figure.Yaw, Pitch: figure.Pitch,
			Colour: c.roster.colour(slot), Team: c.roster.teamOf(slot), Weapon: figure.Weapon,
			OnGround: figure.OnGround, Dead: figure.Dead, Shielded: figure.Shielded, Powered: figure.Powered, Mate: c.roster.isMate(slot),
		}
		if player.Mate {
			player.Health = int(f.health[slot])
		}
		s.Players = append(s.Players, player)
		f.playEffects(e, figure, view.Moment())
	}
	// Shots come last, so that their tracers end on this frame's figures.
	for _, shot := range f.shots {
		f.showShot(shot.Shot, shot.by, c.effects.play)
	}
	f.shots, f.drawnAt = f.shots[:0], view.Moment()
}

// playEffects plays what a figure has done since the last frame.
func (f *figures) playEffects(e *replica.Entity, now entities.Figure, moment float64) {
	for len(f.drawn) <= now.Slot {
		f.drawn = append(f.drawn, drawnFigure{})
	}
	c, drawn := f.client, &f.drawn[now.Slot]
	was := *drawn
	drawn.Figure, drawn.entity = now, e
	if was.entity != e {
		return
	}
	at := func(happened bool, kind scene.EffectKind, pos geom.Vec) {
		if happened {
			c.effects.play(scene.Effect{Kind: kind, Pos: pos, Player: now.Slot, Colour: c.roster.colour(now.Slot)})
		}
	}
	const sudden = 200
	moved := now.Jumps != was.Jumps && !now.Dead && now.Pos.Dist(was.Pos) > sudden/4
	at(now.Wounds != was.Wounds, scene.Wound, now.Pos.Up(sim.EyeHeight/2))
	at(now.Dead && !was.Dead, scene.Death, now.Pos)
	at(moved && now.Shielded, scene.Spawn, now.Pos)
	at(moved && !now.Shielded, scene.Teleport, now.Pos)
	if !moved && !now.Dead {
		launched := now.Vel.Dist(was.Vel) > sudden/2 && now.Vel.Z > was.Vel.Z && f.onPad(now.Pos)
		at(launched && was.OnGround, scene.JumpPad, now.Pos)
		at(was.OnGround && !now.OnGround && !launched && now.Vel.Z > 0, scene.Jump, now.Pos)
		at(!was.OnGround && now.OnGround, scene.Land, now.Pos)
		at(now.OnGround && walk(&drawn.walked, now.Vel.Len()*f.rate.Seconds(max(moment-f.drawnAt, 0))), scene.Step, now.Pos)
	}
	if now.Shots != was.Shots {
		f.shots = append(f.shots, figureShot{sim.Shot{
			Weapon: now.Weapon, Eye: now.Pos.Up(sim.EyeHeight), Yaw: geom.Angle(now.Yaw), Pitch: int16(geom.Angle(now.Pitch)), Seed: int32(int64(moment)),
		}, now.Slot})
	}
}

func (f *figures) onPad(pos geom.Vec) bool {
	const margin = 32
	for _, pad := range f.arena.Pads {
		if pad.Box.Grow(margin).Overlaps(arena.PlayerBox.At(pos)) {
			return true
		}
	}
	return false
}
