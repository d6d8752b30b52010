package compose

import (
	"math"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/entities/geom"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render/light"
	"github.com/lanfall-game/lanfall/game/internal/render/material"
	"github.com/lanfall-game/lanfall/game/internal/render/model"
	"github.com/lanfall-game/lanfall/game/internal/render/scene"
)

const (
	runSpeed = 320
	// strideLength is the ground covered by a step with each foot.
	strideLength = 190
	// bodyRadius holds a player in any pose, with the longest weapon.
	bodyRadius = 46
	maxActors  = 4096
)

// players draws and animates the robots.
type players struct {
	*canvas
	actors map[int]*actor
}

func newPlayers(c *canvas) players { return players{c, map[int]*actor{}} }

// actor is what is remembered of a player between frames.
type actor struct {
	// stride is in whole cycles; pace and air run from 0 to 1.
	stride, pace, air float64
	// twist is how far the legs are turned from the view, towards the way of travel.
	twist float64
	// last is the player as last drawn, at the time seen.
	last       scene.Figure
	seen       float64
	shot, hurt lifetime
	light      light.Probe
}

func (pl *players) actor(id int) *actor {
	a := pl.actors[id]
	if a == nil {
		if len(pl.actors) >= maxActors {
			clear(pl.actors)
		}
		a = &actor{seen: math.Inf(-1)}
		pl.actors[id] = a
	}
	return a
}

func (pl *players) animate(a *actor, p *scene.Figure) {
	speed, heading := p.Vel.Flat().Len(), 0.0
	if speed > 20 {
		heading = math.Remainder(math.Atan2(p.Vel.Y, p.Vel.X)-p.Yaw, 2*math.Pi)
	}
	steps := speed * pl.elapsed / strideLength
	if math.Abs(heading) > 0.6*math.Pi {
		heading, steps = math.Remainder(heading+math.Pi, 2*math.Pi), -steps
	}
	air, share := 1.0, pl.ease(12)
	if p.OnGround {
		air = 0
	}
	if pl.now-a.seen > 1 {
		share = 1
	}
	a.last = *p
	a.stride, a.seen = fract(a.stride+steps), pl.now
	a.pace += (min(speed/runSpeed, 1) - a.pace) * share
	a.air += (air - a.air) * share
	a.twist += (0.7*heading - a.twist) * share
}

// lastSeen is a player as last drawn, or one at rest if that was a while ago.
func (pl *players) lastSeen(id int) *scene.Figure {
	if a := pl.actor(id); pl.now-a.seen < 0.5 {
		return &a.last
	}
	return &scene.Figure{ID: id}
}

// bodyOf is the robot that a player appears as.
func bodyOf(id int) *model.Body { return &model.Bodies[uint(id)%uint(len(model.Bodies))] }

func (pl *players) draw(p *scene.Figure) {
	if p.Dead {
		return
	}
	a := pl.actor(p.ID)
	pl.animate(a, p)
	if p.Powered {
		pl.addFlare(p.Pos, violet, 170)
	}
	if !pl.Sees(p.Pos, bodyRadius) || p.Pos.Up(16).Dist(pl.Eye) < 20 {
		return
	}
	pl.figures++
	pl.follow(&a.light, p.Pos)
	body, colour := bodyOf(p.ID), vec(p.Colour)
	run := a.pace * (1 - a.air)
	root := model.At(p.Pos.Up(run * (1.3*wave(2*a.stride+0.25) - 1.5))).Yaw(p.Yaw)
	pl.putLegs(a, body, root.Yaw(a.twist), run, colour)

	torso := root.Pitch(0.25*p.Pitch - 0.13*run + 0.012*wave(pl.now/3+float64(p.ID)*0.37)).Yaw(0.06 * run * wave(a.stride))
	pl.put(body.Torso, torso, colour)
	pl.put(body.Head, torso.Move(model.Neck).Pitch(0.5*p.Pitch+0.1*run), colour)
	weapon := modelOf(p.Weapon)
	spent, firing := a.shot.spent(pl.now)
	kick := 1 - spent
	arms := torso.Move(model.Shoulders).Pitch(0.75*p.Pitch + 0.13*run + min(4*weapon.Recoil.Up, 0.15)*kick).Move(geom.V(-0.6*weapon.Recoil.Back*kick, 0, 0))
	held := arms.Move(model.Grip).Scale(0.9)
	if p.Mood == scene.Fighting {
		pl.put(model.Arms, arms, colour)
		pl.putWeapon(p.Weapon, held)
	} else {
		pl.putFreeArms(p, torso, colour)
	}
	if firing && spent < 0.4 && !pl.calm && weapon.Flash != (geom.Vec{}) {
		pl.addSprite(held.Point(weapon.Muzzle.Add(geom.V(5, 0, 0))), 15, uint16(int64(a.shot.born*1e6)), shine(material.Flash, weapon.Flash))
	}
	pl.drawAuras(p)
	pl.finish(p.Pos, bodyRadius, pl.standOut(p, a, colour))
	pl.shadow(p.Pos, 21)
}

// standOut is the light on a player, made brighter by a hit and by distance. Both
// also put a glow behind the robot, and neither changes its colour, which tells its team.
func (pl *players) standOut(p *scene.Figure, a *actor, colour geom.Vec) light.Probe {
	l, far := a.light, clamp(pl.enlargement(p.Pos)-1.25)
	l.Soft = l.Soft.Lerp(white.Scale(1.25), far)
	if spent, ok := a.hurt.spent(pl.now); ok {
		l.Soft = l.Soft.Lerp(white.Scale(2.2), 1-spent)
		pl.addSprite(p.Pos.Up(4).Along(pl.Forward, 16), 46, 0, glow(colour, 0.9*(1-spent), 0.5*(1-spent)))
	} else if far > 0 && p.Team != entities.Free {
		pl.addSprite(p.Pos.Up(6).Along(pl.Forward, 16), 44, 0, glow(colour, 0.8*far, 0.7*far))
	}
	return l
}

// putFreeArms adds the arms of a robot on the podium: the winner's are raised, and the others clap.
func (pl *players) putFreeArms(p *scene.Figure, torso model.Pose, colour geom.Vec) {
	beat := wave(1.6*pl.now + 0.3*float64(p.ID))
	for _, side := range [...]float64{1, -1} {
		shoulder := torso.Move(model.Shoulders.Add(geom.V(0, side*11, 0)))
		upper := shoulder.Pitch(0.45).Roll(side * 0.12)
		lower := upper.Move(model.Elbow).Pitch(1.25).Roll(-side * (0.6 + 0.22*wave(2.6*pl.now+0.3*float64(p.ID))))
		if p.Mood == scene.Cheering {
			upper = shoulder.Roll(side * (2.15 + 0.2*beat))
			lower = upper.Move(model.Elbow).Roll(side * (0.6 - 0.3*beat))
		}
		pl.put(model.UpperArm, upper, colour)
		pl.put(model.Forearm, lower, colour)
	}
}

func (pl *players) putLegs(a *actor, body *model.Body, hips model.Pose, run float64, colour geom.Vec) {
	pl.put(model.Pelvis, hips, colour)
	for _, side := range [...]float64{1, -1} {
		phase := a.stride + side/4
		swing := run*(0.85*wave(phase)+0.2) + a.air*(0.4+0.45*side) + (1-run)*0.09*(1+side)
		bend := run*(0.3+1.15*max(0, wave(phase+0.3))) + a.air*0.95 + (1-run)*0.14
		thigh := hips.Move(geom.V(model.Hip.X, side*model.Hip.Y, model.Hip.Z)).Roll(side * 0.07 * (1 - run)).Pitch(swing)
		pl.put(body.Thigh, thigh, colour)
		pl.put(model.Shin, thigh.Move(model.Knee).Pitch(-bend), colour)
	}
}

func (pl *players) drawAuras(p *scene.Figure) {
	if p.Shielded {
		pl.addHalo(p.Pos.Up(4), 42, shine(material.Ring, geom.V(0.45, 0.7, 0.85).Scale(0.7+0.2*wave(3*pl.now))))
	}
	if p.Powered {
		pl.addHalo(p.Pos.Up(6), 46, shine(material.Glow, violet.Scale(0.55+0.15*wave(4*pl.now))))
		for i := range 3 {
			rise := fract(pl.now + float64(i)/3)
			pl.hoop(p.Pos.Up(56*rise-22), 24, shine(material.Ring, violet.Scale(wave(rise/2))))
		}
	}
}

// drawGhost outlines a player's box in lines about two pixels wide. Of a box
// that the eye is in or near, as the viewer's own is, only the square on the
// floor is drawn: the other edges would run across the whole picture.
func (pl *players) drawGhost(origin geom.Vec) {
	const tooNear, farEnough = 40, 90
	box := arena.PlayerBox.At(origin).Grow(-0.5)
	size, upper := box.Max.Sub(box.Min), clamp((box.Nearest(pl.Eye).Dist(pl.Eye)-tooNear)/(farEnough-tooNear))
	corner := func(i int) geom.Vec {
		return box.Min.Add(geom.V(size.X*float64(i&1), size.Y*float64(i>>1&1), size.Z*float64(i>>2)))
	}
	for i := range 8 {
		for _, axis := range [...]int{1, 2, 4} {
			opacity := upper
			if onFloor := i|axis < 4; onFloor {
				opacity = 1
			}
			if i&axis == 0 && opacity > 0 {
				pl.ribbon(corner(i), corner(i|axis), 0, paint(material.Streak, geom.V(0.6, 1.3, 1), 0.9*opacity))
			}
		}
	}
}
