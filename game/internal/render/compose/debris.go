package compose

import (
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

const (
	// maxPieces is enough for six robots; more deaths than that clear the oldest.
	maxPieces     = 48
	pieceSeconds  = 3.5
	pieceRadius   = 5
	pieceGravity  = 800
	pieceBounce   = 0.42
	pieceRestPace = 45
)

// piece is a part of a robot that has come apart. It is for the eye only.
type piece struct {
	lifetime
	mesh             model.Mesh
	pos, vel, colour geom.Vec
	// angles are yaw, pitch and roll, and spin is how fast they change.
	angles, spin geom.Vec
	resting      bool
}

// breakApart scatters the parts of a robot that died at pos.
func (e *effects) breakApart(p *scene.Figure, pos, colour geom.Vec) {
	body, facing := bodyOf(p.ID), model.At(pos).Yaw(p.Yaw)
	for _, part := range [...]struct {
		mesh model.Mesh
		at   geom.Vec
	}{
		{body.Head, geom.V(0, 0, 25)}, {body.Torso, geom.V(0, 0, 13)}, {model.Arms, geom.V(2, -10, 12)}, {model.Pelvis, geom.V(0, 0, 1)},
		{body.Thigh, geom.V(0, 5, -6)}, {body.Thigh, geom.V(0, -5, -6)}, {model.Shin, geom.V(0, 5, -16)}, {model.Shin, geom.V(0, -5, -16)},
	} {
		e.pieces.add(piece{
			lifetime: e.lasting(pieceSeconds - e.random.Float64()/2), mesh: part.mesh, colour: colour,
			pos: facing.Point(part.at), vel: p.Vel.Scale(0.6).Add(e.scatter(170)).Up(220 + 4*part.at.Z),
			angles: geom.V(p.Yaw, 0, 0), spin: e.scatter(13),
		})
	}
}

func (e *effects) drawPieces() {
	for i := range e.pieces.items {
		p := &e.pieces.items[i]
		spent, ok := p.spent(e.now)
		if !ok {
			continue
		}
		e.tumble(p)
		const reach = 24
		if !e.Sees(p.pos, reach) || p.pos.Dist(e.Eye) < reach || reach*e.scale(p.pos) < 2*smallestPart*e.coarseness {
			continue
		}
		// A piece shrinks away at the end, and turns about its largest part.
		pose := model.At(p.pos).Yaw(p.angles.X).Pitch(p.angles.Y).Roll(p.angles.Z).Scale(max(clamp(6*(1-spent)), 0.01))
		e.put(p.mesh, pose.Move(p.mesh[0].Centre.Scale(-1)), p.colour.Scale(1-0.45*spent))
		e.finish(p.pos, reach, e.lightAt(p.pos.Up(16)))
	}
}

// tumble moves a piece by one frame, and bounces it off the arena.
func (e *effects) tumble(p *piece) {
	if p.resting || e.elapsed == 0 {
		return
	}
	p.vel = p.vel.Up(-pieceGravity * e.elapsed)
	p.angles = p.angles.Along(p.spin, e.elapsed)
	next := p.pos.Along(p.vel, e.elapsed)
	wall := e.arena.Ray(p.pos, next.Along(p.vel.Unit(), pieceRadius))
	if wall.Fraction == 1 {
		p.pos = next
		return
	}
	p.vel = p.vel.Along(wall.Normal, -2*p.vel.Dot(wall.Normal)).Scale(pieceBounce)
	p.spin = p.spin.Scale(-0.6)
	if p.resting = wall.StartSolid || wall.Normal.Z > 0.7 && p.vel.Len() < pieceRestPace; p.resting {
		p.pos = wall.End.Along(wall.Normal, pieceRadius)
	}
}
