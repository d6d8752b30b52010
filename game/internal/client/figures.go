package client

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/geom"
	"github.com/lanfall-game/lanfall/game/internal/scene"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/net/replica"
)

// maxReckoning is the most ticks that a figure is carried on without news.
const maxReckoning = 12

// drawnFigure is a slot's figure as the last frame had it.
type drawnFigure struct {
	// since tells one stay in view from the next.
	since  int64
	record entities.Figure
	pos    geom.Vec
	vel    geom.Vec
	walked float64
}

// drawFigures adds the other players, as they were at a moment.
func (c *Client) drawFigures(moment float64) {
	g, s := c.game, &c.frame.Scene
	o := &g.others
	reckon := 0.0
	if c.Switches.DeadReckoning {
		reckon = maxReckoning
	}
	var sample [entities.FigureFields]float64
	var whole [entities.FigureFields]int32
	for _, e := range o.figures {
		reckoned := e.Sample(moment, reckon, sample[:])
		for i, v := range sample {
			whole[i] = int32(v)
		}
		g.packer.Unpack(whole[:], &o.figure)
		slot, looks := int(o.figure.Slot), o.figure.Looks
		player := scene.Player{
			ID: slot, Pos: figureVec(sample[entities.FigurePos:]), Vel: figureVec(sample[entities.FigureVel:]).Scale(sim.Second),
			Yaw: figureAngle(sample[entities.FigureYaw]), Pitch: figureAngle(sample[entities.FigurePitch]),
			Colour: c.roster.colour(slot), Team: c.roster.at(slot).score.Team, Weapon: looks.Weapon(),
			OnGround: looks&entities.LooksGrounded != 0, Dead: looks&entities.LooksDead != 0,
			Shielded: looks&entities.LooksShielded != 0, Powered: looks&entities.LooksPowered != 0,
			Mate: c.roster.isMate(slot), Health: int(o.health[slot]),
		}
		latest, _ := e.Latest()
		known := geom.V(float64(latest[0]), float64(latest[1]), float64(latest[2])).Scale(1.0 / entities.FigureScale)
		if reckoned > 1 {
			// A guess must not go through a wall. Starting a little higher
			// keeps a rounded position out of the floor.
			if wall := g.arena.Sweep(known.Up(1), player.Pos.Up(1)); !wall.StartSolid {
				player.Pos = wall.End.Up(-1)
			}
		}
		if c.Switches.Ghosts {
			s.Ghosts = append(s.Ghosts, known)
		}
		s.Players = append(s.Players, player)
		c.figureEffects(e, &player, moment)
	}
	// Shots come last, so that their tracers end on this frame's figures.
	for _, shot := range o.shots {
		c.showShot(shot.Shot, shot.by, c.play)
	}
	o.shots = o.shots[:0]
}

// figureShot is a shot that another player was seen to fire.
type figureShot struct {
	sim.Shot
	by int
}

func figureVec(sample []float64) geom.Vec {
	return geom.V(sample[0], sample[1], sample[2]).Scale(1.0 / entities.FigureScale)
}

func figureAngle(v float64) float64 {
	return v * (1 << entities.FigureAngleShift) * 2 * math.Pi / geom.Turn
}

// figureEffects plays what a figure has done since the last frame.
func (c *Client) figureEffects(e *replica.Entity, p *scene.Player, moment float64) {
	o := &c.game.others
	for len(o.drawn) <= p.ID {
		o.drawn = append(o.drawn, drawnFigure{since: -1})
	}
	was, now := o.drawn[p.ID], o.figure
	o.drawn[p.ID] = drawnFigure{e.Since(), now, p.Pos, p.Vel, was.walked}
	if was.since != e.Since() {
		return
	}
	at := func(happened bool, kind scene.EffectKind, pos geom.Vec) {
		if happened {
			c.play(scene.Effect{Kind: kind, Pos: pos, Player: p.ID, Colour: p.Colour})
		}
	}
	const sudden = 200
	wasDead, wasGrounded := was.record.Looks&entities.LooksDead != 0, was.record.Looks&entities.LooksGrounded != 0
	moved := now.Jumps != was.record.Jumps && !p.Dead && p.Pos.Dist(was.pos) > sudden/4
	at(now.Wounds != was.record.Wounds, scene.Wound, p.Pos.Up(sim.EyeHeight/2))
	at(p.Dead && !wasDead, scene.Death, p.Pos)
	at(moved && p.Shielded, scene.Spawn, p.Pos)
	at(moved && !p.Shielded, scene.Teleport, p.Pos)
	if !moved && !p.Dead {
		launched := p.Vel.Dist(was.vel) > sudden/2 && p.Vel.Z > was.vel.Z && c.onPad(p.Pos)
		at(launched && wasGrounded, scene.JumpPad, p.Pos)
		at(wasGrounded && !p.OnGround && !launched && p.Vel.Z > 0, scene.Jump, p.Pos)
		at(!wasGrounded && p.OnGround, scene.Land, p.Pos)
		at(p.OnGround && walk(&o.drawn[p.ID].walked, p.Vel.Len()*max(moment-o.drawnAt, 0)/sim.Second), scene.Step, p.Pos)
	}
	if now.Shots != was.record.Shots {
		o.shots = append(o.shots, figureShot{sim.Shot{
			Weapon: p.Weapon, Eye: p.Pos.Up(sim.EyeHeight), Yaw: geom.Angle(p.Yaw), Pitch: int16(geom.Angle(p.Pitch)), Seed: int32(int64(moment)),
		}, p.ID})
	}
}

func (c *Client) onPad(pos geom.Vec) bool {
	const margin = 32
	for _, pad := range c.arena.Pads {
		if pad.Box.Grow(margin).Overlaps(arena.PlayerBox.At(pos)) {
			return true
		}
	}
	return false
}
