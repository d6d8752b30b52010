package compose

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/render/frame"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

const (
	// Parts less than this share of the picture's height across are left out.
	smallestPart = 4.0 / 720
	// So are faces of fewer pixels than this, and those that look away.
	smallestFace = 1
	// Bodies whose radius is more than this share of it are ordered exactly.
	closeBody = 0.26
	// exactBodies bounds that work in a crush.
	exactBodies = 2
	// brightest is the most that a face multiplies its texture by.
	brightest = 1.25
)

// placedPart is a part of the body that is being put together.
type placedPart struct {
	*model.Part
	pose     model.Pose
	tint     geom.Vec
	distance float64
}

// scale is the share of the picture's height that one unit covers at p.
func (c *canvas) scale(p geom.Vec) float64 { return c.Focal / c.Height / max(c.Depth(p), 1) }

// put adds a mesh to the body.
func (c *canvas) put(mesh model.Mesh, pose model.Pose, tint geom.Vec) {
	least := smallestPart * c.coarseness / c.scale(pose.Origin) / pose.X.Len()
	for i := range mesh {
		// A mesh's first part always stays, so that no limb goes missing.
		if part := &mesh[i]; i == 0 || part.Size > least {
			if part.Coarse != nil && part.Chamfer < least*0.7 {
				part = part.Coarse
			}
			offset := pose.Point(part.Centre).Sub(c.Eye)
			c.parts = append(c.parts, placedPart{part, pose, tint, offset.Dot(offset)})
		}
	}
}

// putWeapon adds a weapon at rest, in as much detail as its distance deserves.
func (c *canvas) putWeapon(w entities.Weapon, pose model.Pose) {
	m, tint := modelOf(w), vec(scene.WeaponColour(w))
	if c.scale(pose.Origin)*pose.X.Len() < 0.0035*c.coarseness {
		c.put(m.Outline, pose, tint)
		return
	}
	action, _ := m.Animate(pose, model.Motion{Now: c.now, Since: math.Inf(1)})
	c.put(m.Body, pose, tint)
	c.put(m.Action, action, tint)
}

// finish lights the body and places it in the level.
func (c *canvas) finish(centre geom.Vec, radius float64, l light.Probe) {
	c.assemble(l)
	if radius*c.scale(centre) > closeBody && c.untangled < exactBodies {
		c.untangled++
		c.Untangle()
	}
	c.Place(centre)
}

// assemble opens a body with the faces of the parts that look at the eye, the furthest part first.
func (c *canvas) assemble(l light.Probe) {
	var room [96]uint8
	order := room[:0]
	for i := range c.parts {
		order = append(order, uint8(i))
	}
	slices.SortFunc(order, func(a, b uint8) int { return cmp.Compare(c.parts[b].distance, c.parts[a].distance) })
	c.Open()
	var corners [model.MaxCorners]geom.Vec
	var points [model.MaxCorners / 2]frame.Point
	for _, i := range order {
		p := &c.parts[i]
		for k, corner := range p.Corners {
			corners[k] = p.pose.Point(corner)
		}
		colour := p.Colour
		if p.Tinted {
			colour = times(colour, p.tint)
		}
		eye, shrink := p.pose.Local(c.Eye), 1/p.pose.X.Len()
		// A face's pixels are its area, times the eye's height above it, times this.
		distance := eye.Dist(p.Centre)
		pixels := c.Focal * c.Focal / (distance * distance * distance)
		for k := range p.Faces {
			face := &p.Faces[k]
			if face.Plane.Height(eye)*face.Area*pixels < smallestFace {
				continue
			}
			for n, corner := range face.Corners {
				point := &points[n]
				point.Pos = corners[corner.Index]
				point.U = corner.U
				point.V = corner.V
			}
			normal := p.pose.Dir(face.Plane.Normal).Scale(shrink)
			lit := colour.Scale(0.92 + 0.1*normal.Dot(c.Up.Sub(c.Forward)))
			if !p.Glows {
				lit = times(colour, c.shade(&l, normal))
			}
			// Overbright orange would turn yellow, and a team must keep its colour.
			if lit.X > brightest || lit.Y > brightest || lit.Z > brightest {
				lit = lit.Scale(brightest / max(lit.X, lit.Y, lit.Z))
			}
			c.Add(paint(p.Material, lit, 1), normal, points[:len(face.Corners)]...)
		}
	}
	c.parts = c.parts[:0]
}

// shade is the light on a face. Some comes from beside the eye, so that no body is a flat shadow.
func (c *canvas) shade(l *light.Probe, normal geom.Vec) geom.Vec {
	soft := 0.88 + 0.3*normal.Z - 0.22*normal.Dot(c.Forward) - 0.1*normal.Dot(c.Right)
	if sun := normal.Dot(c.arena.Sky.ToSun); sun > 0 {
		return l.Soft.Scale(soft).Along(l.Sun, 0.6*sun)
	}
	return l.Soft.Scale(soft)
}

// probe is the light that was last measured in a cube of space.
type probe struct {
	cube [3]int32
	set  bool
	light.Probe
}

// lightAt is the light on a body: paler than the level's and never dark, so
// that players and their colours can always be made out.
func (c *canvas) lightAt(p geom.Vec) light.Probe {
	const side = 24
	cube := [3]int32{int32(math.Floor(p.X / side)), int32(math.Floor(p.Y / side)), int32(math.Floor(p.Z / side))}
	slot := &c.probes[uint32(cube[0]*73+cube[1]*1931+cube[2]*283)%uint32(len(c.probes))]
	if !slot.set || slot.cube != cube {
		l := c.light.Probe(p)
		level := (l.Soft.X + l.Soft.Y + l.Soft.Z) / 3
		l.Soft = l.Soft.Lerp(white.Scale(level), 0.5).Scale((0.62 + 0.36*min(level, 1.2)) / max(level, 0.01))
		*slot = probe{cube, true, l}
	}
	return slot.Probe
}

// follow eases a moving body's light towards that at its place.
func (c *canvas) follow(l *light.Probe, p geom.Vec) {
	goal, share := c.lightAt(p), c.ease(12)
	if *l == (light.Probe{}) {
		share = 1
	}
	l.Soft, l.Sun = l.Soft.Lerp(goal.Soft, share), l.Sun.Lerp(goal.Sun, share)
}

// shadow darkens the floor below a point.
func (c *canvas) shadow(p geom.Vec, radius float64) {
	const reach = 200
	if radius*c.scale(p) < smallestPart {
		return
	}
	if t := c.arena.Ray(p, p.Up(-reach)); t.Fraction < 1 {
		c.Decal(t.End, upward, radius, 1, paint(material.Disc, geom.Vec{}, 0.5*(1-t.Fraction)))
	}
}
